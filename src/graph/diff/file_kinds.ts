import { wordSet } from "../../model/collections.ts";
import { extensionOf, nameOf } from "../../model/paths.ts";

const PROSE = wordSet(".md .markdown .mdx .rst .adoc .asciidoc .rdoc .textile .org .tex .bib .pdf .1 .cff");
const IMAGES = wordSet(
  ".png .jpg .jpeg .gif .svg .webp .avif .ico .icns .bmp .tif .tiff .psd .ai .eps .mp4 .mov .webm",
);
const ABOUT_THE_PROJECT =
  /^(readme|licen[cs]e|unlicense|copying|copyright|notice|authors|contributors|contributing|maintainers|codeowners|changelog|changes|history|news|releases?|release[-_]notes|credits|thanks|todo|security|code[-_]of[-_]conduct|governance|citation|funding|patents)([-_.][\w.-]*)?$/i;
/** Settings of editors, hosts, linters and bots. No test runner reads them. */
const TOOL_SETTINGS = new RegExp(
  `^(${
    [
      "\\.(git(ignore|modules|keep|message|-blame-ignore-revs|_archival\\.txt|pod\\.yml|lab-ci\\.yml)|keep|mailmap|editorconfig|DS_Store)",
      "\\.(pre-commit-(config|hooks)|readthedocs|travis|cirrus|drone|mergify|coveralls|stickler|pep8speaks|golangci|rubocop(_todo)?|swiftlint|goreleaser|hadolint)\\.(ya?ml|toml)",
      "\\.?(codecov|appveyor|readthedocs|mkdocs|azure-pipelines|lefthook|netlify|renovate|cspell|typos|ruff|rustfmt|clippy|biome|taplo|deny|cliff|towncrier|asv\\.conf)\\.(ya?ml|toml|json[c5]?)",
      "\\.(prettier|eslint|stylelint|markdownlint|yamllint|commitlint|lintstaged|oxlint|oxfmt|release|codespell|all-contributors|clang-format|clang-tidy|flake8|isort|pylint|mypy|zenodo|npmignore|dockerignore|vscodeignore|cursor)[\\w.-]*",
      "(pylintrc|mypy\\.ini|pyrightconfig\\.json|Jenkinsfile|sonar-project\\.properties|py\\.typed)",
    ].join("|")
  })$`,
);
const TOOL_FOLDERS = wordSet(
  ".github .gitlab .circleci .buildkite .azure-pipelines .vscode .idea .zed .devcontainer .husky .changeset .cursor .claude",
);
const BESIDE_THE_PRODUCT = wordSet(
  "doc docs documentation website example examples benchmark benchmarks asv_bench changelog changelog.d changes news newsfragments",
);
const TEST_FOLDERS = /(^|\/)(tests?|__tests__|specs?|testdata|testing|fixtures?|__fixtures__|__snapshots__|e2e)\//i;
const OTHER_SOURCE = wordSet(
  ".scala .sc .groovy .clj .cljs .ex .exs .erl .hs .ml .fs .vb .lua .pl .pm .r .jl .m .mm .zig .nim .d .f .f90 .cu .s .asm " +
    ".pyx .pxd .pxi .coffee .elm .re .res .sol .astro .proto .thrift .wat",
);

/** Prose, a licence or an image. */
export function isProse(path: string): boolean {
  const extension = extensionOf(path).toLowerCase();
  return PROSE.has(extension) || isImage(path) || isAboutTheProject(path);
}

export function isImage(path: string): boolean {
  return IMAGES.has(extensionOf(path).toLowerCase());
}

/** A README, a licence, a changelog and the like, which are prose even inside a package. */
export function isAboutTheProject(path: string): boolean {
  const extension = extensionOf(path).toLowerCase();
  const isText = extension === "" || extension === ".txt" || PROSE.has(extension) || /^licen[cs]e/i.test(nameOf(path));
  return isText && ABOUT_THE_PROJECT.test(nameOf(path));
}

export function isToolSettings(path: string): boolean {
  return TOOL_SETTINGS.test(nameOf(path)) || path.split("/").slice(0, -1).some((folder) => TOOL_FOLDERS.has(folder));
}

/** In a folder of documentation, examples or benchmarks. */
export function isBesideTheProduct(path: string): boolean {
  return path.split("/").slice(0, -1).some((folder) => BESIDE_THE_PRODUCT.has(folder));
}

export function isInTestFolder(path: string): boolean {
  return TEST_FOLDERS.test(path);
}

/** Source in a language that we cannot read. What is built from it may be used anywhere. */
export function isUnreadableSource(path: string): boolean {
  return OTHER_SOURCE.has(extensionOf(path).toLowerCase());
}

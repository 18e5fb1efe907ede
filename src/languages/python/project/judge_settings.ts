import { type Table, tableOf } from "../../../model/mapping.ts";
import { folderOf, isUnder, nameOf } from "../../../model/paths.ts";
import { someOf } from "../../../model/wording.ts";
import type { FileEdit, FileRuling, JudgeContext } from "../../language.ts";
import { dependencyRuling } from "../../lockfiles/dependency_ruling.ts";
import { parseSettings, SETTINGS_FILES } from "./project_settings.ts";

/** Keys that describe a package, or configure a tool that is not part of a test run. */
const IDLE_KEYS = new RegExp(
  [
    String
      .raw`^(project|tool\.poetry|metadata)\.(description|long_description\w*|readme|licen[cs]e[\w-]*|authors?|author_email|maintainers?|maintainer_email|keywords|classifiers|urls?|project_urls|homepage|repository|documentation)\b`,
    String
      .raw`^(tool\.)?(ruff|black|isort|mypy|pyright|basedpyright|ty|pyrefly|pylint|flake8|pycodestyle|pydocstyle|codespell|typos|bandit|vulture|towncrier|bumpversion|bumpver|commitizen|semantic_release|git-cliff|cibuildwheel|interrogate|docformatter|yapf|autopep8|numpydoc_validation|check-manifest|deptry|bdist_wheel|gh-actions|gha-update|aliases)\b`,
    String
      .raw`^(testenv:|tool\.tox\.env\.)(docs?|lint|style|typing|type|mypy|flake8|format\w*|pylint|pre-commit|release|build)\b`,
  ].join("|"),
);
const DEPENDENCY_KEYS =
  /^(project\.(optional-)?dependencies|dependency-groups|tool\.(uv|pdm)\.dev-dependencies|options\.(install_requires|extras_require))\b/;
const POETRY_DEPENDENCY = /^tool\.poetry\.(?:group\.[^.]+\.)?(?:dev-)?dependencies\.(?!python\b)([^.]+)/;
const VERSION_KEYS = /^(project|tool\.poetry|metadata)\.version$/;

/** What a change to a project's settings means, key by key. */
export function judgeSettings(edit: FileEdit, context: JudgeContext): FileRuling | undefined {
  const name = nameOf(edit.path);
  const folder = folderOf(edit.path);
  if (name === "MANIFEST.in") return { reason: "only says what goes in a source archive", affects: [] };
  // Lazy loaders read a package's own stub as they run.
  if (name.endsWith(".pyi") && name !== "__init__.pyi") return { reason: "only holds types", affects: [] };
  const [, home, test] = /^(.*\/)(?:__snapshots__|snapshots|cassettes)\/(?:snap_)?(\w+)[./]/.exec(edit.path) ?? [];
  const owner = `${home}${test}.py`;
  if (context.runners.some(({ tests }) => test !== undefined && tests.includes(owner))) {
    return { reason: "holds what a test recorded", affects: [{ test: owner }] };
  }
  const isSample = /(^|\/)(tests?|testing)\/.*\//.test(edit.path) && name !== "pytest.ini";
  if (isSample || ![...SETTINGS_FILES, ".python-version", ".coveragerc"].includes(name)) return undefined;

  const runners = context.runners.filter(({ language }) => language === "python");
  const everyTest = [
    ...runners.filter(({ cwd }) => isUnder(`${cwd}/file`, folder)).map(({ id }) => ({ runner: id })),
    ...runners.flatMap(({ tests }) => tests.filter((path) => isUnder(path, folder)).map((test) => ({ test }))),
    // A package that is built or installed differently is different for whoever loads it.
    ...folder === "" ? [] : [{ under: folder }],
  ];
  const [before, after] = [edit.before, edit.after].map((text) =>
    text === undefined ? undefined : parseSettings(edit.path, text)
  );
  if (edit.whole || !before || !after || name === ".python-version") {
    return { reason: "configures the tests", affects: everyTest };
  }

  const [old, current] = [flatten(before), flatten(after)];
  const keys = [...new Set([...old.keys(), ...current.keys()])]
    .filter((key) => JSON.stringify(old.get(key)) !== JSON.stringify(current.get(key)) && !IDLE_KEYS.test(key));
  const other = keys.filter((key) =>
    !DEPENDENCY_KEYS.test(key) && !POETRY_DEPENDENCY.test(key) && !VERSION_KEYS.test(key)
  );
  if (other.length > 0) return { reason: `changes ${someOf(other)}`, affects: everyTest };
  const dependencies = keys.flatMap((key) => {
    if (!DEPENDENCY_KEYS.test(key)) return POETRY_DEPENDENCY.exec(key)?.[1] ?? [];
    const [was, is] = [old, current].map((values) => new Set(requirementsOf(values.get(key))));
    return [...was.symmetricDifference(is)].map((line) => /^[\w.-]+/.exec(line)?.[0] ?? line);
  });
  const ruling = dependencies.length > 0 ? dependencyRuling("pypi", dependencies, folder, context) : undefined;
  const isBumped = keys.some((key) => VERSION_KEYS.test(key));
  return {
    reason: ruling?.reason ?? (isBumped ? "changes the package's version" : "changes nothing that tests depend on"),
    affects: [...ruling?.affects ?? [], ...isBumped ? [{ signal: "own-version" }] : []],
  };
}

function requirementsOf(value: unknown): string[] {
  const lines = Array.isArray(value)
    ? value.map((each) => typeof each === "string" ? each : JSON.stringify(each))
    : String(value ?? "").split("\n");
  return lines.map((line) => line.trim()).filter((line) => line !== "");
}

/** Each value that is not a table, by its dotted key. */
function flatten(table: Table, prefix = "", values = new Map<string, unknown>()): Map<string, unknown> {
  for (const [key, value] of Object.entries(table)) {
    if (Object.keys(tableOf(value)).length > 0) flatten(tableOf(value), `${prefix}${key}.`, values);
    else values.set(prefix + key, value);
  }
  return values;
}

import { folderOf, isUnder, joinPaths, nameOf } from "../../model/paths.ts";
import type { ProjectFiles, Target } from "../language.ts";
import { GUESS } from "../opaque_facts.ts";
import { modulesAt, SourcePaths, splitSpecifier } from "../scripting/source_paths.ts";
import { HERE } from "../scripting/text_patterns.ts";
import type { ProjectFolders } from "../scripting/project_folders.ts";
import { type Constant, type Constants, lastSegment, plainWord } from "./constants.ts";
import { CORE_CLASSES } from "./conventions.ts";

const LOAD_PATH = /(?:^|\/)(?:lib|spec|tests?|src|ext|app\/\w+)$/;

export class Resolver {
  readonly #paths: SourcePaths;
  readonly #views: Map<string, string[]>;

  /** `libraries` are the names of the gems and standard libraries, as `plainWord` gives them. */
  constructor(
    files: ProjectFiles,
    readonly constants: Constants,
    readonly homes: ProjectFolders,
    readonly tests: ReadonlySet<string>,
    readonly libraries: ReadonlySet<string>,
  ) {
    this.#paths = new SourcePaths(files.sources);
    this.#views = Map.groupBy(files.paths.filter((path) => /(?:^|\/)(?:views|templates)\//.test(path)), viewName);
  }

  resolve = (specifier: string, from: string): readonly Target[] => {
    const { constants } = this;
    if (specifier[0] === GUESS) {
      const word = specifier.slice(1);
      return [...constants.withLastSegment(word), ...modulesAt(this.#paths.matching(`${word}.rb`, from))];
    }
    const [kind, text] = splitSpecifier(specifier);
    if (kind === "require") return this.required(text, from);
    if (kind === "view") return modulesAt(this.#viewsNamed(text));
    if (kind === "namespace") return this.#namespaceFiles(text, from);
    if (kind === "inflected") return this.#visible(constants.inflected(text), from);
    if (kind === "heirs") return this.#visible(constants.subclassesOf(text), from);
    if (kind === "within-heirs") return this.#visible(constants.withinHeirsOf(text), from);
    const [written, ...nesting] = text.split(" ");
    return this.#visible(constants.find(written, nesting), from);
  };

  required(text: string, from: string): Target[] {
    const feature = /\.(?:rb|rake|ru)$/.test(text) ? text : `${text}.rb`;
    const found = this.#paths.matching(feature, from);
    if (text.includes("*")) return modulesAt(found.filter((path) => path !== from && !this.tests.has(path)));
    if (text.startsWith(HERE)) {
      return found.length > 0
        ? modulesAt(found)
        : [{ kind: "missing", path: joinPaths(folderOf(from), text.slice(1)) }];
    }
    const home = this.homes.holding(from);
    const folderFor = (path: string): string => path.slice(0, Math.max(0, path.length - joinPaths(feature).length - 1));
    const onPath = found.filter((path) => LOAD_PATH.test(folderFor(path)) || folderFor(path) === home);
    // Each gem of a repository has a `spec_helper` of its own.
    const own = onPath.filter((path) => this.homes.holding(path) === home);
    if (onPath.length > 0) return modulesAt(own.length > 0 ? own : onPath);
    // Code may have added any folder to the load path.
    const isLibrary = this.libraries.has(plainWord(text.split("/")[0]));
    return found.length > 0 && !isLibrary ? modulesAt(found) : [{ kind: "outside" }];
  }

  /** A test that is run alone sees no class of another test's, unless it requires that file. */
  #visible(found: readonly Constant[], from: string): readonly Constant[] {
    // Nor does naming `String` run each script that adds to it.
    found = found.filter(({ path, name }) =>
      !CORE_CLASSES.has(name!) || path === from || /(?:^|\/)(?:lib|app)\//.test(path)
    );
    const shared = found.filter(({ path }) => path === from || !this.tests.has(path));
    const visible = shared.length > 0 || !/(?:^|\/)(?:tests?|spec)\//.test(from) ? shared : found;
    // Two applications may each have a `User`. A gem's `lib` may be loaded by either.
    const home = this.homes.holding(from);
    const isOwn = ({ path }: Constant): boolean => this.homes.holding(path) === home;
    if (!visible.some(isOwn)) return visible;
    const names = new Set(visible.filter(isOwn).map(({ name }) => name));
    return visible.filter((constant) =>
      isOwn(constant) || !names.has(constant.name) ||
      isUnder(constant.path, joinPaths(this.homes.holding(constant.path), "lib"))
    );
  }

  /** An autoloader loads `billing.rb` before `billing/quote.rb`. */
  #namespaceFiles(name: string, from: string): Target[] {
    if (!/(?:^|\/)app\//.test(from)) return [];
    const holder = name.slice(0, name.lastIndexOf("::"));
    const word = plainWord(`${lastSegment(holder)}.rb`);
    return modulesAt(
      this.constants.named(holder).map(({ path }) => path).filter((path) =>
        path !== from && plainWord(nameOf(path)) === word
      ),
    );
  }

  #viewsNamed(text: string): string[] {
    const folder = folderOf(text);
    return (this.#views.get(viewName(text)) ?? []).filter((path) => folder === "" || folderOf(path).endsWith(folder));
  }
}

function viewName(path: string): string {
  return nameOf(path).replace(/^_|\..*/g, "");
}

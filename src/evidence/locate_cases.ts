import { remember } from "../model/collections.ts";
import type { Facts } from "../model/facts.ts";
import { extensionOf, folderOf } from "../model/paths.ts";
import { type GoModules, pathOfGoImport } from "./go_modules.ts";
import { type Origin, PathMatcher } from "./path_matcher.ts";
import type { TestCase } from "./report.ts";
import { TestNames } from "./test_names.ts";

/** The tests of one snapshot. */
export interface TestCatalogue {
  readonly files: readonly string[];
  readonly goModules: GoModules;
  /** In one batch. It is only asked where a report's own names are not enough. */
  factsOf(paths: readonly string[]): Promise<ReadonlyMap<string, Facts>>;
}

export type NamedCase = Pick<TestCase, "name" | "classname" | "suite" | "group" | "file">;

export interface Location {
  /** One file; none if the case is unknown; several if it may be in any of them, or stands for them all. */
  readonly files: readonly string[];
  /** Absent where the case stands for the whole file. */
  readonly idInFile?: string;
}

/** Finds where cases are. No two runners agree on which attribute says so, and some say it nowhere. */
export class CaseLocator {
  readonly byPath: PathMatcher;
  readonly #catalogue: TestCatalogue;
  readonly #byModule: PathMatcher;
  readonly #goPackages: ReadonlyMap<string | undefined, readonly string[]>;
  readonly #names = new TestNames();
  /** Python's ids can be told from the report alone, and its cases never lack their module. */
  readonly #unread: Set<string>;

  constructor(catalogue: TestCatalogue) {
    const { files } = catalogue;
    this.#catalogue = catalogue;
    this.byPath = new PathMatcher(files);
    this.#byModule = new PathMatcher(files, (path) => path.slice(0, path.length - extensionOf(path).length));
    this.#goPackages = Map.groupBy(files.filter((path) => path.endsWith(".go")), folderOf);
    this.#unread = new Set(files.filter((path) => !isPython(path)));
  }

  /** The cases of one report. */
  async locate(cases: readonly NamedCase[], origin: Origin): Promise<Location[]> {
    const modules = new Map<string, string>();
    // pytest reports a file that fails to load as a case with the module for its name.
    const moduleOf = ({ classname, name }: NamedCase) =>
      remember(modules, classname || name, () => moduleIn(classname || name, this.#byModule));
    const paths = this.byPath.match(cases.flatMap(pathsIn), origin);
    const modulePaths = this.#byModule.match(cases.map(moduleOf), origin);

    const candidates = cases.map((test): readonly string[] | undefined => {
      const goPackage = this.#goPackages.get(pathOfGoImport(test.classname || test.suite, this.#catalogue.goModules));
      const named = pathsIn(test).map((name) => paths.get(name));
      // A case that names a file which is not ours must not be taken for a namesake.
      return [goPackage, ...named, modulePaths.get(moduleOf(test))].find((files) => files?.length) ?? named[0];
    });
    await this.#read(candidates.includes(undefined) ? [...this.#unread] : [...new Set(candidates)].flatMap((f) => f!));

    const locations = cases.map((test, at): Location => {
      const files = candidates[at];
      if (files?.length && files.every(isPython)) return { files, idInFile: pythonId(test, moduleOf(test)) };
      return this.#names.find(test, files) ?? { files: files ?? [], idInFile: plainId(test) };
    });
    return settleByNeighbours(cases, locations);
  }

  async #read(paths: readonly string[]): Promise<void> {
    const unread = paths.filter((path) => this.#unread.delete(path));
    for (const [path, facts] of await this.#catalogue.factsOf(unread)) this.#names.add(path, facts);
  }
}

/** jest-junit names no file, but writes a suite for each. So a computed or common title is where its neighbours are. */
function settleByNeighbours(cases: readonly NamedCase[], locations: readonly Location[]): Location[] {
  const known = new Map<number | undefined, Set<string>>();
  locations.forEach(({ files }, at) => {
    if (files.length === 1) remember(known, cases[at].group, () => new Set()).add(files[0]);
  });
  return locations.map((location, at) => {
    const { name, classname, file, group } = cases[at];
    const neighbours = known.get(group);
    const isTitle = classname === name && file === undefined;
    return isTitle && location.files.length !== 1 && neighbours?.size === 1
      ? { ...location, files: [...neighbours] }
      : location;
  });
}

function isPython(path: string): boolean {
  return path.endsWith(".py");
}

/** For people. */
export function describeCase({ name, classname, suite, file }: NamedCase): string {
  const holder = (file ?? (classname || suite)).trim();
  return name.includes(holder) ? name.trim() : [holder, name].filter(Boolean).join("::");
}

const LOOKS_LIKE_A_FILE = /\.([cm]?[jt]sx?|py|rb|php|dart|rs)$/;

function pathsIn({ file, classname, suite, name }: NamedCase): string[] {
  // jest-junit repeats the title, which may end in anything, as the class name.
  const others = [classname === name && name.includes(" ") ? "" : classname, suite];
  return [
    ...file === undefined ? [] : [file],
    ...others.filter((text) => LOOKS_LIKE_A_FILE.test(text) && !/\s/.test(text)),
  ];
}

/** The longest start of a dotted name that a test file's path ends with: `tests/test_a` of `tests.test_a.TestB`. */
function moduleIn(dotted: string, matcher: PathMatcher): string {
  if (/\s/.test(dotted)) return "";
  const segments = dotted.split(/[.\\$+]/).slice(0, 32);
  // The package may be installed under a name that is not its folder's, so its first segment may go.
  for (const first of [0, 1]) {
    for (let end = segments.length; end > 2 * first; end--) {
      if (matcher.has(segments.slice(first, end).join("/"))) return segments.slice(0, end).join("/");
    }
  }
  return "";
}

function pythonId({ classname, name }: NamedCase, module: string): string | undefined {
  if (classname === "") return undefined;
  const segments = classname.split(".");
  const classes = module === ""
    ? segments.filter((word) => /^[A-Z]/.test(word))
    : segments.slice(module.split("/").length);
  return [...classes, name].join("::");
}

function plainId(test: NamedCase): string | undefined {
  return test.name === "" || pathsIn(test).includes(test.name) ? undefined : test.name.trim();
}

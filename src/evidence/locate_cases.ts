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

export type NamedCase = Pick<TestCase, "name" | "classname" | "suite" | "file">;

export interface Location {
  /** One file; none if the case is unknown; several if it may be in any of them, or stands for them all. */
  readonly files: readonly string[];
  /** Absent where the case stands for the whole file. */
  readonly idInFile?: string;
}

/** Where each case is. No two runners agree on which attribute says so, and some say it nowhere. */
export async function locateCases(
  cases: readonly NamedCase[],
  catalogue: TestCatalogue,
  origin: Origin,
): Promise<Location[]> {
  const byPath = new PathMatcher(catalogue.files);
  const byModule = new PathMatcher(catalogue.files, (path) => path.slice(0, path.length - extensionOf(path).length));
  const modules = new Map<string, string>();
  const moduleOf = (test: NamedCase) => {
    // pytest reports a file that fails to load as a case with the module for its name.
    const dotted = test.classname || test.name;
    return remember(modules, dotted, () => moduleIn(dotted, byModule));
  };
  const paths = byPath.match(cases.flatMap(pathsIn), origin);
  const modulePaths = byModule.match(cases.map(moduleOf), origin);
  const goPackages = Map.groupBy(catalogue.files.filter((path) => path.endsWith(".go")), folderOf);

  const narrowed = cases.map((test): readonly string[] | undefined => {
    const goPackage = goPackages.get(pathOfGoImport(test.classname || test.suite, catalogue.goModules) ?? "\0");
    const found = [goPackage, ...pathsIn(test).map((name) => paths.get(name)), modulePaths.get(moduleOf(test))];
    // A case that names a file which is not ours must not be taken for a namesake.
    return found.find((files) => files?.length) ?? (pathsIn(test).length > 0 ? [] : undefined);
  });

  // Python's ids can be told from the report alone, and its cases never lack their module.
  const isPython = (path: string) => path.endsWith(".py");
  const wanted = narrowed.includes(undefined)
    ? catalogue.files
    : [...new Set([...new Set(narrowed)].flatMap((f) => f!))];
  const names = new TestNames(await catalogue.factsOf(wanted.filter((path) => !isPython(path))));
  return cases.map((test, at) => {
    const files = narrowed[at];
    if (files?.length && files.every(isPython)) return { files, idInFile: pythonId(test, moduleOf(test)) };
    return names.find(test, files) ?? { files: files ?? [], idInFile: plainId(test) };
  });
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

import { append, remember } from "../../model/collections.ts";
import { extensionOf, isUnder, joinPaths, nameOf } from "../../model/paths.ts";
import type { Runner } from "../../model/runner.ts";
import type { ProjectFiles } from "../language.ts";
import type { BuildModel, BuildTarget, Registration } from "./cmake/build_model.ts";
import { UNKNOWN } from "./cmake/variables.ts";
import { cpp } from "./cpp.ts";
import { DECLARES } from "./labels.ts";

/** One way in which CTest runs some test files. */
export interface CTestEntry {
  readonly files: readonly string[];
  /** The name from `add_test`. With neither this nor `discovery`, the names of its tests are not known. */
  readonly name?: string;
  readonly discovery?: { readonly prefix: string; readonly suffix: string };
  /** It is one program, run as it is, so GoogleTest's filter can narrow it. */
  readonly isPlain?: boolean;
  /** Some configurations that have tests lack this one. */
  readonly isOptional?: boolean;
}

export interface CTestSettings {
  readonly buildFolder: string;
  /** The options that must be switched on for there to be any tests. */
  readonly options: readonly string[];
  readonly entries: readonly CTestEntry[];
}

/** What a test file is built with or runs. */
export interface TestNeeds {
  readonly targets: Set<BuildTarget>;
  readonly files: Set<string>;
  /** It may be linked with any library, and run any program. */
  isOpen: boolean;
}

const VENDORED = /(^|\/)(third[-_]?party|3rd[-_]?party|vendor|extern(als?)?|_?deps|node_modules|googletest[\w.-]*)\//i;
const TEST_NAME = /^test(s?\.|_(?!util|helper|main|common|support))|([-_.](unit)?(tests?|spec)|[a-z]Tests?)\.\w+$/;
const SCRIPT = /\.(sh|bash|py|pl|rb|js|lua|tcl|bat|ps1|cmake)$/;

export function isVendored(path: string): boolean {
  return VENDORED.test(path);
}

export function isCompiled(path: string): boolean {
  const extension = extensionOf(path);
  return (extension in cpp.dialects && cpp.dialects[extension] !== "header") || /^\.(cppm|ixx)$/.test(extension);
}

/**
 * The tests of one CMake project. `strays` are files with test macros that no target is known to build: they are run
 * by whatever in the project was not understood.
 */
export function findTests(
  root: string,
  model: BuildModel,
  strays: readonly string[],
  files: ProjectFiles,
): { runner: Runner; needs: Map<string, TestNeeds> } {
  const needs = new Map<string, TestNeeds>();
  const needsOf = (test: string) =>
    remember(needs, test, () => ({ targets: new Set(), files: new Set(), isOpen: false }));
  const registrations = model.registrations.filter(({ folder }) => !isVendored(`${folder.slice(root.length)}/`));
  const always = registrations.map(({ branch }) => branch)
    .reduce((shared, branch) => shared.filter((step) => branch.includes(step)), registrations[0]?.branch ?? []);
  // Tests in a header are discovered under names that no test file shows.
  const hasHiddenTests = files.sources.some((path) =>
    !isCompiled(path) && isUnder(path, root) && !isVendored(path) && files.declares(path).includes(DECLARES.tests)
  );

  const byName = Map.groupBy(registrations, ({ name }) => name);
  const entries: CTestEntry[] = [];
  for (const registration of registrations) {
    const { name, discovery, isPlain, branch, words } = registration;
    const programs = words.flatMap((word) => model.targets.get(word) ?? []).filter(({ isProgram }) => isProgram);
    const targets = model.closureOf(words);
    const tests = testFilesOf(registration, programs, model, files);
    for (const test of tests) {
      const own = needsOf(test);
      for (const target of targets) own.targets.add(target);
      for (const path of registration.files) own.files.add(path);
      own.isOpen ||= programs.length === 0 || registration.files.some((path) => SCRIPT.test(path));
    }
    const isKnown = ![name, discovery?.prefix, discovery?.suffix].join().includes(UNKNOWN) &&
      !(discovery && hasHiddenTests);
    // `if(VALGRIND) add_test(a ...) else() add_test(a ...)` always gives the test.
    const isEitherWay = branch.at(-1)?.name === "else" && name !== undefined && byName.get(name)!.length > 1;
    const isOptional = branch.length - Number(isEitherWay) > always.length;
    entries.push({ files: tests, ...isKnown && (discovery ? { discovery } : { name }), isPlain, isOptional });
  }

  // A program of tests may be registered by a module from outside the repository, or by a name that was not understood.
  const built = new Map<string, BuildTarget[]>();
  for (const target of model.targets.values()) for (const path of target.files) append(built, path, target);
  const unregistered = [...built.keys(), ...model.common.files].filter((path) =>
    !needs.has(path) && isCompiled(path) && isUnder(path, root) && !isVendored(path.slice(root.length)) &&
    files.declares(path).includes(DECLARES.tests)
  );
  const hasCTest = registrations.length > 0 || model.enablesTesting;
  const unknown = hasCTest ? [...new Set([...unregistered, ...strays])] : [];
  for (const test of unknown) {
    const own = needsOf(test);
    for (const target of model.closureOf((built.get(test) ?? []).map(({ name }) => name))) own.targets.add(target);
    own.isOpen = !built.get(test)?.some(({ isProgram }) => isProgram);
  }
  if (unknown.length > 0) entries.push({ files: unknown });

  const options = always.flatMap(({ name, args }) =>
    args.map(({ text }) => text.replace(/^\$\{(.*)\}$/, "$1"))
      .filter((text, at) =>
        name !== "else" && args[at - 1]?.text !== "NOT" && /TEST/i.test(text) && model.optionsOff.has(text)
      )
  );
  const hasOwnBuildFolder = files.paths.some((path) => isUnder(path, joinPaths(root, "build")));
  const settings: CTestSettings = {
    buildFolder: hasOwnBuildFolder ? "build-tests" : "build",
    options: [...new Set(options)],
    entries,
  };
  const tests = [...needs.keys()].sort();
  return {
    runner: {
      id: `ctest:${root || "."}`,
      name: "ctest",
      language: "cpp",
      cwd: root,
      tests,
      checksTypes: true,
      settings,
    },
    needs,
  };
}

/** The files that stand for a registered test: its programs' tests, else its script, else its CMake file. */
function testFilesOf(
  { files: named, folder }: Registration,
  programs: readonly BuildTarget[],
  model: BuildModel,
  files: ProjectFiles,
): string[] {
  const declaring = (paths: readonly string[], label: string) =>
    paths.filter((path) => files.declares(path).includes(label));
  const scripts = named.filter((path) => SCRIPT.test(path));
  const tests = programs.flatMap((program) => {
    const own = [...program.files].filter(isCompiled);
    // Tests may also be compiled into a library that the program links.
    const linked = model.closureOf([program.name]).filter((target) => target === program || !target.isProgram)
      .flatMap((target) =>
        [...target.files].filter((path) => isCompiled(path) && (target === program || !isVendored(path)))
      );
    const framed = declaring(linked, DECLARES.tests);
    const alike = own.filter((path) => TEST_NAME.test(nameOf(path)));
    if (framed.length > 0) {
      return [
        ...framed,
        ...alike.filter((path) => !files.declares(path).includes(DECLARES.main)),
      ];
    }
    const plain = [...alike, ...scripts.length > 0 ? [] : declaring(own, DECLARES.main)];
    return plain.length > 0 || scripts.length > 0 ? plain : own;
  });
  const found = [...new Set([...tests, ...scripts])];
  return found.length > 0 ? found : [joinPaths(folder, "CMakeLists.txt")];
}

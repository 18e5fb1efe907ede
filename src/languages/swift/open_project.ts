import { folderOf, nameOf } from "../../model/paths.ts";
import type { Runner } from "../../model/runner.ts";
import type { Anchor, FileEdit, FileRuling, Project, ProjectEdge, ProjectFiles, Target } from "../language.ts";
import { GUESS } from "../opaque_facts.ts";
import { DECLARES, LINKED, OWN_MODULE, READS_BUNDLE, STARTS_PROGRAM, VISIBLE } from "./labels.ts";
import { declared, MANIFEST, Modules, type SwiftModule } from "./modules.ts";

export interface SwiftSettings {
  /** The test files of each test target, by its module's name. */
  readonly modules: Readonly<Record<string, readonly string[]>>;
}

const LOOSE = "(no package)";
/** What SwiftPM compiles or links into a target beside Swift. */
const COMPILED = /\.(c|cc|cpp|cxx|h|hh|hpp|m|mm|s|S|inc|def|modulemap|metal)$|\.(xcframework|artifactbundle)\//;
const DOCUMENTATION = /\.docc\/|(^|\/)(CMakeLists\.txt|README\.md)$/;
const OTHER_TOOLS = /^\.(swift-format(-?ignore)?|swiftformat(ignore)?|spi\.yml|jazzy\.ya?ml|licenseignore)$|\.podspec$/;

export async function openProject(files: ProjectFiles): Promise<Project> {
  return new SwiftProject(files, await Modules.read(files));
}

/** Reached by the tests that are built with a module. */
function builtWith({ label }: SwiftModule): Anchor {
  return { signal: `swift:module ${label}` };
}

class SwiftProject implements Project {
  readonly runners: Runner[] = [];
  readonly unplannedRunners: string[] = [];
  readonly edges: ProjectEdge[] = [];
  readonly groups: Map<string, readonly string[]>;
  readonly #tests = new Set<string>();

  constructor(readonly files: ProjectFiles, readonly modules: Modules) {
    this.groups = new Map([...modules.all.map(({ label, sources }) => [label, sources] as const), [
      LOOSE,
      modules.loose,
    ]]);
    const manifests = Map.groupBy(files.sources.filter((path) => MANIFEST.test(nameOf(path))), folderOf);
    for (const [root, own] of Map.groupBy(modules.all.filter(({ kind }) => kind === "tests"), ({ root }) => root)) {
      this.#addRunner(root, own);
    }
    for (const module of modules.all) {
      for (const file of manifests.get(module.root) ?? []) this.edges.push({ from: builtWith(module), to: { file } });
      this.#addModuleEdges(module);
    }
    const isXcodeTest = (path: string): boolean =>
      declared(files, path, DECLARES.tests).length > 0 &&
      declared(files, path, DECLARES.imports).some((name) => name === "XCTest" || name === "Testing");
    if (modules.loose.some(isXcodeTest)) this.unplannedRunners.push("xcodebuild");
  }

  #addRunner(root: string, own: readonly SwiftModule[]): void {
    const byModule = own.map((module) => [module, this.#testFilesOf(module)] as const).filter(([, tests]) =>
      tests.length > 0
    );
    for (const [module, tests] of byModule) {
      const linked = { signal: `swift:tests of ${module.label}` };
      for (const needed of this.modules.closureOf(module)) this.edges.push({ from: linked, to: builtWith(needed) });
      for (const test of tests) {
        this.#tests.add(test);
        this.edges.push({ from: { test }, to: linked });
      }
    }
    const tests = [...new Set(byModule.flatMap(([, tests]) => tests))].sort();
    const settings: SwiftSettings = { modules: Object.fromEntries(byModule.map(([{ name }, tests]) => [name, tests])) };
    if (tests.length === 0) return;
    this.runners.push({
      id: `swift:${root || "."}`,
      name: "swift test",
      language: "swift",
      cwd: root,
      tests,
      checksTypes: true,
      settings,
    });
  }

  /** The files that declare tests, or a class that inherits some. */
  #testFilesOf(module: SwiftModule): string[] {
    const { files } = this;
    const visible = this.modules.closureOf(module).flatMap(({ sources }) => sources);
    const subclassesIn = (path: string): string[][] =>
      declared(files, path, DECLARES.subclass).map((label) => label.split(":"));
    const subclasses = visible.flatMap(subclassesIn);
    const ours = new Set(subclasses.map(([name]) => name));
    // A framework's base class, such as `QuickSpec`, makes tests of what its subclasses describe.
    const fromOutside = subclasses.map(([, base]) => base).filter((base) => !ours.has(base) && /Spec$/.test(base));
    const tested = new Set([...visible.flatMap((path) => declared(files, path, DECLARES.tests)), ...fromOutside]);
    const heirs = Map.groupBy(subclasses, ([, base]) => base);
    for (const base of tested) for (const [name] of heirs.get(base) ?? []) tested.add(name);
    return module.sources.filter((path) =>
      declared(files, path, DECLARES.tests).length > 0 || subclassesIn(path).some(([, base]) => tested.has(base))
    );
  }

  #addModuleEdges(module: SwiftModule): void {
    const from = builtWith(module);
    for (const file of module.others.filter((path) => !DOCUMENTATION.test(path))) {
      if (COMPILED.test(file)) this.edges.push({ from, to: { file } });
      else if (module.hasResources) this.edges.push({ from, to: { file }, when: { signal: READS_BUNDLE } });
    }
    // A macro or a plug-in runs as its users are compiled.
    if (module.kind === "build tool") {
      for (const whole of module.sources) this.edges.push({ from, to: { whole } });
      for (const tool of this.modules.closureOf(module)) this.#startProgram(tool, from);
    }
    const started = { signal: `swift:starts ${module.label}` };
    if (!this.#startProgram(module, started)) return;
    this.edges.push({ from: { signal: STARTS_PROGRAM }, to: started });
    for (const needed of this.modules.closureOf(module)) this.edges.push({ from: started, to: builtWith(needed) });
  }

  /** Adds the edges to a module's entry point, and says whether it has one. */
  #startProgram(module: SwiftModule, from: Anchor): boolean {
    const isScript = (path: string): boolean =>
      nameOf(path) === "main.swift" || (module.kind === "program" && module.sources.length === 1);
    const entries = module.sources.flatMap((path): Anchor[] => [
      ...isScript(path) ? [{ whole: path }] : [],
      ...declared(this.files, path, DECLARES.main).map((name) => ({ path, name })),
    ]);
    if (entries.length === 0) return false;
    const linked = this.modules.closureOf(module).flatMap(({ sources }) => sources.map((load) => ({ load })));
    for (const to of [...entries, ...linked]) this.edges.push({ from, to });
    return true;
  }

  resolve(specifier: string, from: string): Target[] {
    const own = this.modules.holding(from);
    const groupsOf = (modules: readonly { label: string }[]): Target[] =>
      [...new Set(modules.map(({ label }) => label))].map((label) => ({ kind: "group", label }));
    if (MANIFEST.test(nameOf(from))) return [];
    if (specifier === OWN_MODULE) return groupsOf(own);
    // A file that was too large to read still has one of these words.
    const isVisible = specifier === VISIBLE ||
      ["import", "func", "let", "var"].some((word) => specifier === GUESS + word);
    if (!isVisible && !(specifier === LINKED && this.#tests.has(from))) return [];
    return groupsOf(
      own.length > 0
        ? own.flatMap((module) => this.modules.closureOf(module))
        : [{ label: LOOSE }, ...this.modules.all],
    );
  }

  judge({ path }: FileEdit): FileRuling | undefined {
    const name = nameOf(path);
    if (OTHER_TOOLS.test(name) || path.includes(".docc/")) {
      return { reason: "is for a tool that runs no tests", affects: [] };
    }
    const runners = this.runners.filter(({ cwd }) => cwd === folderOf(path));
    if ((name === "Package.resolved" || name === ".swift-version") && runners.length > 0) {
      return { reason: "says what the package is built with", affects: runners.map(({ id }) => ({ runner: id })) };
    }
  }
}

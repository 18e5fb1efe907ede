import { remember } from "../../model/collections.ts";
import { extensionOf, folderOf, foldersAbove, isUnder, joinPaths, nameOf } from "../../model/paths.ts";
import type { Runner } from "../../model/runner.ts";
import type { FileEdit, FileRuling, JudgeContext, Project, ProjectEdge, ProjectFiles, Target } from "../language.ts";
import { GUESS } from "../opaque_facts.ts";
import { BuildModel, type BuildTarget } from "./cmake/build_model.ts";
import { judgeCMake } from "./cmake/judge_cmake.ts";
import { type Call, runCMake } from "./cmake/run_cmake.ts";
import { cpp } from "./cpp.ts";
import { CppScanner } from "./cpp_scanner.ts";
import { flatFacts } from "./extract_cpp.ts";
import { findTests, isCompiled, isVendored, type TestNeeds } from "./find_tests.ts";
import { IncludeResolver } from "./include_resolver.ts";
import { COMPUTED, DECLARES, HEADERS, PROGRAM, STARTS_PROGRAM, targetSignal } from "./labels.ts";

const CMAKE_FILE = /(^|\/)CMakeLists\.txt$|\.cmake$/;
const CONFIGURES_BUILD = /^(CMake(User)?Presets\.json|conanfile\.txt|conan\.lock|vcpkg(-configuration)?\.json)$/;
const GENERATED_HEADER = /\.(h|hh|hpp|hxx|inc|inl|def)$/;
const ONLY_INSTALLED = /\.pc$|[Cc]onfig(-?[Vv]ersion)?\.cmake$|^Doxyfile/;

interface Build {
  readonly root: string;
  readonly model: BuildModel;
  /** The CMake files that describe it. */
  readonly files: ReadonlySet<string>;
}

export async function openProject(files: ProjectFiles): Promise<Project> {
  const project = new CppProject(files, await readBuilds(files));
  await project.linkTables();
  return project;
}

/** Each `CMakeLists.txt` that no other adds starts a build, if it is the topmost or names a project. */
async function readBuilds(files: ProjectFiles): Promise<Build[]> {
  const lists = files.named("CMakeLists.txt").toSorted((a, b) => a.split("/").length - b.split("/").length);
  if (lists.length === 0) return [];
  const texts = await files.read(files.paths.filter((path) => CMAKE_FILE.test(path)));
  const builds: Build[] = [];
  for (const path of lists) {
    const root = folderOf(path);
    if (isVendored(path) || builds.some((build) => build.files.has(path))) continue;
    const isNested = foldersAbove(path).slice(1).some((folder) => files.has(joinPaths(folder, "CMakeLists.txt")));
    if (isNested && !/^\s*project\s*\(/im.test(texts.get(path) ?? "")) continue;
    const run = runCMake(root, texts, files.paths);
    // A sample project may add the one around it, whose tests are not its own.
    const isTaken = ({ name, folder }: Call): boolean =>
      /test|^include$/.test(name) && builds.some(({ files }) => files.has(joinPaths(folder, "CMakeLists.txt")));
    const model = new BuildModel(
      { calls: run.calls.filter((call) => !isTaken(call)), isComplete: run.isComplete },
      files,
    );
    builds.push({ root, model, files: run.files });
  }
  return builds;
}

class CppProject implements Project {
  readonly runners: Runner[] = [];
  readonly unplannedRunners: string[] = [];
  readonly edges: ProjectEdge[] = [];
  readonly groups = new Map<string, readonly string[]>();
  readonly #includes: IncludeResolver;
  /** The labels of the groups that each test file is built with. */
  readonly #programs = new Map<string, Set<string>>();
  readonly #runnerOf = new Map<Build, Runner>();

  constructor(readonly files: ProjectFiles, readonly builds: readonly Build[]) {
    this.#includes = new IncludeResolver(files, builds.flatMap(({ model }) => [...model.templates]));
    this.groups.set(HEADERS, files.sources.filter((path) => this.#declares(path, DECLARES.classes)));
    this.groups.set(COMPUTED, files.sources.filter((path) => !isCompiled(path)));
    const built = new Set(
      builds.flatMap(({ model }) => [model.common, ...model.targets.values()]).flatMap(({ files }) => [...files]),
    );
    const loose = files.sources.filter((path) => isCompiled(path) && !built.has(path));
    const strays = loose.filter((path) => this.#declares(path, DECLARES.tests) && !isVendored(path));
    for (const build of builds) {
      const isOwn = (path: string): boolean =>
        isUnder(path, build.root) && build.model.mayBuild(path) &&
        !builds.some(({ root }) => root.length > build.root.length && isUnder(path, root));
      this.#addBuild(build, strays.filter(isOwn), loose.filter(isOwn));
    }
    const isUnplanned = (path: string): boolean =>
      isCompiled(path) && this.#declares(path, DECLARES.tests) && !isVendored(path) && !this.#programs.has(path);
    if (files.sources.some(isUnplanned)) this.unplannedRunners.push("C++ tests that CTest does not run");
  }

  #addBuild(build: Build, strays: readonly string[], loose: readonly string[]): void {
    const { root, model } = build;
    const { runner, needs } = findTests(root, model, strays, this.files);
    if (runner.tests.length === 0) return;
    this.runners.push(runner);
    this.#runnerOf.set(build, runner);

    const isLibrary = (path: string): boolean => !needs.has(path) && !this.#declares(path, DECLARES.main);
    const targets = [...model.targets.values()];
    const all = [...new Set([...loose, ...targets.flatMap(({ files }) => [...files].filter(isCompiled))])];
    // A source that no target is known to build may be in any of them.
    const unplaced = this.#group(`${root}:(unplaced)`, () => loose.filter(isLibrary));
    const libraries = this.#group(`${root}:(libraries)`, () => all.filter(isLibrary));
    const programs = all.filter((path) => !this.#declares(path, DECLARES.tests));
    const started = { signal: `cpp:(programs of ${runner.id})` };
    this.edges.push({ from: { signal: STARTS_PROGRAM }, to: started, when: { runner: runner.id } });
    for (const load of programs) this.edges.push({ from: started, to: { load } });

    const anyTarget = { signal: `cpp:(targets of ${runner.id})` };
    this.edges.push({ from: started, to: anyTarget });
    for (const { name } of targets) this.edges.push({ from: anyTarget, to: { signal: targetSignal(name) } });

    const common = [model.common, ...model.closureOf(model.common.needs)];
    for (const [test, own] of needs) {
      const used = [...own.targets, ...common];
      const labels = remember(this.#programs, test, () => new Set<string>()).add(unplaced);
      for (const target of used) labels.add(this.#groupOf(target, root));
      const isOpen = own.isOpen || used.some(({ isOpen }) => isOpen);
      if (isOpen) labels.add(libraries);
      if (isOpen) this.edges.push({ from: { test }, to: anyTarget });
      for (const { name } of used) this.edges.push({ from: { test }, to: { signal: targetSignal(name) } });
      if (own.isOpen) this.edges.push({ from: { test }, to: started });
      this.#linkOtherFiles(test, own, used);
    }
    for (const [file, output] of model.templates) {
      if (!GENERATED_HEADER.test(output) && !ONLY_INSTALLED.test(output)) {
        this.edges.push({ from: { runner: runner.id }, to: { file } });
      }
    }
  }

  /** Ties a test to what is not C or C++, and a script to the programs that it runs. */
  #linkOtherFiles(test: string, { files }: TestNeeds, targets: readonly BuildTarget[]): void {
    const isOurs = (path: string): boolean => extensionOf(path) in cpp.dialects;
    for (const path of new Set([...files, ...targets.flatMap(({ files }) => [...files])])) {
      if (path === test) continue;
      if (!isOurs(path)) {
        this.edges.push({ from: { test }, to: { whole: path } }, { from: { test }, to: { file: path } });
      } else if (!isOurs(test)) this.edges.push({ from: { test }, to: { load: path } });
    }
  }

  #groupOf({ name, files }: BuildTarget, root: string): string {
    return this.#group(`${root}:${name}`, () => [...files].filter((path) => extensionOf(path) in cpp.dialects));
  }

  #group(label: string, list: () => string[]): string {
    remember(this.groups, label, list);
    return label;
  }

  #declares(path: string, label: string): boolean {
    return this.files.declares(path).includes(label);
  }

  /** Tables and templates are code that has no facts, so whoever includes one may run all that it names. */
  async linkTables(): Promise<void> {
    if (this.runners.length === 0) return;
    const isTable = (path: string): boolean => !(extensionOf(path) in cpp.dialects);
    const included = this.files.sources.flatMap((path) =>
      this.files.declares(path).filter((label) => label.startsWith(DECLARES.table))
        .flatMap((label) => this.#includes.resolve(label.slice(DECLARES.table.length), path))
    );
    const templates = this.builds.flatMap(({ model }) => [...model.templates])
      .flatMap(([input, output]) => extensionOf(output) in cpp.dialects || GENERATED_HEADER.test(output) ? input : []);
    const seen = new Set<string>();
    for (let wanted = [...included, ...templates]; wanted.length > 0;) {
      const texts = await this.files.read(new Set(wanted.filter((path) => isTable(path) && !seen.has(path))));
      wanted = [];
      for (const [path, text] of texts) {
        seen.add(path);
        const from = { file: path };
        const { units: [{ signals = [], members = [] }], imports } = flatFacts(new CppScanner(text).scan(), 1);
        const loaded = imports.filter(({ specifier }) => specifier[0] !== "(").flatMap(({ specifier }) =>
          this.#includes.resolve(specifier, path)
        );
        for (const signal of signals) this.edges.push({ from, to: { signal } });
        for (const member of members) this.edges.push({ from, to: { member } });
        for (const load of loaded) this.edges.push({ from, to: { load } });
        wanted.push(...loaded);
      }
    }
  }

  resolve(specifier: string, from: string): Target[] {
    if (specifier === HEADERS || specifier === COMPUTED) return [{ kind: "group", label: specifier }];
    if (specifier === PROGRAM) return [...this.#programs.get(from) ?? []].map((label) => ({ kind: "group", label }));
    // A file that was too large to read may call anything, unless it lacks every sign of code.
    if (specifier.startsWith(GUESS)) {
      return /^(include|define|const|static|void|return)$/.test(specifier.slice(GUESS.length))
        ? [{ kind: "anything", under: "" }]
        : [];
    }
    const paths = this.#includes.resolve(specifier, from);
    return paths.length > 0 ? paths.map((path) => ({ kind: "module", path })) : [{ kind: "outside" }];
  }

  async judge(edit: FileEdit, context: JudgeContext): Promise<FileRuling | undefined> {
    const { path } = edit;
    if (ONLY_INSTALLED.test(nameOf(path).replace(/\.in$/, "")) && path.endsWith(".in") && this.runners.length > 0) {
      return { reason: "is only installed", affects: [] };
    }
    // `config.h.cmake` is a template, and its includers say whom it affects.
    const isCMake = CMAKE_FILE.test(path) && !GENERATED_HEADER.test(path.replace(/\.cmake$/, ""));
    if (!isCMake && !CONFIGURES_BUILD.test(nameOf(path))) return undefined;
    const runners = [...this.#runnerOf].filter(([{ root, files }]) => files.has(path) || isUnder(path, root));
    if (runners.length === 0) return undefined;
    const targets = new Set(runners.flatMap(([{ model }]) => [...model.targets.keys()]));
    // A CMake file that stands for a test holds that test's own commands.
    const mayNarrow = isCMake && !this.#programs.has(path);
    const narrow = mayNarrow ? await judgeCMake(edit, { sources: this.files.sources, targets }, context) : undefined;
    if (narrow?.length === 0) return { reason: "builds no existing code differently", affects: [] };
    // Another language's tests may load what CMake builds.
    const others = context.runners.filter(({ language, cwd }) =>
      language !== "cpp" && runners.some(([{ root }]) => cwd === root || isUnder(cwd, root) || isUnder(root, cwd))
    );
    const whole = [...narrow ? [] : runners.map(([, runner]) => runner), ...others].map(({ id }) => ({ runner: id }));
    return { reason: narrow ? "configures a CMake target" : "configures CMake", affects: [...narrow ?? [], ...whole] };
  }
}

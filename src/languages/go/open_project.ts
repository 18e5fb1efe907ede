import { append } from "../../model/collections.ts";
import { folderOf, foldersAbove, isUnder, joinPaths, nameOf } from "../../model/paths.ts";
import type { Runner } from "../../model/runner.ts";
import type { Anchor, FileRuling, Project, ProjectEdge, ProjectFiles, Target } from "../language.ts";
import { GUESS } from "../opaque_facts.ts";
import { findRunners } from "./find_runners.ts";
import { DECLARES, OWN_PACKAGE, PROGRAM, projectSignal, STARTS_PROGRAM } from "./labels.ts";
import { Modules } from "./modules.ts";
import { hasHost, isKnownProject, KNOWN_PROJECTS_CALL, STANDARD_CALLS } from "./outside_calls.ts";
import { Packages } from "./packages.ts";

/** What `go build` compiles or links into a package beside its Go files. */
const NATIVE_FILE = /\.(c|cc|cpp|cxx|h|hh|hpp|hxx|m|s|S|sx|f|F|f90|syso|swig|swigcxx)$/;
const OTHER_TOOLS = /^\.?(golangci|goreleaser)\.(ya?ml|toml|json)$|^staticcheck\.conf$/;

export async function openProject(files: ProjectFiles): Promise<Project> {
  return new GoProject(files, await Modules.read(files));
}

/** Raised by every test of a folder: they are linked into one program. */
function testProgram(folder: string): Anchor {
  return { signal: `go:tests:${folder}` };
}

class GoProject implements Project {
  readonly runners: readonly Runner[];
  readonly groups: ReadonlyMap<string, readonly string[]>;
  readonly edges: ProjectEdge[] = [];
  readonly #modules: Modules;
  readonly #packages: Packages;
  readonly #testedFolders: ReadonlySet<string>;
  /** The files of `main` packages, by folder. */
  readonly #programs = new Map<string, string[]>();

  constructor(files: ProjectFiles, modules: Modules) {
    this.#modules = modules;
    this.#packages = new Packages(files);
    this.groups = this.#packages.groups;
    this.runners = findRunners(this.#packages, modules);
    const tests = this.runners.flatMap((runner) => runner.tests);
    this.#testedFolders = new Set(tests.map(folderOf));
    for (const test of tests) this.edges.push({ from: { test }, to: testProgram(folderOf(test)) });
    this.#addRoots();
    this.#addFileEdges(files.paths);
    this.#addOutsideCalls();
  }

  /** The methods that outside packages may call for the tests that use them. */
  #addOutsideCalls(): void {
    const calls = new Map(STANDARD_CALLS);
    for (const required of this.#modules.all.flatMap((module) => module.requires)) {
      if (!this.#modules.isLocal(required)) calls.set(required, isKnownProject(required) ? KNOWN_PROJECTS_CALL : ["*"]);
    }
    for (const [project, members] of calls) {
      for (const member of members) this.edges.push({ from: { signal: projectSignal(project) }, to: { member } });
    }
  }

  #addRoots(): void {
    for (const [folder, sources] of this.#packages.byFolder) {
      for (const { path, forTests, tags, packageName, declares } of sources) {
        if (packageName === "main" && !forTests) {
          append(this.#programs, folder, path);
          this.edges.push({ from: { signal: STARTS_PROGRAM }, to: { path, name: "main" } });
        }
        if (!tags || !this.#testedFolders.has(folder)) continue;
        const from = testProgram(folder);
        this.edges.push({ from, to: { load: path } });
        if (forTests && declares.includes(DECLARES.testMain)) this.edges.push({ from, to: { path, name: "TestMain" } });
      }
    }
  }

  /** Files that are source to some language, and so never come before `judge`. */
  #addFileEdges(paths: readonly string[]): void {
    for (const file of paths) {
      const users = file.endsWith(".go") || NATIVE_FILE.test(file) || file.includes("testdata/")
        ? this.#usersOf(file)
        : [];
      for (const from of users) this.edges.push({ from, to: { file } });
    }
  }

  /** Who depends on a file's bytes by where it lies: in `testdata`, or as C or assembly in a package. */
  #usersOf(file: string): Anchor[] {
    const testdata = foldersAbove(file).findLast((folder) => nameOf(folder) === "testdata");
    if (testdata !== undefined) {
      const owner = folderOf(testdata);
      return this.#testedFolders.has(owner) ? [testProgram(owner)] : [];
    }
    if (!NATIVE_FILE.test(file)) return [];
    // Loading any file of a package loads them all.
    const source = this.#packages.byFolder.get(folderOf(file))?.find(({ forTests, tags }) => tags && !forTests);
    return source ? [{ load: source.path }] : [];
  }

  resolve(specifier: string, from: string): Target[] {
    // A file that was not parsed still has the word of its package clause.
    if (specifier === OWN_PACKAGE || specifier === `${GUESS}package`) {
      return [{ kind: "group", label: this.#packages.scopeOf(from) }];
    }
    if (specifier.startsWith(PROGRAM)) return this.#programsAt(specifier.slice(PROGRAM.length));
    const isGuess = specifier.startsWith(GUESS);
    const path = isGuess ? specifier.slice(GUESS.length) : specifier;
    const module = this.#modules.around(from);
    const folders = path.startsWith(".") ? [joinPaths(folderOf(from), path)] : this.#modules.foldersOf(path, module);
    // With no module path, the repository lies somewhere in GOPATH, so any tail of the path may be a folder of it.
    const tails = module?.path || !path.includes("/")
      ? []
      : path.split("/").map((_, at, all) => all.slice(at + 1).join("/"));
    const targets = [...folders, joinPaths(module?.folder ?? "", "vendor", path), ...tails]
      .flatMap((folder) => this.#packages.importedFrom(folder, from) ?? [])
      .map((label): Target => ({ kind: "group", label }));
    if (isGuess) return targets;

    const isRequired = module?.requires.some((name) => path === name || isUnder(path, name));
    if (isRequired || (folders.length === 0 && hasHost(path))) {
      return [...targets, { kind: "outside", package: `go:${path}` }];
    }
    if (targets.length > 0) return targets;
    return [folders.length > 0 ? { kind: "missing", path: folders[0] } : { kind: "outside" }];
  }

  /** The command's working folder is not known, so its path is matched by its tail. */
  #programsAt(path: string): Target[] {
    const tail = `/${path.replace(/^(\.\.?\/)+/, "")}`;
    const all = [...this.#programs.values()].flat();
    const named = all.filter((file) => `/${file}`.endsWith(tail) || `/${folderOf(file)}`.endsWith(tail));
    return (named.length > 0 ? named : all).map((path) => ({ kind: "module", path, name: "main" }));
  }

  judge({ path }: { path: string }): FileRuling | undefined {
    const users = this.#usersOf(path);
    if (users.length > 0) {
      return {
        reason: "load" in users[0] ? "is built into its Go package" : "is a Go package's test data",
        affects: users,
      };
    }
    const name = nameOf(path);
    if (name === "go.work" || name === ".go-version") {
      const runners = this.runners.filter(({ cwd }) => name === "go.work" || isUnder(`${cwd}/`, folderOf(path)));
      return { reason: "configures Go", affects: runners.map(({ id }) => ({ runner: id })) };
    }
    if (OTHER_TOOLS.test(name)) return { reason: "configures a tool that runs no tests", affects: [] };
    if (`/${path}`.endsWith("/vendor/modules.txt")) return { reason: "repeats go.mod", affects: [] };
  }
}

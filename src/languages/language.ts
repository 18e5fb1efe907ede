import type { Chain, Facts } from "../model/facts.ts";
import type { Command, Runner } from "../model/runner.ts";

/** A registry entry. It is always loaded, so its parts load on demand. Languages that call each other share one. */
export interface Language {
  readonly name: string;
  /** The dialect of each extension that it reads: `{ ".kt": "kotlin" }`. */
  readonly dialects: Readonly<Record<string, string>>;
  /** What an import leaves off the path of the file that it means: `.py`, `/__init__.py`. */
  readonly omittedEndings?: readonly string[];
  /** How a project's dependencies are installed, unless its runner fetches them. The first file that is there decides. */
  readonly installers?: readonly (readonly [file: string, command: string])[];
  extractor(dialect: string): Promise<Extractor>;
  /** Facts from words alone, for source that is not parsed, where an opaque unit would lose what the file declares. */
  sketcher?(dialect: string): Promise<Extractor>;
  project(): Promise<{ openProject(files: ProjectFiles): Promise<Project> }>;
  commands(): Promise<{ commandsFor: CommandWriter }>;
}

/** Blob to facts. Broken source is ordinary input. If it throws, the file counts as not parsed. */
export type Extractor = (source: string) => Facts;

/**
 * The commands that run exactly `selection.files`, or the least more, split to fit a command line; with no selection,
 * the runner's unfiltered command. It is never called with an empty selection.
 */
export type CommandWriter = (runner: Runner, selection?: TestSelection) => Command[];

export interface TestSelection {
  /** Sorted, and all among the runner's tests. */
  readonly files: readonly string[];
  /** For runners that select by the names of tests or classes. */
  factsOf(path: string): Facts;
}

/**
 * One snapshot, as a project sees it. A project is opened again only when a file comes or goes, a file's `declares`
 * change, or a file that it has read changes. So it must read all that it needs while it opens, and no more.
 */
export interface ProjectFiles {
  /** Every path in the snapshot, sorted. */
  readonly paths: readonly string[];
  /** The paths that this language reads, sorted. */
  readonly sources: readonly string[];
  has(path: string): boolean;
  /** Every path with this file name, sorted. */
  named(name: string): readonly string[];
  /** The `declares` of a source file's facts. */
  declares(path: string): readonly string[];
  /** The text of each path that exists, in one batch, without a byte order mark. */
  read(paths: Iterable<string>): Promise<Map<string, string>>;
}

/** What a language makes of one snapshot's configuration. Configuration that it cannot read widens; it never throws. */
export interface Project {
  readonly runners: readonly Runner[];
  /** Runners that are configured here and that we cannot plan for: `cypress (web)`. */
  readonly unplannedRunners?: readonly string[];
  /** Roots, and what frameworks do by convention: tests that reach `from` also reach `to`. */
  readonly edges?: readonly ProjectEdge[];
  /** The files of each module that spans several, such as a package or a namespace, by a label of the language's. */
  readonly groups?: ReadonlyMap<string, readonly string[]>;
  /** Every candidate for what `specifier` means in the file `from`. None: it names nothing that we need to follow. */
  resolve(specifier: string, from: string): readonly Target[];
  /** The submodule `name` of a module or folder target, where the file tree alone decides that. */
  child?(path: string, name: string): readonly Target[];
  /** What a change to a file means by this language's conventions. Asked of every changed file that is not source. */
  judge?(edit: FileEdit, context: JudgeContext): FileRuling | undefined | Promise<FileRuling | undefined>;
}

export type Target =
  /** A file of any kind, or a folder that is a module. With `name`, the import means that chain inside it. */
  | { readonly kind: "module"; readonly path: string; readonly name?: Chain }
  /** All the files of one of the project's `groups`. */
  | { readonly kind: "group"; readonly label: string; readonly name?: Chain }
  /** A file that is loaded on the way, and supplies no name: a parent package. */
  | { readonly kind: "parent"; readonly path: string }
  /**
   * A dependency, as `ecosystem:import name` (`npm:ms`, `pypi:yaml`). The standard library has no `package`. `module`
   * tells it from others where the specifier says more than which module it is.
   */
  | { readonly kind: "outside"; readonly package?: string; readonly module?: string }
  /** It should be at about this path and is not: generated, ignored or deleted. */
  | { readonly kind: "missing"; readonly path: string }
  /** It cannot be followed, and may lead to any file in this folder that is not a test. */
  | { readonly kind: "anything"; readonly under: string };

export interface ProjectEdge {
  readonly from: Anchor;
  readonly to: Anchor;
  /** The edge holds only for tests that reach this too. */
  readonly when?: Anchor;
  /** Instead of `when`: the edge holds only if no source outside the tests imports this file by name. */
  readonly unlessImported?: string;
}

/** A place in the graph that a project can name. */
export type Anchor =
  /** One test file. It already reaches all its own units, and its runners. */
  | { readonly test: string }
  /** Every test of the runner with this id. */
  | { readonly runner: string }
  /** Loading a file. */
  | { readonly load: string }
  /** Loading a file and using all that it defines. */
  | { readonly whole: string }
  /** Using one name in a file's scope. Only as `to`. */
  | { readonly path: string; readonly name: Chain }
  /** Using any member of this name. */
  | { readonly member: string }
  | { readonly signal: string }
  /** Loading a dependency, named as in an `outside` target. */
  | { readonly package: string }
  /** The bytes of a file of any kind. As `from`, the tests that import it or hold a string with its name. */
  | { readonly file: string }
  /** Any file in this folder that is not a test. Only as `to`. */
  | { readonly under: string };

/** A changed file that is not source. A side is absent when the file is. */
export interface FileEdit {
  readonly path: string;
  readonly before?: string;
  readonly after?: string;
  /** The versions cannot be compared, so every key counts as changed. */
  readonly whole: boolean;
}

export interface JudgeContext {
  /** Every language's runners at the head. */
  readonly runners: readonly Runner[];
  /** The dependencies that some source imports, as in an `outside` target. */
  importedPackages(): ReadonlySet<string>;
  /** The text of each path that exists on that side of the change. */
  read(side: "base" | "head", paths: Iterable<string>): Promise<Map<string, string>>;
}

/** The path is accounted for: it affects the tests that reach these, and those that name the file in a string. */
export interface FileRuling {
  /** One clause: `configures pytest`. */
  readonly reason: string;
  /**
   * Empty when nothing that matters changed. A `{ package }` is the loading of that dependency; with `under`, only by
   * the tests in that folder and through the files in it.
   */
  readonly affects: readonly (Anchor | { readonly package: string; readonly under?: string })[];
  /** Affected too if nothing in the code names the file, as when only a library reads it. */
  readonly otherwise?: readonly Anchor[];
}

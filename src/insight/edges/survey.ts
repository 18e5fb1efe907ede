/**
 * `import` is a reference that runs nothing. `dynamic_import` is a module taken whole, and `eval_import` one that code in
 * a string takes. `tainted_import` goes through a path held in a variable. `heuristic` is a likeness of names.
 */
export type EdgeType = "call" | "import" | "dynamic_import" | "eval_import" | "tainted_import" | "heuristic";

/** The edges that say nothing of which units a test uses. */
export function dynamicEdges(counts: Readonly<Record<EdgeType, number>>): number {
  return counts.dynamic_import + counts.eval_import;
}

/** What one test file refers to directly. Tests are positions in `tests`. */
export interface Survey {
  /** Their ids within the file. A file whose tests we cannot tell apart is one test, `undefined`. */
  readonly tests: readonly (string | undefined)[];
  /** By the file of the code under test. */
  readonly edges: ReadonlyMap<string, FileEdges>;
  readonly looseEnds: readonly LooseEnd[];
  /** The linker's questions that it rests on, and the files of the helpers that it went through. */
  readonly questions: ReadonlySet<number>;
  readonly helpers: ReadonlySet<string>;
}

/** The edges from some tests to one file. */
export interface FileEdges {
  /** The qualified names of the units that have one. */
  readonly units: Set<string>;
  readonly tests: Set<number>;
  readonly counts: Record<EdgeType, number>;
}

export function noEdges(): FileEdges {
  const counts = { call: 0, import: 0, dynamic_import: 0, eval_import: 0, tainted_import: 0, heuristic: 0 };
  return { units: new Set(), tests: new Set(), counts };
}

/** A name that tests use and that the repository does not define. Most are the language's own. */
export interface LooseEnd extends Reference {
  /** None if only the file's imports or load-time code refer to it. */
  readonly tests: number[];
}

export interface Reference {
  readonly name: string;
  readonly type: "call" | "import";
  /** Where it should come from, unless it is a member. */
  readonly from?: Supplier;
}

export type Supplier =
  /** The module is there. `isCertain`: loading fails without the name. */
  | { readonly kind: "module"; readonly path: string; readonly isCertain: boolean }
  /** It may be in a package, or come by a star import, from a folder with one of these names. */
  | { readonly kind: "package"; readonly folders: readonly string[] }
  /** No file is at about this path. */
  | { readonly kind: "missing"; readonly path: string }
  /** It passes for a dependency, as a deleted top-level module does. */
  | { readonly kind: "outside"; readonly module: string };

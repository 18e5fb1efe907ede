/** One configured test runner in one folder. It is plain JSON, and is cached with the graph. */
export interface Runner {
  /** Unique in the repository, such as `vitest:packages/web`. */
  readonly id: string;
  /** What people call it: `pytest`, `go test`. */
  readonly name: string;
  /** The name of its language in the registry. */
  readonly language: string;
  /** The folder that its commands run in. */
  readonly cwd: string;
  /** The test files that it would collect, sorted. A file may belong to several runners. */
  readonly tests: readonly string[];
  /** It compiles or type-checks what its tests refer to, so a changed `signature` can break them. */
  readonly checksTypes?: boolean;
  /** Its test files are also source, so each reaches only its `test` units and not all that it defines. */
  readonly inlineTests?: boolean;
  /** Whatever else its language needs to write commands. */
  readonly settings?: unknown;
}

/** A command as data. It is never a shell string. */
export interface Command {
  /** Relative to the repository's root, which is `.`. */
  readonly cwd: string;
  readonly argv: readonly string[];
}

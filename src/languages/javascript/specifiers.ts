// What the extractor and the project agree on: specifiers that no source spells, and the labels of `Facts.declares`.

/** The file itself, as `exports` is in CommonJS. */
export const SELF = "<self>";
/** The runtime that compiled JSX calls, where the configuration chooses it. */
export const JSX_RUNTIME = "<jsx>";
/** What a framework puts in scope without an import. */
export const AUTO_IMPORTS = "<auto>";
/** Starts a specifier with `*` for each computed part. */
export const PATTERN = "<pattern>";
/** Starts a string that may be the path of a script, or of a folder of them. */
export const PATH = "<path>";
/** Starts the pattern of an `import.meta.glob`. */
export const GLOB = "<glob>";
/** Starts the specifier of a mocked module, and stands for its file in `__mocks__`. */
export const MOCK = "<mock>";
/** Starts a command line, with `*` for each computed part. */
export const COMMAND = "<command>";

/** The file declares tests as it loads. */
export const HAS_TESTS = "tests";
/** The file has a hook outside any suite, which Mocha runs around the tests of every file. */
export const ROOT_HOOKS = "hooks";
/** The file declares types for all files: it is a script, or has `declare global` or `declare module`. */
export const AMBIENT_TYPES = "ambient";
/** The file has examples in its documentation comments, which `deno test --doc` runs. */
export const DOC_TESTS = "doc";
/** The file has an `import.meta.vitest` block. */
export const IN_SOURCE_TESTS = "in-source";

/** The modules that tests take their API from. A file `declares` the runner that each one belongs to. */
export const RUNNER_MODULES: ReadonlyMap<string, string> = new Map([
  ["vitest", "vitest"],
  ["@jest/globals", "jest"],
  ["@playwright/test", "playwright"],
  ["playwright/test", "playwright"],
  ["mocha", "mocha"],
  ["node:test", "node"],
  ["bun:test", "bun"],
  ["ava", "ava"],
]);

/** Raised by code that holds the address of a server on this machine. */
export const REQUEST_SIGNAL = "js:request";

export const SCRIPT_EXTENSION = /\.(?:[cm]?[jt]s|[jt]sx|vue|svelte)$/;

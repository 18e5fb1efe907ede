import { type Graph, pureTestsOf, testsOf } from "../graph/graph.ts";
import { remember } from "../model/collections.ts";
import { foldersAbove, nameOf } from "../model/paths.ts";

const TEST_FOLDER = /^(_*(tests?|specs?|mocks)_*|e2e|.*[._-]tests?)$/i;
const SUPPORT_NAME = /^conftest\.|_test\.go$/;

/** Tells the code under test from the tests and what serves them: fixtures, helpers, mocks. */
export class TestSide {
  /** The files that runners collect. */
  readonly testFiles: ReadonlySet<string>;
  /** Those that hold nothing else, unlike Rust's source files. */
  readonly #pure: ReadonlySet<string>;
  readonly #folders = new Set<string>();
  readonly #answers = new Map<string, boolean>();

  constructor(graph: Graph) {
    this.testFiles = new Set(testsOf(graph));
    this.#pure = pureTestsOf(graph);
    // A folder's name is not enough: `django/test` is a library.
    for (const path of this.testFiles) {
      for (const folder of foldersAbove(path)) if (TEST_FOLDER.test(nameOf(folder))) this.#folders.add(folder);
    }
  }

  has(path: string): boolean {
    return remember(this.#answers, path, () =>
      this.#pure.has(path) || SUPPORT_NAME.test(nameOf(path)) ||
      foldersAbove(path).some((folder) => this.#folders.has(folder)));
  }
}

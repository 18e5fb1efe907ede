import { join } from "node:path";
import { extractFacts } from "../../src/languages/extract_facts.ts";
import { dialectOf } from "../../src/languages/registry.ts";
import { run } from "./measure.ts";

/** Changes a number inside one function, to a value that no cache has seen. */
export class FunctionEdit {
  #value = Date.now() % 1e9;

  private constructor(
    readonly root: string,
    readonly path: string,
    readonly unit: string,
    readonly original: string,
    readonly offset: number,
  ) {}

  /** In the source file that the last 200 commits changed most often, of those that have a function with a number. */
  static async find(root: string): Promise<FunctionEdit> {
    const tracked = run(["git", "ls-files", "-z"], root).split("\0");
    const recent = run(["git", "log", "-z", "--max-count=200", "--name-only", "--format="], root).split("\0");
    const commits = Map.groupBy(recent, (path) => path);
    const countOf = (path: string): number => commits.get(path)?.length ?? 0;
    for (const path of tracked.sort((a, b) => countOf(b) - countOf(a))) {
      const dialect = dialectOf(path);
      // Only the product's own code makes a typical edit.
      if (!dialect || /test|spec|bench|example|fixture|script|docs?\/|config|playground|private|(^|\/)\./i.test(path)) {
        continue;
      }
      const unitsOf = async (source: string) =>
        (await extractFacts(dialect.language.name, dialect.name, new TextEncoder().encode(source))).units;
      const original = Deno.readTextFileSync(join(root, path));
      const before = await unitsOf(original);
      for (const { index } of original.matchAll(/(?<=[ (\[])[1-9](?=[,;)\]\s])/g).take(20)) {
        const after = await unitsOf(insert(original, index, 1));
        const changed = after.filter((unit, at) => unit.hash !== before[at]?.hash);
        if (changed.length === 1 && ["function", "method"].includes(changed[0].kind)) {
          return new FunctionEdit(root, path, changed[0].name, original, index);
        }
      }
    }
    throw new Error(`No function in ${root} holds a number to edit`);
  }

  renew(): void {
    Deno.writeTextFileSync(join(this.root, this.path), insert(this.original, this.offset, ++this.#value));
  }

  [Symbol.dispose](): void {
    Deno.writeTextFileSync(join(this.root, this.path), this.original);
  }
}

function insert(source: string, offset: number, value: number): string {
  return `${source.slice(0, offset)}${value}${source.slice(offset + 1)}`;
}

// The property that every language must have: no test that runs an edit, or whose outcome it changes, is skipped.
// A language supplies a generator of programs and a way to really run their tests.
import { ok } from "node:assert";
import { type Files, MemoryRepository, selectionOf } from "./cases.ts";

/** Choices that depend on the seed alone. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = seed;
  }

  /** An integer from 0 up to `limit`, which is left out. */
  below(limit: number) {
    this.#state = this.#state + 0x9e3779b9 | 0;
    const mixed = Math.imul(this.#state ^ this.#state >>> 16, 0x21f0aaad);
    return (Math.imul(mixed ^ mixed >>> 15, 0x735a2d97) >>> 8) % limit;
  }

  pick<T>(items: readonly T[]) {
    return items[this.below(items.length)];
  }

  shuffled<T>(items: readonly T[]) {
    const rest = [...items];
    return items.map(() => rest.splice(this.below(rest.length), 1)[0]);
  }
}

export interface Edit {
  /** `body`, `constant`, `signature`, `base`, `order`, `deletion` or `data`. */
  kind: string;
  /** The mark that the edited code leaves when it runs, if it leaves one. */
  mark?: string;
  files: Files;
}

/** A program whose text has places that can be edited. */
export class Program {
  readonly #files: Files = {};
  readonly #sites: { kind: string; before: string; after: string; mark?: string }[] = [];
  readonly #deletable: string[] = [];

  /** Text to put in a file. It reads `before`, and `after` in one edit. Sites do not nest. */
  site(kind: string, before: string, after: string, mark?: string) {
    return `\0${this.#sites.push({ kind, before, after, mark }) - 1}\0`;
  }

  append(path: string, text: string) {
    this.#files[path] = `${this.#files[path] ?? ""}${text}\n`;
  }

  /** One edit deletes this file. */
  mayDelete(path: string) {
    this.#deletable.push(path);
  }

  files(edited = -1): Files {
    const fill = (text: string) =>
      text.split("\0").map((part, at) =>
        at % 2 === 0 ? part : this.#sites[+part][+part === edited ? "after" : "before"]
      ).join("");
    return Object.fromEntries(Object.entries(this.#files).map(([path, text]) => [path, fill(text)]));
  }

  edits(): Edit[] {
    const without = (gone: string) =>
      Object.fromEntries(Object.entries(this.files()).filter(([path]) => path !== gone));
    return [
      ...this.#sites.map(({ kind, mark }, index) => ({ kind, mark, files: this.files(index) })),
      ...this.#deletable.map((path) => ({ kind: "deletion", files: without(path) })),
    ];
  }
}

/** What a feature of a generated program writes with. A `$` in its text becomes a number of its own. */
export interface Pen {
  random: Random;
  /** Code that leaves a mark, and gives a number made from `value` or else from an earlier feature's value. */
  body(value?: string): string;
  site: Program["site"];
  /** Adds a file beside the module. */
  file(path: string, text: string): void;
}

/** What one test file did: its results or its error as text, and the marks of the code that it ran. */
export interface TestRun {
  outcome: string;
  marks: readonly string[];
}

export interface PropertyOptions {
  seeds: readonly number[];
  generate(random: Random): Program;
  /** Really runs these test files of a program, each by itself. */
  run(files: Files, tests: readonly string[]): Promise<Map<string, TestRun>>;
  /** How many edits of each program to try. The default is all. */
  editsEach?: number;
}

/** Fails on the first miss. Gives the kinds of edit that it tried, and the share of tests that were skipped. */
export async function checkNoMiss({ seeds, generate, run, editsEach }: PropertyOptions) {
  const kinds = new Set<string>();
  let [skippedCount, total] = [0, 0];
  for (const seed of seeds) {
    const random = new Random(seed);
    const program = generate(random);
    const base = program.files();
    const repository = new MemoryRepository();
    const { tests } = (await repository.analyse(base, base)).impact;
    const before = await run(base, tests);
    for (const [test, { outcome }] of before) {
      ok(!outcome.startsWith("error"), `seed ${seed}: ${test} gives ${outcome}`);
    }

    // Kinds that have not been tried yet come first.
    const edits = random.shuffled(program.edits());
    const firsts = edits.filter(({ kind }, at) =>
      !kinds.has(kind) && edits.findIndex((edit) => edit.kind === kind) === at
    );
    for (const { kind, mark, files } of [...new Set([...firsts, ...edits])].slice(0, editsEach)) {
      const selected = selectionOf((await repository.analyse(base, files)).impact);
      // A selected test cannot be a miss, so only the others need to run.
      const skipped = tests.filter((test) => !selected.includes(test));
      const after = await run(files, skipped);
      for (const test of skipped) {
        const [was, is] = [before.get(test)!, after.get(test)!];
        const ranEdit = mark !== undefined && [...was.marks, ...is.marks].includes(mark);
        if (!ranEdit && was.outcome === is.outcome) continue;
        const shown = Object.keys(base).map((path) =>
          `--- base ${path}\n${base[path]}` +
          (files[path] === base[path]
            ? ""
            : path in files
            ? `--- head ${path}\n${files[path]}`
            : `--- delete ${path}\n`)
        );
        throw new Error(
          `seed ${seed}: ${test} was skipped after an edit of a ${kind} ${mark ?? ""}\n${shown.join("")}`,
        );
      }
      kinds.add(kind);
      skippedCount += skipped.length;
      total += tests.length;
    }
  }
  return { kinds: [...kinds].sort(), skippedShare: skippedCount / total };
}

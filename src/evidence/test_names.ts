import { append } from "../model/collections.ts";
import type { Facts } from "../model/facts.ts";
import type { Location, NamedCase } from "./locate_cases.ts";

interface NamedTest {
  readonly file: string;
  readonly id: string;
  /** The words of its path and its id. */
  readonly words: ReadonlySet<string>;
}

/** Finds a case by the names of the tests and classes in the source, for reports that name no file. */
export class TestNames {
  /** By each spelling, alone and after the file's path, so that a common name costs nothing in a known file. */
  readonly #tests = new Map<string, NamedTest[]>();
  readonly #holders = new Map<string, string[]>();

  add(file: string, { units }: Facts): void {
    const holders = new Set<string>();
    for (const { name, kind, test, parent } of units) {
      if (kind === "class") holders.add(keyOf(name));
      if (test === undefined) continue;
      const holder = parent === undefined ? "" : units[parent].name;
      const named = { file, id: test, words: new Set(wordsOf(`${file} ${test}`)) };
      for (const key of new Set([test, holder + name].map(keyOf))) append(this.#tests, key, named);
      for (const key of new Set([test, holder + name, name].map(keyOf))) {
        append(this.#tests, `${file}\n${key}`, named);
      }
    }
    for (const holder of holders) append(this.#holders, holder, file);
  }

  /** `among` are the files that the case is already known to be in one of. */
  find(test: NamedCase, among: readonly string[] | undefined): Location | undefined {
    const holder = test.classname.split(/[.\\$+]|::/).at(-1)!;
    const files = among ?? this.#holders.get(keyOf(holder));
    const own = new Set(wordsOf(`${test.classname} ${test.suite} ${test.name}`));
    for (const key of spellingsOf(test, holder, files !== undefined).map(keyOf)) {
      const tests = files?.flatMap((file) => this.#tests.get(`${file}\n${key}`) ?? []) ?? this.#tests.get(key) ?? [];
      if (key === "" || tests.length === 0) continue;
      // A title says nothing of its file, but a qualified name shares its words with the right path.
      const best = /\s/.test(test.classname.trim()) ? tests : closest(tests, own);
      return { files: [...new Set(best.map(({ file }) => file))], idInFile: best[0].id };
    }
    return among === undefined && files ? { files, idInFile: test.name } : undefined;
  }
}

/** How the source may spell the case's id, most exact first. */
function spellingsOf({ name, classname, suite }: NamedCase, holder: string, fileIsKnown: boolean): string[] {
  // Parameters follow in brackets, and a subtest after a slash.
  const bare = name.replace(/\s*[([].*| with data set .*|(?<=^\w+)\/.*/s, "");
  const isElsewhere = !fileIsKnown && /^\w+(\.\w+)+$/.test(classname) && !name.includes(classname);
  const qualified = [classname + name, holder + bare, ...isElsewhere ? [] : [name, suite + name]];
  const tails = bare.split("::").map((_, at, segments) => segments.slice(at).join("::"));
  return [...qualified, ...fileIsKnown || tails.length > 1 ? [...tails, bare.split(".").at(-1)!] : []];
}

function closest(tests: readonly NamedTest[], words: ReadonlySet<string>): NamedTest[] {
  const scores = tests.map((test) => test.words.intersection(words).size);
  const best = scores.reduce((a, b) => Math.max(a, b));
  return tests.filter((_, at) => scores[at] === best);
}

/** Runners join the same names with different marks. */
function keyOf(text: string): string {
  return wordsOf(text).join("");
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

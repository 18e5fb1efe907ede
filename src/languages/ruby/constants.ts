import { append, remember } from "../../model/collections.ts";
import { nameOf } from "../../model/paths.ts";
import { fitsPattern } from "../fits_pattern.ts";
import type { ProjectFiles } from "../language.ts";
import { splitSpecifier } from "../scripting/source_paths.ts";

/** One file's part of a class, module or constant. It is also a `Target`. */
export interface Constant {
  readonly kind: "module";
  readonly path: string;
  /** Absent for a file that could not be read, which is taken to define what its name suggests. */
  readonly name?: string;
}

const PLURALS: readonly (readonly [RegExp, string])[] = [
  [/s$/, ""],
  [/es$/, ""],
  [/ies$/, "y"],
  [/ves$/, "f"],
  [/ves$/, "fe"],
  [/zzes$/, "z"],
  [/es$/, "is"],
  [/ices$/, "ex"],
  [/ices$/, "ix"],
  [/a$/, "um"],
  [/a$/, "on"],
  [/i$/, "us"],
  [/people$/, "person"],
  [/children$/, "child"],
  [/men$/, "man"],
  [/ice$/, "ouse"],
];

/** Finds constants by where they are defined, which covers `require`, `autoload` and Zeitwerk alike. */
export class Constants {
  readonly #byName = new Map<string, Constant[]>();
  /** By their last segments, as `plainWord` gives them. */
  readonly #byWord = new Map<string, Constant[]>();
  readonly #unread = new Map<string, Constant[]>();
  /** The classes that extend, and the full names of all that extend or mix in, a constant with this last segment. */
  readonly #subclasses = new Map<string, Constant[]>();
  readonly #heirs = new Map<string, string[]>();
  readonly #found = new Map<string, Constant[]>();

  constructor(files: ProjectFiles) {
    for (const path of files.sources) {
      const labels = files.declares(path).map(splitSpecifier);
      if (labels.length === 0 && path.endsWith(".rb")) {
        append(this.#unread, plainWord(nameOf(path).slice(0, -3)), { kind: "module", path });
      }
      for (const [kind, text] of labels) {
        if (kind === "const") {
          const constant: Constant = { kind: "module", path, name: text };
          append(this.#byName, text, constant);
          append(this.#byWord, plainWord(lastSegment(text)), constant);
        } else if (kind === "extends" || kind === "mixes") {
          const [base, name] = splitSpecifier(text);
          append(this.#heirs, lastSegment(base), name);
          if (kind === "extends") append(this.#subclasses, lastSegment(base), { kind: "module", path, name });
        }
      }
    }
  }

  named(fullName: string): readonly Constant[] {
    return this.#byName.get(fullName) ?? [];
  }

  /** All that a constant, or a pattern of them, may mean inside these classes and modules, innermost first. */
  find(written: string, nesting: readonly string[]): readonly Constant[] {
    const isAbsolute = written.startsWith("::");
    const name = isAbsolute ? written.slice(2) : written;
    const scopes = isAbsolute || name[0] === "*" ? [] : nesting;
    return remember(this.#found, `${name} ${scopes}`, () => {
      const forms = [...scopes.map((scope) => `${scope}::${name}`), name];
      if (name.includes("*")) return this.#fitting(name, forms);
      // Which candidate Ruby takes depends on what has been loaded.
      const lexical = forms.flatMap((form) => this.named(form));
      if (scopes.some((scope) => this.#byName.has(`${scope}::${name}`))) return lexical;
      const found = [...lexical, ...this.#inherited(name, lexical.length === 0)];
      if (found.length > 0) return found;
      // Its holder may define it by `const_set`, or be an alias.
      const holder = written.slice(0, Math.max(0, written.lastIndexOf("::")));
      return [
        ...holder === "" ? [] : this.find(holder, nesting),
        ...this.#unread.get(plainWord(lastSegment(name))) ?? [],
      ];
    });
  }

  /** The constants that Rails may derive from a word, such as `ClassBooking` from `class_bookings`. */
  inflected(word: string): Constant[] {
    const plain = plainWord(word);
    const stems = new Set([plain, ...PLURALS.map(([ending, singular]) => plain.replace(ending, singular))]);
    return [...stems].flatMap((stem) => this.#byWord.get(stem) ?? []).filter(({ name }) => /\p{Ll}[^:]*$/u.test(name!));
  }

  withLastSegment(name: string): Constant[] {
    return (this.#byWord.get(plainWord(name)) ?? []).filter((constant) => lastSegment(constant.name!) === name);
  }

  /** Bases are matched by their last segments, which can only find too many. */
  subclassesOf(name: string): Constant[] {
    const bases = new Set([lastSegment(name)]);
    const found: Constant[] = [];
    for (const base of bases) {
      for (const subclass of this.#subclasses.get(base) ?? []) {
        found.push(subclass);
        bases.add(lastSegment(subclass.name!));
      }
    }
    return found;
  }

  /** The constants inside the classes that extend or mix in a class or module. */
  withinHeirsOf(name: string): Constant[] {
    const heirs = [...this.#heirs.get(lastSegment(name)) ?? [], ...this.subclassesOf(name).map((heir) => heir.name)];
    return [...new Set(heirs)].flatMap((heir) => heir ? this.find(`::${heir}::*`, []) : []);
  }

  #fitting(pattern: string, forms: readonly string[]): Constant[] {
    const last = lastSegment(pattern);
    const candidates = last.includes("*") ? [...this.#byName.values()].flat() : this.withLastSegment(last);
    return candidates.filter(({ name }) => forms.some((form) => fitsPattern(form, name!)));
  }

  /** A constant may come from an ancestor, so any that lies in a base or a mixin may be meant. */
  #inherited(name: string, isLastResort: boolean): Constant[] {
    const segments = name.split("::");
    return this.withLastSegment(segments.at(-1)!).filter((constant) => {
      const full = constant.name!.split("::");
      const isSuffix = constant.name!.endsWith(`::${name}`);
      if (isSuffix && this.#heirs.has(full.at(-segments.length - 1)!)) return true;
      // `Sub::LIMIT` from a base, `Alias::Inner`, or `class A::B` written inside another module.
      return isLastResort && segments.length > 1 &&
        (isSuffix || (full.length > 1 && this.withLastSegment(segments.at(-2)!).length > 0));
    });
  }
}

export function lastSegment(name: string): string {
  return name.slice(name.lastIndexOf(":") + 1);
}

/** What `YearlyQuote`, `yearly_quote` and `yearly-quote` have in common. */
export function plainWord(name: string): string {
  return name.replace(/[-_]/g, "").toLowerCase();
}

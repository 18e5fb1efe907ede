import { append, remember } from "../../model/collections.ts";
import type { Chain, Import } from "../../model/facts.ts";
import { GUESS } from "../opaque_facts.ts";

/** Starts a specifier that is a type's full name in a string, with `*` for each computed part. */
export const REFLECTED = "!";

/** One file's imports. Any other specifier is the name of a namespace. */
export class FileImports {
  readonly list: Import[] = [];
  /** The full names that each imported name stands for. */
  readonly named = new Map<string, string[]>();
  /** The types whose members are in scope, as chains. */
  readonly openTypes: Chain[] = [];
  readonly #opened = new Set<string>();
  readonly #roots = new Map<string, string>();
  readonly #reflected = new Map<string, number>();

  /** Brings a namespace's names into scope. */
  open(namespace: string, line: number): void {
    if (this.#opened.has(namespace)) return;
    this.#opened.add(namespace);
    this.list.push({ specifier: namespace, line, star: "open", private: true });
  }

  /** Brings a type's members into scope. */
  openType(segments: readonly string[], line: number): void {
    this.openTypes.push(this.qualified(segments, line));
  }

  /** Gives a local name to a full one. */
  bind(local: string, segments: readonly string[], line: number): void {
    append(this.named, local, segments.join("."));
    this.#bindSplits(local, segments, line);
  }

  /** Gives a local name to a type or to a namespace. */
  bindAlias(local: string, segments: readonly string[], line: number): void {
    this.bind(local, segments, line);
    this.list.push({ specifier: segments.join("."), line, bindings: [[local, ""]], private: true });
  }

  /** A root for chains, which stands for a full name written in code. */
  qualified(segments: readonly string[], line: number): Chain {
    return remember(this.#roots, segments.join("."), () => {
      const root = segments.join("/");
      if (segments.length > 1) this.#bindSplits(root, segments, line);
      return root;
    });
  }

  /** The index of the import of whole types that a string may name. */
  reflected(pattern: string, line: number, certain: boolean): number {
    const specifier = (certain ? REFLECTED : GUESS) + pattern;
    return remember(this.#reflected, specifier, () => this.list.push({ specifier, line, whole: true }) - 1);
  }

  /** Syntax does not say where a namespace ends and a type begins, so each place is tried. The wrong ones name nothing. */
  #bindSplits(local: string, segments: readonly string[], line: number): void {
    // Below a lower-case namespace, a capital starts the type. Without one, the name is a function or a package.
    const capital = segments.findIndex((segment) => /^\p{Lu}/u.test(segment));
    const first = capital < 0 ? Math.max(0, segments.length - 2) : capital;
    for (let at = first; at < segments.length; at++) {
      const bindings: [string, Chain][] = [[local, segments.slice(at).join(".")]];
      this.list.push({ specifier: segments.slice(0, at).join("."), line, bindings, private: true });
    }
  }
}

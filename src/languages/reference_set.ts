import type { Chain, Handoff, References } from "../model/facts.ts";

const WORD = /^[\p{L}_$][\p{L}\p{N}_$]*$/u;
// A folder or an extension, and nothing that only prose, markup, formats or addresses hold.
const PATH_LIKE = /^(?!.*:\/\/)(?=.*(?:\/|\.[A-Za-z][\w-]{0,15}$))[^\n\r\t<>|"=;,]{2,200}$/;

/** Gathers one unit's references, each once. */
export class ReferenceSet {
  readonly uses = new Set<Chain>();
  readonly mentions = new Set<Chain>();
  readonly calls = new Set<Chain>();
  readonly members = new Set<string>();
  readonly own = new Set<string>();
  readonly subclassesOf = new Set<Chain>();
  readonly loads = new Set<number>();
  readonly paths = new Set<string>();
  readonly nearbyPaths = new Set<string>();
  readonly signals = new Set<string>();
  readonly handoffs: Handoff[] = [];

  /** A string in code, with `*` for each computed part. A word may name a member by reflection; a path, a file. */
  addString(text: string): void {
    if (text.length <= 80 && WORD.test(text)) this.members.add(text);
    else if (looksLikePath(text)) this.paths.add(text);
  }

  /** The non-empty lists, to spread into a unit. */
  toReferences(): References {
    const references: Record<string, unknown[]> = {};
    for (const chain of this.uses) {
      this.mentions.delete(chain);
      this.calls.delete(chain);
    }
    for (const [key, values] of Object.entries(this) as [string, Set<unknown> | unknown[]][]) {
      const list = [...values];
      // Odd source can lead an extractor to a name that is not there. Throwing costs one opaque file, and not the plan.
      if (list.includes(undefined)) throw new Error(`A reference in "${key}" has no name`);
      if (list.length > 0) references[key] = list;
    }
    return references;
  }
}

/** Whether a string, with `*` for each computed part, could name a file without being used as a path. */
export function looksLikePath(text: string): boolean {
  return text.length <= 200 && PATH_LIKE.test(text) && /\p{L}/u.test(text);
}

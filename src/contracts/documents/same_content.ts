import { remember } from "../../model/collections.ts";
import { isMapping } from "../../model/mapping.ts";
import type { Item } from "./item.ts";
import type { References } from "./references.ts";
import { NAME_MAPS } from "./walk_structure.ts";

const PROSE = new Set(["description", "summary", "title", "doc", "example", "examples", "externalDocs", "$comment"]);

export interface Sides<T> {
  readonly before: T;
  readonly after: T;
}

/** Whether two constructs that we cannot judge are equal but for prose, key order and where their parts are kept. */
export function sameContent(before: Item | undefined, after: Item | undefined, references: Sides<References>): boolean {
  const seen = new Map<unknown, Set<unknown>>();
  const pending = [[before, after]];
  for (let pair; (pair = pending.pop());) {
    const old = references.before.follow(pair[0]);
    const now = references.after.follow(pair[1]);
    if (!old || !now || typeof old.value !== "object" || typeof now.value !== "object") {
      if (!Object.is(old?.value, now?.value)) return false;
      continue;
    }
    if (isMapping(old.value) !== isMapping(now.value) || !old.value !== !now.value) return false;
    const compared = remember(seen, old.value, () => new Set());
    if (compared.has(now.value)) continue;
    compared.add(now.value);
    for (const key of Object.keys({ ...old.value, ...now.value })) {
      if (NAME_MAPS.has(old.name) || !PROSE.has(key)) pending.push([old.get(key), now.get(key)]);
    }
  }
  return true;
}

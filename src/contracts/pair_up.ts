import { append } from "../model/collections.ts";
import type { Sides } from "./documents/same_content.ts";

export interface Pairing<T> {
  readonly pairs: [before: T, after: T][];
  readonly removed: T[];
  readonly added: T[];
}

/** Pairs what has the same key in both versions. */
export function pairByKey<T>(before: ReadonlyMap<string, T>, after: ReadonlyMap<string, T>): Pairing<T> {
  const pairing: Pairing<T> = { pairs: [], removed: [], added: [] };
  for (const [key, old] of before) {
    if (after.has(key)) pairing.pairs.push([old, after.get(key)!]);
    else pairing.removed.push(old);
  }
  for (const [key, now] of after) if (!before.has(key)) pairing.added.push(now);
  return pairing;
}

export type Side = keyof Sides<unknown>;

/** What tells that two things with no key, such as the branches of a union, are versions of one. */
export interface Likeness<T> {
  /** Equal for two that mean the same down to `depth`. */
  fingerprint(item: T, side: Side, depth: number): number;
  name(item: T): string | undefined;
  /** Properties with a constant value, by name. Two that disagree on one are different things. */
  tags(item: T, side: Side): ReadonlyMap<string, string>;
  /** Such as the names of properties. The more two share, the likelier they are one. */
  features(item: T): ReadonlySet<string>;
}

export const DEEPEST = 24;
const DEPTHS = [1, 3, 8, DEEPEST];
const MAX_CANDIDATES = 250_000;

/** Pairs by meaning first, so that order and names matter only among those that changed. */
export function pairByLikeness<T>(before: readonly T[], after: readonly T[], likeness: Likeness<T>): Pairing<T> {
  const pairs: [T, T][] = [];
  const left = { before: new Set(before), after: new Set(after) };
  const pair = (old: T, now: T) => {
    if (!left.before.has(old) || !left.after.has(now)) return;
    left.before.delete(old);
    left.after.delete(now);
    pairs.push([old, now]);
  };

  // Looking deeper costs more, so it is done only among those that are still alike.
  const pairEqual = (olds: readonly T[], nows: readonly T[], [depth, ...deeper]: readonly number[]) => {
    const groups = Map.groupBy(nows, (now) => likeness.fingerprint(now, "after", depth));
    for (const [print, group] of Map.groupBy(olds, (old) => likeness.fingerprint(old, "before", depth))) {
      const others = groups.get(print) ?? [];
      if (others.length > 0 && group.length + others.length > 2 && deeper.length > 0) pairEqual(group, others, deeper);
      else group.slice(0, others.length).forEach((old, index) => pair(old, others[index]));
    }
  };
  if (before.length > 1 || after.length > 1) pairEqual(before, after, DEPTHS);

  const namesakes = new Map<string | undefined, T[]>();
  for (const now of left.after) append(namesakes, likeness.name(now), now);
  namesakes.delete(undefined);
  for (const old of left.before) for (const now of namesakes.get(likeness.name(old)) ?? []) pair(old, now);

  if (left.before.size * left.after.size <= MAX_CANDIDATES) {
    const describe = (side: Side) =>
      [...left[side]].map((item) => ({ item, tags: likeness.tags(item, side), features: likeness.features(item) }));
    const nows = describe("after");
    const candidates = describe("before").flatMap((old) =>
      nows.map((now) => {
        const agreements = [...old.tags].filter(([name]) => now.tags.has(name)).map(([name, value]) =>
          now.tags.get(name) === value
        );
        const all = old.features.union(now.features).size;
        const shared = all === 0 ? 1 : old.features.intersection(now.features).size / all;
        return { old, now, score: agreements.includes(false) ? 0 : agreements.length + shared };
      })
    );
    for (const { old, now, score } of candidates.sort((a, b) => b.score - a.score)) {
      if (score > 0 || before.length + after.length === 2) pair(old.item, now.item);
    }
  }
  return { pairs, removed: [...left.before], added: [...left.after] };
}

import { rounded } from "../insight/rounded.ts";
import { sumOf } from "../model/collections.ts";

/** Work that no split may part. */
export interface Work {
  /** From timings or the manifest. */
  readonly seconds?: number;
  /** The bytes of its files; 0 if it has none. */
  readonly size: number;
}

export interface SplitLimits {
  readonly parts: number;
  /** Makes no more parts than work of this many seconds each needs. It needs some duration to be known. */
  readonly partSeconds?: number;
}

export interface Group<T> {
  readonly batches: readonly T[];
  /** `null` when no duration is known. */
  readonly seconds: number | null;
}

/**
 * Deals work into parts of about equal length, longest first. No part is empty, and the result depends on nothing but
 * the arguments and their order.
 */
export function splitBatches<T extends Work>(batches: readonly T[], limits: SplitLimits): Group<T>[] {
  const timed = batches.some(({ seconds }) => seconds !== undefined);
  const weights = weightsOf(batches, timed);
  const needed = timed && limits.partSeconds ? Math.ceil(sumOf(weights, Number) / limits.partSeconds) : Infinity;
  const count = Math.min(limits.parts, batches.length, Math.max(1, needed));

  const parts = Array.from({ length: count }, () => ({ members: [] as number[], load: 0 }));
  for (const at of [...batches.keys()].sort((a, b) => weights[b] - weights[a])) {
    // Of equal loads the emptier part goes first, so that tests which take no time leave none empty.
    const lightest = parts.reduce((a, b) => (b.load - a.load || b.members.length - a.members.length) < 0 ? b : a);
    lightest.members.push(at);
    lightest.load += weights[at];
  }
  return parts.map(({ members, load }) => ({
    batches: members.sort((a, b) => a - b).map((at) => batches[at]),
    seconds: timed ? rounded(load, 3) : null,
  }));
}

/** Work with no duration, such as a new test, is taken to be as slow for its size as the rest. */
function weightsOf(batches: readonly Work[], timed: boolean): number[] {
  const sizes = batches.map(({ size }) => size).filter((size) => size > 0);
  const usualSize = sumOf(sizes, Number) / sizes.length || 1;
  const sizeOf = ({ size }: Work) => size || usualSize;
  const known = batches.filter(({ seconds }) => seconds !== undefined);
  const pace = timed ? sumOf(known, ({ seconds }) => seconds!) / sumOf(known, sizeOf) : 1;
  return batches.map((batch) => batch.seconds ?? sizeOf(batch) * pace);
}

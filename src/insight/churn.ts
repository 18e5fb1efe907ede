import { MILLISECONDS_A_DAY } from "../model/time.ts";

/** Fractional, and 0 for a time in the future. */
export function daysSince(time: number, now: number): number {
  return Math.max(0, (now - time) / MILLISECONDS_A_DAY);
}

/** The sum of 1 / (1 + days) over commits, which are positions in `times`. */
export function churnScore(commits: Iterable<number>, times: ArrayLike<number>, now: number): number {
  let score = 0;
  for (const at of commits) score += 1 / (1 + daysSince(times[at], now));
  return score;
}

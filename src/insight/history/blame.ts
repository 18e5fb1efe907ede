import { remember } from "../../model/collections.ts";
import type { Hunk, HunksOf } from "./commit.ts";
import type { Version } from "./versions.ts";

/** Lines from `start` up to `end`, counted from 0. */
type Run = readonly [start: number, end: number];

/**
 * How many of a file's lines each commit wrote, as `git blame` has it. Git blames one file a process, and walks all of
 * history each time; this works from hunks, which one process gives for any number of files.
 */
export function blame(versions: readonly Version[], hunksOf: HunksOf): Map<number, number> {
  const written = new Map<number, number>();
  // The file's length is not needed: what lies past its end is in no hunk, and falls through every version.
  const pending = new Map<Version, Run[]>(versions.slice(0, 1).map((version) => [version, [[0, Infinity]]]));
  for (const version of versions) {
    let unexplained = pending.get(version) ?? [];
    pending.delete(version);
    const same = version.sources.find(({ comparison }) => comparison.before === comparison.after);
    for (const source of same ? [same] : version.sources) {
      const inherited = source.version ? remember(pending, source.version, () => []) : [];
      unexplained = passDown(unexplained, hunksOf(source.comparison) ?? [], inherited);
    }
    const lines = unexplained.reduce((sum, [start, end]) => sum + end - start, 0);
    if (lines > 0) written.set(version.commit, (written.get(version.commit) ?? 0) + lines);
  }
  return written;
}

/** Adds the unchanged lines to `inherited`, by their old numbers, and gives the changed ones. */
function passDown(runs: Run[], hunks: readonly Hunk[], inherited: Run[]): Run[] {
  const changed: Run[] = [];
  let first = 0;
  for (const run of runs.sort((a, b) => a[0] - b[0])) {
    let [start, end] = run;
    while (first < hunks.length && hunks[first][2] + hunks[first][3] <= start) first++;
    for (let at = first; start < end; at++) {
      const shift = shiftAfter(hunks[at - 1]);
      const hunkStart = Math.min(end, hunks[at]?.[2] ?? end);
      const hunkEnd = Math.min(end, hunkStart + (hunks[at]?.[3] ?? 0));
      if (start < hunkStart) inherited.push([start + shift, hunkStart + shift]);
      if (Math.max(start, hunkStart) < hunkEnd) changed.push([Math.max(start, hunkStart), hunkEnd]);
      start = hunkEnd;
    }
  }
  return changed;
}

/** What to add to the number of a line that follows this hunk to get its old number. */
export function shiftAfter(hunk: Hunk | undefined): number {
  return hunk ? hunk[0] + hunk[1] - hunk[2] - hunk[3] : 0;
}

import { append } from "../../model/collections.ts";
import { shiftAfter } from "./blame.ts";
import type { Hunk, HunksOf } from "./commit.ts";
import type { Version } from "./versions.ts";

/** What one commit did to a range of lines. */
export type LineEdit = readonly [commit: number, insertions: number, deletions: number];

/** Where the lines of range number `index` are in some version, from 0 and up to `end`. */
type Tracked = readonly [index: number, start: number, end: number];

/** For each range of HEAD's lines (from 1, inclusive), the commits that `git log -L` lists, newest first. */
export function lineLog(
  versions: readonly Version[],
  hunksOf: HunksOf,
  ranges: readonly (readonly [line: number, endLine: number])[],
): LineEdit[][] {
  const logs = ranges.map((): LineEdit[] => []);
  const atHead = ranges.map(([line, endLine], index): Tracked => [index, line - 1, endLine]);
  const pending = new Map<Version, Tracked[]>(versions.slice(0, 1).map((version) => [version, atHead]));
  for (const version of versions) {
    const hunks = version.sources.map(({ comparison }) => hunksOf(comparison) ?? []);
    for (const range of joined(pending.get(version) ?? [])) {
      const steps = hunks.map((list) => stepBack(range, list));
      // A merge is passed over if one of its parents had these lines as they are.
      const untouched = steps.findIndex((step) => step.insertions + step.deletions === 0);
      const log = logs[range[0]];
      if (untouched < 0 && log.at(-1)?.[0] !== version.commit) {
        log.push(steps.length > 1 ? [version.commit, 0, 0] : [version.commit, steps[0].insertions, steps[0].deletions]);
      }
      steps.forEach(({ before }, parent) => {
        const source = version.sources[parent].version;
        if (source && before[1] < before[2] && (untouched < 0 || untouched === parent)) append(pending, source, before);
      });
    }
    pending.delete(version);
  }
  return logs;
}

/** A range that comes down by two branches is followed once. */
function joined(ranges: Tracked[]): Tracked[] {
  const result: Tracked[] = [];
  for (const range of ranges.sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
    const last = result.at(-1);
    if (last?.[0] !== range[0] || last[2] < range[1]) result.push(range);
    else result[result.length - 1] = [last[0], last[1], Math.max(last[2], range[2])];
  }
  return result;
}

/** A range takes in all the old lines of each hunk that touches it. */
function stepBack([index, start, end]: Tracked, hunks: readonly Hunk[]) {
  let at = 0;
  while (at < hunks.length && hunks[at][2] + hunks[at][3] <= start) at++;
  const oldStart = at < hunks.length && hunks[at][2] <= start ? hunks[at][0] : start + shiftAfter(hunks[at - 1]);
  let [insertions, deletions, lastEnd] = [0, 0, end];
  for (; at < hunks.length && hunks[at][2] < end; at++) {
    const [, removed, hunkStart, added] = hunks[at];
    insertions += Math.min(end, hunkStart + added) - Math.max(start, hunkStart);
    deletions += removed;
    lastEnd = Math.max(end, hunkStart + added);
  }
  return { before: [index, oldStart, lastEnd + shiftAfter(hunks[at - 1])] as Tracked, insertions, deletions };
}

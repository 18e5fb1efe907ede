import { compareText } from "../../model/collections.ts";
import type { History } from "./history.ts";
import { listAt } from "./lists.ts";

/** A commit of more files is a sweep, and says nothing of any pair. */
const MOST_FILES = 50;
/** A file with more partners than this is a hub. */
const MOST_PARTNERS = 10;
const LEAST_SHARE_OF_A_HUB = 0.25;

export interface Partner {
  readonly path: string;
  readonly commits: number;
  readonly lastCommit: number;
}

/** The fewest shared commits that make two files partners. A linear rule would hide every pair in a long history. */
export function couplingThreshold(commits: number): number {
  return Math.max(2, Math.floor(Math.log2(commits) / 2) + 1);
}

/** The files at HEAD that share at least `fewest` commits with `path`, closest first. `among` narrows the commits. */
export function coChangePartners(
  history: History,
  path: string,
  fewest: number,
  among?: ReadonlySet<number>,
): Partner[] {
  const { paths, headBlobs, filesOfCommits } = history.data;
  const shared = new Map<number, { path: string; commits: number; lastCommit: number; countedAt: number }>();
  for (const at of history.commitsOf(path)) {
    if (among?.has(at) === false) continue;
    const files = listAt(filesOfCommits, at);
    if (files.length > MOST_FILES) continue;
    for (const file of files) {
      const partner = shared.get(file);
      // A commit may have one file under two of its names.
      if (partner?.countedAt === at) continue;
      if (partner) [partner.commits, partner.countedAt] = [partner.commits + 1, at];
      else if (headBlobs[file] !== "") {
        shared.set(file, { path: paths[file], commits: 1, lastCommit: at, countedAt: at });
      }
    }
  }
  return [...shared.values()].filter((partner) => partner.commits >= fewest && partner.path !== path)
    .sort((a, b) => b.commits - a.commits || compareText(a.path, b.path));
}

/**
 * The partners, among the files that `counts` takes, whose tests a change to `path` suggests. In a long history a hub
 * passes the threshold with much of the repository, so it keeps only those that are in a good share of its commits.
 */
export function tellingPartners(history: History, path: string, counts: (path: string) => boolean): string[] {
  const partners = coChangePartners(history, path, couplingThreshold(history.length)).filter(({ path }) =>
    counts(path)
  );
  const fewest = partners.length > MOST_PARTNERS ? history.commitsOf(path).length * LEAST_SHARE_OF_A_HUB : 0;
  return partners.filter(({ commits }) => commits >= fewest).map(({ path }) => path);
}

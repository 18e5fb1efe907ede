import type { Comparison, Hunk, HunksOf } from "../../insight/history/commit.ts";
import { shortBlob } from "../../insight/history/commit.ts";
import { append } from "../../model/collections.ts";
import { GitError } from "../git_error.ts";
import type { Git, Workspace } from "../workspace.ts";
import { gitPieces, gitText } from "./git_output.ts";

/** The options that `git blame` diffs with, whatever the user's settings. */
const PATCH = [
  "--patch",
  "--unified=0",
  "--inter-hunk-context=0",
  "--full-index",
  "--diff-algorithm=myers",
  "--indent-heuristic",
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
];
/** One process takes this many commits, or this much of a command line. Git tries each path on each tree entry. */
const BATCH = { commits: 500, pathCharacters: 6000 };

/** Comparisons that one process makes. */
interface Batch {
  readonly findsRenames: boolean;
  readonly commits: Set<string>;
  readonly paths: Set<string>;
  pathCharacters: number;
}

/** Gets the hunks of many comparisons from the cache, else from a few processes at a time. */
export async function readHunks(
  { git, cache }: Workspace,
  comparisons: Iterable<Comparison>,
  options: { isPartial: boolean; onProgress(done: number, total: number): void },
): Promise<HunksOf> {
  const found = new Map<string, string>();
  const wanted = new Map<string, Comparison>();
  for (const comparison of comparisons) {
    const key = keyOf(comparison);
    const known = comparison.before === comparison.after ? "[]" : found.get(key) ?? cache.getFacts(key);
    if (known === undefined) wanted.set(key, comparison);
    else found.set(key, known);
  }

  const total = wanted.size;
  const keep = (patch: string, fresh: [string, string][]) => {
    for (const [key, hunks] of parsePatch(patch)) if (wanted.delete(key)) fresh.push([key, JSON.stringify(hunks)]);
    options.onProgress(total - wanted.size, total);
  };
  const fetch = async (read: (fresh: [string, string][]) => Promise<void>) => {
    const fresh: [string, string][] = [];
    try {
      await read(fresh);
    } catch (error) {
      // Git stops at the first blob that a partial clone lacks.
      if (!(options.isPartial && error instanceof GitError)) throw error;
    }
    cache.putFacts(fresh);
    for (const [key, json] of fresh) found.set(key, json);
  };
  await inParallel(batchesOf([...wanted.values()]), (batch) =>
    fetch(async (fresh) => {
      for await (const patch of patchesOf(git, batch)) keep(patch, fresh);
    }));
  // Among fewer paths git may pair renames differently, and it splits a change of type in two.
  const strays = options.isPartial ? [] : [...wanted.values()].filter(({ before, after }) => before && after);
  await inParallel(
    strays,
    ({ before, after }) => fetch(async (fresh) => keep(await gitText(git, ["diff", ...PATCH, before, after]), fresh)),
  );
  return (comparison) => JSON.parse(found.get(keyOf(comparison)) ?? "null") ?? undefined;
}

function keyOf({ before, after }: { before: string; after: string }): string {
  return `hunks:${before}:${after}`;
}

function batchesOf(comparisons: readonly Comparison[]): Batch[] {
  const byCommit = [new Map<string, Comparison[]>(), new Map<string, Comparison[]>()];
  for (const comparison of comparisons) {
    append(byCommit[comparison.paths.length - 1], `${comparison.commit} ${comparison.parent ?? ""}`.trim(), comparison);
  }
  const batches: Batch[] = [];
  byCommit.forEach((commits, isRename) => {
    let batch: Batch | undefined;
    for (const [commit, list] of commits) {
      for (const { paths } of list) {
        if (!batch || batch.commits.size >= BATCH.commits || batch.pathCharacters >= BATCH.pathCharacters) {
          batches.push(
            batch = { findsRenames: isRename === 1, commits: new Set(), paths: new Set(), pathCharacters: 0 },
          );
        }
        batch.commits.add(commit);
        for (const path of paths) {
          if (!batch.paths.has(path)) batch.pathCharacters += path.length + 1;
          batch.paths.add(path);
        }
      }
    }
  });
  return batches;
}

function patchesOf(git: Git, { findsRenames, commits, paths }: Batch): AsyncIterable<string> {
  const args = ["diff-tree", "--stdin", "-r", "--root", findsRenames ? "-M" : "--no-renames", ...PATCH, "--", ...paths];
  return gitPieces(git, args, `${[...commits].join("\n")}\n`, "\ndiff --git ");
}

/** With no context, every line of a file's own text starts with `+` or `-`, so none can pass for one of these. */
const HEADERS = /\n(?:index ([0-9a-f]+)\.\.([0-9a-f]+)|@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@)/g;

function parsePatch(patch: string): Map<string, Hunk[]> {
  const files = new Map<string, Hunk[]>();
  let hunks: Hunk[] = [];
  for (const [, before, after, oldLine, oldCount = "1", newLine, newCount = "1"] of patch.matchAll(HEADERS)) {
    if (before) files.set(keyOf({ before: shortBlob(before), after: shortBlob(after) }), hunks = []);
    // Git numbers an empty side by the line before it.
    else hunks.push([+oldLine - Math.sign(+oldCount), +oldCount, +newLine - Math.sign(+newCount), +newCount]);
  }
  return files;
}

/** Works through `items` on every core. After a failure it starts no more, and waits for those under way. */
async function inParallel<T>(items: readonly T[], work: (item: T) => Promise<void>): Promise<void> {
  let next = 0;
  const lanes = Array.from({ length: Math.min(navigator.hardwareConcurrency, 8) }, async () => {
    try {
      while (next < items.length) await work(items[next++]);
    } finally {
      next = items.length;
    }
  });
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
}

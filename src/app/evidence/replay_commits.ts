import { type Replay, type ReplayedCommit, replayedCommit, summariseReplay } from "../../evidence/summarise_replay.ts";
import { EMPTY_MANIFEST, type PlannerManifest } from "../../manifest/manifest.ts";
import { sortedUnique } from "../../model/collections.ts";
import { UserError } from "../../model/user_error.ts";
import { checkSuiteName } from "../../plan/make_plan.ts";
import { settle, settleTracked } from "../../plan/settlements.ts";
import { CodeIndex } from "../code_index.ts";
import { gitLines } from "../history/git_output.ts";
import { loadManifest } from "../load_manifest.ts";
import { Records } from "../records/records.ts";
import { latestByFile } from "../records/reports.ts";
import { planChange } from "../test_plan.ts";
import type { Workspace } from "../workspace.ts";
import { secondsOf } from "./gather_evidence.ts";
import { loadTimings } from "./load_timings.ts";
import { type EvidenceContext, SnapshotSources } from "./snapshot_sources.ts";

export interface ReplayContext extends Omit<EvidenceContext, "index"> {
  /** Told how many commits are done. */
  readonly progress?: (done: number, total: number) => void;
}

export interface ReplayOptions {
  readonly commits: number;
  /** The newest commit. The default is HEAD. */
  readonly head?: string;
  readonly suite?: string;
  readonly manifest?: string;
  /** Files of durations, as a plan takes them. */
  readonly timings?: readonly string[];
  /** Milliseconds since 1970. The default is the workspace's clock. */
  readonly now?: number;
}

/** Plans each recent first-parent commit against its parent, under today's manifest. */
export async function replayCommits(
  context: ReplayContext,
  options: ReplayOptions,
): Promise<Replay> {
  const { workspace, progress } = context;
  const index = new CodeIndex(workspace, { storesGraphs: false });
  const loaded = await loadManifest(workspace, options.manifest);
  const manifest = loaded?.manifest ?? EMPTY_MANIFEST;
  checkSuiteName(manifest, options.suite);
  const history = await firstParents(workspace, options);

  // Only durations count as evidence: coverage would tell old commits of their future.
  const evidence = {
    seconds: await durations({ ...context, index }, history[0].commit, options.timings ?? [], manifest),
  };

  const commits: ReplayedCommit[] = [];
  const unknown = new Set<string>();
  const unplanned: string[] = [];
  let lacksBlobs = false;
  // Oldest first: each head is the next base, so the index moves on by one commit's difference.
  for (const { commit, parent, subject } of history.toReversed()) {
    progress?.(commits.length, history.length);
    const change = await workspace.changeBetween(parent, commit);
    const { plan } = await planChange(
      { workspace, index, evidence },
      loaded,
      { kind: "known", change, baseCommit: parent, label: commit, notes: [] },
      { suite: options.suite, now: new Date(options.now ?? workspace.now()).toISOString() },
    );
    commits.push(replayedCommit(commit, subject, plan));
    plan.unknown_paths.forEach((path) => unknown.add(path));
    unplanned.push(...plan.unplanned_runners);
    lacksBlobs ||= plan.missing_blobs.length > 0;
  }

  commits.reverse();
  const choicesFor = (path: string) =>
    (unknown.has(path) ? settle([path], manifest) : settleTracked(path === loaded?.path ? [] : [path], manifest)[0])
      ?.choices ?? [];
  const isCutShort = workspace.git.isShallow && history.length < options.commits;
  return {
    ...options.suite !== undefined && { suite: options.suite },
    commits,
    summary: {
      ...summariseReplay(commits, choicesFor),
      unplanned_runners: sortedUnique(unplanned),
      notes: [
        ...isCutShort ? ["This clone is shallow. Run `git fetch --unshallow` to replay more."] : [],
        ...lacksBlobs
          ? ["This partial clone lacks old versions of files, so some plans are wider than they would have been."]
          : [],
      ],
    },
  };
}

async function durations(
  context: EvidenceContext,
  newest: string,
  timings: readonly string[],
  manifest: PlannerManifest,
): Promise<Map<string, number>> {
  const { workspace, warn = () => {} } = context;
  const recorded = secondsOf(new Records(workspace.store).readOrWarn(latestByFile, warn) ?? []);
  if (timings.length === 0) return recorded;
  const sources = await SnapshotSources.open(context, (await workspace.resolve(newest)).snapshot);
  const tests = await sources.testFiles();
  const targets = {
    ids: new Set([...tests, ...manifest.tests?.map(({ id }) => id) ?? []]),
    locator: await sources.locatorOf(tests),
  };
  return new Map([...recorded, ...await loadTimings(workspace, timings, targets, warn)]);
}

/** Newest first. A commit without a parent has nothing to be compared with. */
async function firstParents(
  workspace: Workspace,
  options: ReplayOptions,
): Promise<{ commit: string; parent: string; subject: string }[]> {
  if (!workspace.isRepository) {
    throw new UserError("Cannot replay: this is not a git repository", { hint: "Name one with --repo" });
  }
  const head = options.head === undefined
    ? await workspace.headCommit()
    : (await workspace.resolve(options.head)).commit;
  const format = ["--first-parent", "--no-commit-header", "--encoding=UTF-8", "--format=%H %P%x00%s"];
  const lines = head
    ? await gitLines(workspace.git, ["rev-list", ...format, `--max-count=${options.commits}`, head, "--"])
    : [];
  const history = lines.map((line) => {
    const [ids, subject] = line.split("\0");
    const [commit, parent] = ids.split(" ");
    return { commit, parent, subject };
  }).filter(({ parent }) => parent);
  if (history.length > 0) return history;
  throw new UserError("Cannot replay: no commit here has a parent", {
    hint: workspace.git.isShallow ? "This clone is shallow. Run `git fetch --unshallow`" : "It takes two commits",
  });
}

import { discoversTests, type PlannerManifest } from "../manifest/manifest.ts";
import { canonicalJson } from "../model/canonical_json.ts";
import { sortedUnique } from "../model/collections.ts";
import { choiceHint } from "../model/nearest.ts";
import type { Plan, PlanPart, SuitePlan, Verdict } from "../model/plan.ts";
import { UserError } from "../model/user_error.ts";
import { CommandWriter } from "./command_writer.ts";
import { decide, summarise } from "./decisions.ts";
import type { PlanInput } from "./plan_input.ts";
import { batchesOf, byTelling, firstOf } from "./portions.ts";
import { runsWhole, type Selection, selectTargets, unknownReason } from "./select_targets.ts";
import { settle, settleTracked } from "./settlements.ts";

/** Applies a manifest's policy to what is known of a change. It is pure: no clock, file, process or database. */
export async function makePlan(input: PlanInput): Promise<Plan> {
  const plan = planWithoutDigest(input);
  // `withDigest` gives the same, but loading `node:crypto` for it would add a tenth to a warm plan.
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(canonicalJson(plan)));
  return { ...plan, artifact_digest: new Uint8Array(digest).toHex() };
}

function planWithoutDigest(input: PlanInput): Omit<Plan, "artifact_digest"> {
  const { manifest, change, analysis, evidence, first, part } = input;
  checkSuiteName(manifest, input.suite);
  const selection = selectTargets(input);
  const { targets, paths, unknown } = selection;
  const writer = new CommandWriter(selection, analysis);

  const ordered = first !== undefined || evidence?.failing ? byTelling(input, selection) : selection.selected;
  const kept = first === undefined ? ordered : firstOf(selection, ordered, first);
  const parts = splitInto(input, selection, kept, writer);
  const running = part === undefined ? kept : parts?.[part - 1]?.tests ?? [];
  const deferred = without(ordered, kept);
  const decisions = decide(
    input,
    selection,
    new Map([
      ...deferred.map((id) => [id, `deferred: it is selected, but not among the first ${first}`] as const),
      ...without(kept, running).map((id) => [id, "runs in another part"] as const),
    ]),
    writer,
  );

  const verdict = verdictOf(selection, deferred.length > 0);
  return {
    schema_version: "1",
    verdict,
    change: change.label,
    ...change.snapshot !== undefined && { snapshot: change.snapshot },
    ...input.suite !== undefined && { suite: input.suite },
    changed_paths: change.paths,
    changed_units: analysis?.impact.units.filter(({ standIn }) => !standIn) ?? [],
    path_findings: paths.ordinary.flatMap((path) => {
      const { kind = "unknown", reason = "" } = analysis?.impact.paths.get(path) ?? {};
      return kind === "code" || kind === "unknown" ? [] : [{ path, kind, reason }];
    }),
    ignored_paths: paths.ignored,
    tracked_paths: sortedUnique([...paths.manifest, ...paths.tracked]),
    unknown_paths: unknown,
    fallback_reasons: fallbackReasons(selection, verdict),
    settlements: [
      ...unknown.length > 0 ? [settle(unknown, manifest)] : [],
      ...settleTracked(selection.unclaimedTracked, manifest),
    ],
    decisions,
    selected_tests: running,
    skipped_tests: decisions.filter(({ selected }) => !selected).map(({ test_id }) => test_id),
    selected_test_files: filesAmong(selection, running),
    commands: writer.forTargets(running),
    runnable: isRunnable(input, selection),
    ...targets.suites.length > 0 && {
      suites: suitePlans(selection, running, new Set(deferred), writer),
      unassigned_tests: targets.unassigned,
    },
    ...first !== undefined && { deferred: deferred.length, deferred_tests: deferred },
    ...parts && { parts: part === undefined ? parts : parts.slice(part - 1, part) },
    ...part !== undefined && { part },
    unplanned_runners: analysis?.impact.unplannedRunners ?? [],
    missing_blobs: analysis?.impact.missingBlobs ?? [],
    notes: [...change.notes ?? [], ...discoveryNotes(manifest)],
    ...evidence?.digest !== undefined && { evidence_digest: evidence.digest },
    summary: summarise(decisions, change.paths.length, unknown.length),
  };
}

export function checkSuiteName({ suites }: PlannerManifest, name: string | undefined): void {
  if (name === undefined || Object.hasOwn(suites, name)) return;
  const names = Object.keys(suites);
  throw new UserError(`Cannot plan the suite ${JSON.stringify(name)}: the manifest has no such suite`, {
    hint: names.length > 0 ? choiceHint(name, names) : "Name suites under `suites` in impactweave.yaml",
  });
}

function without(ids: readonly string[], others: readonly string[]): string[] {
  const left = new Set(others);
  return ids.filter((id) => !left.has(id));
}

function filesAmong({ targets }: Selection, ids: readonly string[]): string[] {
  return ids.filter((id) => targets.byId.get(id)!.kind === "discovered");
}

function needsReview({ fallbacks, unknown }: Selection): boolean {
  return fallbacks.length === 0 && unknown.length > 0;
}

function verdictOf(selection: Selection, anyDeferred: boolean): Verdict {
  const { fallbacks, targets, selected, whole } = selection;
  if (needsReview(selection)) return "review";
  if (anyDeferred) return "partial";
  const suitesCoverAll = whole.size > 0 && selected.length === targets.byId.size &&
    targets.suites.every(({ name, ids }) => whole.has(name) || ids.length === 0);
  return fallbacks.length > 0 || suitesCoverAll ? "full_suite" : "safe_subset";
}

function fallbackReasons(selection: Selection, verdict: Verdict): string[] {
  const isOnlyCause = verdict === "full_suite" && selection.fallbacks.length === 0;
  const ofSuites = [...selection.whole.values()].filter(({ isFallback }) => isFallback || isOnlyCause);
  return sortedUnique([
    ...selection.fallbacks,
    ...selection.unknown.length > 0 ? [unknownReason(selection.unknown)] : [],
    ...ofSuites.map(({ reason }) => `S${reason.slice(1)}`),
  ]);
}

/** Where discovery failed, only a suite with a command of its own can still be run in full. */
function isRunnable({ manifest, analysis, suite }: PlanInput, { targets }: Selection): boolean {
  if (targets.byId.size === 0) return false;
  return analysis !== undefined || !discoversTests(manifest) || suite !== undefined;
}

function suitePlans(
  selection: Selection,
  running: readonly string[],
  deferred: ReadonlySet<string>,
  writer: CommandWriter,
): Record<string, SuitePlan> {
  return Object.fromEntries(selection.targets.suites.map((entry) => {
    const ids = writer.idsOf(entry, running);
    const isPartial = writer.idsOf(entry, [...deferred]).length > 0;
    const verdict = isPartial ? "partial" : runsWhole(selection, entry) ? "full_suite" : "safe_subset";
    return [entry.name, {
      verdict: needsReview(selection) ? "review" : verdict,
      run: ids.length > 0,
      complete: ids.length > 0 && ids.length === entry.ids.length,
      test_files: filesAmong(selection, ids),
      commands: writer.forSuite(entry, running),
    }];
  }));
}

function splitInto(
  { evidence }: PlanInput,
  selection: Selection,
  ids: readonly string[],
  writer: CommandWriter,
): PlanPart[] | undefined {
  return evidence?.split?.(batchesOf(selection, ids.toSorted())).map(({ batches, seconds }, at) => {
    const tests = batches.flatMap((batch) => batch.ids).sort();
    return {
      index: at + 1,
      tests,
      test_files: filesAmong(selection, tests),
      commands: writer.forTargets(tests),
      estimated_seconds: seconds,
    };
  });
}

function discoveryNotes(manifest: PlannerManifest): string[] {
  return discoversTests(manifest) || manifest.test_policy.discover === false ? [] : [
    "Test discovery is off, because the manifest declares tests. Set test_policy.discover to true to plan both.",
  ];
}

import { discoversTests, EMPTY_MANIFEST } from "../manifest/manifest.ts";
import type { Plan } from "../model/plan.ts";
import type { Change } from "../model/snapshot.ts";
import { parseNow } from "../model/time.ts";
import { UserError } from "../model/user_error.ts";
import { pathPolicy } from "../plan/changed_paths.ts";
import { Globs, NO_GLOBS } from "../plan/globs.ts";
import { manualLinks } from "../plan/links.ts";
import { checkSuiteName, makePlan } from "../plan/make_plan.ts";
import type { PlanEvidence } from "../plan/plan_evidence.ts";
import type { Analysis, PlanInput, Rules } from "../plan/plan_input.ts";
import { CodeIndex } from "./code_index.ts";
import { DEFAULT_MANIFEST_NAMES, loadCommittedManifest, type LoadedManifest, loadManifest } from "./load_manifest.ts";
import type { Progress } from "./ports.ts";
import { checkTestPlanOptions, type TestPlanOptions } from "./test_plan_options.ts";
import type { NamedChange, Workspace } from "./workspace.ts";

/** What planning needs from its caller. */
export interface PlanContext {
  readonly workspace: Workspace;
  /** One that is kept between plans keeps its graph warm. */
  readonly index?: CodeIndex;
  /** Used in place of what is recorded or named. */
  readonly evidence?: PlanEvidence;
  readonly progress?: Progress;
  /** Told of trouble that changes no verdict, such as recorded evidence that cannot be read. */
  readonly warn?: (message: string) => void;
}

/** A plan, and what it was made from. */
export interface PlanRun {
  readonly plan: Plan;
  readonly named: NamedChange;
  /** Absent outside a repository, or if it failed under `onError: "full"`. */
  readonly analysis?: Analysis;
}

/** Plans the tests for a change. Bad input is a `UserError`. */
export async function testPlan(context: PlanContext, options: TestPlanOptions = {}): Promise<Plan> {
  return (await runTestPlan(context, options)).plan;
}

async function runTestPlan(context: PlanContext, options: TestPlanOptions = {}): Promise<PlanRun> {
  const { workspace } = context;
  checkTestPlanOptions(options);
  const [reading, naming] = await Promise.allSettled([
    loadManifest(workspace, options.manifest),
    workspace.nameChange(options),
  ]);
  if (reading.status === "rejected") throw reading.reason;
  const loaded = reading.value ??
    (naming.status === "fulfilled" ? await loadCommittedManifest(workspace, naming.value.change.head) : undefined);
  checkSuiteName(loaded?.manifest ?? EMPTY_MANIFEST, options.suite);

  try {
    if (naming.status === "rejected") throw naming.reason;
    return await planChange(context, loaded, naming.value, options);
  } catch (error) {
    if (options.onError !== "full") throw error;
    return await planAfterFailure(
      context,
      loaded,
      naming.status === "fulfilled" ? naming.value : undefined,
      error,
      options,
    );
  }
}

/** Plans a change that is already named. The options that name a change or a manifest are not read. */
export async function planChange(
  context: PlanContext,
  loaded: LoadedManifest | undefined,
  named: NamedChange,
  options: TestPlanOptions = {},
): Promise<PlanRun> {
  const { workspace, warn = () => {} } = context;
  const { change } = named;
  const index = context.index ?? new CodeIndex(workspace, { progress: context.progress });
  const rules = await rulesOf(loaded);
  const { manifest } = rules;
  const now = options.now === undefined ? workspace.now() : parseNow(options.now);
  const analysis = await analyse(workspace, index, rules, change);

  const { loadPlanEvidence } = await import("./load_plan_evidence.ts");
  const evidence = context.evidence ?? await loadPlanEvidence({
    workspace,
    index,
    change,
    impact: analysis?.impact,
    targetIds: [
      ...manifest.tests?.map(({ id }) => id) ?? [],
      ...discoversTests(manifest) ? analysis?.impact.tests ?? [] : [],
    ],
    rules,
    now,
    options,
    warn,
  });
  const listsContracts = manifest.tests?.some(({ contracts, components }) => contracts.length + components.length > 0);
  const contracts = listsContracts
    ? await (await import("./contract_targets.ts")).targetsBrokenByContracts(workspace, loaded!, change, now)
    : undefined;

  const plan = await makePlan({ ...inputOf(rules, named, options), analysis, now, evidence, contracts });
  return { plan, named, analysis };
}

/** Compiling globs takes a library that a plan without a manifest has no need to load. */
export async function rulesOf(loaded: LoadedManifest | undefined): Promise<Rules> {
  // With none to read, a change to one of these is its deletion.
  if (!loaded) return { manifest: EMPTY_MANIFEST, manifestPaths: DEFAULT_MANIFEST_NAMES, globs: NO_GLOBS };
  const { compileGlob } = await import("../plan/compile_glob.ts");
  const manifestPaths = loaded.path === undefined ? [] : [loaded.path];
  return { manifest: loaded.manifest, manifestPaths, globs: new Globs(compileGlob) };
}

async function analyse(
  workspace: Workspace,
  index: CodeIndex,
  rules: Rules,
  change: Change,
): Promise<Analysis | undefined> {
  const policyOf = pathPolicy(rules);
  const ignored = (path: string) => policyOf(path) === "ignored";
  const mayAdd = discoversTests(rules.manifest) || change.files.some(({ path }) => !ignored(path));
  if (!workspace.isRepository || !mayAdd) return undefined;
  return await index.analyse(change, { links: manualLinks(rules), ignored });
}

function inputOf(
  rules: Rules,
  named: NamedChange,
  { full, suite, first, part }: TestPlanOptions,
): Omit<PlanInput, "now"> {
  const known = named.kind === "known" ? named : undefined;
  return {
    ...rules,
    change: {
      paths: named.change.files.map(({ path }) => path),
      label: named.label,
      snapshot: named.snapshot,
      notes: named.notes,
      unknown: named.kind === "unknown" ? named.reason : undefined,
      unknownIfEmpty: known?.addsNoCommit,
      isSince: known?.isSince,
    },
    full,
    suite,
    first,
    part,
  };
}

/** Everything, from as much as still works: a bad ref does not stop us listing the tests that are checked out. */
async function planAfterFailure(
  context: PlanContext,
  loaded: LoadedManifest | undefined,
  named: NamedChange | undefined,
  error: unknown,
  options: TestPlanOptions,
): Promise<PlanRun> {
  const { workspace } = context;
  const cause = error instanceof UserError ? error.message : `unexpected failure: ${error}`;
  const reason = `Planning failed: ${cause.replaceAll(`${workspace.root}/`, "").replaceAll(workspace.root, ".")}`;
  const unknownAt = (head: Change["head"]): NamedChange => ({
    kind: "unknown",
    reason,
    label: named?.label ?? "an unknown change",
    notes: [],
    change: { base: head, head, files: [] },
  });
  // A plan that stands in for a failed one defers nothing, and reads no file that may have been the cause.
  const safe = { ...options, first: undefined, timings: undefined, coverage: undefined, coverageCommit: undefined };
  try {
    const head = named?.change.head ?? await workspace.workingTree();
    return await planChange(context, loaded, unknownAt(head), safe);
  } catch {
    // The cause is most likely the same, and the first is the one to report. Every part runs all that is left.
    const unknown = unknownAt({ tree: "", edits: new Map() });
    const input = inputOf(await rulesOf(loaded), unknown, { ...safe, part: undefined });
    return { plan: await makePlan({ ...input, now: workspace.now() }), named: unknown };
  }
}

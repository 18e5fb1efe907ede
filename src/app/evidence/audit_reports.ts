import * as z from "zod";
import { type Audit, type AuditInput, auditPlan } from "../../evidence/audit_plan.ts";
import type { Location } from "../../evidence/locate_cases.ts";
import type { TestCase } from "../../evidence/report.ts";
import { testRuns } from "../../evidence/test_runs.ts";
import { sortedUnique } from "../../model/collections.ts";
import { foldersAbove, joinPaths } from "../../model/paths.ts";
import { parseTestId } from "../../model/test_id.ts";
import { UserError } from "../../model/user_error.ts";
import { checkSuiteName } from "../../plan/make_plan.ts";
import type { Rules } from "../../plan/plan_input.ts";
import { loadManifest } from "../load_manifest.ts";
import { Records } from "../records/records.ts";
import { outcomesBefore } from "../records/reports.ts";
import { rulesOf } from "../test_plan.ts";
import { readJsonFile, readTextFile } from "./named_text.ts";
import { readReportOfKind } from "./named_report.ts";
import { type EvidenceContext, SnapshotSources } from "./snapshot_sources.ts";

export interface AuditOptions {
  /** A plan, saved as JSON. */
  readonly plan: string;
  /** JUnit XML of a full run of the same change. */
  readonly reports: readonly string[];
  /** A file with the id of a flaky test, or of its file, on each line. */
  readonly knownFlaky?: string;
  readonly suite?: string;
  readonly manifest?: string;
}

const SavedPlan = z.object({
  verdict: z.enum(["safe_subset", "full_suite", "review", "partial"]),
  suite: z.string().optional(),
  part: z.number().optional(),
  selected_test_files: z.array(z.string()),
  decisions: z.array(z.object({
    test_id: z.string(),
    kind: z.string(),
    selected: z.boolean(),
    command: z.array(z.string()),
    cwd: z.string(),
  })),
});
type SavedPlan = z.infer<typeof SavedPlan>;

/** Checks a plan against a run of every test. */
export async function auditReports(
  context: EvidenceContext,
  options: AuditOptions,
): Promise<Audit> {
  const { workspace, warn = () => {} } = context;
  const plan = await readPlan(context, options);
  const rules = await rulesOf(await loadManifest(workspace, options.manifest));
  if (plan.suite === undefined) checkSuiteName(rules.manifest, options.suite);
  const flaky = options.knownFlaky === undefined
    ? ""
    : await readTextFile(workspace, options.knownFlaky, "the flaky tests");

  const sources = await SnapshotSources.open(context, await workspace.workingTree());
  const planned = plan.decisions.filter(({ kind }) => kind === "discovered").map(({ test_id }) => test_id);
  const listsAll = plan.suite === undefined && planned.length === plan.decisions.length;
  const locator = await sources.locatorOf(
    listsAll ? planned : sortedUnique([...planned, ...await sources.testFiles()]),
  );

  const read: { cases: readonly TestCase[]; locations: Location[]; digest: string }[] = [];
  for (const name of new Set(options.reports)) {
    const { report: { cases }, digest, origin } = await readReportOfKind(workspace, name, "results");
    read.push({ cases, digest, locations: await locator.locate(cases, origin) });
  }
  const runs = testRuns(read.flatMap(({ cases }) => cases), read.flatMap(({ locations }) => locations));
  if (runs.length === 0) {
    throw new UserError("Cannot audit the plan: no test ran in these reports", {
      hint: "Give the reports of a full run",
    });
  }

  const digests = read.map(({ digest }) => digest);
  const failures = runs.filter(({ outcome, files }) => outcome === "failed" && files.length === 1);
  const history = new Records(workspace.store).readOrWarn(
    (database) => new Map(failures.map(({ id, files }) => [id, outcomesBefore(database, files[0], id, digests)])),
    warn,
  );
  return auditPlan({
    runs,
    decisionOn: decisionsOf(plan, rules, options.suite),
    runsEverything: plan.verdict === "full_suite",
    knownFlaky: new Set(flaky.split(/[\r\n]+/).map((line) => line.trim().replace(/^\.\//, ""))),
    historyOf: (id) => history?.get(id) ?? [],
  });
}

async function readPlan({ workspace }: EvidenceContext, options: AuditOptions): Promise<SavedPlan> {
  const hint = "Save the whole plan with `impactweave test-plan --format json`";
  const refusal = (cause: string) => new UserError(`Cannot audit ${JSON.stringify(options.plan)}: ${cause}`, { hint });
  const plan = SavedPlan.safeParse(await readJsonFile(workspace, options.plan, "the plan", hint)).data;
  if (!plan) throw refusal("it is not a test plan");
  if (plan.part !== undefined || plan.verdict === "partial") throw refusal("it is only a part of a plan");
  if (plan.suite !== undefined && (options.suite ?? plan.suite) !== plan.suite) {
    throw refusal(`it is the plan of the suite ${plan.suite}`);
  }
  return plan;
}

function decisionsOf(
  plan: SavedPlan,
  { manifest, globs }: Rules,
  suiteName: string | undefined,
): AuditInput["decisionOn"] {
  const listed = new Set(plan.decisions.map(({ test_id }) => test_id));
  const selected = plan.decisions.filter(({ selected }) => selected);
  const suite = plan.suite === undefined && suiteName !== undefined ? manifest.suites[suiteName] : undefined;
  const [isInSuite, isExcluded] = [globs.matcher(suite?.tests ?? []), globs.matcher(suite?.exclude ?? [])];

  // A declared target runs the files and folders that its command names. If it names none, those under its paths.
  const declared = new Map(manifest.tests?.map(({ id, paths }) => [id, globs.matcher(paths)]));
  const targets = plan.decisions.filter(({ kind }) => kind === "declared").map((decision) => ({
    selected: decision.selected,
    named: new Set(
      decision.command.slice(1).map((word) => joinPaths(decision.cwd, parseTestId(word).path.replace(/\.{3}$/, ""))),
    ),
    matches: declared.get(decision.test_id),
  }));
  const runsAsDeclared = (file: string) => {
    const naming = targets.filter(({ named }) => [file, ...foldersAbove(file)].some((path) => named.has(path)));
    return (naming.length > 0 ? naming : targets.filter(({ matches }) => matches?.(file))).some(({ selected }) =>
      selected
    );
  };

  const files = new Set([...plan.selected_test_files, ...selected.map(({ test_id }) => test_id)]);
  return (file) => {
    if (suite ? !isInSuite(file) || isExcluded(file) : plan.suite !== undefined && !listed.has(file)) return "outside";
    return plan.verdict === "full_suite" || files.has(file) || runsAsDeclared(file) ? "runs" : "skips";
  };
}

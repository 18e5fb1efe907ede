/**
 * ImpactWeave turns a git diff into an explained, fail-safe test plan.
 *
 * Imported, this module is the library. Run, it is the command line.
 *
 * @module
 */

import type * as Library from "./src/library.ts";

// The command line loads only what its command needs, so the library is loaded only for those who import it.
const library = (import.meta.main ? {} : await import("./src/library.ts")) as typeof Library;

export { registerExtractor } from "./src/app/extractor_plugins.ts";
export type { ExtractedUnit, UnitExtractor } from "./src/app/extractor_plugins.ts";
export { UserError } from "./src/model/user_error.ts";
export type { WorkspaceOptions } from "./src/adapters/open_workspace.ts";
export type { Cache, IndexPorts, ObjectReader, Parser, Progress } from "./src/app/ports.ts";
export type { PlanContext } from "./src/app/test_plan.ts";
export type { TestPlanOptions } from "./src/app/test_plan_options.ts";
export type { Validation } from "./src/app/validate_manifest.ts";
export type { WatchOptions } from "./src/app/watch_plans.ts";
export type { ChangeOptions, Workspace } from "./src/app/workspace.ts";
export type { AuditOptions } from "./src/app/evidence/audit_reports.ts";
export type { RecordOptions } from "./src/app/evidence/record_reports.ts";
export type { ReplayContext, ReplayOptions } from "./src/app/evidence/replay_commits.ts";
export type { EvidenceContext } from "./src/app/evidence/snapshot_sources.ts";
export type { Audit } from "./src/evidence/audit_plan.ts";
export type { Recorded } from "./src/evidence/recorded.ts";
export type { Replay } from "./src/evidence/summarise_replay.ts";
export type { NexusOptions } from "./src/app/nexus.ts";
export type { NexusReport } from "./src/contracts/nexus_report.ts";
export type { ManifestFault } from "./src/manifest/faults.ts";
export type { DeclaredTarget, Link, Manifest, Suite, TestObservation, TestPolicy } from "./src/manifest/manifest.ts";
export type { ManifestFile } from "./src/manifest/parse_manifest.ts";
export type { ChangedUnit, Impact, PathFinding, Reached, Step } from "./src/model/impact.ts";
export type {
  Decision,
  Explanation,
  Plan,
  PlannedCommand,
  PlanPart,
  PlanSummary,
  Settlement,
  SuitePlan,
  Verdict,
} from "./src/model/plan.ts";
export type { Command, Runner } from "./src/model/runner.ts";
export type { PlanEvidence } from "./src/plan/plan_evidence.ts";
export type { Analysis } from "./src/plan/plan_input.ts";
export type { PlanRequest } from "./src/plan/plan_tests.ts";
export type { PlanFormat } from "./src/reports/render_plan.ts";

/**
 * Opens the checkout that holds a folder. Its cache, parser and clock can be replaced. Call `close()` at the end.
 * {@linkcode testPlan} has an example.
 */
export const openWorkspace: typeof Library.openWorkspace = library.openWorkspace;

/**
 * Plans the tests for a change in a checkout. It takes the options of `impactweave test-plan`.
 *
 * @example A change to a file selects the tests that reach it
 * ```ts
 * import { deepStrictEqual } from "node:assert";
 * import { execSync } from "node:child_process";
 * import { openWorkspace, testPlan } from "@impactweave/cli";
 *
 * const repo = Deno.makeTempDirSync();
 * execSync("git init --quiet", { cwd: repo });
 * Deno.writeTextFileSync(`${repo}/tax.py`, "def rate(): return 0.2");
 * Deno.writeTextFileSync(`${repo}/test_tax.py`, "import tax\ndef test_rate(): assert tax.rate()");
 * Deno.writeTextFileSync(`${repo}/test_login.py`, "def test_login(): assert True");
 *
 * const workspace = await openWorkspace({ repo });
 * const plan = await testPlan({ workspace }, { changed: ["tax.py"] });
 * workspace.close();
 * Deno.removeSync(repo, { recursive: true });
 *
 * deepStrictEqual([plan.selected_tests, plan.skipped_tests], [["test_tax.py"], ["test_login.py"]]);
 * ```
 */
export const testPlan: typeof Library.testPlan = library.testPlan;

/**
 * Why one test is selected, or is not, by the plan that `testPlan` gives with the same options.
 *
 * @example One warm index serves a watch and a question
 * ```ts
 * import { deepStrictEqual } from "node:assert";
 * import { execSync } from "node:child_process";
 * import { CodeIndex, openWorkspace, watchPlans, why } from "@impactweave/cli";
 *
 * const repo = Deno.makeTempDirSync();
 * Deno.writeTextFileSync(`${repo}/tax.py`, "def rate(): return 0.2");
 * Deno.writeTextFileSync(`${repo}/test_tax.py`, "import tax\ndef test_rate(): assert tax.rate()");
 * execSync("git init --quiet", { cwd: repo });
 *
 * const workspace = await openWorkspace({ repo });
 * const context = { workspace, index: new CodeIndex(workspace) };
 * for await (const plan of watchPlans(context, { workingTree: true })) {
 *   if (plan instanceof Error) throw plan;
 *   deepStrictEqual(plan.selected_tests, ["test_tax.py"]);
 *   break;
 * }
 * const { chain } = await why(context, "test_tax.py", { changed: ["tax.py"] });
 * deepStrictEqual(chain, ["tax.py", "test_tax.py"]);
 * workspace.close();
 * Deno.removeSync(repo, { recursive: true });
 * ```
 */
export const why: typeof Library.why = library.why;

/**
 * Gives a plan now, and another whenever the working tree changes.
 * {@linkcode why} has an example.
 */
export const watchPlans: typeof Library.watchPlans = library.watchPlans;

/**
 * The code graph of a workspace. Hand one to each `testPlan` call, and it stays warm between them.
 * {@linkcode why} has an example.
 */
export const CodeIndex: typeof Library.CodeIndex = library.CodeIndex;
export type CodeIndex = Library.CodeIndex;

/**
 * The planner alone. It takes plain values, and touches no file, process or clock.
 *
 * @example A path that nothing justifies selects everything
 * ```ts
 * import { deepStrictEqual } from "node:assert";
 * import { parseManifest, planTests } from "@impactweave/cli";
 *
 * const { manifest } = parseManifest(`
 * tests:
 *   - { id: api, command: [pytest], paths: [api/**] }
 *   - { id: web, command: [npm, test], paths: [web/**] }
 * `);
 * const subset = await planTests({ manifest, changedPaths: ["api/cart.py"], now: Date.now() });
 * deepStrictEqual([subset.verdict, subset.selected_tests], ["safe_subset", ["api"]]);
 *
 * const all = await planTests({ manifest, changedPaths: ["Makefile"], now: Date.now() });
 * deepStrictEqual([all.verdict, all.selected_tests], ["full_suite", ["api", "web"]]);
 * ```
 */
export const planTests: typeof Library.planTests = library.planTests;

/**
 * Reads a manifest's YAML or JSON, and fills in its defaults.
 *
 * @example A fault names its line and the nearest valid key
 * ```ts
 * import { throws } from "node:assert";
 * import { parseManifest } from "@impactweave/cli";
 *
 * throws(() => parseManifest("test_policy:\n  max_slected: 5"), /impactweave.yaml:2: .* "max_selected"/);
 * ```
 */
export const parseManifest: typeof Library.parseManifest = library.parseManifest;

/**
 * Checks a manifest, and then its globs against a checkout's files.
 *
 * @example A target needs a command
 * ```ts
 * import { rejects } from "node:assert";
 * import { ManifestError, openWorkspace, validateManifest } from "@impactweave/cli";
 *
 * const workspace = await openWorkspace();
 * await rejects(validateManifest(workspace, { text: "tests: [{ id: lint }]" }), ManifestError);
 * workspace.close();
 * ```
 */
export const validateManifest: typeof Library.validateManifest = library.validateManifest;

/** The `UserError` for a manifest that cannot be used. Its `faults` each have a file, line, key and message. */
export const ManifestError: typeof Library.ManifestError = library.ManifestError;
export type ManifestError = Library.ManifestError;

/**
 * Writes a plan in one of the formats of `impactweave test-plan`.
 *
 * @example
 * ```ts
 * import { match } from "node:assert";
 * import { parseManifest, planHtml, planTests, renderPlan } from "@impactweave/cli";
 *
 * const { manifest } = parseManifest("tests: [{ id: lint, command: [ruff, check], always: true }]");
 * const plan = await planTests({ manifest, changedPaths: [], now: 0 });
 * match(renderPlan(plan, "shell"), /ruff check/);
 * match(planHtml(plan), /<h1>Run the 1 target/);
 * ```
 */
export const renderPlan: typeof Library.renderPlan = library.renderPlan;

/**
 * Writes a plan as one page that loads nothing.
 * {@linkcode renderPlan} has an example.
 */
export const planHtml: typeof Library.planHtml = library.planHtml;

/**
 * Plans each recent commit against its parent, as `impactweave replay` does.
 * {@linkcode auditReports} has an example.
 */
export const replayCommits: typeof Library.replayCommits = library.replayCommits;

/**
 * Imports test results and coverage for later plans, as `impactweave record` does.
 * {@linkcode auditReports} has an example.
 */
export const recordReports: typeof Library.recordReports = library.recordReports;

/**
 * Checks a saved plan against a run of every test, as `impactweave audit` does.
 *
 * @example Replay a commit, then audit and record a run
 * ```ts
 * import { deepStrictEqual } from "node:assert";
 * import { execSync } from "node:child_process";
 * import * as weave from "@impactweave/cli";
 *
 * const repo = Deno.makeTempDirSync();
 * Deno.writeTextFileSync(`${repo}/tax.py`, "def rate(): return 0.2");
 * Deno.writeTextFileSync(`${repo}/test_tax.py`, "import tax\ndef test_rate(): assert tax.rate()");
 * const commit = "git -c user.name=Test -c user.email=test@example.com commit --quiet --allow-empty -m Change";
 * execSync(`git init --quiet && ${commit} && git add . && ${commit}`, { cwd: repo });
 *
 * const workspace = await weave.openWorkspace({ repo });
 * const context = { workspace, index: new weave.CodeIndex(workspace) };
 * deepStrictEqual((await weave.replayCommits(context, { commits: 1 })).summary.selected, 1);
 *
 * const [plan, report] = [`${repo}/plan.json`, `${repo}/junit.xml`];
 * Deno.writeTextFileSync(plan, weave.renderPlan(await weave.testPlan(context, { changed: ["tax.py"] }), "json"));
 * Deno.writeTextFileSync(report, '<testsuite><testcase classname="test_tax" name="test_rate"><failure/></testcase></testsuite>');
 * deepStrictEqual((await weave.auditReports(context, { plan, reports: [report] })).caught, 1);
 * deepStrictEqual((await weave.recordReports(context, { files: [report] })).reports[0].failed, 1);
 * workspace.close();
 * Deno.removeSync(repo, { recursive: true });
 * ```
 */
export const auditReports: typeof Library.auditReports = library.auditReports;

/**
 * Finds the consumers that a change to contracts can break. It takes the options of `impactweave nexus`.
 *
 * @example A removed field breaks its consumer
 * ```ts
 * import { deepStrictEqual, match } from "node:assert";
 * import { nexus, nexusHtml, openWorkspace, renderNexus } from "@impactweave/cli";
 *
 * const text = `
 * contracts: [{ name: orders, fields: [{ path: /id, type: string, required: true }] }]
 * proposed: [{ name: orders, fields: [] }]
 * edges: [{ producer: shop, consumer: billing, contract: orders }]
 * `;
 * const workspace = await openWorkspace();
 * const report = await nexus(workspace, { manifest: { text } });
 * workspace.close();
 *
 * deepStrictEqual(report.findings.map(({ consumer }) => consumer), ["billing"]);
 * match(renderNexus(report, "markdown"), /field removed/);
 * match(nexusHtml(report), /1 breaking change/);
 * ```
 */
export const nexus: typeof Library.nexus = library.nexus;

/**
 * Writes what `nexus` found in one of its formats.
 * {@linkcode nexus} has an example.
 */
export const renderNexus: typeof Library.renderNexus = library.renderNexus;

/**
 * Writes what `nexus` found as one page that loads nothing.
 * {@linkcode nexus} has an example.
 */
export const nexusHtml: typeof Library.nexusHtml = library.nexusHtml;

if (import.meta.main) {
  // It is not awaited: a plug-in imports this module, and would wait for ever on one that is still evaluating.
  import("./src/cli/run_cli.ts").then(async ({ runCli }) => Deno.exit(await runCli(Deno.args)));
}

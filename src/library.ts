// All that mod.ts exports and that is too heavy to load with the command line.

export { openWorkspace } from "./adapters/open_workspace.ts";
export { CodeIndex } from "./app/code_index.ts";
export { auditReports } from "./app/evidence/audit_reports.ts";
export { recordReports } from "./app/evidence/record_reports.ts";
export { replayCommits } from "./app/evidence/replay_commits.ts";
export { nexus } from "./app/nexus.ts";
export { testPlan } from "./app/test_plan.ts";
export { validateManifest } from "./app/validate_manifest.ts";
export { watchPlans } from "./app/watch_plans.ts";
export { why } from "./app/why.ts";
export { ManifestError } from "./manifest/faults.ts";
export { parseManifest } from "./manifest/parse_manifest.ts";
export { planTests } from "./plan/plan_tests.ts";
export { nexusHtml } from "./reports/html/nexus_html.ts";
export { planHtml } from "./reports/html/plan_html.ts";
export { renderNexus } from "./reports/nexus/render_nexus.ts";
export { renderPlan } from "./reports/render_plan.ts";

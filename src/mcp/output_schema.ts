import type { JsonSchema } from "../app/tools/input_schema.ts";

const string = { type: "string" };
const number = { type: "number" };
const integer = { type: "integer" };
const boolean = { type: "boolean" };
const anyObject = { type: "object" };
const nullable = ({ type }: { type: string }) => ({ type: [type, "null"] });
const list = (items: JsonSchema) => ({ type: "array", items });
const oneOf = (...choices: string[]) => ({ type: "string", enum: choices });
const either = (...anyOf: JsonSchema[]) => ({ anyOf });
/** Fields of one type, named in a string. */
const all = (schema: JsonSchema, names: string) => Object.fromEntries(names.split(" ").map((name) => [name, schema]));

function object(fields: Record<string, JsonSchema>, optional: Record<string, JsonSchema> = {}): JsonSchema {
  return { type: "object", properties: { ...fields, ...optional }, required: Object.keys(fields) };
}

const source = oneOf("direct", "import_graph", "co_change", "plan", "fallback");
const test = { ...all(string, "test_id file_path name reason"), source };
const impacts = list(object({ ...test, score: number }));
const suggestions = list(object({
  ...test,
  ...all(number, "relevance failure_rate failure_boost"),
  health: oneOf("flaky", "broken", "passing", "unknown"),
}));
const gaps = list(object({
  ...all(string, "id file_path name unit_type"),
  ...all(integer, "line_start line_end commit_count"),
  churn_score: number,
}));
const staleTests = list(object(all(string, "test_id test_name missing_code_id edge_type")));
const importPartners = list(object({ file: string }));
const risks = list(object({
  file_path: string,
  unit_name: { type: "null" },
  ...all(number, "risk_score hidden_risk_factor new_file_boost"),
  ...all(integer, "shadow_edge_count dynamic_edge_count unknown_require_count"),
  coupling_partners: list(object({ file: string, co_commits: integer })),
  import_partners: importPartners,
  breakdown: { type: "object", additionalProperties: number },
}, { locked_by: string }));
const author = all(string, "author author_email");
const conflicts = list(object({
  ...all(string, "file_path holder"),
  ...all(number, "expires_at ttl_remaining"),
  stale: boolean,
}));
const indexed = "code_units_found orphaned_results_cleaned active_file_locks";
const steps = list(object({ file: string, unit: string, line: integer }));

/** What each tool answers. A tool that is not here gives an object. */
const RESULTS: Readonly<Record<string, JsonSchema>> = {
  test_plan: object({
    verdict: oneOf("safe_subset", "full_suite", "review", "partial"),
    ...all(
      list(string),
      "changed_paths unknown_paths fallback_reasons selected_tests skipped_tests selected_test_files",
    ),
    commands: list(object({ cwd: string, argv: list(string) })),
    decisions: list(object({ test_id: string, selected: boolean, reason: string, via: steps })),
    summary: anyObject,
  }, { snapshot: string }),
  why: object({ test_id: string, selected: boolean, reason: string, chain: list(string), via: steps }),
  validate: object({ valid: boolean, ...all(list(anyObject), "faults warnings") }, { message: string }),
  nexus: object({
    verdict: oneOf("pass", "warn", "fail", "review"),
    changes: list(object(all(string, "contract path kind severity reason"))),
    findings: list(object({ ...all(string, "consumer contract path reason coverage"), graph_path: list(string) })),
    unknown_edges: list(string),
    summary: anyObject,
  }),
  replay: object({
    commits: list(object({ ...all(string, "commit verdict"), ...all(integer, "selected total") })),
    summary: anyObject,
  }),
  record: object({
    reports: list(object({ ...all(string, "file format kind status"), ...all(integer, "test_files unmatched") })),
    unmatched: integer,
  }),
  audit: object({
    verdict: oneOf("passed", "missed", "unclear"),
    missed: list(string),
    skipped_failures: list(object({ ...all(string, "test_id file"), excuse: nullable(string) })),
    seconds_saved: nullable(number),
  }),
  diff_impact: either(
    impacts,
    object({ status: oneOf("no_changes"), ref: string, branch: nullable(string), message: string }),
  ),
  impact: impacts,
  suggest_tests: either(suggestions, { type: "object", additionalProperties: suggestions }),
  triage: object({ top_risk_files: risks, test_gaps: gaps, stale_tests: staleTests, summary: anyObject }),
  risk_map: object({ files: risks, _meta: anyObject }),
  test_gaps: gaps,
  stale_tests: either(staleTests, object({ status: oneOf("no_edges"), message: string, stale_tests: staleTests })),
  coupling: object({
    co_change_partners: list(object({ ...all(string, "file_a file_b last_co_commit"), co_commit_count: integer })),
    import_partners: importPartners,
    ...all(integer, "co_change_breadth import_breadth"),
    ...all(number, "cochange_coupling import_coupling effective_coupling"),
  }),
  record_result: object({ test_id: string, ...all(boolean, "passed recorded") }),
  history: list(object({ ...author, ...all(string, "hash date message"), ...all(integer, "insertions deletions") })),
  churn: list(object({
    ...all(string, "file_path unit_name"),
    ...all(integer, "commit_count distinct_authors total_insertions total_deletions"),
    last_changed: nullable(string),
    churn_score: number,
  })),
  ownership: list(object({ ...author, line_count: integer, percentage: number, role: string })),
  who_reviews: list(object({
    ...author,
    ...all(integer, "recent_commits days_since_last_commit insertions deletions"),
    ...all(string, "last_commit_date role"),
    percentage: number,
  })),
  analyze: object(
    all(integer, `code_files_scanned test_files_found test_units_found test_edges_built commits_parsed ${indexed}`),
  ),
  update: object(all(integer, `files_updated new_commits ${indexed}`)),
  stats: object({
    ...all(integer, "code_units test_units test_edges commits commit_files blame_cache co_changes branch_co_changes"),
    ...all(integer, "import_edges churn_stats file_hashes test_results coupling_threshold co_change_query_min"),
    branch_coupling_commits: integer,
    shadow_graph: { type: "object", additionalProperties: number },
  }, all(string, "project_fingerprint warning")),
  optimize_storage: object(all(boolean, "optimized vacuumed")),
  start_job: object({ status: oneOf("running", "busy"), job_id: nullable(string) }, all(string, "kind message")),
  job_status: object({
    ...all(string, "job_id kind created_at updated_at"),
    status: oneOf("running", "completed", "failed"),
    cancel_requested: boolean,
    progress_pct: integer,
    events: list(object({ event_type: oneOf("phase_start", "phase_end"), created_at: string, payload: anyObject })),
  }, { result: anyObject, error: string }),
  cancel_job: object({ status: oneOf("ok"), ...all(string, "job_id message") }),
  acquire_file_lock: object({ acquired: boolean, holder: nullable(string), expires_at: number }),
  acquire_file_locks: object({ acquired: boolean, expires_at: nullable(number), conflicts }),
  release_file_lock: object({ released: boolean }),
  refresh_file_lock: object({ refreshed: boolean, expires_at: nullable(number) }),
  check_file_lock: object({
    locked: boolean,
    ...all(nullable(string), "holder purpose"),
    ...all(nullable(number), "acquired_at expires_at ttl_remaining"),
    stale: nullable(boolean),
  }),
  check_locks: object({ conflicts, checked: integer }),
  list_file_locks: object({
    locks: list(object({
      ...all(string, "file_path agent_id"),
      ...all(number, "acquired_at expires_at ttl_remaining"),
      purpose: nullable(string),
    })),
    total: integer,
  }),
};

const failure = { status: oneOf("error", "git_error", "not_found", "no_data"), message: string };

/** The envelope of a tool's answers. It also fits failures, since some clients check those against it too. */
export function outputSchema(tool: string): JsonSchema & { type: "object" } {
  return {
    type: "object",
    properties: {
      result: either(RESULTS[tool] ?? anyObject, object(failure)),
      page: { type: "object", additionalProperties: object(all(integer, "total offset returned")) },
      warnings: list(string),
      next_steps: list(object({ tool: string, args: anyObject, reason: string })),
      ...failure,
      status: oneOf("error"),
    },
  };
}

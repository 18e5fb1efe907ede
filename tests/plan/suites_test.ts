import { deepStrictEqual, match, ok, rejects, strictEqual } from "node:assert";
import type { Plan } from "../../src/model/plan.ts";
import type { Batch } from "../../src/plan/plan_evidence.ts";
import type { PlanRequest } from "../../src/plan/plan_tests.ts";
import { lines } from "../support/command_lines.ts";
import { type GraphSketch, plan, sketch } from "./support.ts";

const MANIFEST = `
suites:
  backend:
    tests: [api/**]
    exclude: [api/slow/**]
    cwd: api
    command: [./ci/tox.py, --, -m, not flaky, "{files}"]
    ok_exit_codes: [0, 5]
    inputs: [requirements/*.txt, api/Dockerfile, "api/*.ini"]
  frontend:
    tests: [web/**]
    inputs: [web/*.lock]
  core:
    tests: [web/core/**]
    atomic: true
  browser:
    command: [cypress, run]
    tests: [e2e/**]
    drives: [web/pages/**]
links:
  - {when: [proto/**], affects: [gen/api/**]}
  - {when: [gen/api/*.json], affects: [web/pages/client.ts, proto/**]}
test_policy:
  tracked_paths: [requirements/**, .github/**]
  ignored_paths: ["**/*.md"]
`;
const RUNNERS = { api: ["api/-a", "api/b", "api/slow/c"], web: ["web/core/x", "web/core/y", "web/z"] };

function planFor(
  changed: string[],
  graph: Partial<GraphSketch> = {},
  more: Partial<PlanRequest> = {},
  yaml = MANIFEST,
) {
  return plan(yaml, changed, { analysis: sketch({ runners: RUNNERS, ...graph }), ...more });
}

/** The suites that run, with their verdicts. */
function running({ suites }: Plan) {
  return Object.fromEntries(
    Object.entries(suites!).filter(([, { run }]) => run).map(([name, { verdict }]) => [name, verdict]),
  );
}

Deno.test("a suite's command gets its selected files, from its folder", async () => {
  const result = await planFor(["lib"], { reached: { "api/-a": ["lib"], "api/slow/c": ["lib"] } });
  deepStrictEqual(result.commands, [
    { cwd: "api", argv: ["./ci/tox.py", "--", "-m", "not flaky", "./-a"], ok_exit_codes: [0, 5] },
    { cwd: "api", argv: ["run", "slow/c"] },
  ]);
  deepStrictEqual(result.unassigned_tests, ["api/slow/c"]);
  deepStrictEqual(result.suites!.frontend, {
    verdict: "safe_subset",
    run: false,
    complete: false,
    test_files: [],
    commands: [],
  });
});

Deno.test("an argument with {file} is repeated for each file", async () => {
  const yaml = 'suites: {a: {tests: [web/**], cwd: web, command: [ng, test, "--include={file}", --watch=false]}}';
  const result = await planFor(["lib"], { reached: { "web/core/x": ["lib"], "web/z": ["lib"] } }, {}, yaml);
  deepStrictEqual(lines(result.commands), ["web: ng test --include=core/x --include=z --watch=false"]);
});

Deno.test("a tracked or unknown input makes only its suites full", async () => {
  const tracked = await planFor(["requirements/dev.txt"]);
  deepStrictEqual([tracked.verdict, running(tracked)], ["safe_subset", { backend: "full_suite" }]);
  deepStrictEqual(tracked.fallback_reasons, ["Suite backend depends on requirements/dev.txt"]);
  deepStrictEqual(lines(tracked.commands), ["api: ./ci/tox.py -- -m not flaky ./-a b"]);

  const unknown = await planFor(["web/bun.lock"]);
  deepStrictEqual([running(unknown), unknown.unknown_paths], [{ frontend: "full_suite" }, []]);
  deepStrictEqual([lines(unknown.commands), unknown.suites!.frontend.complete], [["web: run"], true]);
});

Deno.test("a path in no suite's inputs makes all of them full, and the plan says how to settle it", async () => {
  for (const path of ["api/Procfile", ".github/ci.yml"]) {
    const result = await planFor([path]);
    deepStrictEqual([result.verdict, result.skipped_tests], ["full_suite", []]);
    ok(Object.values(result.suites!).every(({ complete, verdict }) => complete && verdict === "full_suite"));
    ok(result.settlements[0].choices.at(-1)!.yaml.endsWith(`inputs: [${path}]`));
  }
});

Deno.test("an input that the graph follows to the suite's tests keeps it a subset", async () => {
  const result = await planFor(["web/npm.lock"], {
    reached: { "web/z": ["web/npm.lock"] },
    kinds: { "web/npm.lock": "configuration" },
  });
  deepStrictEqual(running(result), { frontend: "safe_subset" });
});

Deno.test("what decides how a suite runs makes it full, though the graph finds no test behind it", async () => {
  const kinds = { "api/Dockerfile": "inert", "api/tox.ini": "configuration", "api/ci/tox.py": "code" } as const;
  for (const path of Object.keys(kinds)) {
    deepStrictEqual(running(await planFor([path], { kinds })), { backend: "full_suite" });
  }
});

Deno.test("an atomic suite runs whole, and selects nothing in a suite that overlaps it", async () => {
  const result = await planFor(["lib"], { reached: { "web/core/x": ["lib"] } });
  deepStrictEqual(result.suites!.core.test_files, ["web/core/x", "web/core/y"]);
  deepStrictEqual(result.suites!.frontend.test_files, ["web/core/x"]);
  deepStrictEqual([result.verdict, result.fallback_reasons], ["safe_subset", []]);
});

Deno.test("an atomic suite is one process however long its command line", async () => {
  const many = Array.from({ length: 2000 }, (_, n) => `web/core/test_${n}`).sort();
  const graph = { runners: { web: [...many, "web/z"] }, reached: { [many[0]]: ["lib"] } };
  for (const command of ["", ', command: [wrap, "{files}"]']) {
    const commandsOf = async (atomic: boolean) => {
      const yaml = `suites: {core: {tests: [web/core/**], drives: [lib], atomic: ${atomic}${command}}}`;
      return (await planFor(["lib"], graph, {}, yaml)).commands;
    };
    deepStrictEqual((await commandsOf(true)).map(({ argv }) => argv.length), [2001]);
    ok((await commandsOf(false)).length > 1);
  }
});

Deno.test("a command without {files} runs whole if anything is selected", async () => {
  const result = await planFor(
    ["lib"],
    { reached: { "api/b": ["lib"] } },
    {},
    "suites: {a: {tests: [api/**], command: [make]}}",
  );
  deepStrictEqual([lines(result.commands), result.selected_test_files], [[".: make"], RUNNERS.api]);
});

Deno.test("a suite that we cannot see into runs for what it drives, and for its own files", async () => {
  const kinds = { "web/pages/home.ts": "code", "e2e/home.cy.ts": "code", "web/util.ts": "code" } as const;
  for (const path of ["web/pages/home.ts", "e2e/home.cy.ts"]) {
    const result = await planFor([path], { kinds });
    deepStrictEqual([result.selected_tests, lines(result.commands)], [["suite:browser"], [".: cypress run"]]);
  }
  deepStrictEqual((await planFor(["web/util.ts", "web/pages/notes.md"], { kinds })).commands, []);
});

Deno.test("links justify their path, and lead through each other, cycles and all, to what a suite drives", async () => {
  const { verdict, decisions } = await planFor(["proto/shop.proto"]);
  const browser = decisions.find(({ test_id }) => test_id === "suite:browser")!;
  deepStrictEqual([verdict, browser.selected, browser.via.length], ["safe_subset", true, 3]);
  strictEqual(browser.via.at(-1)!.file, "proto/shop.proto");
});

Deno.test("a link selects the declared targets whose paths it may affect", async () => {
  const yaml = `
tests:
  - {id: py, command: [a], paths: ["gen/**/*.py"]}
  - {id: ts, command: [b], paths: ["gen/**/*.ts"]}
  - {id: other, command: [c], paths: [general/**]}
links: [{when: [schema.json], affects: [gen/api/*.py]}]`;
  deepStrictEqual((await plan(yaml, ["schema.json"])).selected_tests, ["py"]);
});

Deno.test("a suite scopes the verdict, the decisions and the commands", async () => {
  const backend = await planFor(["requirements/dev.txt"], {}, { suite: "backend" });
  deepStrictEqual([backend.verdict, backend.decisions.length, Object.keys(backend.suites!)], ["full_suite", 2, [
    "backend",
  ]]);
  const frontend = await planFor(["requirements/dev.txt"], {}, { suite: "frontend" });
  deepStrictEqual([frontend.verdict, frontend.fallback_reasons, frontend.commands], ["safe_subset", [], []]);
  await rejects(planFor([], {}, { suite: "bakend" }), { hint: 'Did you mean "backend"?' });
  await rejects(plan("", [], { suite: "constructor" }), /no such suite/);
});

Deno.test("a suite whose tests match nothing cannot pass by running nothing", async () => {
  const result = await planFor([], {}, { suite: "a" }, "suites: {a: {tests: [moved/**]}}");
  deepStrictEqual([result.verdict, result.runnable], ["full_suite", false]);
});

Deno.test("one suite running whole does not push the others over max_selected", async () => {
  const result = await planFor(["web/bun.lock"], {}, {}, `${MANIFEST}  max_selected: 1`);
  deepStrictEqual(running(result), { frontend: "full_suite" });
});

const FOUR = {
  runners: { "": ["a", "b", "c", "d", "e"] },
  reached: { a: ["far", "away", "lib"], b: ["lib"], c: ["far", "away", "lib"], d: [] },
};

Deno.test("first keeps edited tests, then failures, then short chains", async () => {
  const evidence = { failing: new Set(["c", "e"]) };
  const result = await planFor(["d", "lib"], FOUR, { first: 3, evidence }, "");
  deepStrictEqual([result.verdict, lines(result.commands), result.deferred, result.deferred_tests], [
    "partial",
    [".: run d c b"],
    1,
    ["a"],
  ]);
  match(result.decisions[0].reason, /^deferred/);
  const all = await planFor(["d", "lib"], FOUR, { first: 4 }, "");
  deepStrictEqual([all.verdict, all.deferred], ["safe_subset", 0]);
});

Deno.test("first never runs the unfiltered command, nor half an atomic suite", async () => {
  deepStrictEqual(lines((await planFor(["Makefile"], FOUR, { first: 1 }, "")).commands), [".: run d"]);
  const result = await planFor(
    ["d", "lib"],
    FOUR,
    { first: 1 },
    "suites: {s: {tests: [d, e], atomic: true}, t: {tests: [a]}}",
  );
  deepStrictEqual([result.selected_tests, result.suites!.s.complete, result.suites!.t.verdict], [
    ["d", "e"],
    true,
    "partial",
  ]);
});

Deno.test("coverage adds and narrows, and recorded durations are summed", async () => {
  const evidence = {
    digest: "1f",
    covered: new Map([["e", { reason: "ran it", via: [], paths: ["lib"] }]]),
    narrowed: new Map([["a", "ran none of it"]]),
    seconds: new Map([["a", 2.5]]),
  };
  const { decisions, selected_tests, summary, evidence_digest } = await planFor(["lib"], FOUR, { evidence }, "");
  deepStrictEqual([selected_tests, decisions[0].reason, decisions[4].evidence_sources], [
    ["b", "c", "d", "e"],
    "ran none of it",
    ["coverage"],
  ]);
  deepStrictEqual([summary.estimated_seconds_saved, evidence_digest], [2.5, "1f"]);
});

Deno.test("parts together are the whole selection, and keep an atomic suite together", async () => {
  const yaml = "suites: {s: {tests: [a, e], atomic: true}}";
  const evidence = {
    split: (batches: readonly Batch[]) => batches.map((batch) => ({ batches: [batch], seconds: null })),
  };
  const { parts } = await planFor(["Makefile"], FOUR, { evidence }, yaml);
  deepStrictEqual(parts!.flatMap(({ commands }) => lines(commands)), [
    ".: run a e",
    ".: run b",
    ".: run c",
    ".: run d",
  ]);
  deepStrictEqual(lines((await planFor(["Makefile"], FOUR, { evidence, part: 2 }, yaml)).commands), [".: run b"]);
  const past = await planFor(["Makefile"], FOUR, { evidence, part: 9 }, yaml);
  deepStrictEqual([past.commands, past.parts, past.runnable], [[], [], true]);
});

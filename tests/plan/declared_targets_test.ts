import { deepStrictEqual, match, notStrictEqual, ok, strictEqual } from "node:assert";
import { withDigest } from "../../src/model/digest.ts";
import { lines } from "../support/command_lines.ts";
import { NOW, plan, sketch } from "./support.ts";

const FIXTURE = Deno.readTextFileSync(new URL("../../fixtures/test-plan.yaml", import.meta.url));
const ALL = ["e2e.checkout", "e2e.search", "format", "unit.billing", "unit.catalog"];
const DAY = 86_400_000;

async function outcome(...args: Parameters<typeof plan>) {
  const { verdict, selected_tests } = await plan(...args);
  return [verdict, selected_tests];
}

Deno.test("the fixture gives the plans that its heading promises", async () => {
  deepStrictEqual(await outcome(FIXTURE, ["src/billing/invoice.py"]), ["safe_subset", [
    "e2e.checkout",
    "format",
    "unit.billing",
  ]]);
  deepStrictEqual(await outcome(FIXTURE, ["src/money.py"]), ["safe_subset", ["format", "unit.billing"]]);
  deepStrictEqual(await outcome(FIXTURE, ["docs/guide.md"]), ["safe_subset", ["format"]]);
  deepStrictEqual(await outcome(FIXTURE, ["uv.lock"]), ["full_suite", ALL]);
  deepStrictEqual(await outcome(FIXTURE, ["scripts/deploy.sh"]), ["full_suite", ALL]);
});

Deno.test("an empty change runs only what always runs", async () => {
  deepStrictEqual(await outcome(FIXTURE, []), ["safe_subset", ["format"]]);
});

Deno.test("an ignored path selects no target, and a tracked one wins over it", async () => {
  deepStrictEqual(await outcome(FIXTURE, ["src/billing/README.md"]), ["safe_subset", ["format"]]);
  const tracked = await plan(FIXTURE, [".github/workflows/README.md"]);
  deepStrictEqual([tracked.verdict, tracked.ignored_paths], ["full_suite", []]);
});

Deno.test("a change to the manifest runs everything, even if the manifest ignores it", async () => {
  const yaml = 'tests: [{id: a, command: [a], paths: [a/**]}]\ntest_policy: {ignored_paths: ["*.yaml"]}';
  deepStrictEqual((await plan(yaml, ["impactweave.yaml"])).fallback_reasons, [
    "The manifest changed: impactweave.yaml",
  ]);
});

Deno.test("a stale or future observation justifies nothing", async () => {
  const observed = Date.parse("2026-11-03T09:00:00Z");
  const verdictAt = async (now: number) => (await plan(FIXTURE, ["src/money.py"], { now })).verdict;
  deepStrictEqual(
    await Promise.all([observed - 1, observed, observed + 30 * DAY, observed + 30 * DAY + 1].map(verdictAt)),
    ["full_suite", "safe_subset", "safe_subset", "full_suite"],
  );
});

Deno.test("a decision names its paths and sources, and the summary adds up estimates", async () => {
  const { decisions, summary } = await plan(FIXTURE, ["src/money.py", "tests/billing/test_a.py"]);
  const billing = decisions.find(({ test_id }) => test_id === "unit.billing")!;
  deepStrictEqual(billing.matched_paths, ["src/money.py", "tests/billing/test_a.py"]);
  deepStrictEqual(billing.evidence_sources, ["coverage", "manifest"]);
  deepStrictEqual([summary.estimated_seconds_selected, summary.estimated_seconds_saved], [32, 465]);
});

Deno.test("without the fallback an unknown path needs review, unless everything runs anyway", async () => {
  const strict = FIXTURE.replace("fallback_on_unknown: true", "fallback_on_unknown: false");
  const review = await plan(strict, ["Makefile", "web/search/box.ts"]);
  deepStrictEqual([review.verdict, review.selected_tests, review.unknown_paths], ["review", ["e2e.search", "format"], [
    "Makefile",
  ]]);
  deepStrictEqual(await outcome(strict, ["Makefile", "uv.lock"]), ["full_suite", ALL]);
  deepStrictEqual(await outcome(strict, ["Makefile"], { full: "nightly" }), ["full_suite", ALL]);
});

Deno.test("a subset over max_selected is the full suite", async () => {
  const limited = (limit: number) => FIXTURE.replace("max_selected: 20", `max_selected: ${limit}`);
  strictEqual((await plan(limited(3), ["src/billing/a.py"])).verdict, "safe_subset");
  deepStrictEqual(await outcome(limited(2), ["src/billing/a.py"]), ["full_suite", ALL]);
});

Deno.test("by default 512 declared targets may be selected, and any number of discovered ones", async () => {
  const declared = (count: number) =>
    JSON.stringify({ tests: Array.from({ length: count }, (_, n) => ({ id: `t${n}`, command: ["t"], paths: ["a"] })) });
  strictEqual((await plan(declared(512), ["a"])).verdict, "safe_subset");
  strictEqual((await plan(declared(513), ["a"])).verdict, "full_suite");

  const tests = Array.from({ length: 600 }, (_, n) => `t${n}`);
  const analysis = sketch({ runners: { "": tests }, reached: Object.fromEntries(tests.map((test) => [test, ["a"]])) });
  strictEqual((await plan("", ["a"], { analysis })).verdict, "safe_subset");
});

Deno.test("no targets is never a safe subset", async () => {
  for (const [yaml, analysis] of [["tests: []"], [""], ["", sketch({ runners: {} })]] as const) {
    const { verdict, runnable, fallback_reasons } = await plan(yaml, [], { analysis });
    deepStrictEqual([verdict, runnable], ["full_suite", false]);
    match(fallback_reasons[0], /no targets/);
  }
});

Deno.test("for declared targets the graph adds a target, and justifies no path", async () => {
  const analysis = sketch({
    runners: { "": ["tests/catalog/test_a.py"] },
    reached: { "tests/catalog/test_a.py": ["src/money.py"] },
    kinds: { "src/other.py": "code" },
  });
  const added = await plan(FIXTURE, ["src/money.py"], { analysis });
  deepStrictEqual([added.selected_tests, added.selected_test_files], [["format", "unit.billing", "unit.catalog"], []]);
  match(added.notes[0], /discovery is off/);
  deepStrictEqual((await plan(FIXTURE, ["src/other.py"], { analysis })).unknown_paths, ["src/other.py"]);
});

Deno.test("with discover, declared and discovered targets are planned together", async () => {
  const yaml = `
tests: [{id: lint, command: [lint], cwd: ./web/, paths: ["**/*.css"]}]
test_observations: [{test_id: b_test, paths: [data.bin], observed_at: 2026-11-03T00:00:00+01:00}]
test_policy: {discover: true}`;
  const analysis = sketch({ runners: { "": ["a_test", "b_test", "c_test"] }, reached: { a_test: ["a"] } });
  const { verdict, commands, notes } = await plan(yaml, ["a", "data.bin", "x.css"], { analysis });
  deepStrictEqual([verdict, lines(commands), notes], ["safe_subset", ["web: lint", ".: run a_test b_test"], []]);
});

Deno.test("an observation of a test that is gone justifies nothing", async () => {
  const yaml = "test_observations: [{test_id: gone, paths: [data.bin], observed_at: 2026-11-03T00:00:00Z}]";
  strictEqual((await plan(yaml, ["data.bin"], { analysis: sketch({ runners: { "": ["a"] } }) })).verdict, "full_suite");
});

Deno.test("the full suite runs each runner unfiltered, and an empty selection runs none", async () => {
  const analysis = sketch({ runners: { api: ["api/a", "api/b"], web: [] }, kinds: { "README.md": "inert" } });
  const full = await plan("", ["Makefile"], { analysis });
  deepStrictEqual([lines(full.commands), full.selected_test_files], [["api: run", "web: run"], ["api/a", "api/b"]]);
  deepStrictEqual((await plan("", ["README.md"], { analysis })).commands, []);
});

Deno.test("a breaking contract selects its targets and justifies its file", async () => {
  const yaml = `
contracts: [{name: orders, file: api.yaml}]
tests: [{id: a, command: [a], contracts: [orders]}, {id: b, command: [b], paths: [b]}]`;
  const contracts = { targets: new Map([["a", { reason: "broken", paths: ["api.yaml"] }]]), justified: ["api.yaml"] };
  deepStrictEqual(await outcome(yaml, ["api.yaml"], { contracts }), ["safe_subset", ["a"]]);
});

Deno.test("the digest covers the whole plan, and not the clock or the order of paths", async () => {
  const first = await plan(FIXTURE, ["uv.lock", "docs/a.md"]);
  deepStrictEqual(await plan(FIXTURE, ["docs/a.md", "uv.lock"], { now: NOW + 1 }), first);
  strictEqual(withDigest(JSON.parse(JSON.stringify(first))).artifact_digest, first.artifact_digest);
  notStrictEqual((await plan(FIXTURE, ["uv.lock", "docs/b.md"])).artifact_digest, first.artifact_digest);
});

Deno.test("targets that each match thousands of paths list only the first", async () => {
  const tests = Array.from({ length: 2000 }, (_, n) => ({ id: `t${n}`, command: ["t"], paths: ["lib/**"] }));
  const paths = Array.from({ length: 501 }, (_, n) => `lib/${n}`);
  const { decisions, unknown_paths } = await plan(JSON.stringify({ tests }), paths);
  ok(decisions.every(({ matched_paths, matched_paths_cut }) => matched_paths.length === 500 && matched_paths_cut));
  deepStrictEqual(unknown_paths, []);
});

import { deepStrictEqual, match, notStrictEqual, ok, strictEqual, throws } from "node:assert";
import { compareListedContracts } from "../../src/contracts/compare_fields.ts";
import { judgeChanges } from "../../src/contracts/judge_changes.ts";
import type { ManifestError } from "../../src/manifest/faults.ts";
import { parseManifest } from "../../src/manifest/parse_manifest.ts";
import { renderNexus } from "../../src/reports/nexus/render_nexus.ts";
import { NOW } from "./support.ts";

const ID = { path: "/id", type: "string" };
const EDGE = { producer: "shop", consumer: "billing", contract: "orders" };
const seen = (observed_at: string, rest = {}) => ({ ...EDGE, confidence: 0.9, source: "traces", observed_at, ...rest });
const [FRESH, OLD, FUTURE] = ["2029-12-02T00:00:00Z", "2029-12-01T23:59:59Z", "2030-01-02T00:00:00Z"];
const chain = (...ids: string[]) => ids.slice(1).map((target, at) => ({ source: ids[at], target, kind: "calls" }));

/** By default, the contract `orders` loses its one field. */
function judge(keys: object, fields: object[] = []) {
  const contracts = { contracts: [{ name: "orders", fields: [ID] }], proposed: [{ name: "orders", fields }] };
  const { manifest } = parseManifest(JSON.stringify({ ...contracts, ...keys }));
  const changes = compareListedContracts(manifest, () => ({ file: "impactweave.yaml", line: 1 }));
  return judgeChanges({ keys: manifest, changes, contracts: 1, notes: [], now: NOW });
}

const CASES: [title: string, keys: object, strict: string, lax: string, findings: string[]][] = [
  ["a declared edge", { edges: [EDGE] }, "fail", "fail", ["billing declared 95"]],
  ["fresh evidence alone", { evidence: [seen(FRESH)] }, "fail", "fail", ["billing observed 75"]],
  ["old evidence", { edges: [EDGE], evidence: [seen(OLD)] }, "review", "fail", ["billing stale 95"]],
  ["evidence from the future", { evidence: [seen(FUTURE)] }, "review", "fail", ["billing stale 95"]],
  ["old and fresh evidence", { evidence: [seen(OLD, { confidence: 1 }), seen(FRESH)] }, "fail", "fail", [
    "billing observed 75",
  ]],
  ["a longer memory", { evidence: [seen(OLD)], stale_after_days: 31 }, "fail", "fail", ["billing observed 75"]],
  ["an undeclared edge", { edges: [{ ...EDGE, declared: false }] }, "review", "fail", ["billing unknown 95"]],
  ["no consumer", {}, "review", "warn", []],
  [
    "a cycle",
    { graph_edges: chain("contract:orders", "b", "a", "b", "contract:orders"), max_hops: 2 },
    "fail",
    "fail",
    [
      "a declared 95",
      "b declared 95",
    ],
  ],
  ["a walk cut short", { edges: [EDGE], graph_edges: chain("billing", "a"), max_hops: 1 }, "review", "fail", [
    "billing declared 95",
  ]],
  [
    "an undeclared step on the way",
    { graph_edges: [{ ...chain("contract:orders", "a")[0], declared: false }, ...chain("a", "b")] },
    "review",
    "fail",
    ["a unknown 95", "b unknown 95"],
  ],
  ["an edge that flows the other way", { graph_edges: chain("a", "contract:orders") }, "review", "warn", []],
];

for (const [title, keys, strict, lax, findings] of CASES) {
  Deno.test(`a breaking change that meets ${title} is ${strict}, or ${lax} if not strict`, () => {
    const report = judge(keys);
    deepStrictEqual([report.verdict, judge({ ...keys, strict: false }).verdict], [strict, lax]);
    deepStrictEqual(report.findings.map((one) => `${one.consumer} ${one.coverage} ${one.impact_score}`), findings);
    strictEqual(report.review_reasons.length > 0, strict === "review");
    strictEqual(judge(keys, [ID, { path: "/note", type: "string" }]).verdict, "pass");
  });
}

Deno.test("a contract that is not proposed is unchanged", () => {
  deepStrictEqual(judge({ proposed: [], edges: [EDGE] }).changes, []);
});

Deno.test("a proposed contract under a new name is new, with a warning if it looks like a slip", () => {
  deepStrictEqual(["refunds", "order"].map((name) => judge({ proposed: [{ name, fields: [] }] }).verdict), [
    "pass",
    "warn",
  ]);
});

Deno.test("a changed kind breaks, and scores less than a lost field", () => {
  const report = judge({ proposed: [{ name: "orders", kind: "event-json", fields: [ID] }], evidence: [seen(FRESH)] });
  deepStrictEqual(report.findings.map(({ impact_score, evidence_source }) => [impact_score, evidence_source]), [[
    60,
    "traces",
  ]]);
});

Deno.test("the report does not depend on the order of edges", () => {
  const graph_edges = [...chain("contract:orders", "b", "c"), ...chain("contract:orders", "a", "c")];
  const report = judge({ graph_edges });
  deepStrictEqual(report.findings.at(-1)!.graph_path, ["contract:orders", "a", "c"]);
  deepStrictEqual(judge({ graph_edges: graph_edges.toReversed() }), report);
  notStrictEqual(judge({ graph_edges: graph_edges.slice(1) }).artifact_digest, report.artifact_digest);
});

Deno.test("every fault of a manifest's contracts is told at once, with its line", () => {
  const text = `contracts:
  - name: orders
    kind: grpc
    fields:
      - { path: id, type: string }
      - { path: /a, type: text }
      - { path: /a, type: null }
      - { path: /b, type: number, minimum: 2, maximum: 1 }
  - { name: both, file: a.yaml, fields: [] }
  - { name: far, file: ../a.yaml }
proposed: [{ name: far, fields: [] }]
edges: [{ producer: a, consumer: b, contract: order }]
evidence:
  - { producer: a, consumer: b, contract: orders, confidence: 2, observed_at: 2030-01-01T00:00:00Z }
  - { producer: a, consumer: b, contract: orders, observed_at: 2030-01-01T00:00:00 }
nodes: [{ id: report, kind: dataset }]
graph_edges: [{ source: b, target: reprot, kind: derives }]
tests: [{ id: t, command: [x], contracts: [ordres] }]
max_hops: 0
`;
  throws(() => parseManifest(text), ({ faults, message }: ManifestError) => {
    deepStrictEqual(faults.map(({ line }) => line), [3, 5, 6, 7, 8, 9, 10, 11, 12, 14, 15, 17, 18, 19]);
    match(message, /there is no node "reprot" \(did you mean "report"\?\)/);
    return true;
  });
});

Deno.test("names stay text in every report", () => {
  const name = '"]x\n```\n<img src=x> | [a](b) \x1b[2J %%{init}%%';
  const report = judge({ edges: [{ ...EDGE, consumer: name }] });
  ok(!renderNexus(report, "text").includes("\x1b"));
  const graph = /```mermaid\n(.*)\n```\n$/s.exec(renderNexus(report, "markdown"))![1].split("\n");
  deepStrictEqual([graph.length, graph[3]], [4, "  n0 -->|declared| n1"]);
  match(graph[2], /^ {2}n1\["[\w #;]+"\]$/);
  ok(JSON.parse(renderNexus(report, "sarif")).runs[0].results[0].message.text.includes("\\[a\\](b)"));
});

Deno.test("long reports are cut for people, and whole in JSON", () => {
  const report = judge({ edges: Array.from({ length: 150 }, (_, at) => ({ ...EDGE, consumer: `c${at}` })) });
  match(renderNexus(report, "text"), /and 130 more/);
  match(renderNexus(report, "markdown"), /The JSON report has 50 more/);
  strictEqual(renderNexus(report, "markdown").match(/-->/g)!.length, 100);
  strictEqual(JSON.parse(renderNexus(report, "json")).findings.length, 150);
});

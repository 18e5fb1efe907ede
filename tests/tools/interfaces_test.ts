import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { deepStrictEqual, equal, match, ok, rejects } from "node:assert/strict";
import { TOOLS } from "../../src/app/tools/tool_table.ts";
import { cliArguments, runCli } from "../support/cli.ts";
import { runInProcess } from "../support/in_process.ts";
import { isolatedEnvironment, Repo } from "../support/repo.ts";
import { column, edit, type Json, NOW, SHOP, startServer, until } from "./support.ts";

const REPORT = '<testsuite><testcase classname="tests.test_price" name="test_gross" time="0.1"/></testsuite>';
const CONTRACT = '{"$schema": "https://json-schema.org/draft/2020-12/schema", "type": "object"}';
const FILE = { file_path: "shop/price.py" };
const LOCK = { ...FILE, agent_id: "one" };

/** Each tool's arguments, and the same as a command line. They run in this order. */
const CALLS: [tool: string, args: object, line: string][] = [
  ["analyze", { force: true }, "analyze --force"],
  ["update", {}, "update"],
  [
    "record_result",
    { test_id: "tests/test_cart.py", passed: false, duration_ms: 7 },
    "record-result tests/test_cart.py --failed --duration 7",
  ],
  [
    "acquire_file_lock",
    { ...LOCK, ttl: 900, purpose: "tax" },
    "acquire-file-lock shop/price.py one --ttl 900 --purpose tax",
  ],
  [
    "acquire_file_locks",
    { file_paths: ["a", "shop/price.py"], agent_id: "two" },
    "acquire-file-locks a shop/price.py two",
  ],
  ["refresh_file_lock", LOCK, "refresh-lock shop/price.py one"],
  ["check_file_lock", FILE, "check-lock shop/price.py"],
  ["check_locks", { file_paths: ["a", "shop/price.py"] }, "check-locks a shop/price.py"],
  ["list_file_locks", { agent_id: "one" }, "list-locks --agent-id one"],
  ["diff_impact", { ref: "HEAD" }, "diff-impact --ref HEAD"],
  ["impact", { files: ["shop/price.py"], functions: ["gross"] }, "impact shop/price.py --functions gross"],
  ["suggest_tests", { directory: "shop", fallback_to_all: true }, "suggest-tests --directory shop --fallback"],
  ["triage", { top_n: 3 }, "triage --top-n 3"],
  [
    "risk_map",
    { proximity_adjustment: false, exclude_tests: false, limit: 2 },
    "risk-map --no-proximity --no-exclude-tests --limit 2",
  ],
  ["test_gaps", { directory: "shop" }, "test-gaps --directory shop"],
  ["stale_tests", {}, "stale-tests"],
  ["coupling", { ...FILE, min_count: 1 }, "coupling shop/price.py --min-count 1"],
  ["history", FILE, "history shop/price.py"],
  ["churn", { ...FILE, unit_name: "gross" }, "churn shop/price.py --unit gross"],
  ["ownership", FILE, "ownership shop/price.py"],
  ["who_reviews", FILE, "who-reviews shop/price.py"],
  ["release_file_lock", LOCK, "release-lock shop/price.py one"],
  ["test_plan", { working_tree: true, include_skipped: true }, "test-plan --working-tree"],
  ["why", { test_id: "tests/test_cart.py", ref: "HEAD" }, "why tests/test_cart.py --base HEAD"],
  ["validate", {}, "validate"],
  ["nexus", { base: "HEAD" }, "nexus --base HEAD"],
  ["replay", { commits: 1 }, "replay --commits 1"],
  ["record", { files: ["out/report.xml"] }, "record out/report.xml"],
  ["audit", { plan: "out/plan.json", reports: ["out/report.xml"] }, "audit out/plan.json out/report.xml"],
  ["stats", {}, "stats"],
  ["optimize_storage", {}, "optimize-storage"],
  ["job_status", { job_id: "none" }, "job-status none"],
  ["cancel_job", { job_id: "none" }, "cancel-job none"],
];

/** What differs between two checkouts, or two moments. */
const VOLATILE = new Set(["acquired_at", "expires_at", "ttl_remaining", "project_fingerprint"]);
const steady = (value: Json) =>
  JSON.parse(JSON.stringify(value, (key, field) => VOLATILE.has(key) ? typeof field : field));

async function editedShop(): Promise<Repo> {
  const repo = Repo.create({ ...SHOP, ".gitignore": "out/\n", "impactweave.yaml": "", "order.schema.json": CONTRACT });
  edit(repo, "shop/price.py", "0.9", "0.8");
  repo.commit();
  edit(repo, "shop/price.py", "1.2", "1.3");
  const plan = await runInProcess(["test-plan", "--working-tree", "--json", "--repo", repo.root]);
  return repo.write({ "out/report.xml": REPORT, "out/plan.json": plan.stdout });
}

async function connect(transport: Json, mode: "legacy" | "auto"): Promise<Client & AsyncDisposable> {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(transport);
  // The client checks each answer against the output schema that it was given here.
  await client.listTools();
  return Object.assign(client, { [Symbol.asyncDispose]: () => client.close() });
}

const overStdio = (repo: Repo) =>
  new StdioClientTransport({
    command: Deno.execPath(),
    args: cliArguments(["serve-mcp"]),
    cwd: repo.root,
    env: isolatedEnvironment(),
  });

type Caller = (tool: string, args: object, line: string) => Promise<Json>;

const throughMcp = (client: Client): Caller => async (name, args) => {
  const { content, structuredContent, isError } = await client.callTool({
    name,
    arguments: { ...args, now: NOW },
  }) as Json;
  deepStrictEqual(content, [{ type: "text", text: JSON.stringify(structuredContent) }]);
  equal(isError, structuredContent.result?.status === "not_found", `${name}: ${content[0].text}`);
  equal(structuredContent.status, isError ? "error" : undefined);
  return structuredContent.result;
};

async function runJob(call: Caller): Promise<Json> {
  const { job_id } = await call("start_job", { kind: "update" }, "start-job update");
  const { status, result } = await until(async () => {
    const job = await call("job_status", { job_id }, `job-status ${job_id}`);
    return job.status === "running" ? undefined : job;
  });
  return { status, result };
}

Deno.test("the command line, HTTP and the official MCP client, over stdio and HTTP, give equal answers to every tool", async () => {
  deepStrictEqual([...CALLS.map(([tool]) => tool), "start_job"].sort(), column([...TOOLS], "name").sort());
  await using stack = new AsyncDisposableStack();
  const repos = [];
  for (let count = 0; count < 4; count++) repos.push(stack.use(await editedShop()));
  const [forCli, forStdio, forHttp, forMcpHttp] = repos;
  const [http, mcpHttp] = [stack.use(await startServer(forHttp)), stack.use(await startServer(forMcpHttp))];
  const callers: Caller[] = [
    async (_tool, _args, line) => {
      const words = line.split(" ").map((word) => word.startsWith("out/") ? forCli.path(word) : word);
      const clock = words[0] === "validate" ? [] : ["--now", NOW];
      const { stdout, stderr } = await runInProcess([...words, "--json", ...clock, "--repo", forCli.root]);
      ok(stdout, stderr);
      return JSON.parse(stdout.replaceAll(`${forCli.root}/`, ""));
    },
    async (tool, args) => (await (await http.post({ tool, arguments: { ...args, now: NOW } })).json()).result,
    throughMcp(stack.use(await connect(overStdio(forStdio), "legacy"))),
    throughMcp(stack.use(await connect(new StreamableHTTPClientTransport(new URL("/mcp", mcpHttp.url)), "auto"))),
  ];
  for (const call of CALLS) {
    const [first, ...others] = (await Promise.all(callers.map((caller) => caller(...call)))).map(steady);
    ok(first.status !== "error", JSON.stringify(first));
    for (const other of others) deepStrictEqual(other, first, call[0]);
  }
  const [job, ...jobs] = await Promise.all(callers.map(runJob));
  equal(job.status, "completed");
  for (const other of jobs) deepStrictEqual(other, job);
});

Deno.test("an MCP server names a bad argument and keeps running, reports progress, and is never stale", async () => {
  using repo = Repo.create(SHOP);
  await using client = await connect(overStdio(repo), "auto");
  const call = (name: string, args = {}, options = {}): Promise<Json> =>
    client.callTool({ name, arguments: args }, options);

  for (const { name, description, annotations, outputSchema } of (await client.listTools()).tools) {
    ok(description!.length > 60 && outputSchema && Object.keys(annotations!).length === 4, name);
  }
  const mistakes: [string, object, RegExp][] = [
    ["history", {}, /"file_path" is required/],
    ["history", { file: "a" }, /no argument "file"/],
    ["impact", { files: "a.py" }, /"files" must be a list of strings/],
    ["triage", { top_n: 1.5 }, /"top_n" must be an integer/],
    ["risk_map", { coverage_mode: "branch" }, /"coverage_mode" must be line or unit/],
    ["risk_map", { exclude_tests: "no" }, /"exclude_tests" must be true or false/],
    ["acquire_file_lock", { ...LOCK, ttl: 0 }, /"ttl" must be at least 1/],
    ["acquire_file_lock", { ...LOCK, agent_id: " " }, /"agent_id" must not be empty/],
    ["stats", { now: "yesterday" }, /"yesterday"/],
    ["test_plan", { manifest: "-" }, /"-"/],
  ];
  for (const [name, args, cause] of mistakes) {
    const { isError, structuredContent } = await call(name, args);
    deepStrictEqual([isError, structuredContent.status], [true, "error"]);
    match(structuredContent.message, cause);
  }
  await rejects(call("risk"), /Did you mean "risk_map"/);

  const reports: number[] = [];
  await call("analyze", {}, { onprogress: ({ progress }: Json) => reports.push(progress) });
  ok(reports.length > 0 && reports.every((progress, at) => at === 0 || progress > reports[at - 1]));

  const names = async () => column((await call("diff_impact")).structuredContent.result, "name");
  edit(repo, "shop/cart.py", "len(self", "sum(self");
  deepStrictEqual(await names(), ["TestCart::test_count"]);
  repo.commit();
  edit(repo, "shop/price.py", "1.2", "1.3");
  deepStrictEqual(await names(), ["test_gross", "TestCart::test_total"]);
});

Deno.test("calls that are piped to serve-mcp are answered before it ends", async () => {
  using repo = Repo.create(SHOP);
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "script", version: "1" } };
  const stdin = [
    { id: 1, method: "initialize", params: hello },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "test_gaps" } },
  ].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");
  const { code, stdout } = await runCli(["serve-mcp"], { cwd: repo.root, stdin });
  const { id, result } = JSON.parse(stdout.trim().split("\n")[1]);
  deepStrictEqual([code, id, result.structuredContent.result.length], [0, 2, 2]);
});

import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { TOOLS } from "../../src/app/tools/tool_table.ts";
import { httpHandler } from "../../src/http/http_handler.ts";
import { runCli } from "../support/cli.ts";
import { runInProcess } from "../support/in_process.ts";
import { Repo } from "../support/repo.ts";
import { edit, type Json, openTools, SHOP, startServer } from "./support.ts";

async function openHandler(repo: Repo, token?: string) {
  const tools = await openTools(repo);
  const handle = httpHandler(tools.checkout, { token });
  const send = async (path: string, body?: Json, headers: Record<string, string> = {}): Promise<[number, Json]> => {
    const text = typeof body === "object" && !(body instanceof ReadableStream) ? JSON.stringify(body) : body;
    const init = {
      method: body === undefined ? "GET" : "POST",
      body: text,
      headers: { host: "127.0.0.1:8377", ...headers },
    };
    const response = await handle(new Request(`http://127.0.0.1:8377${path}`, init));
    return [response.status, await response.json()];
  };
  return { ...tools, send };
}

Deno.test("HTTP lists the tools, answers calls, and gives each mistake its status", async () => {
  using repo = Repo.create(SHOP);
  using http = await openHandler(repo);
  deepStrictEqual(await http.send("/health"), [200, { status: "ok" }]);
  const [, { tools }] = await http.send("/tools");
  equal(tools.length, TOOLS.length);
  deepStrictEqual(tools.find(({ name }: Json) => name === "history").parameters.required, ["file_path"]);

  const endless = new ReadableStream({ pull: (controller) => controller.enqueue(new Uint8Array(2 ** 20)) });
  const mistakes: [string, Json, number, RegExp][] = [
    ["/call", "{", 400, /as JSON/],
    ["/call", "null", 400, /"tool" must be a string/],
    ["/call", { tool: "stats", args: {} }, 400, /unknown key "args"/],
    ["/call", { tool: "stats", arguments: [] }, 400, /must be an object/],
    ["/call", { tool: "history", arguments: { file_path: 1 } }, 400, /"file_path" must be a string/],
    ["/call", { tool: "constructor" }, 404, /Unknown tool/],
    ["/call", undefined, 404, /no route GET \/call/],
    ["/other", undefined, 404, /no route/],
    ["/call", endless, 413, /over 4 MiB/],
  ];
  for (const [path, body, expected, cause] of mistakes) {
    const [status, { error }] = await http.send(path, body);
    equal(status, expected, error);
    match(error, cause);
  }
});

Deno.test("every suggested next step can be called as it stands", async () => {
  using repo = Repo.create(SHOP);
  using http = await openHandler(repo);
  edit(repo, "shop/price.py", "1.2", "1.3");
  const file = { file_path: "shop/mail.py" };
  const calls = [
    ["stats", { auto_update: false }],
    ...["analyze", "update", "diff_impact", "risk_map", "triage", "test_gaps"].map((tool) => [tool, {}]),
    ...["suggest_tests", "churn", "ownership"].map((tool) => [tool, file]),
    ["impact", { files: ["shop/cart.py"] }],
    ["coupling", { ...file, min_count: 1 }],
    ["acquire_file_lock", { ...file, agent_id: "one" }],
  ];
  for (const [tool, args] of calls) {
    const [, { next_steps }] = await http.send("/call", { tool, arguments: args });
    ok(next_steps.length > 0);
    for (const step of next_steps) {
      const [status, { result }] = await http.send("/call", { tool: step.tool, arguments: step.args });
      deepStrictEqual([status, result.status], [200, undefined], `${step.tool} after ${tool}`);
    }
  }
});

Deno.test("a foreign Host or Origin is refused on every route, and a token is asked for where one is set", async () => {
  using repo = Repo.create(SHOP);
  const call = { tool: "list_file_locks" };
  using open = await openHandler(repo);
  for (const path of ["/call", "/mcp", "/health"]) {
    for (const headers of [{ host: "rebound.example" }, { origin: "https://site.example" }, { origin: "null" }]) {
      equal((await open.send(path, call, headers as Json))[0], 403);
    }
  }
  equal((await open.send("/call", call, { host: "localhost", origin: "http://localhost:3000" }))[0], 200);

  using guarded = await openHandler(repo, "secret");
  const host = "build.example";
  equal((await guarded.send("/health", undefined, { host }))[0], 200);
  equal((await guarded.send("/mcp", call))[0], 401);
  equal((await guarded.send("/call", call, { authorization: "Bearer secre" }))[0], 401);
  equal((await guarded.send("/call", call, { host, authorization: "Bearer secret" }))[0], 200);
});

Deno.test("serve names the permission that it lacks, a port in use, and wants a token for another interface", async () => {
  using repo = Repo.create(SHOP);
  const denied = await runCli(["serve", "--port", "0"], { cwd: repo.root });
  equal(denied.code, 2);
  match(denied.stderr, /--allow-net=127\.0\.0\.1/);

  await using server = await startServer(repo);
  const serve = (...argv: string[]) =>
    runInProcess(["serve", "--repo", repo.root, ...argv], { closed: AbortSignal.abort() });
  match((await serve("--port", new URL(server.url).port)).stderr, /the port is in use/);
  match((await runCli(["serve", "--host", "0.0.0.0"], { cwd: repo.root })).stderr, /Give --token/);
  match((await serve("--token", "-")).stderr, /the token is empty/);
});

Deno.test("on 5,000 files, default MCP answers hold at most 50 rows a list, with totals", async () => {
  const files: Record<string, string> = { "core.py": "def shared():\n    return 1\n" };
  // Equal files are parsed once, which keeps this quick.
  for (let at = 0; at < 4900; at++) files[`pkg/m${at}.py`] = "import core\n\n\ndef f():\n    pass\n";
  for (let at = 0; at < 99; at++) {
    files[`tests/test_${at}.py`] = "from core import shared, gone\n\n\ndef test_it():\n    shared()\n";
  }
  using repo = Repo.create(files);
  edit(repo, "core.py", "1", "2");
  using tools = await openTools(repo);
  const totals: [string, object, string, number][] = [
    ["risk_map", {}, "files", 4901],
    ["test_gaps", {}, "result", 4900],
    ["stale_tests", {}, "result", 99],
    ["triage", {}, "stale_tests", 99],
    ["diff_impact", {}, "result", 99],
    ["suggest_tests", { file_path: "core.py" }, "result", 99],
    ["coupling", { file_path: "core.py" }, "import_partners", 4900],
    ["test_plan", { working_tree: true }, "selected_test_files", 99],
  ];
  for (const [tool, args, list, total] of totals) {
    const { result, page } = await tools.answer(tool, args, "mcp");
    deepStrictEqual(page[list], { total, offset: 0, returned: 50 }, tool);
    JSON.stringify(result, (key, value) => {
      ok(!Array.isArray(value) || value.length <= 50 || key === "argv", `${tool}: ${key}`);
      return value;
    });
  }
});

import { deepStrictEqual, ok } from "node:assert";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { spawnCli } from "../support/cli.ts";
import { Repo } from "../support/repo.ts";

const EDITS = 30;
/** The edit after which a test starts to fail, and the one after which it passes again. */
const FAILURES = new Map([[4, 9], [7, 20]]);

const source = (value: number) => `def value():\n    return ${value}\n`;
const testOf = (n: number) => `tests/test_m${n}.py`;

Deno.test("over MCP, each of 30 plans holds only the last edit's tests and those that still fail", async () => {
  using repo = Repo.create(Object.fromEntries(
    Array.from({ length: EDITS }, (_, n) => [
      [`m${n}.py`, source(0)],
      [testOf(n), `import m${n}\n\n\ndef test_value():\n    assert m${n}.value()\n`],
    ]).flat(),
  ));
  const server = spawnCli(["serve-mcp"], { cwd: repo.root });
  const input = server.stdin.getWriter();
  const replies = createInterface(Readable.from(server.stdout))[Symbol.asyncIterator]();
  const send = (message: object) =>
    input.write(new TextEncoder().encode(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`));
  let id = 0;
  async function request(method: string, params: object) {
    await send({ id: ++id, method, params });
    const { result, error } = JSON.parse((await replies.next()).value!);
    ok(result && !result.isError, JSON.stringify(error ?? result));
    return result;
  }
  const call = async (name: string, args: object) =>
    (await request("tools/call", { name, arguments: args })).structuredContent.result;

  try {
    await request("initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "test", version: "1" },
    });
    await send({ method: "notifications/initialized" });
    let { snapshot } = await call("test_plan", { working_tree: true });
    const failing = new Set<string>();
    for (let edit = 0; edit < EDITS; edit++) {
      repo.write({ [`m${edit}.py`]: source(edit + 1) });
      if (edit === 15) repo.commit();
      const plan = await call("test_plan", { since: snapshot });
      deepStrictEqual(
        [plan.verdict, plan.selected_tests],
        ["safe_subset", [...[...failing].sort(), testOf(edit)]],
        `edit ${edit}`,
      );
      snapshot = plan.snapshot;

      for (const [broken, mended] of FAILURES) {
        if (edit === broken) failing.add(testOf(broken));
        if (edit === mended) failing.delete(testOf(broken));
      }
      for (const file of plan.selected_tests) {
        await call("record_result", { test_id: `${file}::test_value`, passed: !failing.has(file) });
      }
    }
  } finally {
    await input.close();
    await Promise.all([server.status, server.stderr.cancel()]);
  }
});

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { join } from "node:path";
import type { Tool } from "../../src/app/tools/tool.ts";
import { TOOLS } from "../../src/app/tools/tool_table.ts";
import { dashed } from "../../src/cli/tool_commands/tool_entries.ts";
import { FunctionEdit } from "./function_edit.ts";
import { impactweave, run } from "./measure.ts";
import { figure, type Subject, type Table } from "./table.ts";

type Arguments = Record<string, string | number | boolean | string[]>;
type Call = (tool: Tool, args: Arguments) => Promise<Record<string, unknown>>;

/** A store of its own, inside the one that Deno allows, since tools record results and take locks. */
const STORE = ".impactweave/bench";
/** Every interface is held to what MCP gives by default. */
const ROWS = 50;

/** Every tool through every interface, each run after a new edit to one function. */
export async function tools({ root, runs }: Subject): Promise<Table> {
  using edit = await FunctionEdit.find(root);
  await using cleanup = new AsyncDisposableStack();
  cleanup.defer(() => Deno.removeSync(join(root, STORE), { recursive: true }));
  edit.renew();
  const plan = run(impactweave("test-plan", "--working-tree", "--json", "--storage-dir", STORE), root);
  const test = JSON.parse(plan).decisions[0].test_id;
  Deno.writeTextFileSync(join(root, STORE, "plan.json"), plan);
  Deno.writeTextFileSync(join(root, STORE, "run.xml"), `<testsuite><testcase file="${test}" name="it"/></testsuite>`);
  Deno.writeTextFileSync(join(root, STORE, "manifest.yaml"), "contracts: []\n");

  const interfaces = [commandLine(root), await overMcp(root, cleanup), await overHttp(root, cleanup)];
  const named = (name: string) => TOOLS.find((tool) => tool.name === name)!;
  const { job_id } = await interfaces[0](named("start_job"), { kind: "update" });
  const examples: Arguments = {
    file_path: edit.path,
    file_paths: [edit.path],
    files: [edit.path],
    agent_id: "bench",
    test_id: test,
    passed: true,
    kind: "update",
    job_id: job_id as string,
    plan: `${STORE}/plan.json`,
    reports: [`${STORE}/run.xml`],
  };
  const extras: Record<string, Arguments> = {
    test_plan: { working_tree: true },
    why: { working_tree: true },
    diff_impact: { ref: "HEAD" },
    suggest_tests: { file_path: edit.path },
    nexus: { base: "HEAD", manifest: `${STORE}/manifest.yaml` },
    validate: { manifest: `${STORE}/manifest.yaml` },
    replay: { commits: 5 },
    record: { files: [`${STORE}/run.xml`] },
  };

  const times = new Map<string, number[]>();
  for (const tool of TOOLS) {
    const required = Object.keys(tool.parameters).filter((name) => tool.parameters[name].required);
    const args = { ...Object.fromEntries(required.map((name) => [name, examples[name]])), ...extras[tool.name] };
    const samples = interfaces.map((): number[] => []);
    // The first round fills the caches. The interfaces take turns, so that a busy moment slows them all alike.
    for (let round = 0; round <= runs; round++) {
      for (const [at, call] of interfaces.entries()) {
        edit.renew();
        const started = performance.now();
        let result = await call(tool, args);
        while (result.status === "running") {
          result = await call(named("job_status"), { job_id: result.job_id as string });
        }
        if (round > 0) samples[at].push(performance.now() - started);
        // The only job to cancel has ended. Any other failure must not pass for a quick answer.
        const failed = ["error", "git_error", "not_found", "no_data", "failed"].includes(result.status as string);
        if (failed && tool.name !== "cancel_job") throw new Error(`${tool.name}: ${JSON.stringify(result)}`);
      }
    }
    times.set(tool.name, samples.map((list) => list.sort((a, b) => a - b)[list.length >> 1]));
  }
  const [warmPlan] = times.get("test_plan")!;
  return {
    caption:
      `Each tool after an edit to \`${edit.unit}\` in \`${edit.path}\`, with warm caches and ${ROWS} rows a list.`,
    rows: [
      ["Tool", "Command line, ms", "MCP, ms", "HTTP, ms", "MCP in warm plans"],
      ...times.entries().map(([name, ms]) => [`\`${name}\``, ...[...ms, ms[1] / warmPlan].map(figure)]),
    ],
  };
}

function commandLine(root: string): Call {
  return async (tool, args) => {
    const words = Object.entries(args).flatMap(([name, value]) => {
      const isPositional = tool.parameters[name].positional || name === "test_id" || name === "manifest";
      return [...isPositional ? [] : [`--${dashed(name)}`], ...value === true ? [] : [value].flat().map(String)];
    });
    const common = ["--json", "--storage-dir", STORE, ...tool.ownCommand ? [] : ["--limit", String(ROWS)]];
    const [program, ...argv] = impactweave(dashed(tool.name), ...words, ...common);
    const { stdout, stderr } = await new Deno.Command(program, { args: argv, cwd: root }).output();
    if (stdout.length === 0) throw new Error(`${tool.name}: ${new TextDecoder().decode(stderr)}`);
    return JSON.parse(new TextDecoder().decode(stdout));
  };
}

async function overMcp(root: string, cleanup: AsyncDisposableStack): Promise<Call> {
  const [command, ...args] = impactweave("serve-mcp", "--storage-dir", STORE);
  const client = cleanup.adopt(new Client({ name: "bench", version: "1" }), (client) => client.close());
  await client.connect(new StdioClientTransport({ command, args, cwd: root, env: Deno.env.toObject() }));
  return async ({ name }, args) => {
    const { structuredContent } = await client.callTool({ name, arguments: args }, { timeout: 3_600_000 });
    return (structuredContent as { result?: never }).result ?? structuredContent as never;
  };
}

async function overHttp(root: string, cleanup: AsyncDisposableStack): Promise<Call> {
  const [program, verb, ...rest] = impactweave("serve", "--port", "0", "--storage-dir", STORE);
  const args = [verb, "--allow-net=127.0.0.1", ...rest];
  const server = cleanup.use(new Deno.Command(program, { args, cwd: root, stdout: "piped" }).spawn());
  const [url] = new TextDecoder().decode((await server.stdout.getReader().read()).value).match(/http\S+/)!;
  return async ({ name }, args) => {
    const body = JSON.stringify({ tool: name, arguments: { ...args, limit: ROWS } });
    const { result, error } = await (await fetch(`${url}/call`, { method: "POST", body })).json();
    return result ?? { status: "error", error };
  };
}

import { openWorkspace, type WorkspaceOptions } from "../../src/adapters/open_workspace.ts";
import { callTool } from "../../src/app/tools/call_tool.ts";
import { Checkout } from "../../src/app/tools/checkout.ts";
import type { Caller } from "../../src/app/tools/tool.ts";
import { toolNamed } from "../../src/app/tools/tool_table.ts";
import { spawnCli } from "../support/cli.ts";
import { runInProcess } from "../support/in_process.ts";
import type { Repo } from "../support/repo.ts";

// deno-lint-ignore no-explicit-any
export type Json = any;

/** Ten days after the date that commits have by default. */
export const NOW = "2026-01-11T00:00:00Z";

export const SHOP = {
  "pytest.ini": "[pytest]\npythonpath = .\n",
  ".gitignore": "__pycache__/\n.pytest_cache/\n",
  "shop/__init__.py": "",
  "shop/price.py": "def gross(net):\n    return net * 1.2\n\n\ndef discount(net):\n    return net * 0.9\n",
  "shop/cart.py": `from shop.price import gross


class Cart:
    def __init__(self, items):
        self.items = items

    def total(self):
        return gross(sum(self.items))

    def count(self):
        return len(self.items)
`,
  "shop/mail.py": "def send(to):\n    return to\n",
  "tests/test_price.py": `from shop import price


def test_gross():
    assert price.gross(10) == 12


def test_nothing():
    assert True
`,
  "tests/test_cart.py": `from shop.cart import Cart


class TestCart:
    def test_total(self):
        assert Cart([10]).total() == 12

    def test_count(self):
        assert Cart([10]).count() == 1
`,
};

/** A checkout that stays warm between calls, as a server's does. */
export async function openTools(repo: Repo, options: WorkspaceOptions & { shards?: string[] } = {}) {
  const checkout = new Checkout(await openWorkspace({ repo: repo.root, ...options }), options);
  const answer = (tool: string, args: object = {}, caller: Caller = "http"): Promise<Json> =>
    callTool(checkout, toolNamed(tool)!, { now: NOW, ...args }, { caller });
  return {
    checkout,
    answer,
    call: async (tool: string, args: object = {}): Promise<Json> => (await answer(tool, args)).result,
    [Symbol.dispose]: () => checkout.workspace.close(),
  };
}

/** One call, with nothing in memory. */
export async function callOnce(repo: Repo, tool: string, args: object = {}): Promise<Json> {
  using tools = await openTools(repo);
  return await tools.call(tool, args);
}

/** A command line with `--json`, and what it printed. */
export async function command(repo: Repo, ...argv: string[]): Promise<{ code: number; json: Json; stderr: string }> {
  const { code, stdout, stderr } = await runInProcess([...argv, "--json", "--repo", repo.root]);
  return { code, json: JSON.parse(stdout), stderr };
}

/** A real `serve` on a free port. */
export async function startServer(repo: Repo) {
  const child = spawnCli(["serve", "--port", "0"], { cwd: repo.root, denoFlags: ["--allow-net=127.0.0.1"] });
  await child.stdin.close();
  const reader = child.stdout.getReader();
  const url = new TextDecoder().decode((await reader.read()).value).match(/http\S+/)![0];
  reader.releaseLock();
  return {
    url,
    post: (body: object) => fetch(`${url}/call`, { method: "POST", body: JSON.stringify(body) }),
    async [Symbol.asyncDispose]() {
      child.kill();
      await child.output();
    },
  };
}

export function column(rows: Json[], name: string): Json[] {
  return rows.map((row) => row[name]);
}

export function edit(repo: Repo, path: string, from: string, to: string): void {
  if (!repo.read(path).includes(from)) throw new Error(`${path} lacks ${from}`);
  repo.write({ [path]: repo.read(path).replace(from, to) });
}

export function removeStore(repo: Repo): void {
  repo.write({ ".impactweave": null });
}

export async function until<T>(probe: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + 120_000; Date.now() < deadline;) {
    const found = await probe();
    if (found) return found;
    await new Promise((resume) => setTimeout(resume, 5));
  }
  throw new Error("It never came to pass");
}

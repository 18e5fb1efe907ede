// What differs on Windows and macOS, as far as git's settings and the injected ports can stand for it.

import { deepStrictEqual, ok, strictEqual } from "node:assert";
import { openWorkspace } from "../../src/adapters/open_workspace.ts";
import { pathInside } from "../../src/app/path_inside.ts";
import { callTool } from "../../src/app/tools/call_tool.ts";
import { Checkout } from "../../src/app/tools/checkout.ts";
import { CODE_TOOLS } from "../../src/app/tools/table/code_tools.ts";
import { EDIT_GROSS, planOf, PRICE, SHOP } from "../cli/shop.ts";
import { Repo } from "../support/repo.ts";

const VITEST = { "package.json": '{"devDependencies": {"vitest": "3"}}' };

Deno.test("an absolute path is placed in its repository by each system's rules", () => {
  const cases: [string, string, string | undefined][] = [
    ["C:/Work/Shop", "c:\\work\\shop\\src\\Cart.py", "src/Cart.py"],
    ["C:/Work/Shop", "\\\\?\\C:\\Work\\Shop\\a.py", "a.py"],
    ["C:/Work/Shop", "C:\\Work\\Shop\\", ""],
    ["C:/", "C:\\a.py", "a.py"],
    ["C:/Work/Shop", "D:\\Work\\Shop\\a.py", undefined],
    ["C:/Work/Shop", "C:\\Work\\Shop2\\a.py", undefined],
    ["C:/Work/Shop", "C:\\Work\\Shop\\..\\a.py", undefined],
    ["//server/share/shop", "\\\\SERVER\\share\\shop\\a.py", "a.py"],
    ["/work/shop", "/work/shop/a\\b.py", "a\\b.py"],
    ["/work/shop", "/work/Shop/a.py", undefined],
    ["/work/shop", "/work", undefined],
  ];
  for (const [root, path, expected] of cases) strictEqual(pathInside(root, path), expected, path);
});

Deno.test("a tool takes the absolute path that an editor on Windows sends", async () => {
  using repo = Repo.create(SHOP);
  const workspace = await openWorkspace({ repo: repo.root });
  try {
    const checkout = new Checkout({ ...workspace, root: "C:/Work/Shop" }, {});
    const tool = CODE_TOOLS.find(({ name }) => name === "risk_map")!;
    const { result } = await callTool(checkout, tool, { directory: "c:\\Work\\Shop\\shop" }, { caller: "mcp" });
    ok((result as { files: { file_path: string }[] }).files.some(({ file_path }) => file_path === "shop/cart.py"));
  } finally {
    workspace.close();
  }
});

Deno.test("changed paths may have backslashes and CRLF, and any case where the file system ignores it", async () => {
  using repo = Repo.create({ ...SHOP, "shop/caf\u00e9.py": "" });
  const selectedBy = async (typed: string) => (await planOf(repo, "--changed -", typed)).selected_tests;
  deepStrictEqual(await selectedBy(".\\shop\\cart.py\r\n"), ["tests/test_cart.py"]);
  deepStrictEqual((await planOf(repo, "--changed Shop/Cart.py")).changed_paths, ["Shop/Cart.py"]);

  repo.git("config", "core.ignoreCase", "true");
  deepStrictEqual(await selectedBy("Shop\\Cart.py\r\n"), ["tests/test_cart.py"]);
  deepStrictEqual((await planOf(repo, "--changed shop/cafe\u0301.py new.py")).changed_paths, [
    "new.py",
    "shop/caf\u00e9.py",
  ]);
});

Deno.test("a checkout with CRLF plans as one with LF does", async () => {
  using unix = Repo.create(SHOP);
  using windows = unix.clone("--config=core.autocrlf=true");
  strictEqual(windows.read("shop/price.py"), PRICE.replaceAll("\n", "\r\n"));
  unix.write(EDIT_GROSS);
  windows.write({ "shop/price.py": EDIT_GROSS["shop/price.py"].replaceAll("\n", "\r\n") });
  const [expected, actual] = [await planOf(unix, "--working-tree"), await planOf(windows, "--working-tree")];
  deepStrictEqual(actual.selected_tests, ["tests/test_cart.py", "tests/test_price.py"]);
  deepStrictEqual(actual.decisions, expected.decisions);
});

Deno.test("an import in the wrong case, which works on macOS and Windows, is followed", async () => {
  using repo = Repo.create({
    ...VITEST,
    "lib/cart.ts": "export function total() { return 1; }",
    "cart.test.ts": 'import { total } from "./Lib/Cart";\ntest("total", () => total());',
    "other.test.ts": 'test("other", () => {});',
  });
  repo.write({ "lib/cart.ts": "export function total() { return 2; }" });
  deepStrictEqual((await planOf(repo, "--working-tree")).selected_tests, ["cart.test.ts"]);
});

Deno.test("every command fits what cmd.exe takes for a .cmd shim, and together they name every test", async () => {
  const names = Array.from({ length: 250 }, (_, at) => `a folder with a long name/and one more inside it/test_${at}`);
  const files = (folder: string, ending: string, text: string) =>
    names.map((name) => [`${folder}/${name}${ending}`, text]);
  using repo = Repo.create({
    ...VITEST,
    ...SHOP,
    "impactweave.yaml": 'suites:\n  wrapped: { tests: [wrapped/**], command: [tox.cmd, "--file={file}"] }',
    "tax.ts": "export const rate = () => 1;",
    "other.test.ts": 'test("other", () => {});',
    ...Object.fromEntries([
      ...files("web", ".test.ts", 'import { rate } from "../../../tax";\ntest("rate", () => rate());'),
      ...files("api", ".py", SHOP["tests/test_price.py"]),
      ...files("wrapped", ".py", SHOP["tests/test_price.py"]),
    ]),
  });
  repo.write({ ...EDIT_GROSS, "tax.ts": "export const rate = () => 2;" });
  const { commands, selected_tests } = await planOf(repo, "--working-tree");
  const lines = commands.map(({ argv }) => argv.map((word) => `"${word}"`).join(" "));
  strictEqual(selected_tests.length, 752);
  ok(lines.every((line) => line.length <= 8191));
  deepStrictEqual(selected_tests.filter((test) => !lines.some((line) => line.includes(test))), []);
});

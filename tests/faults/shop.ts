import { deepStrictEqual, equal } from "node:assert/strict";
import { type CliOptions, type CliResult, runCli } from "../support/cli.ts";
import { Repo } from "../support/repo.ts";

export const PLAN = ["test-plan", "--working-tree", "--format=json"];

export function shopSource(price: number, name: string): string {
  return `export function price() {\n  return ${price};\n}\nexport function name() {\n  return "${name}";\n}\n`;
}

export function testOf(name: string): string {
  return `import { test } from "vitest";\nimport { ${name} } from "./shop.js";\ntest("runs", () => ${name}());\n`;
}

/** A repository whose one edit needs one of its two tests. */
export function editedShop(): Repo {
  return Repo.create({
    "package.json": JSON.stringify({ scripts: { test: "vitest" }, devDependencies: { vitest: "*" } }),
    "shop.js": shopSource(1, "shop"),
    "price.test.js": testOf("price"),
    "name.test.js": testOf("name"),
  }).write({ "shop.js": shopSource(2, "shop") });
}

export function plan(repo: Repo, options: Partial<CliOptions> = {}): Promise<CliResult> {
  return runCli(PLAN, { cwd: repo.root, ...options });
}

let fresh: Promise<CliResult> | undefined;

/** The result must be, byte for byte, that of a first run in a checkout of its own where nothing goes wrong. */
export async function checkFresh(result: CliResult): Promise<void> {
  fresh ??= (async () => {
    using repo = editedShop();
    const result = await plan(repo);
    equal(result.stderr, "");
    deepStrictEqual(JSON.parse(result.stdout).selected_tests, ["price.test.js"]);
    return result;
  })();
  deepStrictEqual(result, await fresh);
}

import { SHOP } from "../cli/shop.ts";

/** Two languages, a workflow, a file that nothing accounts for, and names that need quoting. */
export const MIXED = {
  ...SHOP,
  "requirements.txt": "",
  ".github/workflows/ci.yml": "on: push\n",
  "deploy/chart[1].tpl": "",
  "web [new]/package.json": '{"devDependencies": {"vitest": "3"}}',
  "web [new]/package-lock.json": "{}",
  "web [new]/cart.test.ts": 'test("cart", () => {});',
};

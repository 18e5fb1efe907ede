import type { Plan } from "../../src/model/plan.ts";
import { runInProcess } from "../support/in_process.ts";
import type { Repo } from "../support/repo.ts";

export const PRICE = "def gross(net):\n    return net * 1.2\n\n\ndef discount(net):\n    return net / 10\n";

export const SHOP = {
  "README.md": "# Shop\n",
  "pytest.ini": "[pytest]\n",
  "shop/__init__.py": "",
  "shop/price.py": PRICE,
  "shop/cart.py":
    "from shop.price import gross\n\n\ndef total(items):\n    return sum(gross(item) for item in items)\n",
  "tests/test_cart.py": "from shop.cart import total\n\n\ndef test_total():\n    assert total([10]) == 12\n",
  "tests/test_discount.py": "from shop.price import discount\n\n\ndef test_discount():\n    assert discount(10) == 1\n",
  "tests/test_price.py": "from shop.price import gross\n\n\ndef test_gross():\n    assert gross(10) == 12\n",
};

export const EDIT_GROSS = { "shop/price.py": PRICE.replace("1.2", "1.25") };

/** Runs a command line, whose words hold no spaces, on a repository. */
export function run(repo: Repo, line: string, stdin?: string) {
  const [command, ...rest] = line.split(" ").filter((word) => word !== "");
  return runInProcess([command, "--repo", repo.root, ...rest], { stdin });
}

export async function planOf(repo: Repo, options = "", stdin?: string): Promise<Plan> {
  const { stdout, stderr } = await run(repo, `test-plan ${options} --format json`, stdin);
  if (stdout === "") throw new Error(stderr);
  return JSON.parse(stdout);
}

// Makes real plans with an installed ImpactWeave: try_command.ts COMMAND [ARGUMENT]...

import { deepStrictEqual, match } from "node:assert";
import { Repo } from "../../tests/support/repo.ts";
import { run } from "./project.ts";

/** A function that is edited, a test that calls it, and a test that does not. A file that fails to parse selects both. */
const PROJECTS: readonly { source: string; test: string; files: Readonly<Record<string, string>> }[] = [
  {
    source: "tax.py",
    test: "test_rate.py",
    files: {
      "tax.py": "def rate():\n    return 111\n\ndef other():\n    return 2\n",
      "test_rate.py": "from tax import rate\n\ndef test_rate():\n    assert rate()\n",
      "test_other.py": "from tax import other\n\ndef test_other():\n    assert other()\n",
    },
  },
  {
    source: "web/tax.ts",
    test: "web/rate_test.ts",
    files: {
      "web/deno.json": "{}",
      "web/tax.ts": "export function rate(): number { return 111; }\nexport function other(): number { return 2; }\n",
      "web/rate_test.ts": 'import { rate } from "./tax.ts";\nDeno.test("rate", () => { rate(); });\n',
      "web/other_test.ts": 'import { other } from "./tax.ts";\nDeno.test("other", () => { other(); });\n',
    },
  },
];

/** Enough source for parsing to start a worker. */
const BULK = Object.fromEntries(Array.from({ length: 40 }, (_, file) => [
  `bulk/part_${file}.py`,
  Array.from({ length: 200 }, (_, at) => `def f${file}_${at}():\n    return "${"x".repeat(140)}"\n`).join(""),
]));

export function tryCommand([program, ...leading]: readonly string[], env?: Record<string, string>): void {
  using repo = Repo.create(Object.assign({ ...BULK }, ...PROJECTS.map(({ files }) => files)));
  for (const { source, files } of PROJECTS) repo.write({ [source]: files[source].replace("111", "112") });
  const say = (...args: string[]) => run(program, [...leading, ...args], { cwd: repo.root, env });

  const plan = JSON.parse(say("test-plan", "--working-tree", "--format", "json"));
  deepStrictEqual([plan.verdict, plan.selected_tests], ["safe_subset", PROJECTS.map(({ test }) => test).sort()]);
  deepStrictEqual(Deno.statSync(repo.path(".impactweave", "cache.db")).isFile, true);
  match(say("test-plan", "--working-tree", "--format", "html"), /<path d=/);
  repo.write({ "impactweave.yaml": say("init") });
  match(say("validate"), /is valid/);
}

if (import.meta.main) {
  tryCommand(Deno.args);
  console.log("It plans correctly.");
}

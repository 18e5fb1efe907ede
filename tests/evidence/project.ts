import { strictEqual } from "node:assert";
import type { Plan } from "../../src/model/plan.ts";
import { runInProcess } from "../support/in_process.ts";
import { type Files, Repo } from "../support/repo.ts";

const NOW = "2026-06-01T00:00:00Z";
export const NARROWING = "test_policy:\n  narrow_by_coverage: true\n";

/** A repository with the commands run in it. Reports go in a folder that git ignores. */
export class Project {
  readonly repo: Repo;

  constructor(files: Files) {
    this.repo = Repo.create({ ".gitignore": "out/\n", ...files });
  }

  /** Writes a report, and gives its path. */
  out(name: string, content: string | Uint8Array): string {
    return this.repo.write({ [`out/${name}`]: content }).path("out", name);
  }

  edit(path: string, from: string, to: string): void {
    const text = this.repo.read(path);
    strictEqual(text.includes(from), true, from);
    this.repo.write({ [path]: text.replace(from, to) });
  }

  run(...argv: string[]) {
    return runInProcess([...argv, "--repo", this.repo.root, ...argv.includes("--now") ? [] : ["--now", NOW]]);
  }

  async json(...argv: string[]) {
    const { code, stdout, stderr } = await this.run(...argv, "--json");
    strictEqual(code, 0, stderr);
    return JSON.parse(stdout);
  }

  async plan(...options: string[]): Promise<Plan> {
    const change = options.some((option) => /^--(base|changed)$/.test(option)) ? [] : ["--working-tree"];
    const { code, stdout, stderr } = await this.run("test-plan", ...change, ...options, "--format", "json");
    strictEqual(code, 0, stderr);
    return JSON.parse(stdout);
  }

  async selected(...options: string[]): Promise<readonly string[]> {
    const plan = await this.plan(...options);
    strictEqual(plan.verdict, "safe_subset", String(plan.fallback_reasons));
    return plan.selected_test_files;
  }

  [Symbol.dispose](): void {
    this.repo[Symbol.dispose]();
  }
}

/** A report in pytest's manner. Each entry is a test file's module, with its seconds; negative ones fail. */
export function junit(tests: Record<string, number>, run = 0): string {
  const cases = Object.entries(tests).map(([module, seconds]) =>
    `<testcase classname="tests.${module}" name="test_it" time="${Math.abs(seconds)}">` +
    `${seconds < 0 ? "<failure>secret output</failure>" : ""}</testcase>`
  );
  return `<testsuite name="pytest" id="${run}">${cases.join("")}</testsuite>`;
}

/** One module and one test file for each name. */
export function modules(...names: string[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => [
    [`${name}.py`, "def value():\n    return 1\n"],
    [`tests/test_${name}.py`, `import ${name}\n\ndef test_it():\n    assert ${name}.value() == 1\n`],
  ]));
}

import { pathArgument, splitArguments } from "../../src/languages/split_arguments.ts";
import { parseManifest } from "../../src/manifest/parse_manifest.ts";
import type { PathFinding } from "../../src/model/impact.ts";
import { relativePath } from "../../src/model/paths.ts";
import type { Analysis } from "../../src/plan/plan_input.ts";
import { type PlanRequest, planTests } from "../../src/plan/plan_tests.ts";

export const NOW = Date.parse("2026-11-04T00:00:00Z");

export interface GraphSketch {
  /** Test files by the folder of their runner. */
  runners: Record<string, string[]>;
  /** For each test that reaches the change, the files on its way there. The last is a changed one. */
  reached?: Record<string, string[]>;
  /** What changed paths were taken for. Those at the end of a chain are code, and any other is unknown. */
  kinds?: Record<string, PathFinding["kind"]>;
  unplanned?: string[];
}

/** What a code graph might say, for testing the planner alone. Every runner's command is `run FILE...`. */
export function sketch({ runners, reached = {}, kinds = {}, unplanned = [] }: GraphSketch): Analysis {
  const chains = Object.entries(reached).map(([test, files]) => ({
    files: [test, ...files],
    changed: files.at(-1) ?? test,
  }));
  const allKinds = { ...Object.fromEntries(chains.map(({ changed }) => [changed, "code" as const])), ...kinds };
  return {
    impact: {
      runners: Object.entries(runners).map(([cwd, tests]) => ({ id: cwd, name: "run", language: "", cwd, tests })),
      tests: [...new Set(Object.values(runners).flat())].sort(),
      unplannedRunners: unplanned,
      reached: new Map(chains.map(({ files, changed }) => [files[0], {
        reason: `reaches ${changed}`,
        via: files.map((file) => ({ file, unit: "f", line: 1 })),
        paths: [changed],
      }])),
      paths: new Map(Object.entries(allKinds).map(([path, kind]) => [path, { kind, reason: `is ${kind}` }])),
      units: [],
      links: new Map(),
      missingBlobs: [],
    },
    commandsFor({ cwd }, files) {
      const runs = files ? splitArguments(files.map((file) => pathArgument(relativePath(cwd, file)))) : [[]];
      return runs.map((args) => ({ cwd: cwd || ".", argv: ["run", ...args] }));
    },
  };
}

export function plan(yaml: string, changedPaths: string[], more: Partial<PlanRequest> = {}) {
  return planTests({ manifest: parseManifest(yaml).manifest, changedPaths, now: NOW, ...more });
}

import { z } from "zod";
import { manifestSchema } from "./schema.ts";

/** What an editor shows for each key, by its path without list indexes and suite names. */
const DESCRIPTIONS: Readonly<Record<string, string>> = {
  "tests": "Targets that no parser can find. Unless `test_policy.discover` is true, they replace the discovered ones.",
  "tests.id": "Unique. If it is a discovered file's path, the target takes that file's place.",
  "tests.command": "A list of arguments, never a shell string.",
  "tests.cwd": "The folder that the command runs in.",
  "tests.paths": "A change here selects the target.",
  "tests.always": "Selects the target in every plan.",
  "tests.contracts": "A breaking change to one of these contracts selects the target.",
  "tests.components": "A breaking change that reaches one of these consumers selects the target.",
  "test_observations": "Paths that a target was seen to depend on. Each counts until it is stale.",
  "test_policy": "What runs everything, what runs nothing, and what happens in doubt.",
  "test_policy.tracked_paths": "A change here runs everything, or only the suites that list it in `inputs`.",
  "test_policy.ignored_paths": "A change here selects nothing.",
  "test_policy.fallback_on_unknown": "An unjustified path runs everything. With false the verdict is `review`.",
  "test_policy.max_selected": "A larger subset becomes the full suite.",
  "test_policy.stale_after_days": "How long observations and coverage count.",
  "test_policy.discover": "Whether test files are targets.",
  "test_policy.narrow_by_coverage": "Lets fresh coverage skip a test that the graph reaches.",
  "suites": "One entry a CI job, by name.",
  "suites.tests": "Which discovered test files belong.",
  "suites.exclude": "Test files that do not belong after all.",
  "suites.cwd": "The folder that `command` runs in.",
  "suites.command": 'In place of the runners\' own commands. "{files}" stands for the selected files.',
  "suites.ok_exit_codes": "The exit codes that count as a pass.",
  "suites.inputs": "Files that only these suites depend on.",
  "suites.drives": "Any change here runs the whole suite.",
  "suites.atomic": "Runs all of the suite or none, in one process.",
  "links": "Dependencies that no parser can see.",
  "links.when": "A change here, or one that this code reaches, sets the link off.",
  "links.affects": "All of this then counts as changed.",
  "shards": "Folders that each get a cache database of their own.",
  "contracts": "For Nexus: each contract as it is, as a file or a list of fields.",
  "proposed": "For Nexus: listed contracts as they are to become.",
  "edges": "For Nexus: who consumes which contract from whom.",
  "evidence": "For Nexus: edges that were seen in use.",
  "nodes": "For Nexus: the components and other things in the consumer graph.",
  "graph_edges": "For Nexus: how those depend on each other.",
  "max_hops": "For Nexus: how far from a contract consumers are looked for.",
  "stale_after_days": "For Nexus: how long evidence counts.",
};

interface Schema {
  description?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  anyOf?: Schema[];
}

/** The manifest as people write it, in JSON Schema draft 7. `validate` checks more: globs, names and duplicates. */
export function manifestJsonSchema(): object {
  const schema = z.toJSONSchema(manifestSchema, { io: "input", target: "draft-7" }) as Schema;
  // An empty file, a top-level key without a value and a key that starts with x- never reach the zod schema.
  const properties = Object.fromEntries(
    Object.entries(schema.properties!).map(([key, value]) => [key, { anyOf: [value, { type: "null" }] }]),
  );
  const whole = { ...schema, title: "ImpactWeave manifest", type: ["object", "null"], properties };
  describe(whole as Schema, []);
  return { ...whole, patternProperties: { "^x-": true } };
}

function describe({ properties = {}, additionalProperties, items, anyOf = [] }: Schema, path: readonly string[]): void {
  for (const [key, value] of Object.entries(properties)) {
    // Keys of one type share one object.
    properties[key] = { description: DESCRIPTIONS[[...path, key].join(".")], ...value };
    describe(value, [...path, key]);
  }
  for (const inner of [additionalProperties, items, ...anyOf]) if (typeof inner === "object") describe(inner, path);
}

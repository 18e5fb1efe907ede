import { isMapping } from "../model/mapping.ts";
import { UserError } from "../model/user_error.ts";
import { contractProblems } from "./contract_schema.ts";
import { checkSchema, locate, ManifestError, type Problem, suggestion } from "./faults.ts";
import { discoversTests, FILES_PLACEHOLDER, type Manifest, MAX_MANIFEST_BYTES } from "./manifest.ts";
import { manifestSchema } from "./schema.ts";
import { type KeyPath, parseYaml, type YamlDocument } from "./yaml_document.ts";

/** A manifest, and where its keys were written. */
export interface ManifestFile {
  /** What messages and reports call it. */
  readonly name: string;
  readonly manifest: Manifest;
  /** The line of that key or item, from 1; if there is none, that of the nearest one above it. */
  lineOf(path: KeyPath): number;
}

/** Reads YAML or JSON. It throws a `ManifestError` with every fault, or a `UserError` if the text cannot be parsed. */
export function parseManifest(text: string, name = "impactweave.yaml"): ManifestFile {
  if (text.length > MAX_MANIFEST_BYTES || new TextEncoder().encode(text).length > MAX_MANIFEST_BYTES) {
    throw new UserError(`Cannot read ${name}: it is larger than 8 MiB`, {
      hint: "Use globs in place of lists of files",
    });
  }
  const document = parseYaml(text, name);
  const { data, problems } = checkSchema<Manifest>(manifestSchema, asMeant(document));
  problems.push(...contractProblems(document.value));
  if (data) problems.push(...referenceProblems(data));
  if (!data || problems.length > 0) throw new ManifestError(locate(problems, name, document.lineOf));
  return { name, manifest: data, lineOf: document.lineOf };
}

/** Undoes what YAML makes of things that people type and mean otherwise. */
function asMeant(document: YamlDocument): unknown {
  const root = document.value ?? {};
  if (!isMapping(root)) return root;

  for (const section of ["tests", "suites"]) {
    for (const [key, entry] of Object.entries(root[section] ?? {})) {
      if (!isMapping(entry) || !Array.isArray(entry.command)) continue;
      entry.command = entry.command.map((argument, index) => {
        // Unquoted, `{files}` is a mapping with one key, `4` is a number and `true` is no program.
        if (isMapping(argument) && JSON.stringify(argument) === '{"files":null}') return FILES_PLACEHOLDER;
        return typeof argument === "string"
          ? argument
          : document.scalarText([section, key, "command", index]) ?? argument;
      });
    }
  }
  // A section whose lines are all commented out has no value. `x-` keys hold anchors, as in Compose files.
  const isAside = (key: string, value: unknown) =>
    key.startsWith("x-") || key === "$schema" || (value === null && Object.hasOwn(manifestSchema.shape, key));
  return Object.fromEntries(Object.entries(root).filter(([key, value]) => !isAside(key, value)));
}

/** Suggestions compare with every id, so only the first few faults get one. */
const SUGGESTED_IDS = 20;

function referenceProblems(manifest: Manifest): Problem[] {
  // With discovery on, an observation may name a test file, which only a repository can confirm.
  if (discoversTests(manifest)) return [];
  const ids = new Set(manifest.tests?.map((target) => target.id));
  const problems: Problem[] = Object.entries(manifest.suites).filter(([, suite]) => !suite.command).map(([name]) => ({
    path: ["suites", name],
    message: "with discovery off it would have no tests: give it a `command`, or set test_policy.discover to true",
  }));
  manifest.test_observations.forEach(({ test_id }, index) => {
    if (ids.has(test_id)) return;
    const nearest = problems.length < SUGGESTED_IDS ? ` ${suggestion(test_id, [...ids], "id")}` : "";
    problems.push({
      path: ["test_observations", index, "test_id"],
      message: `no target has the id ${JSON.stringify(test_id)}${nearest}`,
    });
  });
  return problems;
}

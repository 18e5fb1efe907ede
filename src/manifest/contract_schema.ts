import { z } from "zod";
import { joinPaths } from "../model/paths.ts";
import { type ContractKeys, contractNode, NO_CONTRACT_KEYS } from "./contract_keys.ts";
import { type Problem, suggestion } from "./faults.ts";
import { listOf, name, uniqueBy, zonedTime } from "./schema_parts.ts";

/** A key whose value is `null` is as good as absent, as programs write it. */
function optional<T extends z.ZodType>(schema: T) {
  return schema.nullish().transform((value) => value ?? undefined).optional();
}

const field = z.strictObject({
  path: z.string().refine((path) => path.startsWith("/"), {
    error: (issue) => `${JSON.stringify(issue.input)} must start with a slash, as /customer/id does`,
  }),
  // Unquoted, the type `null` is YAML's null.
  type: z.preprocess(
    (type) => type === null ? "null" : type,
    z.enum(["string", "integer", "number", "boolean", "object", "array", "null"]),
  ),
  required: z.boolean().default(false),
  enum: optional(z.array(z.unknown()).min(1)),
  minimum: optional(z.number()),
  maximum: optional(z.number()),
}).refine(({ minimum = -Infinity, maximum = Infinity }) => minimum <= maximum, {
  path: ["minimum"],
  error: "is over the maximum",
});

const listed = z.strictObject({
  name,
  version: z.preprocess((version) => typeof version === "number" ? String(version) : version, optional(z.string()))
    .optional(),
  kind: z.enum(["http-json", "event-json"]).default("http-json"),
  fields: z.array(field).check(uniqueBy("path")),
});

const file = name.refine((text) => !/^([/\\]|[A-Za-z]:)|\0/.test(text) && !/^(\.\.(\/|$)|$)/.test(filePath(text)), {
  error: (issue) => `${JSON.stringify(issue.input)} is not a file inside the repository: write it from the root`,
}).transform(filePath);

function filePath(text: string): string {
  return joinPaths(text.replaceAll("\\", "/"));
}

/** One object for both forms, since a union would hide which key is at fault. */
const contract = listed.partial({ fields: true }).extend({ file: file.optional() })
  .refine(({ file, fields }) => (file === undefined) !== (fields === undefined), {
    error: "a contract needs either `fields` or `file`",
  })
  .transform(({ file, fields = [], ...rest }) => file === undefined ? { ...rest, fields } : { name: rest.name, file });

const relation = { producer: name, consumer: name, contract: name };

/** The schemas of `ContractKeys`. */
export const contractKeys = {
  contracts: z.array(contract).check(uniqueBy("name")).default([]),
  proposed: z.array(listed).check(uniqueBy("name")).default([]),
  edges: listOf(z.strictObject({ ...relation, declared: z.boolean().default(true) })),
  evidence: listOf(z.strictObject({
    ...relation,
    confidence: z.number().min(0).max(1).default(1),
    source: name.default("observation"),
    observed_at: zonedTime,
  })),
  nodes: z.array(z.strictObject({
    id: name,
    kind: z.enum(["component", "contract", "tool", "policy", "dataset", "deployment", "fixture"]),
    label: optional(z.string()),
  })).check(uniqueBy("id")).default([]),
  graph_edges: listOf(z.strictObject({
    source: name,
    target: name,
    kind: z.enum(["produces", "consumes", "calls", "retrieves", "governed_by", "deploys", "derives"]),
    declared: z.boolean().default(true),
  })),
  strict: z.boolean().default(NO_CONTRACT_KEYS.strict),
  max_hops: z.int().min(1).default(NO_CONTRACT_KEYS.max_hops),
  stale_after_days: z.number().min(0).default(NO_CONTRACT_KEYS.stale_after_days),
} satisfies Record<keyof ContractKeys, z.ZodType>;

/** Suggestions compare with every name, so only the first few faults get one. */
const SUGGESTED = 20;

/**
 * Names that lead nowhere, and would hide a consumer. It reads the manifest as it was typed, so that these faults
 * are told together with any others.
 */
export function contractProblems(manifest: unknown): Problem[] {
  const entries = (section: string): (Record<string, unknown> | null)[] => {
    const list = (manifest as Record<string, unknown> | null)?.[section];
    return Array.isArray(list) ? list : [];
  };
  const texts = (section: string, key: string) =>
    entries(section).map((entry) => entry?.[key]).filter((value) => typeof value === "string");

  const problems: Problem[] = [];
  const check = (value: unknown, known: Set<string>, noun: string, ...path: PropertyKey[]) => {
    if (typeof value !== "string" || value.trim() === "" || known.has(value)) return;
    const nearest = problems.length < SUGGESTED ? ` ${suggestion(value, [...known], noun)}` : "";
    problems.push({ path, message: `there is no ${noun} ${JSON.stringify(value)}${nearest}` });
  };

  const contracts = new Set([...texts("contracts", "name"), ...texts("proposed", "name")]);
  const nodes = new Set([...texts("nodes", "id"), ...[...contracts].map(contractNode)]);
  for (const section of ["edges", "evidence"]) {
    entries(section).forEach((entry, index) =>
      check(entry?.contract, contracts, "contract", section, index, "contract")
    );
    for (const id of [...texts(section, "producer"), ...texts(section, "consumer")]) nodes.add(id);
  }
  const hasNodes = entries("nodes").length > 0;
  entries("graph_edges").forEach((entry, index) => {
    for (const end of ["source", "target"]) {
      // With no `nodes`, an edge brings its own.
      const isChecked = hasNodes || typeof entry?.[end] === "string" && entry[end].startsWith(contractNode(""));
      if (isChecked) check(entry?.[end], nodes, "node", "graph_edges", index, end);
    }
  });
  entries("tests").forEach((target, index) => {
    if (!Array.isArray(target?.contracts)) return;
    target.contracts.forEach((name, at) => check(name, contracts, "contract", "tests", index, "contracts", at));
  });
  const files = new Set(entries("contracts").filter((entry) => entry?.file !== undefined).map((entry) => entry!.name));
  entries("proposed").forEach((entry, index) => {
    if (!files.has(entry?.name)) return;
    problems.push({
      path: ["proposed", index, "name"],
      message: "this contract is a file: propose a change by editing it",
    });
  });
  return problems;
}

import { compareContracts } from "../../src/contracts/compare_contracts.ts";
import type { ContractChange } from "../../src/contracts/contract_change.ts";
import { type ContractSource, loadContract } from "../../src/contracts/documents/load_contract.ts";
import { parseContractFile } from "../../src/contracts/documents/parse_contract_file.ts";

export const NOW = Date.parse("2030-01-01T00:00:00Z");

/** Text, or a value to write as JSON, by path. The first is the contract. */
export type Files = Record<string, unknown>;

function load(files: Files) {
  const parse = (path: string) => {
    const content = files[path];
    const text = typeof content === "string" ? content : JSON.stringify(content, null, 2);
    return [path, parseContractFile(path, new TextEncoder().encode(text))] as const;
  };
  const source: ContractSource = {
    read: (paths) => Promise.resolve(new Map(paths.filter((path) => files[path] != null).map(parse))),
    schemaPaths: () => Promise.resolve(Object.keys(files)),
  };
  return loadContract(Object.keys(files)[0], source);
}

export async function compareFiles(before: Files, after: Files) {
  return compareContracts("api", await load(before), await load(after), NOW);
}

export async function compare(before: unknown, after: unknown) {
  return (await compareFiles({ "api.json": before }, { "api.json": after })).changes;
}

export function levelOf(change: ContractChange) {
  return change.needs_review ? "review" : change.severity;
}

/** The changes that keep a verdict from being `pass`, in short. */
export function concerns(changes: readonly ContractChange[]) {
  return changes.filter(({ severity }) => severity !== "info").map(({ path, reason }) => `${path}: ${reason}`);
}

/** An OpenAPI document that receives or sends one schema. */
export function api(direction: string, schema: unknown, schemas = {}, openapi = "3.1.0") {
  const body = { content: { "application/json": { schema } } };
  const post = direction === "request" ? { requestBody: body } : { responses: { 200: body } };
  return { openapi, paths: { "/a": { post } }, components: { schemas } };
}

export function ref(name: string) {
  return { $ref: `#/components/schemas/${name}` };
}

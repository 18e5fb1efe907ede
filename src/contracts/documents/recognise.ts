import type { Item } from "./item.ts";

/** Text that may be a contract's. In YAML only a key at the margin counts, so that a template in a string does not. */
export const LOOKS_LIKE_CONTRACT =
  /(?:^|["'{])(?:openapi|asyncapi|swagger)["']?[ \t]*:\s*["']?\d|\$schema["']?[ \t]*:\s*["']?https?:\\?\/\\?\/json-schema\.org\\?\/(?:draft|schema)/m;

export function isNamedAsSchema(path: string): boolean {
  return /[./_-]schema\.(json|ya?ml)$/i.test(`/${path}`);
}

/** Whether a parsed file is a contract, as opposed to settings or data that mention one. */
export function declaresContract(root: Item): boolean {
  if (["openapi", "asyncapi", "swagger"].some((key) => /^\d/.test(root.text(key) ?? ""))) return true;
  const dialect = root.text("$schema");
  if (dialect !== undefined) return dialect.includes("json-schema.org/");
  return isNamedAsSchema(root.file.path) &&
    ["type", "properties", "oneOf", "anyOf", "allOf"].some((key) => root.get(key));
}

/** Whether a document is an API, and not only a store of components for others. */
export function hasOperations(root: Item): boolean {
  return ["paths", "channels", "webhooks"].some((key) => Object.keys(root.get(key)?.value ?? {}).length > 0);
}

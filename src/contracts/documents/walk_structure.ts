import { isMapping } from "../../model/mapping.ts";
import type { Item } from "./item.ts";

/** Keys whose values are the user's data, where a `$ref` is only a word. */
const DATA_KEYS = new Set(["example", "examples", "default", "enum", "const", "value"]);

/** Keys whose values map the user's names to objects, so that a `default` or `$ref` inside is a name. */
export const NAME_MAPS: ReadonlySet<string> = new Set([
  ...["properties", "patternProperties", "dependentSchemas", "dependencies", "definitions", "$defs"],
  ...["schemas", "responses", "parameters", "headers", "requestBodies", "content", "encoding", "callbacks", "links"],
  ...["securitySchemes", "webhooks", "pathItems", "servers", "variables", "channels", "operations", "messages"],
]);

/** Visits each mapping under `root` that is the contract's own structure and not yet in `seen`. */
export function walkStructure(root: Item, seen: Set<unknown>, visit: (item: Item) => void): void {
  const pending = [root];
  for (let item; (item = pending.pop());) {
    const { value } = item;
    if (typeof value !== "object" || value === null || seen.has(value)) continue;
    seen.add(value);
    if (Array.isArray(value)) {
      for (const element of item.elements()) pending.push(element);
      continue;
    }
    visit(item);
    for (const [key, child] of Object.entries(value)) {
      if (typeof child !== "object" || key.startsWith("x-")) continue;
      if (key === "examples" && isMapping(child)) {
        // OpenAPI's named examples may be references, but what they hold is data.
        for (const example of item.get(key)!.members()) if (example.get("$ref")) pending.push(example);
      } else if (NAME_MAPS.has(key) && isMapping(child) && typeof child.$ref !== "string") {
        for (const member of item.get(key)!.members()) pending.push(member);
      } else if (!DATA_KEYS.has(key)) pending.push(item.get(key)!);
    }
  }
}

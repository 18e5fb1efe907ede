import { compareDefinitions } from "./compare_definitions.ts";
import type { Comparison } from "./comparison.ts";

/** Compares two bare schemas, which have no direction. */
export function compareJsonSchema(comparison: Comparison): void {
  const { before, after, pairs } = comparison;
  comparison.compareSchemas({ operation: "", part: "", at: after.root }, before.root, after.root);
  // A root that says next to nothing is that of a library.
  const { common, shapes } = pairs.schemas.before.of([before.root]);
  if (shapes[0] === common && common.keywords.keys().every((keyword) => keyword === "type")) {
    compareDefinitions(comparison);
  }
}

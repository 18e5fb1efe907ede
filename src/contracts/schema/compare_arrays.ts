import type { SchemaScope } from "../difference.ts";
import type { Item } from "../documents/item.ts";
import type { Shape } from "./shape.ts";

/** One part's view of an array: a schema for each of its first items, and one for the rest. */
interface Layout {
  readonly prefix: readonly Item[];
  readonly rest: Item | undefined;
}

export function compareArrays(before: Shape, after: Shape, scope: SchemaScope): void {
  const [old, now] = [before, after].map(layoutsOf);
  const length = Math.max(0, ...[...old, ...now].map((layout) => layout.prefix.length));
  const at = (layouts: Layout[], index: number) =>
    layouts.flatMap((layout) => layout.prefix[index] ?? layout.rest ?? []);
  for (let index = 0; index <= length; index++) {
    scope.descend(index < length ? `/${index}` : "/*", at(old, index), at(now, index));
  }
}

function layoutsOf(shape: Shape): Layout[] {
  return shape.parts.map((part) => {
    const [prefixItems, items, additionalItems] = ["prefixItems", "items", "additionalItems"].map((keyword) =>
      shape.all(keyword).find((item) => item.parent === part)
    );
    // Before 2020-12 a tuple was a list under `items`.
    return Array.isArray(items?.value)
      ? { prefix: items.elements(), rest: additionalItems }
      : { prefix: prefixItems?.elements() ?? [], rest: items };
  });
}

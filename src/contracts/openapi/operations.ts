import { opposite } from "../comparison.ts";
import { type Item, namedMembers } from "../documents/item.ts";
import type { Contract } from "../documents/load_contract.ts";
import type { References } from "../documents/references.ts";
import type { Direction } from "../rules.ts";
import { withoutNames } from "../templates.ts";

export interface Operation {
  /** `POST /orders`, or `POST webhook newOrder`. */
  readonly label: string;
  readonly template: string;
  readonly item: Item;
  /** The path's own `parameters` or `servers`, which its operations inherit. */
  shared(key: string): Item | undefined;
  /** That of its request. The owner sends the request of a webhook or a callback, and receives the response. */
  readonly direction: Direction;
}

const METHODS = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];

/** A document's paths and webhooks, by what identifies them on the wire. */
export function operationsOf({ root, references }: Contract): Map<string, Operation> {
  const operations = new Map<string, Operation>();
  const paths = namedMembers(references.follow(root.get("paths")));
  const counts = Map.groupBy(paths.keys(), withoutNames);
  for (const [template, pathItem] of paths) {
    // Paths that differ only in their variables' names are forbidden, yet large APIs have them.
    const key = counts.get(withoutNames(template))![0] === template ? withoutNames(template) : template;
    addOperations(operations, key, template, pathItem, "request", references);
  }
  for (const pathItem of references.follow(root.get("webhooks"))?.members() ?? []) {
    const name = `webhook ${pathItem.name}`;
    addOperations(operations, name, name, pathItem, "response", references);
  }
  return operations;
}

/** An operation's callbacks, by the expression that gives their URL. */
export function callbacksOf(operation: Operation, references: References): Map<string, Operation> {
  const callbacks = new Map<string, Operation>();
  const named = operation.item.get("callbacks")?.members() ?? [];
  const pathItems = named.flatMap((callback) =>
    [...namedMembers(references.follow(callback)).values()].map((pathItem) => ({ name: callback.name, pathItem }))
  );
  for (const [expression, group] of Map.groupBy(pathItems, ({ pathItem }) => pathItem.name)) {
    for (const { name, pathItem } of group) {
      const key = group.length > 1 ? `${name} ${expression}` : expression;
      const label = `callback ${name} of ${operation.label}`;
      addOperations(callbacks, key, label, pathItem, opposite(operation.direction)!, references);
    }
  }
  return callbacks;
}

function addOperations(
  into: Map<string, Operation>,
  key: string,
  template: string,
  pathItem: Item,
  direction: Direction,
  references: References,
): void {
  // Unlike other objects, a path may have fields beside its `$ref`.
  const fields = new Map([...namedMembers(references.follow(pathItem)), ...namedMembers(pathItem)]);
  for (const method of METHODS) {
    const item = references.follow(fields.get(method));
    if (!item) continue;
    item.members(); // Refuses what is not a mapping.
    const label = `${method.toUpperCase()} ${template}`;
    into.set(`${method} ${key}`, { label, template, item, direction, shared: (key) => fields.get(key) });
  }
}

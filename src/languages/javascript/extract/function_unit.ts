import type * as t from "@babel/types";
import type { Chain, Destination } from "../../../model/facts.ts";
import { ReferenceSet } from "../../reference_set.ts";
import { EagerFlow } from "./eager_flow.ts";
import { INTO_FRESH_OBJECT } from "./known_calls.ts";
import type { Draft } from "./file_scope.ts";
import type { Receiver, ReferenceWalker } from "./reference_walker.ts";
import { SyntaxHasher } from "./syntax_hasher.ts";

/** A longer function is seldom a mere factory, and reading it twice would cost more than it saves. */
const MAX_FACTORY_STATEMENTS = 60;

/** What calling a function does at once. */
export interface CallAnalysis {
  readonly references: ReferenceSet;
  readonly flow: EagerFlow;
  readonly keeps: (Destination[] | null)[];
  /** It uses `this` for more than assigning plain fields. */
  readonly usesThis: boolean;
}

/** Fills in the unit of a function that other code knows as `chain`. */
export function readFunction(
  node: t.Function,
  draft: Draft,
  chain: Chain,
  walker: ReferenceWalker,
  receiver?: Receiver,
): void {
  walker.into(draft.references, receiver, () => walker.visitFunction(node));
  if (node.async || node.generator) return;
  if (node.body.type === "BlockStatement" && node.body.body.length > MAX_FACTORY_STATEMENTS) return;
  const { references, flow, keeps, usesThis } = analyseCall(node, chain, walker);
  // Through `this` it may reach what has been put on its prototype or beside it.
  if (usesThis) return;
  if (keeps.some((places) => places !== null)) draft.unit.keeps = keeps;
  const defersSomething = flow.stored.size > 0 || [...draft.references.uses].some((used) => !references.uses.has(used));
  if (defersSomething) draft.eager = { references, hash: new SyntaxHasher().add(node, flow.stored).hash };
}

export function analyseCall(
  node: t.Function,
  chain: Chain,
  walker: ReferenceWalker,
  isPlainField?: (name: string) => boolean,
): CallAnalysis {
  const references = new ReferenceSet();
  const flow = new EagerFlow(walker, () => chain);
  const { thisUses, argumentsUses } = walker;
  let keeps: CallAnalysis["keeps"] = [];
  flow.isPlainField = isPlainField;
  walker.into(references, undefined, () =>
    walker.locals.within(node.params, (scope) => {
      const locals = node.params.map((parameter) => {
        const inner = parameter.type === "TSParameterProperty" ? parameter.parameter : parameter;
        const id = inner.type === "AssignmentPattern" ? inner.left : inner;
        walker.visitPattern(parameter);
        if (id.type !== "Identifier") return undefined;
        const local = scope.get(id.name)!;
        local.touched ||= inner !== parameter && !isPlainField?.(id.name);
        flow.parameters.set(local, inner === parameter ? [] : [{ member: id.name }]);
        return local;
      });
      flow.body(node);
      if (walker.argumentsUses > argumentsUses) return;
      keeps = locals.slice(0, INTO_FRESH_OBJECT).map((local) =>
        local && !local.touched ? flow.parameters.get(local)! : null
      );
      // TypeScript's `this` parameter takes no argument.
      if (node.params[0]?.type === "Identifier" && node.params[0].name === "this") keeps.shift();
    }));
  return { references, flow, keeps, usesThis: walker.thisUses > thisUses };
}

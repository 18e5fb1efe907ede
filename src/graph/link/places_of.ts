import type { Destination } from "../../model/facts.ts";
import { Kind } from "../node_table.ts";
import { type Definition, type FileScope, isClass } from "./file_scope.ts";
import type { Fragment } from "./fragment.ts";
import { Question } from "./outline.ts";

/**
 * The nodes where a value that is handed to `destination` comes to rest, so that only tests that reach one can run it.
 * It is "anywhere" if the value may be run at once, or may leave the repository.
 */
export function placesOf(destination: Destination, scope: FileScope, fragment: Fragment): number[] | "anywhere" {
  const { resolver } = fragment;
  const places = new Set<number>();
  const seen = new Set<string>();
  const queue: [Destination, FileScope][] = [[destination, scope]];
  for (const [next, from] of queue) {
    const key = from.path + JSON.stringify(next);
    if (seen.has(key)) continue;
    seen.add(key);
    if ("member" in next) {
      places.add(fragment.memberName(next.member)).add(fragment.global(Kind.Touched, next.member));
      continue;
    }
    const chain = "variable" in next ? next.variable : "callee" in next ? next.callee : next.resultOf;
    const meaning = resolver.resolve(from, chain);
    fragment.ask(meaning.questions);
    if (meaning.unknown || meaning.definitions.size === 0) return "anywhere";
    for (const definition of meaning.definitions) {
      if ("variable" in next) {
        places.add(resolver.usedNode(definition));
        continue;
      }
      for (const summary of summarised(definition, fragment)) {
        for (const unit of summary.units) {
          const onward = "callee" in next ? unit.keeps?.[next.position] : unit.resultKeeps;
          if (!onward) return "anywhere";
          for (const each of onward) queue.push([each, summary.scope]);
        }
      }
    }
  }
  return [...places];
}

/** Those whose `keeps` say what a call does with its arguments. A class without its own has those of its bases. */
function summarised(definition: Definition, fragment: Fragment): readonly Definition[] {
  const family = isClass(definition) ? fragment.resolver.familyOf(definition) : undefined;
  fragment.ask(family?.questions ?? []);
  const lineage = family?.lineage ?? [definition];
  fragment.ask(lineage.map(Question.inside));
  const known = lineage.filter(({ units }) => units.some((unit) => unit.keeps || unit.resultKeeps));
  return known.length === 0 || (family?.open && known[0] !== definition) ? [definition] : known;
}

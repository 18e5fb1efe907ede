import type { Chain, Destination } from "../../model/facts.ts";
import { Kind } from "../node_table.ts";
import { type Definition, type FileScope, isClass } from "./file_scope.ts";
import type { Fragment } from "./fragment.ts";
import { Question } from "./outline.ts";

/**
 * The nodes where a value that is handed to `destination` comes to rest, so that only tests that reach one can run it.
 * It is "anywhere" if the value may be run at once, or may leave the repository.
 */
export function placesOf(
  destination: Destination,
  value: Chain,
  scope: FileScope,
  fragment: Fragment,
): number[] | "anywhere" {
  const { resolver } = fragment;
  const places = new Set<number>();
  const seen = new Set<string>();
  const queue: [Destination, FileScope][] = [[destination, scope]];
  for (const [next, from] of queue) {
    const key = from.path + JSON.stringify(next);
    if (seen.has(key)) continue;
    seen.add(key);
    if ("member" in next) {
      places.add(fragment.memberName(next.member)).add(fragment.inLanguage(Kind.Touched, next.member));
      continue;
    }
    if ("library" in next) {
      const { definitions, holders, questions } = resolver.resolve(from, next.library);
      fragment.ask(questions);
      if (definitions.size + holders.size === 0) return "anywhere";
      continue;
    }
    const chain = "variable" in next ? next.variable : "callee" in next ? next.callee : next.resultOf;
    const meaning = resolver.resolve(from, chain);
    fragment.ask(meaning.questions);
    if (meaning.unknown || meaning.definitions.size === 0) return "anywhere";
    for (const definition of meaning.definitions) {
      if ("variable" in next) {
        for (const place of next.byName ? byName(definition, value, fragment) : [resolver.usedNode(definition)]) {
          places.add(place);
        }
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

/** Any use of a table but a lookup may take all that it holds. A lookup takes what the test names. */
function byName(table: Definition, value: Chain, fragment: Fragment): number[] {
  const { resolver } = fragment;
  const name = value.slice(value.lastIndexOf(".") + 1);
  const lookup = resolver.nodeOf(Kind.Exact, table, name);
  fragment.edge(fragment.inLanguage(Kind.Member, name), lookup, resolver.usedNode(table));
  return [lookup, resolver.nodeOf(Kind.AllMembers, table)];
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

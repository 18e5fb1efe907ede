import type { Containment, Hash, LoadStep } from "../../model/facts.ts";
import type { Definition, FileScope } from "../link/file_scope.ts";
import { NameResolver } from "../link/name_resolver.ts";
import type { Scopes } from "../link/scopes.ts";
import { NodeTable } from "../node_table.ts";

/** Whether a test that only loads a file can tell the load-time code of one version from the other's. */
export function runsOtherCode(path: string, before: Scopes, after: Scopes): boolean {
  const [old, current] = [before.of(path), after.of(path)];
  const had = new Set(old && stepsOf(old).map(({ hash }) => hash));
  // A step that ran without failing before still does, and if it is contained it may run at any point.
  const kept = (scope: FileScope | undefined, scopes: Scopes): string =>
    String(scope ? noticeableSteps(scope, scopes, "removed") : []);
  return kept(old, before) !== kept(current, after) ||
    (!!current && noticeableSteps(current, after, "added").some((hash) => !had.has(hash)));
}

/** The steps that a loader notices when they come or go: those with effects and, when they come, those that may fail. */
export function noticeableSteps(scope: FileScope, scopes: Scopes, change: "added" | "removed"): Hash[] {
  const resolver = new NameResolver(scopes, new NodeTable(), () => []);
  return stepsOf(scope).filter((step) => {
    const reached = step.calls && containments(step.calls, scope, resolver);
    return !reached ||
      reached.some(({ raises, altersArgument }) =>
        (raises && change === "added") || (altersArgument && !step.decorates)
      );
  }).map(({ hash }) => hash);
}

function stepsOf({ facts: { units: [module] } }: FileScope): readonly LoadStep[] {
  return module.steps ?? (module.hash === 0 ? [] : [{ hash: module.hash }]);
}

/** Those of all the functions that these calls lead to; `undefined` unless every one is contained. */
function containments(calls: readonly string[], scope: FileScope, resolver: NameResolver): Containment[] | undefined {
  const found: Containment[] = [];
  const seen = new Set<Definition>();
  const queue = calls.map((chain) => [scope, chain] as const);
  for (const [from, chain] of queue) {
    const { unknown, definitions } = resolver.resolve(from, chain);
    if (unknown || definitions.size === 0) return undefined;
    for (const definition of definitions.difference(seen)) {
      seen.add(definition);
      for (const { containment } of definition.units) {
        if (!containment) return undefined;
        found.push(containment);
        for (const next of containment.calls ?? []) queue.push([definition.scope, next]);
      }
    }
  }
  return found;
}

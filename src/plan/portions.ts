import { compareText } from "../model/collections.ts";
import type { Batch } from "./plan_evidence.ts";
import type { PlanInput } from "./plan_input.ts";
import { runsWhole, type Selection } from "./select_targets.ts";

/** The selection with its most telling tests first: those likeliest to fail, and to point at the cause. */
export function byTelling({ change, evidence, first }: PlanInput, { selected, matched }: Selection): string[] {
  const edited = new Set(first === undefined ? [] : change.paths);
  const ranked = selected.map((id) => {
    const grounds = matched.grounds.get(id)?.filter(({ source }) => source !== "always") ?? [];
    const tier = edited.has(id) ? 0 : evidence?.failing?.has(id) ? 1 : grounds.length > 0 ? 2 : 3;
    return { id, tier, chain: grounds[0]?.via.length ?? 0 };
  });
  return ranked.sort((a, b) => a.tier - b.tier || a.chain - b.chain || compareText(a.id, b.id)).map(({ id }) => id);
}

/** Groups targets that must run together, in the order of `ids`. Indivisible suites that overlap are one batch. */
export function batchesOf(selection: Selection, ids: readonly string[]): Batch[] {
  const together = new Map<string, string[]>();
  for (const suite of selection.targets.suites) {
    if (!suite.indivisible || !runsWhole(selection, suite)) continue;
    const overlapping = new Set(suite.ids.map((id) => together.get(id) ?? []));
    const members = [...new Set([...suite.ids, ...[...overlapping].flat()])].sort();
    for (const id of members) together.set(id, members);
  }
  return [...new Set(ids.map((id) => together.get(id) ?? [id]))].map((members) => {
    const target = selection.targets.byId.get(members[0])!;
    return {
      ids: members,
      declaredSeconds: target.kind === "declared" ? target.declared.estimated_seconds : undefined,
    };
  });
}

/** The first `count` of `ordered`, with whatever cannot run apart from them. */
export function firstOf(selection: Selection, ordered: readonly string[], count: number): string[] {
  const kept = new Set(batchesOf(selection, ordered.slice(0, count)).flatMap((batch) => batch.ids));
  return ordered.filter((id) => kept.has(id));
}

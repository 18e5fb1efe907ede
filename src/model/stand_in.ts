import type { Unit } from "./facts.ts";

/** Whether a unit only gives the graph something to link: a route, a package, generated code. Users never see one. */
export function isStandIn({ name, kind, label, hidden }: Unit): boolean {
  return !!hidden || label === "generated" || label === "mod" || (kind !== "test" && name.startsWith("("));
}

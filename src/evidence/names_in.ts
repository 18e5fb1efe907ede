import type { Chain, Unit } from "../model/facts.ts";

/** The chains that a unit runs or reads. */
export function chainsIn({ uses = [], calls = [], handoffs = [] }: Unit): Chain[] {
  const receivers = handoffs.flatMap(({ to }) => "callee" in to ? to.callee : "resultOf" in to ? to.resultOf : []);
  return [...uses, ...calls, ...receivers];
}

/** Every single name in those chains, and every member that it uses. */
export function namesIn(unit: Unit): string[] {
  const names = chainsIn(unit).flatMap((chain) => chain.replaceAll("()", "").split("."));
  return [...names, ...unit.members ?? [], ...unit.own ?? []];
}

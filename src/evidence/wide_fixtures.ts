import type { Facts, Unit } from "../model/facts.ts";
import type { CodeUsers } from "./code_users.ts";
import { functionsOf, headerOf } from "./function_map.ts";
import type { Source } from "./measurement.ts";
import type { OneOff } from "./one_offs.ts";
import type { Callee, TracedFile } from "./traced_calls.ts";

const WIDE_SCOPE = /\bscope\s*=\s*(?!\s|["'](function|class|module)["'])/;

/** The fixtures that outlive a test file, each with all that ran while it may have. `inFixtures` names those traces. */
export function wideFixtures(
  sources: ReadonlyMap<string, Source>,
  files: readonly TracedFile[],
  inFixtures: ReadonlySet<string>,
  users: CodeUsers,
): OneOff[] {
  const ranIn = (traces: ReadonlySet<string>): Callee[] =>
    files.flatMap((file) =>
      file.map.functions.filter(({ name }) => file.calledIn.get(name)?.isDisjointFrom(traces) === false)
        .map((named) => ({ ...named, file }))
    );
  const inAny = ranIn(inFixtures);
  const memberNames = new Set(inAny.map(({ unit }) => unit.name));

  return [...sources].flatMap(([path, source]) =>
    functionsOf(source).filter(({ unit }) => WIDE_SCOPE.test(headerOf(unit, source))).map(({ name, unit }) => {
      const measured = files.find((file) => file.path === path);
      // Fixtures are seldom measured. One that only sets variables of the environment, say, runs none of our code.
      const functions = measured
        ? ranIn(measured.calledIn.get(name) ?? new Set())
        : namesOurCode(unit, source.facts!, users.ownChains(path, unit), memberNames)
        ? inAny
        : [];
      return { entries: [], tests: users.testsReaching([{ path, name }]), functions };
    })
  );
}

function namesOurCode(
  unit: Unit,
  facts: Facts,
  chains: readonly string[][],
  memberNames: ReadonlySet<string>,
): boolean {
  const { units, imports } = facts;
  const defined = new Set([
    ...units.slice(1).map(({ name }) => name),
    ...imports.flatMap(({ bindings = [] }) => bindings.map(([name]) => name)),
  ]);
  const names = [...chains.flat(), ...unit.members ?? []].map((name) => name.replace("()", ""));
  return unit.loads !== undefined || imports.some(({ star }) => star) ||
    names.some((name) => defined.has(name) || memberNames.has(name));
}

import type { Facts, Unit } from "../../model/facts.ts";
import type { ChangedUnit } from "../../model/impact.ts";
import { isStandIn } from "../../model/stand_in.ts";
import type { Definition, FileScope } from "../link/file_scope.ts";
import { Kind } from "../node_table.ts";
import type { Seeds } from "./seeds.ts";

/**
 * Seeds the units that differ between two versions of a source file, and lists them. With `isWhole`, or a version that
 * did not parse, all of them do. Other load-time code is seeded only with `isLoadNoticed`.
 */
export function diffUnits(
  before: FileScope | undefined,
  after: FileScope | undefined,
  { isWhole, isLoadNoticed }: { isWhole: boolean; isLoadNoticed: boolean },
  seeds: Seeds,
): ChangedUnit[] {
  const { path } = (after ?? before)!;
  const changed: ChangedUnit[] = [];
  const differs = (a: Definition | undefined, b: Definition | undefined, part: (unit: Unit) => unknown): boolean =>
    String(a?.units.map(part) ?? "") !== String(b?.units.map(part) ?? "");
  isWhole ||= !!(before?.facts.broken || after?.facts.broken);

  const [oldModule, module] = [before?.facts.units[0], after?.facts.units[0]];
  if (isWhole || !module || (oldModule?.hash ?? 0) !== module.hash) {
    const why = !after
      ? "was deleted"
      : after.facts.broken
      ? "does not parse"
      : isWhole
      ? "changed"
      : "runs other code as it loads";
    if (isWhole || isLoadNoticed) seeds.addIn(Kind.Load, path, "", `loads ${path}, which ${why}`);
    changed.push({ path, name: "", kind: "module", change: changeOf(before, after), line: 1 });
  }
  let breaksTypes = isWhole || (!!oldModule && oldModule.signature !== module?.signature);

  for (const name of new Set([...before?.definitions.keys() ?? [], ...after?.definitions.keys() ?? []])) {
    const [old, current] = [before?.definitions.get(name), after?.definitions.get(name)];
    const { units, units: [unit] } = (current ?? old)!;
    const isTypeOnly = [...units, ...old?.units ?? []].every(({ hash }) => hash === 0);
    const change = changeOf(old, current);
    const isRetyped = !!old && differs(old, current, ({ signature }) => signature) &&
      old.units.concat(units).some(({ signature }) => signature !== undefined);
    const isEdited = !isTypeOnly && (isWhole || differs(old, current, ({ hash }) => hash));
    breaksTypes ||= isRetyped;
    if (isEdited || isRetyped || change !== "edited") {
      changed.push({
        path,
        name,
        kind: unit.kind,
        change,
        line: unit.line,
        ...units.every(isStandIn) && { standIn: true },
      });
    }
    if (!isEdited) continue;
    const reason = `reaches ${name} in ${path}${change === "edited" ? "" : `, which was ${change}`}`;
    seeds.addIn(Kind.Unit, path, name, reason);
    if (isWhole || differs(old, current, ({ eager }) => eager?.hash)) seeds.addIn(Kind.Eager, path, name, reason);
    if (change !== "edited") seedMissing(path, unit.name, unit.line, seeds);
  }
  if (breaksTypes) seeds.addIn(Kind.Types, path, "", `compiles against ${path}, whose types changed`);
  return changed;
}

/** Seeds the load-time code that evaluates `name` on the side of the change where it is not defined. */
export function seedMissing(path: string, name: string, line: number, seeds: Seeds): void {
  const reason = `loads a file that needs ${name}, which came or went in ${path}`;
  const tail = [{ file: path, unit: name, line }];
  seeds.addIn(Kind.Missing, path, name, reason, tail);
  seeds.addGlobal(Kind.Missing, name, reason, tail);
}

function changeOf(before: unknown, after: unknown): ChangedUnit["change"] {
  return !before ? "added" : !after ? "removed" : "edited";
}

/**
 * Whether two versions differ only inside their units. Then a test must pass through a changed unit before it can take
 * any new edge, so the base's graph alone finds every test, and the head need not be linked.
 */
export function differsOnlyInside(before: Facts, after: Facts): boolean {
  return !before.broken && !after.broken && structureOf(before) === structureOf(after);
}

function structureOf({ units, imports, exports, starNames, declares }: Facts): string {
  const eager = new Set(units[0].loads);
  return JSON.stringify([
    units.map((unit) => [
      [unit.name, unit.kind, unit.parent, unit.owner, unit.bases, unit.listens, unit.provides, unit.test === undefined],
      [
        unit.private,
        unit.hooked,
        unit.substitutes,
        unit.implicit,
        unit.sealed,
        unit.onLoad,
        unit.accessor,
        unit.hidden,
        unit.unlessAsked,
        !unit.eager,
      ],
      // What load-time code evaluates may be missing, and what it hands over is run from elsewhere.
      unit.kind === "variable" || unit.kind === "class" || unit.kind === "module"
        ? [unit.uses, unit.calls, unit.mentions, unit.handoffs]
        : 0,
    ]),
    imports.filter((entry, index) => entry.bindings || entry.star || eager.has(index)).map((entry) => ({
      ...entry,
      line: 0,
    })),
    units[0].loads?.map((index) => imports[index].specifier),
    units[0].steps,
    exports,
    starNames,
    declares,
  ]);
}

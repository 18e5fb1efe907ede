import type { Target } from "../../languages/language.ts";
import type { FileScope } from "../link/file_scope.ts";
import type { Scopes } from "../link/scopes.ts";
import { Kind } from "../node_table.ts";
import { seedMissing } from "./diff_units.ts";
import { loadsDifferently } from "./loads_differently.ts";
import type { Seeds } from "./seeds.ts";

interface Side {
  readonly scopes: Scopes;
  readonly scope: FileScope | undefined;
}

/** Seeds the names that a file now takes from elsewhere, or shows, differently. Says whether there are any. */
export function diffImports(
  path: string,
  scopesBefore: Scopes,
  scopesAfter: Scopes,
  seeds: Seeds,
  sourcesOf?: (node: number) => number[],
): boolean {
  const before: Side = { scopes: scopesBefore, scope: scopesBefore.of(path) };
  const after: Side = { scopes: scopesAfter, scope: scopesAfter.of(path) };
  let isChanged = false;
  const changedKeys = (describe: (scope: FileScope, scopes: Scopes) => Map<string, string>): string[] => {
    const [old, current] = [before, after].map(({ scope, scopes }) => scope ? describe(scope, scopes) : new Map());
    const keys = [...new Set([...old.keys(), ...current.keys()])].filter((key) => old.get(key) !== current.get(key));
    isChanged ||= keys.length > 0;
    return keys;
  };
  const means = (name: string): string => `uses ${name}, which means something else in ${path}`;

  for (const name of changedKeys(bindingsOf)) {
    const isRebound = [before, after].every(({ scope }) => scope?.bindings.has(name) || scope?.topLevel.has(name));
    if (isRebound || !sourcesOf) seeds.addIn(Kind.Unit, path, name, means(name));
    else {
      // The file's own load-time code is compared step by step, and notices a name that comes or goes as missing.
      const binding = seeds.nodes.findIn(Kind.Unit, path, name);
      const tail = [{ file: path, unit: name, line: seeds.nodes.line(binding) }];
      const users = new Set(sourcesOf(binding));
      for (const user of users) {
        if (seeds.nodes.kind(user) === Kind.Reference) sourcesOf(user).forEach((each) => users.add(each));
        else if (user !== seeds.nodes.findIn(Kind.Load, path)) seeds.add(user, means(name), tail);
      }
      seeds.addIn(Kind.Starred, path, name, means(name), tail);
    }
    for (const { scope } of [before, after]) {
      for (const { from, imported } of scope?.bindings.get(name) ?? []) {
        const { line } = scope!.facts.imports[from];
        for (const each of new Set([name, ...imported.split(".")])) seedMissing(path, each, line, seeds);
      }
    }
  }
  for (const name of changedKeys(exportsOf)) {
    seeds.addIn(Kind.Export, path, name, means(name));
    seedMissing(path, name, 1, seeds);
  }
  const step = [{ file: path, unit: "(imports)", line: 1 }];
  if (before.scope && after.scope) {
    const starred = changedStarNames(before.scope, after.scope);
    const stars = changedKeys(starsOf);
    let isUnlisted = false;
    for (const { scope, scopes } of [before, after]) {
      for (const index of [...scope!.openStars, ...scope!.exportStars]) {
        if (!stars.includes(describeStar(scope!, scopes, index))) continue;
        const targets = scopes.targets(scope!, index).filter(({ kind }) => kind !== "parent");
        const tables = scopes.modules(scope!, index).map((module) => scopes.starTable(module));
        isUnlisted ||= tables.length < targets.length || targets.some((target) => "name" in target && target.name) ||
          tables.some(({ unreadable, indirect }) => unreadable.length + indirect.length > 0);
        for (const table of tables) for (const name of table.suppliers.keys()) starred.push(name);
      }
    }
    for (const name of new Set(starred)) {
      isChanged = true;
      // A star that only this file sees changes the names of this file alone.
      if (isPassedOn(before.scope) || isPassedOn(after.scope)) {
        seeds.addGlobal(Kind.Starred, name, means(name), step);
        seeds.addIn(Kind.Whole, path, "", means(name));
        seedMissing(path, name, 1, seeds);
      }
      seeds.addIn(Kind.Starred, path, name, means(name), step);
    }
    if (isUnlisted || loadsDifferently(path, scopesBefore, scopesAfter)) {
      isChanged = true;
      seeds.addIn(Kind.Load, path, "", `loads ${path}, whose imports changed`);
    }
    // An import that a unit carries out may lead elsewhere although the unit's text is the same.
    for (const name of changedKeys(lazyImportsOf)) {
      for (const kind of [Kind.Unit, Kind.Eager]) seeds.addIn(kind, path, name, `reaches ${name} in ${path}`);
    }
  }
  return isChanged;
}

function describeTargets(targets: readonly Target[]): string {
  return JSON.stringify(targets.filter(({ kind }) => kind !== "parent"));
}

function bindingsOf(scope: FileScope, scopes: Scopes): Map<string, string> {
  return new Map([...scope.bindings].map(([name, bindings]) => {
    const meanings = bindings.map(({ from, imported }) => {
      const targets = scopes.targets(scope, from);
      // All outside modules look alike, so their specifiers tell them apart.
      const isKnown = targets.some((target) =>
        target.kind === "module" || target.kind === "group" || "module" in target
      );
      const { specifier, private: isPrivate, strict } = scope.facts.imports[from];
      return `${isKnown ? "" : specifier} ${describeTargets(targets)} ${imported} ${isPrivate} ${strict}`;
    });
    return [name, [...new Set(meanings)].join()];
  }));
}

function exportsOf(scope: FileScope): Map<string, string> {
  return new Map([...scope.exports ?? []].map(([name, chains]) => [name, chains.join()]));
}

/** The names that a star import of the file gains or loses by its `starNames`. */
function changedStarNames(before: FileScope, after: FileScope): string[] {
  if (!before.facts.starNames && !after.facts.starNames) return [];
  const [old, current] = [before, after].map((scope) => new Set(scope.facts.starNames ?? scope.shownNames()));
  return [...old.symmetricDifference(current)];
}

function isPassedOn(scope: FileScope): boolean {
  return scope.exportStars.length > 0 || scope.facts.starNames !== undefined;
}

function describeStar(scope: FileScope, scopes: Scopes, index: number): string {
  const { star, specifier } = scope.facts.imports[index];
  return `${star} ${specifier} ${describeTargets(scopes.targets(scope, index))}`;
}

function starsOf(scope: FileScope, scopes: Scopes): Map<string, string> {
  return new Map([...scope.openStars, ...scope.exportStars].map((index) => [describeStar(scope, scopes, index), ""]));
}

function lazyImportsOf(scope: FileScope, scopes: Scopes): Map<string, string> {
  const loads = new Map<string, string>();
  for (const { name, units } of scope.definitions.values()) {
    const indexes = units.flatMap((unit) => unit.loads ?? []);
    if (indexes.length > 0) {
      loads.set(
        name,
        indexes.map((index) => describeTargets(scopes.targets(scope, index))).join(),
      );
    }
  }
  return loads;
}

import type { Target } from "../../languages/language.ts";
import { GUESS } from "../../languages/opaque_facts.ts";
import { moduleOf, type Scopes } from "../link/scopes.ts";
import { noticeableSteps } from "./load_steps.ts";

/**
 * Whether a change to a file's eager imports can matter to a test that only loads the file. It cannot if they keep their
 * order, and all that is newly loaded merely defines names: then only those who use the names can tell.
 */
export function loadsDifferently(path: string, before: Scopes, after: Scopes): boolean {
  const [old, current] = [eagerImports(path, before), eagerImports(path, after)];
  const kept = (mine: Map<string, unknown>, others: Map<string, unknown>): string =>
    [...mine.keys()].filter((key) => others.has(key)).join();
  if (kept(old, current) !== kept(current, old)) return true;
  const added = [...current].filter(([key]) => !old.has(key)).map(([, index]) => index);
  const removed = [...old].filter(([key]) => !current.has(key)).map(([, index]) => index);
  if (added.length === 0 && removed.length === 0) return false;
  // An import that binds nothing is there for what it does, and one that is whole is used here and now.
  const isForEffect = (scopes: Scopes, index: number): boolean => {
    const { bindings, star, whole } = scopes.of(path)!.facts.imports[index];
    return whole === true || (!bindings && !star);
  };
  if (added.some((index) => isForEffect(after, index)) || removed.some((index) => isForEffect(before, index))) {
    return true;
  }

  const [wasLoaded, isLoaded] = [before, after].map((scopes) => loadedFrom([{ kind: "module", path }], path, scopes));
  // A module that is no longer loaded is also no longer an attribute of its package, so it counts unless it is gone.
  for (const [key, target] of wasLoaded) {
    const isGone = !after.ledger.files.has(key) && isQuietFile(target, before, "removed");
    if (!isLoaded.has(key) && target.kind !== "outside" && !isGone) return true;
  }
  for (const [key, target] of isLoaded) {
    if (wasLoaded.has(key)) continue;
    if (target.kind === "outside" ? target.package !== undefined : !isQuietFile(target, after, "added")) return true;
    // A base may register or list a subclass once it is loaded. Those of a new file are changes in their own right.
    if (before.ledger.files.has(key) && after.of(key)?.facts.units.some((unit) => unit.bases)) return true;
  }
  // A new cycle of imports may find a name not yet defined. The file's own packages are half loaded in any case.
  const scope = after.of(path)!;
  const parents = scope.facts.units[0].loads!.flatMap((index) => after.targets(scope, index))
    .filter((target) => target.kind === "parent" && path.startsWith(target.path.replace(/[^/]*$/, "")));
  const starts = added.flatMap((index) => after.targets(scope, index)).filter(({ kind }) => kind === "module");
  const avoided = new Set(parents.map(keyOf));
  return loadedFrom(starts, path, after, (target) => target.kind === "module" && !avoided.has(keyOf(target))).has(path);
}

/** The index of each eager import that leads somewhere, by what it leads to, in order. */
function eagerImports(path: string, scopes: Scopes): Map<string, number> {
  const { eager, targets, specifiers } = scopes.ledger.files.get(path)!.source!;
  const imports = new Map<string, number>();
  for (const index of eager) {
    // A guess comes from a string in load-time code, and changes when that code does.
    if (targets[index].length === 0 || specifiers[index].startsWith(GUESS)) continue;
    const isOutside = targets[index].some((target) => target.kind === "outside" && target.module === undefined);
    const key = JSON.stringify(targets[index]) + (isOutside ? specifiers[index] : "");
    if (!imports.has(key)) imports.set(key, index);
  }
  return imports;
}

/** All that loading these targets of the file `from` loads. */
function loadedFrom(
  starts: readonly Target[],
  from: string,
  scopes: Scopes,
  follows: (target: Target) => boolean = () => true,
): Map<string, Target> {
  const loaded = new Map<string, Target>();
  const seenGroups = new Set<string>();
  const visit = (target: Target): void => {
    if (target.kind !== "group") {
      if (follows(target) && !loaded.has(keyOf(target))) loaded.set(keyOf(target), target);
    } else if (!seenGroups.has(target.label)) {
      seenGroups.add(target.label);
      for (const path of scopes.filesOf(moduleOf(target, from)!)) visit({ kind: "module", path });
    }
  };
  starts.forEach(visit);
  for (const key of loaded.keys()) {
    const source = scopes.ledger.files.get(key)?.source;
    for (const index of source?.eager ?? []) source!.targets[index].forEach(visit);
  }
  return loaded;
}

function keyOf(target: Target): string {
  return target.kind === "module" || target.kind === "parent"
    ? target.path
    : `\0${JSON.stringify({ ...target, module: undefined })}`;
}

/** Whether it is a source file, or a folder, whose loading only defines names. */
function isQuietFile(target: Target, scopes: Scopes, change: "added" | "removed"): boolean {
  if (target.kind !== "module" && target.kind !== "parent") return false;
  const entry = scopes.ledger.files.get(target.path);
  if (!entry?.source?.hasEffects) return !entry || !!entry.source;
  const scope = scopes.of(target.path)!;
  return !scope.facts.broken && !scope.facts.units.some((unit) => unit.onLoad || unit.hooked) &&
    noticeableSteps(scope, scopes, change).length === 0;
}

import { type DeclaredTarget, discoversTests, standsForFiles, type Suite } from "../manifest/manifest.ts";
import { compareText } from "../model/collections.ts";
import type { PlanInput } from "./plan_input.ts";

/** Something that can be selected. */
export type Target =
  | { readonly kind: "declared"; readonly id: string; readonly declared: DeclaredTarget }
  | { readonly kind: "discovered"; readonly id: string }
  | { readonly kind: "suite"; readonly id: string };

export interface SuiteTargets {
  readonly name: string;
  readonly suite: Suite;
  /** Its discovered test files, sorted. */
  readonly files: readonly string[];
  /** Its files, or if it has none, the one target that stands for its command. */
  readonly ids: readonly string[];
  /** It runs whole or not at all. */
  readonly indivisible: boolean;
}

/** The targets that a plan decides on: all of them, or one suite's. */
export interface Targets {
  /** In the order of their ids. */
  readonly byId: ReadonlyMap<string, Target>;
  /** In the manifest's order. */
  readonly suites: readonly SuiteTargets[];
  /** The discovered files that are in no suite, sorted. */
  readonly unassigned: readonly string[];
}

export function listTargets({ manifest, globs, analysis }: PlanInput): Targets {
  const declared = manifest.tests ?? [];
  const declaredIds = new Set(declared.map((target) => target.id));
  // A target that is declared under a test file's path takes that file's place.
  const files = discoversTests(manifest) ? analysis?.impact.tests.filter((file) => !declaredIds.has(file)) ?? [] : [];

  const matches = globs.among(Object.values(manifest.suites).flatMap(({ tests, exclude }) => [tests, exclude]), files);
  const suites = Object.entries(manifest.suites).map(([name, suite]): SuiteTargets => {
    const excluded = new Set(matches.of(suite.exclude));
    const own = matches.of(suite.tests).filter((file) => !excluded.has(file));
    const takesFiles = suite.command?.some(standsForFiles) ?? true;
    const ids = own.length === 0 && suite.command ? [`suite:${name}`] : own;
    return { name, suite, files: own, ids, indivisible: suite.atomic || !takesFiles || own.length === 0 };
  });

  const targets: Target[] = [
    ...declared.map((target) => ({ kind: "declared" as const, id: target.id, declared: target })),
    ...files.map((id) => ({ kind: "discovered" as const, id })),
    ...suites.flatMap(({ files, ids }) => files.length > 0 ? [] : ids.map((id) => ({ kind: "suite" as const, id }))),
  ];
  const assigned = new Set(suites.flatMap((suite) => suite.files));
  return {
    byId: new Map(targets.sort((a, b) => compareText(a.id, b.id)).map((target) => [target.id, target])),
    suites,
    unassigned: files.filter((file) => !assigned.has(file)),
  };
}

export function scopeToSuite(targets: Targets, name: string): Targets {
  const suites = targets.suites.filter((suite) => suite.name === name);
  const ids = suites.flatMap((suite) => suite.ids);
  return { byId: new Map(ids.map((id) => [id, targets.byId.get(id)!])), suites, unassigned: [] };
}

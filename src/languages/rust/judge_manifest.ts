import { isDeepStrictEqual } from "node:util";
import { type Table, tableOf } from "../../model/mapping.ts";
import type { Anchor, FileEdit, FileRuling, JudgeContext } from "../language.ts";
import { dependencyRuling } from "../lockfiles/dependency_ruling.ts";

import { parseToml } from "../parse_toml.ts";
import { dependenciesIn, DEPENDENCY_TABLES, tablesOf } from "./manifest.ts";

/** Keys of `[package]` that reach code only as `CARGO_PKG_*` variables, if at all. */
const DESCRIPTIVE =
  /^(version|authors|description|documentation|readme|homepage|repository|license(-file)?|keywords|categories|publish|metadata|include|exclude)$/;

export interface ManifestScope {
  /** The folder of its workspace. */
  readonly workspace: string;
  /** The tests that link a crate of its package. */
  readonly packageTests: readonly Anchor[];
  readonly workspaceTests: readonly Anchor[];
  /** The tests that read its package's description, and that of any package in its workspace. */
  readonly packageReaders: readonly Anchor[];
  readonly workspaceReaders: readonly Anchor[];
  /** The tests of one of its package's targets. None for a target that is gone. */
  targetTests(kind: string, name: unknown): readonly Anchor[];
}

/** What an edit to a `Cargo.toml` affects, key by key. */
export function judgeManifest(edit: FileEdit, scope: ManifestScope, context: JudgeContext): FileRuling {
  const [before, after] = [edit.before, edit.after].map((text) => text === undefined ? {} : parseToml(text));
  if (!before || !after || edit.whole) return { reason: "configures Cargo", affects: scope.workspaceTests };

  const affects: FileRuling["affects"][number][] = [];
  for (const key of changedKeys(before, after)) {
    if (DEPENDENCY_TABLES.test(key) || key === "target" || key === "badges") continue;
    if (key === "package") {
      affects.push(...packageEffects(before.package, after.package, scope.packageTests, scope.packageReaders));
    } else if (key === "workspace") {
      const [old, now] = [tableOf(before.workspace), tableOf(after.workspace)];
      affects.push(...packageEffects(old.package, now.package, scope.workspaceTests, scope.workspaceReaders));
      const others = changedKeys(old, now).filter((key) => !/^(package|dependencies|metadata)$/.test(key));
      if (others.length > 0) affects.push(...scope.workspaceTests);
    } else if (/^(test|bench|example)$/.test(key)) {
      for (const entry of differing(tablesOf(before[key]), tablesOf(after[key]))) {
        affects.push(...scope.targetTests(key, entry.name));
      }
    } else affects.push(...(/^(lib|bin|features|lints)$/.test(key) ? scope.packageTests : scope.workspaceTests));
  }

  const outside = new Set<string>();
  for (
    const [old, now, tests] of [
      [before, after, scope.packageTests],
      [tableOf(before.workspace), tableOf(after.workspace), scope.workspaceTests],
    ] as const
  ) {
    // Releasing a workspace moves the version beside each `path`, and builds the same code.
    const entries = (manifest: Table) =>
      dependenciesIn(manifest).map((entry) =>
        entry.details.path ? { ...entry, details: { ...entry.details, version: "" } } : entry
      );
    for (const { name, details } of differing(entries(old), entries(now))) {
      if (details.path || details.workspace) affects.push(...tests);
      else outside.add(name);
    }
  }
  const ruling = outside.size > 0 ? dependencyRuling("cargo", outside, scope.workspace, context) : undefined;
  return {
    reason: affects.length > 0 ? "configures Cargo" : ruling?.reason ?? "changes nothing that Cargo builds",
    affects: [...affects, ...ruling?.affects ?? []],
  };
}

function packageEffects(
  before: unknown,
  after: unknown,
  tests: readonly Anchor[],
  readers: readonly Anchor[],
): readonly Anchor[] {
  const keys = changedKeys(tableOf(before), tableOf(after));
  if (keys.length === 0) return [];
  return keys.every((key) => DESCRIPTIVE.test(key)) ? readers : tests;
}

function changedKeys(before: Table, after: Table): string[] {
  return Object.keys({ ...before, ...after }).filter((key) => !isDeepStrictEqual(before[key], after[key]));
}

/** The entries that only one of two lists holds. */
function differing<Entry>(old: Entry[], now: Entry[]): Entry[] {
  const lacking = (list: Entry[], others: Entry[]) => {
    const known = new Set(others.map((entry) => JSON.stringify(entry)));
    return list.filter((entry) => !known.has(JSON.stringify(entry)));
  };
  return [...lacking(old, now), ...lacking(now, old)];
}

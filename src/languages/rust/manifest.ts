import { type Table, tableOf } from "../../model/mapping.ts";

export const DEPENDENCY_TABLES = /^(dev[-_]|build[-_])?dependencies$/;

export function tablesOf(value: unknown): Table[] {
  return Array.isArray(value) ? value.map(tableOf) : [];
}

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function textsOf(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((entry) => typeof entry === "string") : [];
}

export interface DependencyEntry {
  /** The table that holds it, such as `dev-dependencies`. */
  readonly table: string;
  readonly platform: string;
  readonly name: string;
  readonly details: Table;
}

/** The dependencies of a package, for every platform, or those of a `[workspace]` table. */
export function dependenciesIn(manifest: Table): DependencyEntry[] {
  return [["", manifest] as const, ...Object.entries(tableOf(manifest.target))].flatMap(([platform, tables]) =>
    Object.entries(tableOf(tables)).filter(([table]) => DEPENDENCY_TABLES.test(table)).flatMap(([table, entries]) =>
      Object.entries(tableOf(entries)).map(([name, value]) => {
        return { table, platform, name, details: typeof value === "string" ? { version: value } : tableOf(value) };
      })
    )
  );
}

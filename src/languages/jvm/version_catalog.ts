import { parse } from "smol-toml";

type Table = Record<string, unknown>;

/**
 * The aliases whose meaning differs between two versions of a Gradle version catalog, with dots between their words.
 * An alias that is only added changes nothing yet. `undefined` if a version cannot be read.
 */
export function changedAliases(before: string, after: string): string[] | undefined {
  try {
    const now = resolvedEntries(parse(after));
    return [...resolvedEntries(parse(before))].filter(([key, value]) => now.get(key) !== value).map(([key]) => key);
  } catch {
    return undefined;
  }
}

/** Whether a script may use an alias, by its accessor or by a string. */
export function usesAlias(script: string, alias: string): boolean {
  const words = alias.replace(/^(?:versions|bundles|plugins)\./, "").split(".").map(RegExp.escape).join("[-_.]");
  return new RegExp(`\\w\\.${RegExp.escape(alias)}\\b|["']${words}["']`).test(script);
}

function resolvedEntries(catalog: Table): Map<string, string> {
  const entries = new Map<string, string>();
  const accessor = (alias: string) => alias.replace(/[-_]/g, ".");
  for (const section of ["versions", "libraries", "plugins", "bundles"]) {
    for (const [alias, value] of Object.entries(catalog[section] ?? {})) {
      const references: string[] = section === "bundles" ? value : [`versions.${value.version?.ref}`];
      const key = accessor(section === "libraries" ? alias : `${section}.${alias}`);
      entries.set(key, JSON.stringify([value, references.map((reference) => entries.get(accessor(reference)))]));
    }
  }
  return entries;
}

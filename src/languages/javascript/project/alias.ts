export interface Alias {
  /** A string fits a whole specifier or its leading folders. */
  readonly find: string | RegExp;
  /** An absolute path that starts with `ROOT`, or another specifier. */
  readonly replacement: string;
  /** The replacement stands for all of the specifier, as in Jest, and not just for the part that fits. */
  readonly isWhole?: boolean;
}

/** What an alias makes of a specifier, if it fits. */
export function applyAlias({ find, replacement, isWhole }: Alias, specifier: string): string[] {
  if (typeof find === "string") {
    const fits = specifier === find || specifier.startsWith(find.endsWith("/") ? find : `${find}/`);
    return fits ? [replacement + specifier.slice(find.length)] : [];
  }
  const match = new RegExp(find.source, find.flags.replace("g", "")).exec(specifier);
  if (!match) return [];
  return [
    isWhole ? replacement.replace(/\$(\d+)/g, (_, group) => match[group] ?? "") : specifier.replace(find, replacement),
  ];
}

/** A registry whose packages are followed to the files that import them. It is the prefix of an `outside` target. */
export type EcosystemName = "npm" | "pypi" | "go" | "cargo";

/** What is known of a registry's packages without installing any. Each function takes a normalised name. */
export interface Ecosystem {
  /** The `language` of the runners that load its packages. */
  readonly language: string;
  /** One spelling for all that the registry takes as the same name. */
  normalise(name: string): string;
  /** Which of the names that source imports are this package's for certain. */
  importsOf(name: string, imported: ReadonlySet<string>): string[];
  /** More names whose loading may run it: a likely spelling, or a library that picks it up when it is installed. */
  alsoLoadedAs?(name: string, imported: ReadonlySet<string>): string[];
  /** It acts on tests that never import it: a runner, a plug-in, a compiler, or what a compiler injects. */
  isTool(name: string): boolean;
  /** Tools act even when only another package asks for them, as plug-ins that are found by entry point do. */
  readonly findsIndirectTools?: boolean;
  /** It only checks or publishes code, so a test is affected only by importing it. */
  isIdle?(name: string): boolean;
  /** It holds nothing but types. */
  isTypesOnly?(name: string): boolean;
}

/** A test of whole names against a list of words, in which `*` stands for anything. */
export function namesMatching(patterns: string): (name: string) => boolean {
  const choices = words(patterns).map((pattern) => pattern.split("*").map(RegExp.escape).join(".*"));
  const expression = new RegExp(`^(?:${choices.join("|")})$`);
  return (name) => expression.test(name);
}

/** Reads a table with a row a line: a name, then the names that belong to it. */
export function nameTable(rows: string): ReadonlyMap<string, readonly string[]> {
  return new Map(rows.trim().split("\n").map(words).map(([name, ...values]) => [name, values]));
}

function words(text: string): string[] {
  return text.trim().split(/\s+/);
}

// What the extractor and the project say to each other.
//
// C has no modules: a name means whatever the preprocessor and the linker find in the program. So code raises a signal
// for each name in it, a definition listens for its name, and a test hears only the files that its program is built from.

export const DECLARES = { main: "main", tests: "tests", classes: "classes", table: "table:" } as const;

/** Resolves to the headers that have classes, which other files extend and define members of. */
export const HEADERS = "(headers)";
/** Resolves to all that is linked with a test. */
export const PROGRAM = "(program)";
/** `#include MACRO`, which may be any header. */
export const COMPUTED = "(computed)";

export const STARTS_PROGRAM = "cpp:(starts a program)";

/** Raised by the tests that are built with a CMake target. */
export function targetSignal(name: string): string {
  return `cpp:(target ${name})`;
}

export function nameSignal(name: string): string {
  return `cpp:${name}`;
}

/** Raised by code that is expanded in another file, where it can see even what is private to that file. */
export function expansionSignal(name: string): string {
  return `cpp:#${name}`;
}

/** A name that `##` builds meets its definition at this many of its first or last characters. */
const AFFIX_LENGTHS = [4, 2, 1];

/** The signal for every name that starts, or ends, with `part`. */
export function pasteSignal(part: string, side: "start" | "end"): string {
  const length = AFFIX_LENGTHS.find((length) => length <= part.length)!;
  return side === "start" ? `cpp:${part.slice(0, length)}*` : `cpp:*${part.slice(-length)}`;
}

/** The signals of all the pasted names that may be this one. */
export function pasteSignalsFor(name: string): string[] {
  return AFFIX_LENGTHS.filter((length) => length < name.length)
    .flatMap((length) => [pasteSignal(name.slice(0, length), "start"), pasteSignal(name.slice(-length), "end")]);
}

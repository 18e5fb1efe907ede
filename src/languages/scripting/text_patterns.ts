// A pattern is what is known of a computed string, with `*` for the rest.
import { LocalScopes } from "../local_scopes.ts";

/** Starts a pattern at the folder of the file that holds it. */
export const HERE = "\u0001";
/** A file's own path. Facts do not know its name, which code only ever strips. */
export const THIS_FILE = `${HERE}/_`;

/** Longer text names nothing. */
export const MAX_TEXT = 200;

export function joinTexts(parts: readonly string[], separator = ""): string {
  return parts.join(separator).replace(/\*+/g, "*");
}

/** The pattern of what a `printf` format gives. */
export function formatted(format: string): string {
  return joinTexts([format.replace(/%(?:\d+\$)?[sd]|%[{<]\w+[}>]s?/g, "*")]);
}

/** The pattern as the linker takes a member's name: with one `*` at most, and that alone if it is no name. */
export function memberPattern(text: string): string {
  return /^[\p{L}\p{N}_*]+[?!=]?$/u.test(text) ? text.replace(/\*.*\*/, "*") : "*";
}

/** Whether a string that is not known to name a member says enough about one to be taken for its name. */
export function suggestsMember(text: string): boolean {
  return /\p{L}/u.test(text) && (!text.includes("*") || /^[^*]{2}|[^*]{2}$/.test(text));
}

/** Local variables, with the pattern of the text that each may hold. */
export class TextLocals extends LocalScopes<{ text: string }> {
  /** A variable that is given two values may hold any. */
  assign(name: string, text = "*"): void {
    const known = this.get(name);
    if (!known) this.add(name, { text: text.length > MAX_TEXT ? "*" : text });
    else if (known.text !== text) known.text = "*";
  }

  textOf(name: string): string {
    return this.get(name)?.text ?? "*";
  }
}

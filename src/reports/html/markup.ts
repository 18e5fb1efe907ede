import { terminalText } from "../escape.ts";

/** HTML that is safe to put in a page as it is. */
export class Markup {
  constructor(readonly text: string) {}
}

/** `false` and `undefined` give nothing, for conditions. */
export type Content = Markup | string | number | false | undefined | readonly Content[];

const ENTITIES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

/** A template in which every string stays text, in an element or in a quoted attribute. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Markup {
  // The source's indentation would be a third of a long list's bytes.
  return new Markup(parts.map((part, at) => part.replace(/\n\s+/g, "\n") + written(values[at])).join(""));
}

function written(content: Content): string {
  if (content === undefined || content === false) return "";
  if (content instanceof Markup) return content.text;
  if (typeof content === "object") return content.map(written).join("");
  return terminalText(String(content)).replace(/[&<>"']/g, (character) => ENTITIES[character]);
}

/** A share of a whole as a CSS length. */
export function percent(part: number, whole: number): string {
  return `${(100 * part / whole).toFixed(2)}%`;
}

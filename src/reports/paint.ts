const CODES = { bold: [1, 22], dim: [2, 22], red: [31, 39], green: [32, 39], yellow: [33, 39], cyan: [36, 39] };

/** Styles text that is already safe for a terminal. */
export type Paint = (style: keyof typeof CODES, text: string) => string;

export const PLAIN: Paint = (_style, text) => text;

export const COLOURED: Paint = (style, text) =>
  text === "" ? "" : `\x1b[${CODES[style][0]}m${text}\x1b[${CODES[style][1]}m`;

/** The columns that painted text takes on a terminal. */
export function displayWidth(text: string): number {
  // deno-lint-ignore no-control-regex
  const bare = text.replace(/\x1b\[\d+m/g, "");
  if (/^[ -~]*$/.test(bare)) return bare.length;
  const wide = bare.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/gu);
  return [...bare.replace(/\p{M}/gu, "")].length + (wide?.length ?? 0);
}

// File names and manifest text are the user's, or a pull request's. These keep them text wherever they are shown.

/** Controls, line separators, and the marks that reorder what a reader sees. */
const UNPRINTABLE = /[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

const SHORT_ESCAPES: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** One line that cannot drive a terminal, nor a CI runner, which takes `::name::` and `##[name]` for commands. */
export function terminalText(text: string): string {
  return text
    .replace(UNPRINTABLE, (character) => SHORT_ESCAPES[character] ?? unicodeEscape(character))
    .replace(/:(?=:)(?<=^\s*:)|#(?=#(vso)?\[)/g, unicodeEscape);
}

/** Indented JSON that cannot drive a terminal either, with its final line end. */
export function jsonText(value: unknown): string {
  const json = JSON.stringify(value, null, 2);
  return `${json.replace(/[\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g, unicodeEscape)}\n`;
}

/** Prose for the middle of a Markdown line or a table cell. It makes no markup, link, mention or formula. */
export function markdownText(text: string): string {
  return terminalText(text)
    .replace(/[\\`*[\]|~$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&")
    .replace(/[&<>]/g, (character) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[character]!)
    // Hosts find mentions, issue numbers and addresses after they unescape, so only a word joiner stops them.
    .replace(/[@#](?=\w)|:(?=\/\/)|www(?=\.)/gi, "$&&#8288;");
}

/** A Markdown code span. In a table cell a bar ends the cell even inside one, unless it is escaped. */
export function markdownCode(text: string, options: { inTable?: boolean } = {}): string {
  let shown = terminalText(text);
  if (options.inTable) shown = shown.replace(/(\\*)\|/g, "$1$1\\|");
  const ticks = "`".repeat(longestTickRun(shown) + 1);
  const padding = shown === "" || /^[` ]|[` ]$/.test(shown) ? " " : "";
  return `${ticks}${padding}${shown}${padding}${ticks}`;
}

/** A fenced Markdown block that none of its lines can close. */
export function markdownBlock(lines: readonly string[], language = ""): string {
  const body = lines.map(terminalText).join("\n");
  const fence = "`".repeat(Math.max(3, longestTickRun(body) + 1));
  return `${fence}${language}\n${body}\n${fence}`;
}

function longestTickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

/** One word of a POSIX shell. */
export function shellWord(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) && !/^\w+\+?=/.test(word)
    ? word
    : `'${word.replaceAll("'", `'\\''`)}'`;
}

import { bytesOf, textOf } from "../bytes.ts";

/** Characters of arguments in one call. Windows allows 32,767 for the whole command line. */
const MAX_ARGUMENTS_LENGTH = 24_000;

/** A byte of a name that is not UTF-8 stands as U+F7xx, so that names stay apart and can be handed back to git. */
const RAW_BYTE = /[\uf780-\uf7ff]/g;
const RAW_BYTE_OFFSET = 0xf700;

const strictDecoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export function decodePath(bytes: Uint8Array): string {
  try {
    return strictDecoder.decode(bytes);
  } catch {
    return Array.from(bytes, (byte) => String.fromCharCode(byte < 0x80 ? byte : RAW_BYTE_OFFSET + byte)).join("");
  }
}

/** The fields of `-z` output. */
export function splitFields(output: Uint8Array): string[] {
  const text = textOf(output);
  if (!text.includes("\ufffd")) return text.split("\0").slice(0, -1);
  const fields = [];
  for (let start = 0, end; (end = output.indexOf(0, start)) >= 0; start = end + 1) {
    fields.push(decodePath(output.subarray(start, end)));
  }
  return fields;
}

/** In C's quotes, for commands that read a path a line. */
export function quotePath(path: string): string {
  const escaped = path.replace(/[^ -~]|["\\]/gu, (character) => {
    const bytes = character.search(RAW_BYTE) === 0 ? [character.charCodeAt(0) - RAW_BYTE_OFFSET] : bytesOf(character);
    return Array.from(bytes, (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  });
  return `"${escaped}"`;
}

/** A pathspec that matches the path. An argument cannot hold a raw byte, so such a name may match others too. */
export function pathspecOf(path: string): string {
  return `:(glob)${path.replace(/[\\*?[]/g, "\\$&").replace(RAW_BYTE, "?")}`;
}

/** Splits paths into lists that each fit a command line. */
export function commandLinesOf(paths: Iterable<string>): string[][] {
  const lists: string[][] = [];
  let length = Infinity;
  for (const path of paths) {
    if (length > MAX_ARGUMENTS_LENGTH) {
      lists.push([]);
      length = 0;
    }
    lists.at(-1)!.push(path);
    length += path.length + 12;
  }
  return lists;
}

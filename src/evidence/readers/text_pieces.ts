import { ReportFault } from "../report.ts";

const LONGEST_LINE = 1 << 20;

/** Text as it arrives, without a byte order mark. */
export async function* textPieces(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const piece of bytes) yield decoder.decode(piece, { stream: true });
}

/** Visits each line that is not blank, trimmed, with its number. */
export async function forEachLine(
  pieces: AsyncIterable<string>,
  visit: (line: string, number: number) => void,
): Promise<void> {
  let number = 0;
  let rest = "";
  const take = (line: string) => {
    number++;
    if (line !== "") visit(line, number);
  };
  for await (const piece of pieces) {
    // A piece may end between the two halves of a Windows line end.
    const lines = (rest + piece).split(/\r?\n|\r(?!$)/);
    rest = lines.pop()!;
    for (const line of lines) take(line.trim());
    if (rest.length > LONGEST_LINE) throw new ReportFault(`line ${number + 1} is longer than 1 MiB`);
  }
  take(rest.trim());
}

/** A copy that does not keep alive the whole piece of text that it was cut from, as V8's substrings do. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}

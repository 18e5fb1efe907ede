import { countUpTo } from "../model/sorted.ts";

/** A file's text, which finds the line of an offset. */
export class SourceText {
  #lineStarts: number[] | undefined;

  constructor(readonly text: string) {}

  /** The line, from 1, that holds an offset. */
  lineAt(offset: number): number {
    return countUpTo(this.#lineStarts ??= lineStarts(this.text), offset);
  }
}

function lineStarts(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return starts;
}

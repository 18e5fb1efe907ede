import { ReportFault } from "../report.ts";

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's own message quotes the text.
    const line = /\(line (\d+)/.exec((error as Error).message)?.[1];
    throw new ReportFault(`it is cut short, or is not valid JSON${line ? ` at line ${line}` : ""}`);
  }
}

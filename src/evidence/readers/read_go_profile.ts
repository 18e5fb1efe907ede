import { coverageOf, type CoverageReport, type FileCoverage, ReportFault, traceOf } from "../report.ts";
import { detached, forEachLine } from "./text_pieces.ts";

/** `file:line.column,line.column statements count`, from the right because a path may hold a colon. */
const BLOCK = /:(\d+)\.\d+,\d+\.\d+ \d+ (\d+)$/;

/** What `go test -coverprofile` writes. Profiles that were joined end to end repeat the `mode` line. */
export async function readGoProfile(pieces: AsyncIterable<string>): Promise<CoverageReport> {
  const files = new Map<string, FileCoverage>();
  await forEachLine(pieces, (line, number) => {
    if (/^mode: (set|count|atomic)$/.test(line)) return;
    const block = BLOCK.exec(line);
    if (!block) throw new ReportFault(`line ${number} is cut short, or is not a block of a Go cover profile`);
    const file = coverageOf(files, detached(line.slice(0, block.index)));
    // A block lies within one function, so its first line is enough.
    (file.watched ??= []).push(Number(block[1]));
    const { lines } = traceOf(file, "");
    if (Number(block[2]) > 0) lines.push(Number(block[1]));
  });
  return { kind: "coverage", format: "go", files };
}

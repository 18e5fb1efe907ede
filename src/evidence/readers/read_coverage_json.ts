import * as z from "zod";
import { coverageOf, type CoverageReport, type FileCoverage, ReportFault, traceOf } from "../report.ts";
import { parseJson } from "./parse_json.ts";

const Lines = z.array(z.int());

const CoverageJson = z.object({
  files: z.record(
    z.string(),
    z.object({
      executed_lines: Lines,
      missing_lines: Lines.optional(),
      excluded_lines: Lines.optional(),
      /** Only with `--show-contexts`. */
      contexts: z.record(z.string().regex(/^\d+$/), z.array(z.string())).default({}),
    }),
  ),
});

/** What `coverage json` writes. */
export function readCoverageJson(text: string): CoverageReport {
  const parsed = CoverageJson.safeParse(parseJson(text));
  if (!parsed.success) throw new ReportFault("it is JSON, but not a report of coverage.py's");
  const files = new Map<string, FileCoverage>();
  for (const [path, entry] of Object.entries(parsed.data.files)) {
    const file = coverageOf(files, path);
    file.watched = entry.missing_lines && [...entry.executed_lines, ...entry.missing_lines];
    file.excluded = entry.excluded_lines;
    for (const [line, contexts] of Object.entries(entry.contexts)) {
      for (const context of contexts) traceOf(file, context).lines.push(Number(line));
    }
    for (const line of entry.executed_lines) {
      if (!entry.contexts[line]?.length) traceOf(file, "").lines.push(line);
    }
  }
  return { kind: "coverage", format: "coverage.py", files };
}

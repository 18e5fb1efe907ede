import { coverageOf, type FileCoverage, noteFunction, ReportFault, traceOf } from "../report.ts";
import type { ElementReader } from "./read_xml.ts";
import { detached } from "./text_pieces.ts";

export function coberturaReader(): ElementReader {
  const files = new Map<string, FileCoverage>();
  const sources: string[] = [];
  let file: FileCoverage | undefined;
  /** Istanbul gives each function one line, its first, with the count of its calls. */
  let countsCalls = false;
  return {
    open(element, { filename, number, hits }, path) {
      if (element === "class") {
        if (!filename) throw new ReportFault("it is not Cobertura: a <class> has no filename");
        file = coverageOf(files, detached(filename));
      } else if (element === "method") countsCalls = hits !== undefined;
      else if (element === "line") {
        const line = Number(number);
        const count = parseFloat(hits ?? "");
        if (!file || !Number.isInteger(line) || Number.isNaN(count)) {
          throw new ReportFault("it is not Cobertura: a <line> lacks its class, number or hits");
        }
        (file.watched ??= []).push(line);
        const trace = traceOf(file, "");
        if (count !== 0) trace.lines.push(line);
        if (countsCalls && path.includes("method")) noteFunction(trace, line, count !== 0);
      }
    },
    close(element) {
      if (element === "class") file = undefined;
    },
    text(text, path) {
      if (path.at(-1) === "source") sources.push(detached(text.trim()));
    },
    report: () => ({ kind: "coverage", format: "cobertura", files, sources }),
  };
}

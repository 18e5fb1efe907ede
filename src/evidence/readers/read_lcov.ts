import { remember } from "../../model/collections.ts";
import {
  coverageOf,
  type CoverageReport,
  type FileCoverage,
  noteFunction,
  ReportFault,
  type Trace,
  traceOf,
} from "../report.ts";
import { detached, forEachLine } from "./text_pieces.ts";

/** One `SF` to its `end_of_record`. */
interface Section {
  watch(line: number): void;
  readonly trace: Trace;
  /** The first line of each function, by its name or, from LCOV 2.2, its index. */
  readonly starts: Map<string, number[]>;
  readonly called: Set<string>;
}

export async function readLcov(pieces: AsyncIterable<string>): Promise<CoverageReport> {
  const files = new Map<string, FileCoverage>();
  const indexes = new Map<FileCoverage, Set<number>>();
  let test = "";
  let section: Section | undefined;
  await forEachLine(pieces, (line, number) => {
    if (line.startsWith("#")) return;
    const colon = line.indexOf(":");
    const key = colon < 0 ? line : line.slice(0, colon);
    const value = line.slice(colon + 1);
    if (key === "TN") test = detached(value.trim());
    else if (key === "SF") {
      if (section) throw new ReportFault(`it is cut short: the record before line ${number} has no end_of_record`);
      const file = coverageOf(files, detached(value));
      section = { watch: watcherOf(file, indexes), trace: traceOf(file, test), starts: new Map(), called: new Set() };
    } else if (key === "end_of_record") {
      if (section) close(section);
      section = undefined;
    } else if (!section || colon < 0 || !take(section, key, value)) {
      throw new ReportFault(`line ${number} is cut short, or is not LCOV`);
    }
  });
  if (section) throw new ReportFault("it is cut short: the last record has no end_of_record");
  if (files.size === 0) throw new ReportFault("it is cut short: it names no source file");
  return { kind: "coverage", format: "lcov", files };
}

/**
 * Adds one record's lines to those that are watched. Each test's record mostly lists the same lines again, so a set of
 * them, which takes four times the memory, is only made for a file whose records differ.
 */
function watcherOf(file: FileCoverage, indexes: Map<FileCoverage, Set<number>>): (line: number) => void {
  if (!file.watched) {
    const first: number[] = file.watched = [];
    return (line) => first.push(line);
  }
  const { watched } = file;
  let at = 0;
  return (line) => {
    if (watched[at++] === line) return;
    const known = remember(indexes, file, () => new Set(watched));
    if (!known.has(line)) watched.push(line);
    known.add(line);
  };
}

/** Whether the entry is well formed. */
function take({ watch, trace, starts, called }: Section, key: string, value: string): boolean {
  if (key === "DA") {
    const comma = value.indexOf(",");
    const line = Number(value.slice(0, Math.max(0, comma)));
    // A checksum may follow the count.
    const count = parseFloat(value.slice(comma + 1));
    if (comma < 1 || !Number.isInteger(line) || Number.isNaN(count)) return false;
    watch(line);
    // gcov's counts can overflow into the negative.
    if (count !== 0) trace.lines.push(line);
  } else if (key === "FN" || key === "FNL") {
    const entry = (key === "FN" ? /^(?<line>\d+),(?:\d+,)?(?<id>.*)/ : /^(?<id>\d+),(?<line>\d+)/).exec(value)?.groups;
    if (!entry) return false;
    remember(starts, entry.id, () => []).push(Number(entry.line));
  } else if (key === "FNDA" || key === "FNA") {
    const entry = (key === "FNDA" ? /^(?<count>[^,]+),(?<id>.*)/ : /^(?<id>\d+),(?<count>[^,]+)/).exec(value)?.groups;
    if (!entry) return false;
    if (Number(entry.count) !== 0) called.add(entry.id);
  }
  return /^[A-Z]+$/.test(key);
}

function close({ trace, starts, called }: Section): void {
  for (const [id, lines] of starts) for (const line of lines) noteFunction(trace, line, called.has(id));
}

import { UserError } from "../model/user_error.ts";

/** One test in what a runner printed. */
export interface PrintedResult {
  /** As the runner wrote it. */
  readonly file: string;
  /** pytest's id within the file, or Jest's titles joined by spaces. Absent where the whole file failed. */
  readonly name?: string;
  readonly passed: boolean;
  readonly durationMs?: number;
}

const ID = String.raw`(?<file>\S.*?\.py)(?:::(?<name>[^\s[]+(?:\[.*?\])?))`;
const OUTCOME = "(?<outcome>PASSED|FAILED|ERROR|XPASS|XFAIL|SKIPPED)";
/** pytest-xdist puts the outcome first. The summary at the end does too, but only repeats. */
const XDIST_LINE = new RegExp(String.raw`^\[gw\d+\] (?:\[ *\d+%\] )?${OUTCOME} ${ID}\s*$`);
const VERBOSE_LINE = new RegExp(String.raw`^${ID}(?: <- \S+)? (?:${OUTCOME}(?= |$))?`);
/** With `-s` or live logs, a test's own output comes between its id and its outcome. */
const LATE_OUTCOME = new RegExp(String.raw`^${OUTCOME}(?: +\(.*\))?(?: +\[ *\d+%\])?\s*$`);
const FAILED_IMPORT = /^ERROR (\S+\.py)(?: - |$)/;

/** Reads the output of `pytest -v`, or of Jest's `--json`, which Vitest's JSON reporter follows. Skips are left out. */
export function readRunnerOutput(output: string): PrintedResult[] {
  // deno-lint-ignore no-control-regex
  const lines = output.replace(/\x1b\[[\d;]*m/g, "").split(/\r\n?|\n/);
  const results = jestResults(lines) ?? pytestResults(lines);
  if (results) return results;
  throw new UserError("Cannot record from standard input: it holds no test result", {
    hint: "Pipe in `pytest -v`, `jest --json` or `vitest run --reporter=json`. For JUnit XML, use `record`",
  });
}

function pytestResults(lines: readonly string[]): PrintedResult[] | undefined {
  const results = new Map<string, PrintedResult | undefined>();
  let waiting: Record<string, string> | undefined;
  for (const line of lines) {
    const file = FAILED_IMPORT.exec(line)?.[1];
    if (file) results.set(file, { file, passed: false });
    const named = line.includes(".py::") ? (XDIST_LINE.exec(line) ?? VERBOSE_LINE.exec(line))?.groups : undefined;
    const test = named ?? waiting;
    const outcome = named ? named.outcome : LATE_OUTCOME.exec(line)?.groups?.outcome;
    waiting = outcome ? undefined : test;
    if (!test || !outcome) continue;
    const id = `${test.file}::${test.name}`;
    // A test that passes and then fails to tear down is printed twice.
    const passed = outcome !== "FAILED" && outcome !== "ERROR" && results.get(id)?.passed !== false;
    results.set(id, outcome === "SKIPPED" ? undefined : { file: test.file, name: test.name, passed });
  }
  return results.size === 0 ? undefined : [...results.values()].filter((result) => result !== undefined);
}

interface JestFile {
  name: string;
  status?: string;
  assertionResults?: { fullName?: string; title?: string; status: string; duration?: number | null }[];
}

/** Package managers and the tests themselves print around the JSON. */
function jestResults(lines: readonly string[]): PrintedResult[] | undefined {
  const oneLine = lines.findLast((line) => line.startsWith("{") && line.includes('"testResults"'));
  const text = oneLine ?? lines.slice(lines.indexOf("{"), lines.lastIndexOf("}") + 1).join("\n");
  if (!text.includes('"testResults"')) return undefined;
  try {
    return (JSON.parse(text).testResults as JestFile[]).flatMap(
      ({ name: file, status, assertionResults = [] }): PrintedResult[] => {
        if (assertionResults.length === 0) return status === "failed" ? [{ file, passed: false }] : [];
        return assertionResults.filter(({ status }) => status === "passed" || status === "failed").map((test) => ({
          file,
          name: (test.fullName ?? test.title)!.trim(),
          passed: test.status === "passed",
          durationMs: typeof test.duration === "number" ? test.duration : undefined,
        }));
      },
    );
  } catch (cause) {
    throw new UserError(`Cannot read Jest's JSON on standard input: ${(cause as Error).message}`, { cause });
  }
}

import type { CaseLocator } from "../../evidence/locate_cases.ts";
import { testRuns } from "../../evidence/test_runs.ts";
import { rounded } from "../../insight/rounded.ts";
import { parseTestId } from "../../model/test_id.ts";
import { UserError } from "../../model/user_error.ts";
import type { Workspace } from "../workspace.ts";
import { originOf, readReportOfKind } from "./named_report.ts";
import { readJsonFile } from "./named_text.ts";

type Timing = { readonly id: string; readonly target: string; readonly seconds: number };

/** The seconds of each target, from JUnit reports and JSON objects. Of two times for one test, the later counts. */
export async function loadTimings(
  workspace: Workspace,
  names: readonly string[],
  targets: { readonly ids: ReadonlySet<string>; readonly locator: CaseLocator },
  warn: (message: string) => void,
): Promise<Map<string, number>> {
  const byTest = new Map<string, Timing>();
  for (const name of names) {
    const timings = await isJson(workspace, name)
      ? await jsonTimings(workspace, name, targets.ids, targets.locator)
      : await junitTimings(workspace, name, targets.locator);
    if (timings.length === 0) warn(`No duration in ${JSON.stringify(name)} is that of a test here`);
    for (const timing of timings) byTest.set(timing.id, timing);
  }
  const seconds = new Map<string, number>();
  for (const timing of byTest.values()) seconds.set(timing.target, (seconds.get(timing.target) ?? 0) + timing.seconds);
  return new Map([...seconds].map(([target, total]) => [target, rounded(total, 3)]));
}

async function isJson(workspace: Workspace, name: string): Promise<boolean> {
  for await (const piece of workspace.streamFile(name)) {
    const start = new TextDecoder().decode(piece).trimStart();
    if (start !== "") return /^[{[]/.test(start);
  }
  return false;
}

async function junitTimings(workspace: Workspace, name: string, locator: CaseLocator): Promise<Timing[]> {
  const { report: { cases }, origin } = await readReportOfKind(workspace, name, "results");
  return testRuns(cases, await locator.locate(cases, origin))
    .flatMap(({ id, files, seconds }) =>
      files.length === 1 && seconds !== undefined ? [{ id, target: files[0], seconds }] : []
    );
}

async function jsonTimings(
  workspace: Workspace,
  name: string,
  ids: ReadonlySet<string>,
  locator: CaseLocator,
): Promise<Timing[]> {
  const hint = 'Give JUnit XML, or an object like {"tests/test_a.py": 1.5}';
  const json = await readJsonFile(workspace, name, "the timings", hint);
  const entries = Object.entries(json as Record<string, number>);
  const wrong = entries.find(([, seconds]) => !Number.isFinite(seconds) || seconds < 0);
  if (wrong || Array.isArray(json)) {
    const cause = Array.isArray(json)
      ? "it is a list"
      : `${JSON.stringify(wrong![0])} is not given a number of seconds`;
    throw new UserError(`Cannot read the timings in ${JSON.stringify(name)}: ${cause}`, { hint });
  }
  const files = locator.byPath.match(entries.map(([id]) => parseTestId(id).path), originOf(workspace, name));
  return entries.flatMap(([id, seconds]) => {
    const targets = ids.has(id) ? [id] : files.get(parseTestId(id).path)!;
    return targets.length === 1 ? [{ id, target: targets[0], seconds }] : [];
  });
}

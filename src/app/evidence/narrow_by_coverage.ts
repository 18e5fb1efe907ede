import type { Measurement } from "../../evidence/measurement.ts";
import { areBodyEdits, type Difference, isUntouched } from "../../evidence/narrow_tests.ts";
import { append, remember } from "../../model/collections.ts";
import type { Impact } from "../../model/impact.ts";
import type { Change, Snapshot } from "../../model/snapshot.ts";
import { UserError } from "../../model/user_error.ts";
import { pathPolicy } from "../../plan/changed_paths.ts";
import { manualLinks } from "../../plan/links.ts";
import { CodeIndex } from "../code_index.ts";
import type { EvidenceRequest } from "../load_plan_evidence.ts";
import { snapshotText } from "../records/measurements.ts";
import type { ChangeCoverage } from "./apply_coverage.ts";
import { readSources, SnapshotSources } from "./snapshot_sources.ts";

type Request = EvidenceRequest & { readonly impact: Impact };

/** Each measured snapshot costs one more analysis. Tests that were last measured on others are simply run. */
const MOST_SNAPSHOTS = 8;

const REASON = "its coverage shows that it runs none of the changed functions";

/**
 * The test files that the graph selects and their own coverage rules out. A test must be untouched both by the change
 * and by all that has happened since it was measured, which may have led it somewhere new.
 */
export async function narrowByCoverage(
  request: Request,
  own: ChangeCoverage,
  look: (change: Change, impact: Impact) => Promise<ChangeCoverage>,
  failing: ReadonlySet<string> | undefined,
): Promise<Map<string, string>> {
  const { workspace, change, impact, rules } = request;
  const planned = await differenceOf(request, change, impact, own);
  if (!planned) return new Map();
  const measured = byTest(own.measurements);
  // A test that failed stopped early, so its coverage is not all that it runs.
  const cleared = new Set(
    [...impact.reached.keys()].filter((test) =>
      !failing?.has(test) && measured.has(test) && isUntouched(test, measured.get(test)!, planned)
    ),
  );

  const policyOf = pathPolicy(rules);
  const texts = new Map<Snapshot, string>();
  const groups = Map.groupBy(
    own.measurements,
    ({ snapshot }) => remember(texts, snapshot, () => snapshotText(snapshot)),
  );
  groups.delete(snapshotText(change.base));
  // The plan's own index, and the stored graph, stay at the base.
  const index = new CodeIndex(workspace, { storesGraphs: false });
  let analysed = 0;
  for (const group of [...groups.values()].reverse()) {
    const tests = [...byTest(group).keys()].filter((test) => cleared.has(test));
    const since = tests.length > 0 && analysed++ < MOST_SNAPSHOTS && await changeSince(request, group[0].snapshot);
    let isClear = (_test: string) => false;
    if (since) {
      const options = { links: manualLinks(rules), ignored: (path: string) => policyOf(path) === "ignored" };
      const { impact } = await index.analyse(since, options);
      const coverage = await look(since, impact);
      const drift = await differenceOf(request, since, impact, coverage);
      const measured = byTest(coverage.measurements);
      isClear = (test) => drift !== undefined && measured.has(test) && isUntouched(test, measured.get(test)!, drift);
    }
    for (const test of tests) if (!isClear(test)) cleared.delete(test);
  }
  keepOneThatCompiles(impact, cleared);
  return new Map([...cleared].map((test) => [test, REASON]));
}

function byTest(measurements: readonly Measurement[]): Map<string, Measurement[]> {
  const measured = new Map<string, Measurement[]>();
  for (const measurement of measurements) for (const test of measurement.tests) append(measured, test, measurement);
  return measured;
}

/** `undefined` if something changed that may act on any test unseen: a tracked, unknown or linked path. */
async function differenceOf(
  request: Request,
  change: Change,
  impact: Impact,
  { covered }: ChangeCoverage,
): Promise<Difference | undefined> {
  const policyOf = pathPolicy(request.rules);
  const isOpaque = (path: string) =>
    policyOf(path) === "tracked" || (policyOf(path) === "ordinary" && impact.paths.get(path)?.kind === "unknown");
  if (impact.links.size > 0 || change.files.some(({ path }) => isOpaque(path))) return undefined;

  const units = Map.groupBy(impact.units, ({ path }) => path);
  const files = change.files.filter(({ path, whole }) =>
    !whole && units.get(path)?.every((u) => u.change === "edited")
  );
  const before = await readSources(request, files.map(({ path, before }) => [path, before]));
  const after = await readSources(request, files.map(({ path, after }) => [path, after]));
  const bodyEdits = [...units].filter(([path, changed]) =>
    before.has(path) && after.has(path) && areBodyEdits(changed, before.get(path)!, after.get(path)!)
  );
  return {
    impact,
    covered,
    bodyEdits: new Map(bodyEdits.map(([path, changed]) => [path, changed.map(({ name }) => name)])),
  };
}

async function changeSince(request: Request, base: Snapshot): Promise<Change | undefined> {
  const { head } = request.change;
  const after = (await SnapshotSources.open(request, head)).files;
  try {
    const before = (await SnapshotSources.open(request, base)).files;
    const files = [...new Set([...before.keys(), ...after.keys()])].sort()
      .map((path) => ({ path, before: before.get(path), after: after.get(path) }))
      .filter(({ before, after }) => before?.blob !== after?.blob || before?.mode !== after?.mode);
    return { base, head, files };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    request.warn("Coverage narrows nothing where this clone lacks the commit that it was measured on");
  }
}

/** A function that no test runs can still fail to compile. */
function keepOneThatCompiles({ runners, reached }: Impact, cleared: Set<string>): void {
  const compiling = runners.filter(({ checksTypes }) => checksTypes).flatMap(({ tests }) => tests);
  const byPath = new Map<string, string[]>();
  for (const test of compiling) for (const path of reached.get(test)?.paths ?? []) append(byPath, path, test);
  for (const tests of byPath.values()) if (tests.every((test) => cleared.has(test))) cleared.delete(tests[0]);
}

import { parseTestId } from "../model/test_id.ts";
import type { CaseLocator, NamedCase } from "./locate_cases.ts";
import type { TraceOwner } from "./map_coverage.ts";
import type { Origin } from "./path_matcher.ts";

/** pytest-cov ends each name with the phase of the test. */
const PHASE = /\|(setup|run|teardown)$/;

/**
 * Whose each trace of a report is. `owner` is the target that the user says ran: every trace is its own, unless it
 * names another test. `declared` holds the ids of declared targets, which a trace may be named after.
 */
export async function traceOwners(
  names: readonly string[],
  { owner, declared }: { owner?: string; declared: ReadonlySet<string> },
  locator: CaseLocator,
  origin: Origin,
): Promise<Map<string, TraceOwner>> {
  const named = names.filter((name) => name !== "" && !declared.has(name));
  const located = await locator.locate(named.map(caseOf), origin);
  const files = new Map(named.map((name, at) => [name, located[at].files]));
  const hasTests = located.some(({ files }) => files.length > 0);
  return new Map(names.map((name): [string, TraceOwner] => {
    const found = declared.has(name) ? [name] : files.get(name) ?? [];
    const isCertain = found.length === 1 || (owner !== undefined && !hasTests);
    // A declared target owns all that its command ran, in whichever file.
    const owns = owner !== undefined && (found.length === 0 || declared.has(owner));
    return [name, {
      tests: [...found.length === 1 ? found : [], ...owns ? [owner] : []],
      isShared: !isCertain,
      fixturesOf: /\|(setup|teardown)$/.test(name) ? name.replace(PHASE, "") : undefined,
    }];
  }));
}

/** A node id, a path, or coverage.py's own `module.Class.function`. A static context may come first, before a bar. */
function caseOf(context: string): NamedCase {
  const name = context.replace(PHASE, "").replace(/^[^|:[]*\|/, "");
  const { path, idInFile = "" } = parseTestId(name);
  const isPath = path !== name || /[\\/]|\.(py|[cm]?[jt]sx?|rb|php|go|rs|dart)$/.test(path);
  return isPath ? { file: path, classname: "", suite: "", name: idInFile } : { classname: name, suite: "", name };
}

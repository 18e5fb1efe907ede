import type { Survey } from "../../insight/edges/survey.ts";
import type { ShortBlob } from "../../insight/history/commit.ts";
import { qualifiedNames } from "../../graph/link/file_scope.ts";
import { type Removals, type RemovedUnit, staleReferences, type StaleTest } from "../../insight/stale_references.ts";
import { dialectOf } from "../../languages/registry.ts";
import type { Facts } from "../../model/facts.ts";
import type { CodeView } from "./code_view.ts";
import { wholeVersions } from "./whole_versions.ts";

/** How far back removed units are looked for. A test that names one does not stay broken for long. */
const RECENT = { commits: 20, versions: 500 };

export async function findStaleTests(
  view: CodeView,
  surveys: Iterable<readonly [string, Survey]>,
): Promise<StaleTest[]> {
  return staleReferences(surveys, await removalsOf(view));
}

async function removalsOf(view: CodeView): Promise<Removals> {
  const { graph, snapshot, index, known: { history } } = view;
  const { files } = graph.ledger();
  const earlier = [...snapshot.edits.keys()].map((path): [string, ShortBlob] => [path, history.headBlob(path)]);
  const uncommitted = earlier.length;
  for (let at = 0; at < Math.min(RECENT.commits, history.length); at++) {
    for (const [path, , [blob, oldPath]] of history.commit(at).edits) earlier.push([oldPath ?? path, blob]);
  }
  const sources = earlier.slice(0, uncommitted + RECENT.versions).filter(([path, blob]) => blob && dialectOf(path));
  const versions = await wholeVersions(view.context, sources);
  const units = (await index.factsOfVersions(versions)).flatMap((facts, at) => {
    const [path] = versions[at];
    const kept = new Set(qualifiedNames(index.factsOf(graph, path)));
    return facts ? unitsOf(path, facts).filter(({ name }) => !kept.has(name)) : [];
  });
  const isGone = (path: string) => !files.has(path) && dialectOf(path) !== undefined;
  const recentFiles = new Set(earlier.map(([path]) => path).filter(isGone));
  return { units, files: [...recentFiles, ...history.data.paths.filter(isGone).sort()], recentFiles };
}

function unitsOf(path: string, facts: Facts): RemovedUnit[] {
  const names = qualifiedNames(facts);
  return facts.units.map(({ label, kind }, at) => ({ path, name: names[at], type: label ?? kind }));
}

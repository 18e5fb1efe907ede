import { foreignRunnersAfter } from "../../languages/foreign_runners.ts";
import { dialectOf, languageNamed } from "../../languages/registry.ts";
import { compareText, sortedUnique } from "../../model/collections.ts";
import { folderOf, joinPaths } from "../../model/paths.ts";
import { type FileVersion, SYMLINK } from "../../model/snapshot.ts";
import { type Graph, type Ledger, pureTestsOf } from "../graph.ts";
import { IntList } from "../int_list.ts";
import { Kind, NodeTable, NONE } from "../node_table.ts";
import type { Sources } from "../sources.ts";
import { Fragment } from "./fragment.ts";
import { linkFile } from "./link_file.ts";
import { linkProject, linkRepository } from "./link_project.ts";
import { NameResolver } from "./name_resolver.ts";
import type { Projects } from "./open_projects.ts";
import { outline, Question } from "./outline.ts";
import { Scopes } from "./scopes.ts";
import { updateLedger } from "./update_ledger.ts";

export interface GraphUpdate {
  readonly graph: Graph;
  /** The edges that were linked in this update. With the old graph's, they are the edges of both snapshots. */
  readonly linkedEdges: Int32Array;
  /** Source files that were not edited, and whose imports now resolve differently. */
  readonly resolvedAnew: readonly string[];
  readonly before: Scopes;
  readonly after: Scopes;
  readonly projects: Projects;
}

export function emptyGraph(): Graph {
  const ledger: Ledger = { files: new Map(), groups: new Map() };
  const none = new Int32Array(0);
  const lists = { edges: none, lookups: none, spans: none, foreignRunners: [], symlinks: [], missingBlobs: [] };
  return { id: "", nodes: new NodeTable(), ...lists, projects: {}, builtSize: 0, ledger: () => ledger };
}

/**
 * The graph of the snapshot that `edits` make of the previous one. It links only the files that changed and those that
 * asked about them, and it reaches the same tests by the same chains as a graph built from nothing.
 */
export async function updateGraph(
  previous: Graph,
  id: string,
  edits: ReadonlyMap<string, FileVersion | null>,
  sources: Sources,
): Promise<GraphUpdate> {
  const update = await updateLedger(previous, edits, sources);
  const { ledger, opened, projects, resolvedAnew } = update;
  const factsOf = sources.factsOf.bind(sources);
  const [before, after] = [new Scopes(previous.ledger(), factsOf), new Scopes(ledger, factsOf)];
  const nodes = previous.nodes.clone();
  const changed = [...edits.keys(), ...resolvedAnew];
  const stale = previous.spans.length === 0
    ? new Set<number>()
    : askersOf(changedAnswers(changed, before, after), previous);
  for (const path of changed) if (dialectOf(path)) stale.add(nodes.file(path));
  // A question about a name is asked of all languages at once, so its askers may be of one that no edit concerns.
  const paths = [...stale].filter((owner) => nodes.kind(owner) === Kind.File).map((file) => nodes.label(file));
  const relinked = paths.filter((path) => ledger.files.get(path)?.source && opened.has(dialectOf(path)!.language));
  const dropped = new Set([
    ...changed.map((path) => nodes.find(Kind.File, NONE, path)),
    ...relinked.map((path) => nodes.file(path)),
    ...Object.keys(previous.projects).filter((name) => opened.has(languageNamed(name)) || !update.summaries[name])
      .concat("").map((name) => nodes.add(Kind.Owner, NONE, name)),
  ]);

  const { edges, lookups, spans } = keptParts(previous, dropped);
  const keptLength = edges.length;
  const resolver = new NameResolver(
    after,
    nodes,
    (from, path, name) => opened.get(dialectOf(from)!.language)?.child?.(path, name) ?? [],
  );
  const link = (owner: number, write: (fragment: Fragment) => void, language = owner): void => {
    const start = edges.length;
    const fragment = new Fragment(resolver, edges, language);
    write(fragment);
    for (const question of fragment.questions) lookups.push(question);
    for (const value of [owner, edges.length - start, fragment.questions.size]) spans.push(value);
  };
  relinked.forEach((path, done) => {
    if (done % 100 === 0) sources.onLinked?.(done, relinked.length);
    const language = nodes.add(Kind.Owner, NONE, dialectOf(path)!.language.name);
    link(nodes.file(path), (fragment) => linkFile(after.of(path)!, fragment), language);
  });
  for (const [{ name }, project] of opened) {
    link(nodes.add(Kind.Owner, NONE, name), (fragment) => linkProject(name, project, fragment));
  }
  const symlinks = await updatedSymlinks(previous, edits, sources);
  const tests = pureTestsOf({ projects: update.summaries });
  link(nodes.add(Kind.Owner, NONE, ""), (fragment) => linkRepository(ledger, { tests, symlinks }, fragment));

  const graph: Graph = {
    id,
    nodes,
    edges: edges.toArray(),
    lookups: lookups.toArray(),
    spans: spans.toArray(),
    projects: update.summaries,
    foreignRunners: foreignRunnersAfter(previous.foreignRunners, edits, ledger.files),
    symlinks,
    missingBlobs: sortedUnique([...previous.missingBlobs, ...update.missingBlobs]),
    builtSize: previous.builtSize || nodes.size,
    ledger: () => ledger,
  };
  return { graph, linkedEdges: graph.edges.subarray(keptLength), resolvedAnew, before, after, projects };
}

/** The questions whose answers may differ between the two snapshots. */
export function changedAnswers(paths: readonly string[], before: Scopes, after: Scopes): Set<number> {
  const questions = new Set<number>();
  const answersIn = (scopes: Scopes, path: string): Map<number, string> => {
    const scope = scopes.of(path);
    const targets = scopes.ledger.files.get(path)?.source?.targets ?? [];
    return scope ? outline(scope, targets.map((list) => JSON.stringify(list))) : new Map();
  };
  const changedStars = new Set<string>();
  for (const path of paths) {
    const [old, current] = [answersIn(before, path), answersIn(after, path)];
    for (const question of [...old.keys(), ...current.keys()]) {
      if (old.get(question) !== current.get(question)) questions.add(question);
    }
    if ([before, after].some((scopes) => passesNamesOn(scopes, path)) && questions.has(Question.stars(path))) {
      changedStars.add(path);
    }
    if (before.ledger.files.has(path) === after.ledger.files.has(path)) continue;
    // A file or folder that comes or goes is a submodule that does.
    for (const segment of path.split("/")) questions.add(Question.name(segment.split(".")[0]));
    questions.add(Question.stars(path));
  }
  for (const key of new Set([...before.ledger.groups.keys(), ...after.ledger.groups.keys()])) {
    const [old, current] = [before, after].map(({ ledger }) => new Set(ledger.groups.get(key)));
    if (changedStars.size > 0 && !changedStars.isDisjointFrom(old.union(current))) questions.add(Question.stars(key));
    for (const path of old.symmetricDifference(current)) {
      const scopes = current.has(path) ? after : before;
      if (passesNamesOn(scopes, path)) questions.add(Question.stars(key));
      for (const name of scopes.of(path)?.shownNames() ?? []) questions.add(Question.name(name));
    }
  }
  return questions;
}

/** Whether a file can supply names that are not its own. */
function passesNamesOn(scopes: Scopes, path: string): boolean {
  const scope = scopes.of(path);
  return scope ? scope.exportStars.length > 0 || !!scope.facts.opaque : scopes.ledger.files.has(path);
}

/** The owners that asked any of these questions. */
function askersOf(questions: ReadonlySet<number>, { spans, lookups }: Graph): Set<number> {
  const owners = new Set<number>();
  for (let span = 0, start = 0; span < spans.length; start += spans[span + 2], span += 3) {
    for (let at = start; at < start + spans[span + 2]; at++) {
      if (!questions.has(lookups[at])) continue;
      owners.add(spans[span]);
      break;
    }
  }
  return owners;
}

function keptParts(graph: Graph, dropped: ReadonlySet<number>): Record<"edges" | "lookups" | "spans", IntList> {
  const [edges, lookups, spans] = [new IntList(), new IntList(), new IntList()];
  edges.reserve(graph.edges.length + (graph.edges.length >> 3));
  for (let span = 0, edge = 0, lookup = 0; span < graph.spans.length; span += 3) {
    const [edgeEnd, lookupEnd] = [edge + graph.spans[span + 1], lookup + graph.spans[span + 2]];
    if (!dropped.has(graph.spans[span])) {
      edges.pushAll(graph.edges.subarray(edge, edgeEnd));
      lookups.pushAll(graph.lookups.subarray(lookup, lookupEnd));
      spans.pushAll(graph.spans.subarray(span, span + 3));
    }
    [edge, lookup] = [edgeEnd, lookupEnd];
  }
  return { edges, lookups, spans };
}

async function updatedSymlinks(
  previous: Graph,
  edits: ReadonlyMap<string, FileVersion | null>,
  sources: Sources,
): Promise<Graph["symlinks"]> {
  const symlinks = previous.symlinks.filter(([link]) => !edits.has(link));
  const added = [...edits].filter(([, version]) => version?.mode === SYMLINK);
  const contents = added.length === 0 ? new Map() : await sources.read(added.map(([, version]) => version!.blob));
  for (const [link, version] of added) {
    const text = new TextDecoder().decode(contents.get(version!.blob));
    if (text !== "" && !text.startsWith("/")) symlinks.push([link, joinPaths(folderOf(link), text)]);
  }
  return symlinks.sort(([a], [b]) => compareText(a, b));
}

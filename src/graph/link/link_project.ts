import type { Anchor, Project } from "../../languages/language.ts";
import { foldersAbove } from "../../model/paths.ts";
import { groupKey, type Ledger } from "../graph.ts";
import { Kind, NONE } from "../node_table.ts";
import type { Fragment } from "./fragment.ts";

/** Writes the edges of one language's runners, groups and conventions. */
export function linkProject(language: string, project: Project, fragment: Fragment): void {
  const { scopes } = fragment.resolver;
  for (const runner of project.runners) {
    const runnerNode = fragment.global(Kind.Runner, runner.id);
    for (const path of runner.tests) {
      const test = fragment.inFile(Kind.Test, path);
      fragment.edge(test, runnerNode);
      fragment.edge(test, fragment.inFile(runner.inlineTests ? Kind.Load : Kind.Whole, path));
      if (runner.checksTypes) fragment.edge(test, fragment.inFile(Kind.Types, path));
    }
  }
  for (const [label, paths] of project.groups ?? []) {
    for (const kind of [Kind.Load, Kind.Whole, Kind.Types]) {
      const group = fragment.moduleNode(kind, { kind: "group", key: groupKey(language, label) });
      for (const path of paths) fragment.edge(group, fragment.inFile(kind, path));
    }
  }
  const nodeOf = (anchor: Anchor): number => {
    if ("member" in anchor) return fragment.inLanguage(Kind.Touched, anchor.member);
    if (!("name" in anchor)) return fragment.nodes.add(...anchorKey(anchor, (path) => fragment.nodes.file(path)));
    const scope = scopes.of(anchor.path);
    const reference = fragment.inFile(Kind.Reference, anchor.path, `\0${anchor.name}`);
    fragment.edge(reference, fragment.inFile(scope?.facts.opaque ? Kind.Whole : Kind.Load, anchor.path));
    const nodes = scope ? fragment.nodesOf(fragment.resolver.resolve(scope, anchor.name), true) : [];
    for (const node of nodes) fragment.edge(reference, node);
    return reference;
  };
  for (const { from, to, when, unlessImported } of project.edges ?? []) {
    const source = nodeOf(from);
    fragment.edge(
      source,
      "member" in to ? fragment.memberUse(to.member) : nodeOf(to),
      when ? nodeOf(when) : unlessImported ? -fragment.inFile(Kind.Imported, unlessImported) : NONE,
    );
    if ("file" in from) {
      // Tests reach a file that is not source by a string with any tail of its path.
      const segments = from.file.split("/");
      const tails = segments.map((_, index) => segments.slice(index).join("/"));
      for (const tail of [`/${from.file}`, ...tails]) fragment.edge(fragment.global(Kind.Path, tail), source);
    }
  }
}

/** Writes the edges that depend on the whole list of files, whatever their language. */
export function linkRepository(
  ledger: Ledger,
  repository: { tests: ReadonlySet<string>; symlinks: readonly (readonly [string, string])[] },
  fragment: Fragment,
): void {
  for (const [link, target] of repository.symlinks) {
    const node = fragment.nodes.file(link);
    fragment.edge(
      node,
      ledger.files.has(target) ? fragment.inFile(Kind.Whole, target) : fragment.global(Kind.Under, target),
    );
  }
  const { nodes } = fragment;
  const folders = new Map(nodes.ofKind(Kind.Under).map((node) => [nodes.label(node), node]));
  for (const [path, entry] of ledger.files) {
    const file = nodes.find(Kind.File, NONE, path);
    if (!entry.source && file !== NONE) {
      // All that can be done with a file that is not source is to read its bytes.
      for (const kind of [Kind.Load, Kind.Whole]) {
        const node = nodes.find(kind, file);
        if (node !== NONE) fragment.edge(node, file);
      }
    }
    if (!entry.source || folders.size === 0 || repository.tests.has(path)) continue;
    for (const folder of foldersAbove(path)) {
      if (folders.has(folder)) fragment.edge(folders.get(folder)!, nodes.add(Kind.Whole, file));
    }
  }
}

/** The key of an anchor's node. `fileOf` gives the id of a path. */
export function anchorKey(
  anchor: Exclude<Anchor, { member: string }>,
  fileOf: (path: string) => number,
): [Kind, number, string] {
  if ("test" in anchor) return [Kind.Test, fileOf(anchor.test), ""];
  if ("load" in anchor) return [Kind.Load, fileOf(anchor.load), ""];
  if ("whole" in anchor) return [Kind.Whole, fileOf(anchor.whole), ""];
  if ("name" in anchor) return [Kind.Unit, fileOf(anchor.path), anchor.name];
  if ("runner" in anchor) return [Kind.Runner, NONE, anchor.runner];

  if ("package" in anchor) return [Kind.Package, NONE, anchor.package];
  if ("signal" in anchor) return [Kind.Signal, NONE, anchor.signal];
  if ("file" in anchor) return [Kind.File, NONE, anchor.file];
  return [Kind.Under, NONE, anchor.under];
}

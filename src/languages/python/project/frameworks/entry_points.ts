import { joinPaths, nameOf } from "../../../../model/paths.ts";
import type { Anchor, ProjectEdge } from "../../../language.ts";
import { anchorsOf, declaring, edgesTo, type Surroundings } from "./framework.ts";

/** What a test can start from outside: a package's commands, its plug-ins, and scripts. */
export function entryPointEdges(surroundings: Surroundings): ProjectEdge[] {
  const { files, projects, runners, resolver } = surroundings;
  const anyScript = { signal: "python:script" };
  const scripts = [...declaring("main", surroundings), ...files.named("__main__.py")];
  const tests = new Set(runners.flatMap(([runner]) => runner.tests));
  const edges: ProjectEdge[] = [
    { from: { signal: "python:shell" }, to: { under: "" } },
    ...edgesTo(
      anyScript,
      scripts.filter((path) => !tests.has(path) && nameOf(path) !== "setup.py").map((whole) => ({ whole })),
    ),
  ];
  for (const { folder, entryPoints } of projects.values()) {
    for (const { group, name, target } of entryPoints) {
      const from = joinPaths(folder, "file");
      const anchors = anchorsOf(target, from, resolver, "whole");
      // A group of the repository's own is read by its code. Any other is read by a library, at a time that we cannot see.
      const isOwn = resolver.resolve(`?${group.split(/[._]/)[0]}`, from).length > 0;
      const starters: Anchor[] = group.endsWith("_scripts")
        ? [{ signal: `command:${name}` }, anyScript]
        : group === "pytest11"
        ? []
        : isOwn
        ? [{ signal: "python:entry-points" }]
        : runners.map(([{ id }]) => ({ runner: id }));
      for (const starter of starters) edges.push(...edgesTo(starter, anchors));
    }
  }
  return edges;
}

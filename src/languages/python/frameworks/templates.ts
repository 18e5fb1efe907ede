import type { ProjectEdge } from "../../language.ts";
import type { Surroundings } from "./framework.ts";

const RENDER = { signal: "python:render" };

/**
 * Templates extend and include each other, and views choose them by convention, so all of them belong to the tests that
 * render any. So do the members that they name: `{{ order.total }}` calls a method.
 */
export async function templateEdges({ files }: Surroundings): Promise<ProjectEdge[]> {
  const paths = files.paths.filter((path) =>
    /(^|\/)(templates|jinja2)\/.*\.(?!py$|png$|jpe?g$|gif$|ico$)\w+$|\.(jinja2?|j2|mako)$/.test(path)
  );
  const members = new Set<string>();
  for (const text of (await files.read(paths)).values()) {
    for (const [tag] of text.matchAll(/\{[{%][^{}]{1,2000}\}|\$\{[^{}]{1,2000}\}/g)) {
      for (const [, name] of tag.matchAll(/\.([A-Za-z_]\w*)/g)) members.add(name);
    }
  }
  return [...paths.map((file) => ({ file })), ...[...members].map((member) => ({ member }))].map((to) => ({
    from: RENDER,
    to,
  }));
}

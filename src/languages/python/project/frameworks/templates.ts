import { foldersAbove } from "../../../../model/paths.ts";
import type { ProjectEdge } from "../../../language.ts";
import { templateMembers } from "../../extract/read_text.ts";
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
  // A page elsewhere in a package may be a template too.
  const pages = files.paths.filter((path) =>
    path.endsWith(".html") && !/(^|\/)(static|tests?)\//.test(path) &&
    foldersAbove(path).some((folder) => files.has(`${folder}/__init__.py`))
  );
  const texts = await files.read([...paths, ...pages]);
  const members = new Set([...texts.values()].flatMap((text) => [...templateMembers(text)]));
  return [...paths.map((file) => ({ file })), ...[...members].map((member) => ({ member }))].map((to) => ({
    from: RENDER,
    to,
  }));
}

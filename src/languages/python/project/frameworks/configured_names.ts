import type { ProjectEdge } from "../../../language.ts";
import { anchorsOf, declaring, edgesTo, type Surroundings } from "./framework.ts";

const CONFIGURATION = /\.(ya?ml|json|toml|ini|cfg|conf)$/;
/** Other tools' settings, which name modules without running them, and recorded or installed data. */
const NOT_READ_BY_CODE =
  /(^|\/)(\.|node_modules\/|docs?\/|cassettes\/|(pyproject|setup|tox|pytest|mypy|mkdocs)\.\w+$)|lock\./;
const MAX_FILES = 200;

/**
 * Where code imports by computed names, a file of settings may supply them: `handler: shop.log.Sink`. Whoever reads
 * the file reaches what it names.
 */
export async function configuredNameEdges(surroundings: Surroundings): Promise<ProjectEdge[]> {
  const { files, resolver } = surroundings;
  if (declaring("imports any", surroundings).length + declaring("configures", surroundings).length === 0) return [];
  const paths = files.paths.filter((path) => CONFIGURATION.test(path) && !NOT_READ_BY_CODE.test(path))
    .sort((a, b) => a.split("/").length - b.split("/").length).slice(0, MAX_FILES);
  return [...await files.read(paths)].flatMap(([file, text]) => {
    const names = new Set(text.match(/(?<![\w./-])[A-Za-z_]\w*(?:[.:][A-Za-z_]\w*)+(?![\w/-])/g));
    return edgesTo({ file }, [...names].flatMap((name) => anchorsOf(name.replace(":", "."), file, resolver, "whole")));
  });
}

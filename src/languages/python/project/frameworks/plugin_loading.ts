import { foldersAbove, joinPaths, nameOf } from "../../../../model/paths.ts";
import type { ProjectEdge } from "../../../language.ts";
import { ANY_MODULE, ANY_SUBMODULE } from "../module_resolver.ts";
import type { Surroundings } from "./framework.ts";

const NEVER_IMPORTED = /(^|\/)(docs?|examples?|benchmarks?|\.\w+)\/|(^|\/)(conftest|setup|noxfile|__main__)\.py$/;

/**
 * An import whose whole name is computed loads a plug-in. Its name, or the last part of it, is in a string, or comes
 * from outside the code, and then it is a module that no other source imports. In a test it may load anything.
 */
export function pluginLoadingEdges({ files, runners }: Surroundings): ProjectEdge[] {
  const tests = new Set(runners.flatMap(([runner]) => runner.tests));
  const plugins = files.sources.filter((path) => !tests.has(path) && !NEVER_IMPORTED.test(path));
  return [
    ...plugins.flatMap((path) => {
      const edge = { from: { package: ANY_MODULE }, to: { whole: path } };
      const name = nameOf(path.replace(/(\/__init__)?\.py$/, ""));
      // A test folder may hold thousands of samples, and a test that wants one names it.
      const isSample = /(^|\/)tests?\//.test(path);
      const isTopLevel = !foldersAbove(path).some((folder) => files.has(joinPaths(folder, "__init__.py")));
      const named = {
        ...edge,
        from: { package: isSample || isTopLevel ? ANY_MODULE : ANY_SUBMODULE },
        when: { member: name },
      };
      return isSample ? [named] : [named, { ...edge, unlessImported: path }];
    }),
    ...[...tests].filter((path) => files.declares(path).includes("imports any"))
      .map((test) => ({ from: { test }, to: { under: "" } })),
  ];
}

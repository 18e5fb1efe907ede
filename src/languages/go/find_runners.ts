import { compareText, remember } from "../../model/collections.ts";
import { relativePath } from "../../model/paths.ts";
import type { Runner } from "../../model/runner.ts";
import { dependsOnPlatform } from "./build_tags.ts";
import { DECLARES } from "./labels.ts";
import type { Modules } from "./modules.ts";
import type { GoSource, Packages } from "./packages.ts";

export interface GoSettings {
  readonly tags: readonly string[];
  /** Folders that some platform has no file of. `go test` fails when it is given one there. */
  readonly platformFolders: readonly string[];
}

/** One runner for each module, and one more for each set of build tags that some of its tests need. */
export function findRunners(packages: Packages, modules: Modules): Runner[] {
  const runners = new Map<string, Runner & { tests: string[]; settings: { platformFolders: string[] } & GoSettings }>();
  for (const [folder, sources] of packages.byFolder) {
    const cwd = modules.around(sources[0].path)?.folder ?? "";
    // `./...` passes over these. A module inside one is a fixture, unless only its name is odd.
    if (/(^|\/)(testdata|vendor)(\/|$)/.test(folder) || /(^|\/)[._]/.test(relativePath(cwd, folder))) continue;
    for (const test of testsAmong(sources)) {
      const tags = test.tags!;
      const id = `go:${cwd || "."}${tags.length > 0 ? `:${tags.join(",")}` : ""}`;
      const runner = remember(runners, id, () => ({
        id,
        name: "go test",
        language: "go",
        cwd,
        tests: [],
        checksTypes: true,
        settings: { tags, platformFolders: [] },
      }));
      runner.tests.push(test.path);
      const { platformFolders } = runner.settings;
      const isPortable = (source: GoSource) => source.tags && !dependsOnPlatform(source.path, source.constraint);
      if (platformFolders.at(-1) !== folder && !sources.some(isPortable)) platformFolders.push(folder);
    }
  }
  for (const runner of runners.values()) runner.tests.sort();
  return [...runners.values()].sort((a, b) => compareText(a.id, b.id));
}

/** A file of helpers or benchmarks is no test, unless it is all that makes `go test` build and start the package. */
function testsAmong(sources: readonly GoSource[]): GoSource[] {
  const candidates = sources.filter((source) => source.forTests && source.tags);
  const tests = candidates.filter((source) => !source.packageName || source.declares.includes(DECLARES.tests));
  return tests.length > 0 ? tests : candidates;
}

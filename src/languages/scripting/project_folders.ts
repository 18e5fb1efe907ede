import { folderOf, foldersAbove, isUnder } from "../../model/paths.ts";
import type { Runner } from "../../model/runner.ts";
import type { Anchor, FileRuling } from "../language.ts";
import { testsUnder } from "../lockfiles/tests_under.ts";

/** The folders of the projects in a repository, each known by a file in it. */
export class ProjectFolders {
  readonly folders: ReadonlySet<string>;

  constructor(markers: readonly string[]) {
    this.folders = new Set(markers.map(folderOf).sort());
  }

  /** The nearest one above a path, or else the repository's root. */
  holding(path: string): string {
    return foldersAbove(path).find((folder) => this.folders.has(folder)) ?? "";
  }
}

/** The ruling on a project's manifest. It concerns the project's tests, and those of others that load its source. */
export function manifestRuling(
  path: string,
  isChanged: boolean,
  runners: readonly Runner[],
  sources: readonly string[],
): FileRuling {
  if (!isChanged) return { reason: "changed in nothing that tests depend on", affects: [] };
  const folder = folderOf(path);
  const loads = sources.filter((source) => isUnder(source, folder)).map((load): Anchor => ({ load }));
  return { reason: "decides what is installed and loaded", affects: [...testsUnder(folder, runners), ...loads] };
}

import { folderOf, foldersAbove, isUnder } from "../../model/paths.ts";
import type { Runner } from "../../model/runner.ts";
import type { Anchor, FileEdit, FileRuling } from "../language.ts";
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

export type Settings = Readonly<Record<string, unknown>>;

/** A mapping, or an empty one for anything else. */
export function settingsIn(value: unknown): Settings {
  return typeof value === "object" && value !== null ? value as Settings : {};
}

/** The strings in a value that is one, or a list of them. */
export function stringsIn(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}

/** What `parse` makes of a text, or `undefined` if it is absent or faulty. */
export function parseSettings(text: string | undefined, parse: (text: string) => unknown): Settings | undefined {
  try {
    return text === undefined ? undefined : settingsIn(parse(text));
  } catch {
    return undefined;
  }
}

/** Whether a file of settings differs in a key other than the `inert` ones. One that cannot be read does. */
export function changesSettings(edit: FileEdit, parse: (text: string) => unknown, inert: RegExp): boolean {
  const [before, after] = [edit.before, edit.after].map((text) => parseSettings(text, parse));
  if (edit.whole || !before || !after) return true;
  return Object.keys({ ...before, ...after })
    .some((key) => !inert.test(key) && JSON.stringify(before[key]) !== JSON.stringify(after[key]));
}

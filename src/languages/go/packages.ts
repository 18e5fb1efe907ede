import { append, remember } from "../../model/collections.ts";
import { folderOf, nameOf } from "../../model/paths.ts";
import { afterPrefix } from "../labels.ts";
import type { ProjectFiles } from "../language.ts";
import { tagsNeeded } from "./build_tags.ts";
import { DECLARES } from "./labels.ts";

export interface GoSource {
  readonly path: string;
  /** Absent when the file was too large to parse. */
  readonly packageName?: string;
  readonly constraint?: string;
  /** The `-tags` that it needs. Absent when `go` never builds it with its package. */
  readonly tags?: readonly string[];
  readonly forTests: boolean;
  readonly declares: readonly string[];
}

/** Go's files, by folder, and the groups of them that share a scope. */
export class Packages {
  readonly byFolder = new Map<string, GoSource[]>();
  readonly groups = new Map<string, string[]>();
  readonly #sources = new Map<string, GoSource>();

  constructor(files: ProjectFiles) {
    for (const path of files.sources) {
      const declares = files.declares(path);
      const labelled = (label: string) => afterPrefix(declares, label).at(0);
      const constraint = labelled(DECLARES.constraint);
      const source: GoSource = {
        path,
        packageName: labelled(DECLARES.package),
        constraint,
        tags: /^[._]/.test(nameOf(path)) ? undefined : tagsNeeded(constraint),
        forTests: path.endsWith("_test.go"),
        declares,
      };
      this.#sources.set(path, source);
      append(this.byFolder, folderOf(path), source);
    }
    for (const [folder, sources] of this.byFolder) {
      for (const source of sources) {
        if (!source.tags) this.groups.set(source.path, [source.path]);
        else for (const label of labelsOf(source, folder)) remember(this.groups, label, () => []).push(source.path);
      }
    }
  }

  /** The group that a file's own names come from. */
  scopeOf(path: string): string {
    const source = this.#sources.get(path);
    return source?.tags ? labelsOf(source, folderOf(path))[0] : path;
  }

  /** The group that `from` gets by importing a folder. Only a package's own tests see what its test files add. */
  importedFrom(folder: string, from: string): string | undefined {
    const label = `${folderOf(from) === folder && from.endsWith("_test.go") ? "tested" : "package"} ${folder}`;
    return this.groups.has(label) ? label : undefined;
  }
}

/** The groups that hold a file, its own scope first. */
function labelsOf(source: GoSource, folder: string): string[] {
  if (!source.forTests) return [`package ${folder}`, `tested ${folder}`];
  if (source.packageName === undefined) return [`tested ${folder}`, `external ${folder}`];
  return [`${source.packageName.endsWith("_test") ? "external" : "tested"} ${folder}`];
}

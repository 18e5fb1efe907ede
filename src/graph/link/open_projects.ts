import type { Language, Project, ProjectFiles } from "../../languages/language.ts";
import { dialectOf } from "../../languages/registry.ts";
import { append, remember } from "../../model/collections.ts";
import { nameOf } from "../../model/paths.ts";
import { isRegularFile } from "../../model/snapshot.ts";
import type { FileEntry } from "../graph.ts";
import type { Sources } from "../sources.ts";

export interface OpenProject {
  readonly project: Project;
  /** The files that it read as it opened. */
  readonly reads: ReadonlySet<string>;
}

const decoder = new TextDecoder();

/** Opens each language's project over one snapshot, at most once. */
export class Projects {
  /** Blobs that a project asked for and that a partial clone lacks. */
  readonly missingBlobs: Set<string> = new Set();
  readonly #open = new Map<Language, Promise<OpenProject>>();
  #paths: string[] | undefined;
  #byName: Map<string, string[]> | undefined;
  #byLanguage: Map<Language, string[]> | undefined;

  constructor(readonly files: ReadonlyMap<string, FileEntry>, readonly sources: Sources) {}

  /** The source files of each language that has any. Symlinks count, so that they can be tests and be imported. */
  get byLanguage(): ReadonlyMap<Language, readonly string[]> {
    if (!this.#byLanguage) {
      this.#byLanguage = new Map();
      for (const path of this.#sortedPaths()) {
        const dialect = dialectOf(path);
        if (dialect) append(this.#byLanguage, dialect.language, path);
      }
    }
    return this.#byLanguage;
  }

  open(language: Language): Promise<OpenProject> {
    return remember(this.#open, language, async () => {
      const reads = new Set<string>();
      const files: ProjectFiles = {
        paths: this.#sortedPaths(),
        sources: this.byLanguage.get(language) ?? [],
        has: (path) => this.files.has(path),
        named: (name) => this.#named(name),
        declares: (path) => this.files.get(path)?.source?.declares ?? [],
        read: (paths) => {
          const list = [...paths];
          for (const path of list) if (this.files.has(path)) reads.add(path);
          return this.read(list);
        },
      };
      return { project: await (await language.project()).openProject(files), reads };
    });
  }

  /** The text of each path that is a regular file. */
  async read(paths: Iterable<string>): Promise<Map<string, string>> {
    const entries = [...new Set(paths)].flatMap((path) => {
      const entry = this.files.get(path);
      return entry && isRegularFile(entry) ? [[path, entry.blob] as const] : [];
    });
    const contents = entries.length === 0 ? new Map() : await this.sources.read(entries.map(([, blob]) => blob));
    const texts = new Map<string, string>();
    for (const [path, blob] of entries) {
      if (contents.has(blob)) texts.set(path, decoder.decode(contents.get(blob)));
      else this.missingBlobs.add(blob);
    }
    return texts;
  }

  #sortedPaths(): string[] {
    return this.#paths ??= [...this.files.keys()].sort();
  }

  #named(name: string): readonly string[] {
    if (!this.#byName) {
      this.#byName = new Map();
      for (const path of this.#sortedPaths()) append(this.#byName, nameOf(path), path);
    }
    return this.#byName.get(name) ?? [];
  }
}

import { remember } from "../../model/collections.ts";
import { folderOf } from "../../model/paths.ts";
import type { Anchor, ProjectEdge } from "../language.ts";

/** One Maven module, Gradle project or .NET project, named by its folder. */
export interface Module {
  readonly folder: string;
  /** The folders of the modules that it is built against. */
  readonly needs: readonly string[];
}

/**
 * Which modules each module's tests have on their class path. Tests reach each such module's signal, so one edge from
 * the signal stands for an edge from every one of them.
 */
export class ModuleGraph<M extends Module> {
  readonly #byFolder: ReadonlyMap<string, M>;
  readonly #holders = new Map<string, M | undefined>();
  readonly #visible = new Map<string, ReadonlySet<string>>();

  constructor(readonly language: string, readonly modules: readonly M[]) {
    this.#byFolder = new Map(modules.map((module) => [module.folder, module]));
  }

  /** The nearest module above a file. */
  holding(path: string): M | undefined {
    return this.at(folderOf(path));
  }

  /** The module in this folder, or the nearest above it. */
  at(folder: string): M | undefined {
    return this.#byFolder.get(folder) ??
      (folder === "" ? undefined : remember(this.#holders, folder, () => this.holding(folder)));
  }

  /** The folders of a module and of all that it needs, however indirectly. */
  visibleFrom(folder: string): ReadonlySet<string> {
    return remember(this.#visible, folder, () => {
      const folders = new Set([folder]);
      for (const next of folders) for (const needed of this.#byFolder.get(next)?.needs ?? []) folders.add(needed);
      return folders;
    });
  }

  /** Reached by the tests that have this module on their class path. */
  onClassPath(folder: string): Anchor {
    return { signal: `${this.language}:module ${folder || "."}` };
  }

  /** Reached by the tests of the modules that need this one. */
  needed(folder: string): Anchor {
    return { signal: `${this.language}:dependency ${folder || "."}` };
  }

  /** Reached by the tests that have this module on their class path and raise this signal. */
  scannedBy(signal: string, folder: string): Anchor {
    return { signal: `${signal} ${folder || "."}` };
  }

  /** The edges behind those anchors. */
  edges(tests: Iterable<string>, signals: readonly string[]): ProjectEdge[] {
    const edges: ProjectEdge[] = [];
    for (const test of tests) edges.push({ from: { test }, to: this.onClassPath(this.holding(test)?.folder ?? "") });
    for (const { folder, needs } of this.modules) {
      const module = this.onClassPath(folder);
      edges.push({ from: this.needed(folder), to: module });
      for (const needed of needs) if (needed !== folder) edges.push({ from: module, to: this.needed(needed) });
      for (const signal of signals) edges.push({ from: { signal }, when: module, to: this.scannedBy(signal, folder) });
    }
    return edges;
  }
}

import { append, remember } from "../../model/collections.ts";
import { labelled } from "../labels.ts";
import type { ProjectFiles, Target } from "../language.ts";
import { GUESS } from "../opaque_facts.ts";
import { qualify } from "./declaration.ts";
import { REFLECTED } from "./file_imports.ts";
import { type DeclaredType, declaredTypes } from "./labels.ts";
import type { Module, ModuleGraph } from "./module_graph.ts";

/** A computed name that fits more types than this is followed to their modules instead. */
const MAX_NAMED_TYPES = 200;

export interface SourceType extends DeclaredType {
  readonly path: string;
}

/** The files of one namespace in one module. */
interface Part {
  readonly label: string;
  readonly folder: string | undefined;
  readonly isTestCode: boolean;
}

/** What a language knows of its files that their labels do not say. */
export interface SourceLayout {
  readonly sources: readonly string[];
  /** Whether it is compiled only for tests, which see it where production code does not. */
  isTestCode(path: string): boolean;
  /** The type that a file which was not parsed is likely to declare. */
  guessType(path: string): { namespace: string; name: string };
}

/** Finds namespaces and types by name. */
export class Namespaces {
  readonly groups: Map<string, string[]> = new Map();
  readonly types: SourceType[] = [];
  readonly #parts = new Map<string, Part[]>();
  readonly #byName = new Map<string, SourceType[]>();
  readonly #matches = new Map<string, SourceType[]>();
  readonly #targets = new Map<string, Target[]>();

  constructor(files: ProjectFiles, readonly layout: SourceLayout, readonly modules: ModuleGraph<Module>) {
    for (const path of layout.sources) {
      const labels = files.declares(path);
      const types = labels.length > 0 ? declaredTypes(labels) : [{
        ...layout.guessType(path),
        bases: [],
        hasTests: /Tests?\.\w+$/.test(path),
        concrete: true,
        annotated: true,
      }];
      for (const type of types) {
        const located = { ...type, path };
        this.types.push(located);
        append(this.#byName, qualify(type.namespace, type.name), located);
      }
      const folder = modules.holding(path)?.folder;
      const isTestCode = layout.isTestCode(path);
      for (const namespace of labels.length > 0 ? labelled(labels, "namespace") : [types[0].namespace]) {
        const label = `${namespace} in ${folder ?? "no module"}${isTestCode ? " (tests)" : ""}`;
        if (!this.groups.has(label)) append(this.#parts, namespace, { label, folder, isTestCode });
        append(this.groups, label, path);
      }
    }
  }

  /** The groups that hold a namespace, as one file sees it. */
  groupsOf(namespace: string, from: string): readonly Target[] {
    const parts = this.#parts.get(namespace);
    if (!parts) return [];
    const home = this.modules.holding(from)?.folder;
    const seesTests = this.layout.isTestCode(from);
    return remember(this.#targets, `${namespace} ${seesTests} ${home}`, () => {
      const modules = home === undefined ? undefined : this.modules.visibleFrom(home);
      const visible = parts.filter(({ folder, isTestCode }) =>
        (seesTests || !isTestCode) && (!modules || folder === undefined || modules.has(folder))
      );
      // The build may join modules in a way that we could not read. Every file opens the root namespace, though.
      const found = visible.length > 0 || namespace === "" ? visible : parts;
      return found.map(({ label }) => ({ kind: "group", label }));
    });
  }

  /** The top-level types that a full name may mean or lie inside. A `*` is any text. */
  typesNamed(pattern: string): readonly SourceType[] {
    if (pattern.includes("*")) {
      return remember(this.#matches, pattern, () => {
        const [start, end] = [pattern.slice(0, pattern.indexOf("*")), pattern.slice(pattern.lastIndexOf("*") + 1)];
        return [...this.#byName].flatMap(([name, types]) => name.startsWith(start) && name.endsWith(end) ? types : []);
      });
    }
    for (let end = pattern.length; end > 0; end = pattern.lastIndexOf(".", end - 1)) {
      const types = this.#byName.get(pattern.slice(0, end));
      if (types) return types;
    }
    return [];
  }

  /** Resolves a specifier that comes from a string or from a file that was not parsed. Others give `undefined`. */
  resolveText(specifier: string, from: string): readonly Target[] | undefined {
    if (specifier[0] !== GUESS && specifier[0] !== REFLECTED) return undefined;
    const name = specifier.slice(1);
    const neighbour = qualify(this.layout.guessType(from).namespace, name);
    const types = [...this.typesNamed(name), ...name.includes("*") ? [] : this.typesNamed(neighbour)];
    if (types.length <= MAX_NAMED_TYPES) return types.map(({ path, name }) => ({ kind: "module", path, name }));
    // So wide a prefix is a logger's or a filter's, unless it is known to be loaded.
    const folders = new Set(
      specifier[0] === GUESS ? [] : types.map(({ path }) => this.modules.holding(path)?.folder ?? ""),
    );
    return [...folders].map((under) => ({ kind: "anything", under }));
  }
}

import type { Target } from "../../languages/language.ts";
import { dialectOf } from "../../languages/registry.ts";
import { append, remember } from "../../model/collections.ts";
import { type FactsLookup, groupKey, type Ledger } from "../graph.ts";
import { FileScope } from "./file_scope.ts";
import { Question } from "./outline.ts";

/** A file, a folder or a group, as something that has names. */
export type Module =
  | { readonly kind: "module"; readonly path: string }
  | { readonly kind: "group"; readonly key: string };

/** Which files supply each name of a module, with all that it passes on by star imports. */
export interface NameTable {
  readonly suppliers: ReadonlyMap<string, readonly FileScope[]>;
  /** Files on the way whose names are not known, so that they may supply any. */
  readonly unreadable: readonly string[];
  /** Star imports on the way that name a chain inside their target, which only a resolver can follow. */
  readonly indirect: readonly (readonly [scope: FileScope, index: number])[];
  /** Every source file on the way. */
  readonly paths: readonly string[];
  readonly questions: readonly number[];
}

/** A file that lies behind more star imports than this may supply any name. */
const MAX_STAR_STEPS = 50;

/** The scopes of one snapshot's files, decoded as they are asked for. */
export class Scopes {
  readonly #scopes = new Map<string, FileScope | undefined>();
  readonly #tables = new Map<string, NameTable>();

  constructor(readonly ledger: Ledger, readonly factsOf: FactsLookup) {}

  /** `undefined` unless the path is a source file. */
  of(path: string): FileScope | undefined {
    return remember(this.#scopes, path, () => {
      const entry = this.ledger.files.get(path);
      return entry?.source && new FileScope(path, this.factsOf(path, entry));
    });
  }

  targets(scope: FileScope, index: number): readonly Target[] {
    return this.ledger.files.get(scope.path)!.source!.targets[index];
  }

  /** The modules among the targets of one import. */
  modules(scope: FileScope, index: number): Module[] {
    return this.targets(scope, index).flatMap((target) => moduleOf(target, scope.path) ?? []);
  }

  filesOf(module: Module): readonly string[] {
    return module.kind === "module" ? [module.path] : this.ledger.groups.get(module.key) ?? [];
  }

  /** What a star import of the module gives. */
  starTable(module: Module): NameTable {
    return remember(this.#tables, moduleKey(module), () => {
      const suppliers = new Map<string, FileScope[]>();
      const [unreadable, paths, questions]: [string[], string[], number[]] = [[], [], []];
      const indirect: [FileScope, number][] = [];
      const seen = new Set<string>();
      // A filter is the nearest `starNames` on the way; `by` names the file that set it.
      const queue = this.filesOf(module).map((path) => ({
        path,
        by: "",
        steps: 0,
        filter: undefined as Set<string> | undefined,
      }));
      for (const { path, by, steps, filter } of queue) {
        if (seen.has(`${path}\0${by}`)) continue;
        seen.add(`${path}\0${by}`);
        const scope = steps > MAX_STAR_STEPS ? undefined : this.of(path);
        // The files of a group are too many to ask each, and they change their names when they change their group.
        if (module.kind === "module" || scope?.exportStars.length) questions.push(Question.stars(path));
        if (scope ? scope.facts.opaque : this.ledger.files.has(path)) unreadable.push(path);
        if (!scope) continue;
        paths.push(path);
        const own = scope.facts.starNames && new Set(scope.facts.starNames);
        for (const name of scope.shownNames()) {
          if ((own?.has(name) ?? true) && (filter?.has(name) ?? true)) append(suppliers, name, scope);
        }
        const direct = scope.exportStars.filter((index) => {
          const isIndirect = this.targets(scope, index).some((target) => "name" in target && target.name);
          if (isIndirect) indirect.push([scope, index]);
          return !isIndirect;
        });
        for (const next of direct.flatMap((index) => this.modules(scope, index))) {
          for (const file of this.filesOf(next)) {
            queue.push({ path: file, by: own ? path : by, steps: steps + 1, filter: own ?? filter });
          }
        }
      }
      if (module.kind === "group") questions.push(Question.stars(module.key));
      return { suppliers, unreadable, indirect, paths, questions };
    });
  }
}

export function moduleOf(target: Target, from: string): Module | undefined {
  if (target.kind === "module") return target;
  if (target.kind === "group") return { kind: "group", key: groupKey(dialectOf(from)!.language.name, target.label) };
}

export function moduleKey(module: Module): string {
  return module.kind === "module" ? module.path : `\0${module.key}`;
}

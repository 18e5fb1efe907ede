import { append, remember } from "../../model/collections.ts";
import type { Chain } from "../../model/facts.ts";
import type { Expansion, MacroSummary } from "./labels.ts";
import type { ModuleTree } from "./module_tree.ts";

/** Outside macros that make only the items that they are given, or only checks. */
const MAKES_ONLY_NAMED =
  /^(lazy_static|thread_local|task_local|bitflags|compile_error|const_assert\w*|assert_\w+|criterion_\w+|pin_project)$/;
const MAKES_TESTS = /test|quickcheck/;

/** The repository's macros by name. Where several share one, an invocation may mean any. */
export class MacroIndex {
  readonly #byName = new Map<string, MacroSummary[]>();
  readonly #byFile = new Map<string, MacroSummary[]>();
  readonly #closures = new Map<string, MacroSummary[]>();

  constructor(tree: ModuleTree) {
    const quoted = new Map<string, Chain[]>();
    for (const [file, [{ owner }]] of tree.byFile) {
      if (!owner.isProcedural) continue;
      for (const { free } of tree.declared(file, "quotes")) {
        for (const chain of free) append(quoted, owner.folder, chain);
      }
    }
    for (const [file, [{ owner }]] of tree.byFile) {
      const procedural = tree.declared(file, "procedural").map(({ name }): MacroSummary => {
        const free = quoted.get(owner.folder) ?? [];
        return { kind: "macro", name, free, calls: [], makesTests: MAKES_TESTS.test(name), makesHiddenItems: true };
      });
      this.#byFile.set(file, tree.declared(file, "macro"));
      for (const macro of [...this.#byFile.get(file)!, ...procedural]) append(this.#byName, macro.name, macro);
    }
  }

  /** The macros that an invocation in `file` may expand, directly or in turn. */
  #expanded(name: string, file: string): MacroSummary[] {
    const own = this.#byFile.get(file)?.filter((macro) => macro.name === name) ?? [];
    return remember(this.#closures, own.length > 0 ? `${file} ${name}` : name, () => {
      const macros = new Set(own.length > 0 ? own : this.#byName.get(name));
      for (const { calls } of macros) {
        for (const call of calls) this.#byName.get(call)?.forEach((next) => macros.add(next));
      }
      return [...macros];
    });
  }

  /** The names that an invocation looks up in the invoking file. */
  freeNames(name: string, file: string): Set<Chain> {
    return new Set(this.#expanded(name, file).flatMap(({ free }) => free));
  }

  makesTests({ macro, forTests }: Expansion, file: string, inTestCode: boolean): boolean {
    const macros = this.#expanded(macro, file);
    if (macros.length === 0) {
      return MAKES_TESTS.test(macro) || ((forTests || inTestCode) && !MAKES_ONLY_NAMED.test(macro));
    }
    return forTests ||
      macros.some(({ makesTests, calls }) => makesTests || calls.some((call) => MAKES_TESTS.test(call)));
  }

  /** Whether code may run what an invocation makes without naming any word of it. */
  makesHiddenItems({ macro, forTests }: Expansion, file: string): boolean {
    if (forTests) return false;
    const macros = this.#expanded(macro, file);
    if (macros.length === 0) return !MAKES_ONLY_NAMED.test(macro) && !MAKES_TESTS.test(macro);
    return macros.some(({ makesHiddenItems, makesTests, calls }) =>
      makesHiddenItems || (!makesTests && calls.some((call) => !this.#byName.has(call)))
    );
  }
}

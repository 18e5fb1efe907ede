import type { Unit } from "../../../model/facts.ts";
import { Hasher } from "../../../model/hash.ts";
import { ReferenceSet } from "../../reference_set.ts";
import type { SyntaxTree } from "../../syntax/load_grammar.ts";
import type { SyntaxNode } from "../../syntax/syntax_node.ts";
import { FileContext } from "./file_context.ts";
import { LoadTime } from "./load_time.ts";

/** A unit while its file is read. */
export interface Draft {
  readonly unit: Omit<Unit, "hash">;
  readonly index: number;
  readonly references: ReferenceSet;
  readonly hasher: Hasher;
}

/** The units of one file so far, with what their readers share. */
export class UnitList {
  readonly file: FileContext;
  readonly load: LoadTime;
  readonly declares: Set<string> = new Set();
  mayHoldTests = false;
  readonly #drafts: Draft[] = [];
  readonly #hidden = new Map<string, Draft>();

  /** Comments that linters and type checkers read. Some suites run those on their own code. */
  readonly #directives: readonly SyntaxNode[];

  constructor({ root, comments }: SyntaxTree) {
    this.#directives = comments.filter(({ text }) => /^#\s*(noqa|type:|pylint:|pyright:|mypy:|pragma:)/.test(text));
    this.file = new FileContext(root);
    this.load = new LoadTime(this.file);
  }

  /** `context` names the branch that the definition is in, so that moving it to another changes it. */
  add(node: SyntaxNode, context: string, unit: Pick<Unit, "name" | "kind"> & Partial<Unit>): Draft {
    const draft = {
      unit: { ...unit, line: node.line, endLine: node.endLine },
      index: this.#drafts.length + 1,
      references: new ReferenceSet(),
      hasher: new Hasher().text(context),
    };
    for (const comment of unit.kind === "class" ? [] : this.#directives) {
      if (comment.start > node.start && comment.start < node.end) draft.hasher.text(comment.text);
    }
    this.#drafts.push(draft);
    return draft;
  }

  /** The one unit of the file that gathers the code that runs on a signal. */
  onSignal(signal: string, node: SyntaxNode, unit: Partial<Unit> = {}): Draft {
    if (!this.#hidden.has(signal)) {
      this.#hidden.set(
        signal,
        this.add(node, "", { name: `(${signal})`, kind: "function", hidden: true, listens: [signal], ...unit }),
      );
    }
    return this.#hidden.get(signal)!;
  }

  /** The last unit of this dotted name so far. */
  named(dotted: string): Draft | undefined {
    let found: Draft | undefined;
    for (const name of dotted.split(".")) {
      const parent = found?.index;
      found = this.#drafts.findLast(({ unit }) => unit.name === name && unit.parent === parent);
      if (!found) break;
    }
    return found;
  }

  units(): Unit[] {
    return this.#drafts.map(({ unit, references, hasher }) => ({
      ...unit,
      hash: hasher.digest(),
      ...references.toReferences(),
    }));
  }
}

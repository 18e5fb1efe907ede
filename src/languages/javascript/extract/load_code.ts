import type * as t from "@babel/types";
import { append } from "../../../model/collections.ts";
import type { Chain } from "../../../model/facts.ts";
import { countUpTo } from "../../../model/sorted.ts";
import { EagerFlow } from "./eager_flow.ts";
import { type Draft, rootName } from "./file_scope.ts";
import type { Receiver, ReferenceWalker } from "./reference_walker.ts";
import { asName, dottedName, isCall, stringOf } from "./syntax.ts";
import type { SyntaxHasher } from "./syntax_hasher.ts";

/** Gathers the code that runs as a file loads, and its hash, statement by statement. */
export class LoadCode {
  /** The index of the statement that is being read. */
  position = 0;
  readonly #walker: ReferenceWalker;
  readonly #hasher: SyntaxHasher;
  #isEmpty = true;
  /** For each statement that does something, its position and how many names load-time code had used by its end. */
  readonly #effects: { position: number; uses: number; calls: number }[] = [];
  readonly #positions: number[] = [];

  constructor(walker: ReferenceWalker) {
    this.#walker = walker;
    this.#hasher = walker.file.hasher();
  }

  /** How many statements before the current one have done something. */
  get effectsBeforeNow(): number {
    return this.#effectsBefore(this.position);
  }

  /** Something other than code decides how the file loads: a directive, a comment that a tool reads. */
  note(text: string): void {
    this.#hasher.code.text(text);
    this.#isEmpty = false;
  }

  /** Something that only the type checker reads, and that belongs to no name. */
  noteTypes(part: t.Node | string): void {
    if (typeof part === "string") this.#hasher.types.text(part);
    else this.#hasher.types.hash(this.#walker.file.hasher().addWithTypes(part).hash);
  }

  /** All of a node may run. */
  run(node: t.Node): void {
    this.#walker.visit(node);
    this.#addEffect(node);
  }

  /** An initialiser whose value is kept by the unit `holder`. Gives the top-level names that it reads. */
  value(node: t.Node, holder: Chain, receiver?: Receiver): ReadonlySet<string> {
    const { file } = this.#walker;
    const flow = new EagerFlow(this.#walker, () => holder);
    this.#walker.into(file.load.references, receiver, () => {
      if (node.type === "TSModuleBlock") flow.statement(node);
      else flow.value(node, []);
    });
    // Inner effects come first, and are hashed with the outermost one around them.
    let outer: t.Node | undefined;
    for (const effect of flow.effects.toReversed()) {
      if (!outer || effect.start! < outer.start! || effect.end! > outer.end!) {
        this.#addEffect(outer = effect, flow.stored);
      }
    }
    for (const name of flow.reads) {
      // Reading a name that is not declared, or not yet, throws.
      const top = file.names.get(name);
      if (!top || (top.position > this.position && /^(?:const|let|class)$/.test(top.kind))) this.note(name);
    }
    return flow.reads;
  }

  /** A statement that declares nothing. The closures that it hands over become a unit of their own. */
  statement(node: t.Node): void {
    const { file } = this.#walker;
    let held: Draft | undefined;
    const flow = new EagerFlow(this.#walker, () => (held ??= file.addUnit(describe(node), "function", node)).unit.name);
    flow.statement(node);
    this.#addEffect(node, flow.stored);
    if (!held) return;
    this.#walker.into(held.references, undefined, () => this.#walker.visit(node));
    file.seal(held, file.hasher().add(node));
  }

  #addEffect(node: t.Node, stored?: ReadonlySet<t.Node>): void {
    const { holes, load } = this.#walker.file;
    for (const closure of stored ?? []) holes.add(closure);
    this.#hasher.add(node, holes);
    this.#isEmpty = false;
    if (this.#effects.at(-1)?.position === this.position) this.#effects.pop();
    else this.#positions.push(this.position);
    this.#effects.push({ position: this.position, uses: load.references.uses.size, calls: load.references.calls.size });
  }

  finish(): void {
    const { file } = this.#walker;
    this.#noteLateNames();
    file.seal(file.load, this.#hasher);
    if (this.#isEmpty) file.load.unit.hash = 0;
  }

  /** A variable that load-time code may use before its declaration can break the load just by moving. */
  #noteLateNames(): void {
    const { file } = this.#walker;
    const drafts = new Map<string, Draft[]>();
    for (const draft of file.drafts) append(drafts, file.drafts[draft.unit.parent ?? draft.index].unit.name, draft);
    const uses = [...file.load.references.uses];
    const calls = [...file.load.references.calls];
    const reached = new Set<string>();
    let previous = { uses: 0, calls: 0 };
    for (const effect of this.#effects) {
      const pending = [...uses.slice(previous.uses, effect.uses), ...calls.slice(previous.calls, effect.calls)];
      previous = effect;
      while (pending.length > 0) {
        const name = rootName(pending.pop()!);
        if (reached.has(name)) continue;
        reached.add(name);
        for (const draft of drafts.get(name) ?? []) for (const chain of draft.references.uses) pending.push(chain);
        const top = file.names.get(name);
        if (top && top.kind !== "function" && top.position > effect.position) {
          this.note(`${name}@${this.#effectsBefore(top.position)}`);
        }
      }
    }
  }

  #effectsBefore(position: number): number {
    return countUpTo(this.#positions, position - 1);
  }
}

/** A name for what a statement hands over: `router_get /price`, `Cart_prototype_total`. */
function describe(statement: t.Node): string {
  const node = statement.type === "ExpressionStatement" ? statement.expression : statement;
  const words = isCall(node)
    ? [dottedName(node.callee), stringOf(node.arguments[0])]
    : [node.type === "AssignmentExpression" ? dottedName(node.left) : ""];
  return `<${asName(words.filter(Boolean).join(" ").slice(0, 80)) || "callback"}>`;
}

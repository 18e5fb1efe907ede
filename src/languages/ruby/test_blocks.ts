import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { DEFINES_SHARED, EXAMPLES, GROUPS, sharedGroup } from "./conventions.ts";
import type { RubyWalker } from "./ruby_walker.ts";
import { argumentsOf, constantOf, nameOfCall, optionsOf, textOf } from "./text_of.ts";

/** Makes units of the blocks that test libraries keep for later: examples, shared groups and factories. */
export class TestBlocks {
  /** The descriptions of the enclosing groups. */
  readonly #groups: string[] = [];
  #isInUnit = false;

  constructor(readonly walker: RubyWalker) {}

  /** Reads a call in load-time code if it is such a block, and says whether it is. */
  read(call: SyntaxNode): boolean {
    const { sheet } = this.walker;
    if (this.#isInUnit || sheet.references !== sheet.moduleReferences || !call.field("block")) return false;
    const receiver = call.field("receiver");
    if (receiver && receiver.text !== "RSpec") return false;
    const name = nameOfCall(call);
    if (GROUPS.has(name)) this.#group(call);
    else if (EXAMPLES.has(name) && this.#groups.length > 0) this.#example(call);
    else if (name === "factory") return this.#factory(call);
    else return DEFINES_SHARED.has(name) && this.#groups.length === 0 && this.#shared(call);
    return true;
  }

  #group(call: SyntaxNode): void {
    this.walker.sheet.declare("tests");
    this.#groups.push(this.#descriptionOf(call));
    this.walker.visitChildren(call, call.field("method"));
    this.#groups.pop();
  }

  /** Whoever loads an example runs it. */
  #example(call: SyntaxNode): void {
    const name = joinDescriptions([...this.#groups, this.#descriptionOf(call) || `example at line ${call.line}`]);
    this.walker.sheet.add({ name, kind: "test", test: name, onLoad: true }, [call], () => this.#visit(call));
  }

  #shared(call: SyntaxNode): boolean {
    const [title, metadata] = argumentsOf(call);
    const text = textOf(title, this.walker);
    // With metadata it is included without being named.
    if (metadata || text.includes("*")) return false;
    const listens = [sharedGroup(text), sharedGroup("*")];
    const name = `shared ${text.replaceAll(".", " ")}`;
    this.walker.sheet.add(
      { name, kind: "function", label: "shared examples", listens, unlessAsked: true },
      [call],
      () => this.#visit(call),
    );
    return true;
  }

  /** A factory answers to its own name, its aliases and the names of the factories inside it. */
  #factory(call: SyntaxNode): boolean {
    const { walker, walker: { sheet } } = this;
    const title = textOf(argumentsOf(call)[0], walker);
    if (!/^\w+$/.test(title)) return false;
    const name = `factory ${title}`;
    sheet.add({ name, kind: "function", label: "factory" }, [call], () => {
      this.#visit(call);
      if (!optionsOf(call).has("class")) sheet.useWhole(`inflected ${title}`, call.line);
      call.walk((node) => {
        if (node.type !== "call" || nameOfCall(node) !== "factory") return;
        for (const word of [argumentsOf(node)[0], ...optionsOf(node).get("aliases")?.namedChildren ?? []]) {
          sheet.declare("answers", `${textOf(word, walker)} ${name}`);
        }
      });
      sheet.declare("answers", `lint ${name}`);
      // Attributes are assigned by their names.
      walker.method("*=");
    });
    return true;
  }

  #visit(call: SyntaxNode): void {
    this.#isInUnit = true;
    this.walker.visitChildren(call, call.field("method"));
    this.#isInUnit = false;
  }

  #descriptionOf(call: SyntaxNode): string {
    const parts = argumentsOf(call).filter(({ type }, index) => type === "string" || (index === 0 && type !== "pair"));
    return joinDescriptions(parts.map((part) => constantOf(part) ?? textOf(part, this.walker)));
  }
}

/** As RSpec does it: no space comes between a class and `#method`. */
function joinDescriptions(parts: readonly string[]): string {
  return parts.reduce((text, part) => {
    const isTight = text === "" || (/^[A-Z][\w:]*$/.test(text) && /^(?:#|\.|::)/.test(part));
    return isTight ? text + part : `${text} ${part}`;
  }, "");
}

import type { Chain, Destination, LoadStep } from "../../../model/facts.ts";
import { Hasher } from "../../../model/hash.ts";
import { ReferenceSet } from "../../reference_set.ts";
import type { SyntaxNode } from "../../syntax/syntax_node.ts";
import { argumentsOf, calleeOf, dottedName, rootOf } from "./call_syntax.ts";
import { CodeReader } from "./code_reader.ts";
import type { FileContext } from "./file_context.ts";
import { INERT_CALLS, STORING_METHODS } from "./known_names.ts";
import { LocalScope } from "./local_scope.ts";
import { classOfInstance, hasCall, isInertCall, operatesOnInstance, tableLookedUp } from "./running_expressions.ts";

const REFLECTIVE =
  /^(getattr|setattr|hasattr|isinstance|issubclass|type|vars|dir|globals|eval|exec|open|__import__|(importlib|os|pathlib|subprocess|inspect|pkgutil|pytest|runpy|glob)\..*)$/;
const DESCRIPTIONS =
  /^(description|long_description\w*|author\w*|maintainer\w*|licen[cs]e\w*|keywords|classifiers|url|download_url|project_urls)$/;
const MOUNTING_METHODS =
  /^(include_router|register|register_blueprint|add_url_rule|add_api_route|mount|add_command|add_typer)$/;

/** The code that runs as a file loads: its hash, and what it refers to. */
export class LoadTime {
  readonly references: ReferenceSet = new ReferenceSet();
  readonly steps: LoadStep[] = [];

  constructor(readonly file: FileContext) {}

  /** 0 if loading only defines names. */
  get hash(): number {
    return this.steps.length === 0
      ? 0
      : this.steps.reduce((hasher, { hash }) => hasher.hash(hash), new Hasher()).digest();
  }

  /** Counts syntax as load-time code, without reading it. */
  count(node: SyntaxNode, context = "", only: Omit<LoadStep, "hash"> = {}): void {
    this.steps.push({
      hash: node.hashInto(new Hasher().text(context), (part) => this.#isDescription(part)).digest(),
      ...only,
    });
  }

  /** Counts a fact about the loading that no one piece of syntax holds. */
  countFact(text: string): void {
    this.steps.push({ hash: new Hasher().text(text).digest() });
  }

  /** What a step that only calls functions by name, to define something, calls. */
  #onlyCalls(node: SyntaxNode, isDecorator: boolean): Omit<LoadStep, "hash"> {
    const calls = isDecorator && node.type !== "call" ? [dottedName(node)] : [];
    node.walk((part) => {
      if (part.type === "call" && part.children[0].type !== "call" && !this.#isInert(part)) {
        calls.push(dottedName(part.children[0]));
      }
      if (part.type === "subscript" || LocalScope.opens(part)) calls.push(undefined);
    });
    // `deprecated(since="2")(total)` is a decorator too, if `total` is a function.
    const wraps = node.children[0]?.type === "call" &&
      /^\(\s*([\w.]+\.)?[a-z_]+\s*\)$/.test(node.field("arguments")?.text ?? "");
    return calls.includes(undefined) ? {} : { calls: calls as string[], decorates: isDecorator || wraps || undefined };
  }

  /** An argument of `setup()` that only describes the package. */
  #isDescription(node: SyntaxNode): boolean {
    return node.type === "keyword_argument" && this.file.isSetupScript && DESCRIPTIONS.test(node.children[0].text);
  }

  /** Reads code of which all runs, or may run, at load time. */
  run(node: SyntaxNode, holder?: ClassBody): void {
    const reader = this.#reader(holder);
    reader.read(node);
    this.#bindOwn(holder);
  }

  /** Reads a statement that is not a definition. */
  statement(node: SyntaxNode, context: string): void {
    this.count(node, context);
    const [expression] = node.children;
    if (node.type !== "expression_statement" || !this.#readStore(expression)) this.run(node);
  }

  /**
   * Reads an expression whose value some unit keeps, and which that unit refers to in full. Only its calls run now.
   * `keeper` is that unit.
   */
  value(node: SyntaxNode | undefined, keeper: Chain, context: string, holder?: ClassBody): void {
    node?.walk((part) => {
      if (part.type === "lambda") return false;
      const table = holder ? undefined : tableLookedUp(part, this.file);
      if (table !== undefined) {
        // The key may be gone.
        this.count(part, context);
        this.references.mentions.add(table);
      }
      const member = part.type === "attribute" && part.role !== "function" ? part.children.at(-1)!.text : keeper;
      // Reading a member may run a property. One that is kept under its own name is a method, to be called later.
      const maker = member === keeper ? undefined : classOfInstance(part.children[0], this.file);
      if (maker !== undefined) this.references.mentions.add(`${maker}().${member}`);
      const isComputed = LocalScope.opens(part) ? hasCall(part, this.file) : operatesOnInstance(part, this.file);
      if (!isComputed && (part.type !== "call" || this.#isInert(part))) return true;
      this.count(part, `${context} ${keeper}`, this.#onlyCalls(part, false));
      if (isComputed) this.run(part, holder);
      else this.#call(part, keeper, holder);
      return false;
    });
  }

  /** Reads a decorator, and hands the decorated thing to it. A method is handed over by its class, in `handoffs`. */
  decorator(
    node: SyntaxNode,
    value: Chain,
    context: string,
    holder?: ClassBody,
    handoffs = this.references.handoffs,
  ): void {
    const name = dottedName(calleeOf(node));
    if (name !== undefined && INERT_CALLS.test(this.file.canonical(name))) {
      return this.value(node, value, context, holder);
    }
    this.count(node, `${context} ${value}`, this.#onlyCalls(node, true));
    if (name !== undefined && this.file.isApplication(rootOf(name))) {
      this.#mentionHolder(rootOf(name));
      handoffs.push({ value, to: { variable: rootOf(name) } });
      for (const argument of node.type === "call" ? argumentsOf(node) : []) {
        this.value(argument, value, context, holder);
      }
    } else if (name === undefined || holder?.names.has(rootOf(name))) {
      this.run(node, holder);
      this.references.uses.add(value);
    } else {
      if (node.type === "call") this.#call(node, value, holder);
      else this.#callName(name);
      // What a class makes here is called at once, which its `eager` part does not cover.
      if (node.type === "call") this.references.members.add("__call__");
      handoffs.push({ value, to: node.type === "call" ? { resultOf: name } : { callee: name, position: 0 } });
    }
  }

  #call(call: SyntaxNode, keeper: Chain, holder: ClassBody | undefined): void {
    const [callee] = call.children;
    const factory = callee.type === "call" && argumentsOf(call).length === 1
      ? dottedName(callee.children[0])
      : undefined;
    if (factory !== undefined && !holder && !REFLECTIVE.test(this.file.canonical(factory)) && !this.#isInert(callee)) {
      // `deprecated(since="2")(total)` applies a decorator by hand.
      this.#call(callee, keeper, holder);
      this.references.members.add("__call__");
      return this.#handOver(argumentsOf(call)[0], { resultOf: factory }, keeper);
    }
    const name = dottedName(callee);
    if (name === undefined || holder?.names.has(rootOf(name)) || REFLECTIVE.test(this.file.canonical(name))) {
      return this.run(call, holder);
    }
    this.#callName(name);
    let isPositional = true;
    argumentsOf(call).forEach((argument, index) => {
      isPositional &&= argument.type !== "keyword_argument" && !argument.type.endsWith("splat");
      // A closure that the callee's eager part leaves out may have been made a member of its first argument.
      const subject = index === 0 ? dottedName(argument) : undefined;
      if (subject !== undefined && !holder?.names.has(rootOf(subject))) {
        this.references.handoffs.push({ value: name, to: { variable: subject } });
      }
      // No function has a summary at -1, so what goes by keyword may be run.
      this.#handOver(
        argument.field("value") ?? argument,
        { callee: name, position: isPositional ? index : -1 },
        keeper,
        holder,
      );
    });
  }

  #callName(name: string): void {
    if (!this.file.isBuiltIn(name)) this.references.calls.add(name);
    for (const signal of this.file.signalsOf(name)) this.references.signals.add(signal);
  }

  #handOver(node: SyntaxNode, to: Destination, keeper: Chain | undefined, holder?: ClassBody): void {
    const name = dottedName(node);
    if (name !== undefined && !holder?.names.has(rootOf(name))) {
      if (!this.file.isBuiltIn(name)) this.references.handoffs.push({ value: name, to });
    } else if (node.type === "lambda" && keeper !== undefined) this.references.handoffs.push({ value: keeper, to });
    else if (/^(list|tuple|set|dictionary|pair|parenthesized_expression)$/.test(node.type)) {
      for (const part of node.namedChildren) this.#handOver(part, to, keeper, holder);
    } else this.run(node, holder);
  }

  /** Reads a statement that only puts values in a container or an application, and says whether it was one. */
  #readStore(node: SyntaxNode): boolean {
    const reader = this.#reader(undefined);
    const target = node.type === "assignment"
      ? node.field("left")!
      : node.type === "call"
      ? node.children[0]
      : undefined;
    if (target && this.#readAttributeStore(node, target)) return true;
    const receiver = target?.children[0];
    if (receiver?.type !== "identifier") return false;
    const method = target!.type === "attribute" && node.type === "call" ? target!.children.at(-1)!.text : "";
    const isStore = (target!.type === "subscript" && node.type === "assignment") || STORING_METHODS.test(method);
    if (
      !(isStore && reader.isContainer(receiver)) &&
      !(MOUNTING_METHODS.test(method) && this.file.isApplication(receiver.text))
    ) return false;
    this.#mentionHolder(receiver.text);
    const values = node.type === "call" ? argumentsOf(node) : [...target!.fields("subscript"), node.field("right")!];
    for (const value of values) {
      this.#handOver(value.field("value") && value.type === "keyword_argument" ? value.field("value")! : value, {
        variable: receiver.text,
      }, undefined);
    }
    return true;
  }

  /** `Cart.rate = x` and `command.params.append(x)` neither build nor call what the file has defined. */
  #readAttributeStore(node: SyntaxNode, target: SyntaxNode): boolean {
    const [root, member, method, ...rest] = dottedName(target)?.split(".") ?? [];
    const isStore = node.type === "call" ? STORING_METHODS.test(method ?? "") && rest.length === 0 : member && !method;
    if (!isStore || !this.file.definitions.has(root)) return false;
    for (const value of node.type === "call" ? argumentsOf(node) : [node.field("right")!]) {
      this.#handOver(value, { variable: root }, undefined);
    }
    return true;
  }

  /** A group of commands is a function, and to mention a function is to run it. */
  #mentionHolder(name: string): void {
    if (!this.file.definitions.has(name)) this.references.mentions.add(name);
  }

  #isInert(call: SyntaxNode): boolean {
    return isInertCall(call, this.file);
  }

  #reader(holder: ClassBody | undefined): CodeReader {
    return new CodeReader(this.file, this.references, holder?.names);
  }

  /** The module has no `self`, so what a class body used of its own is named through the class. */
  #bindOwn(holder: ClassBody | undefined): void {
    for (const name of this.references.own) this.references.uses.add(`${holder!.chain}.${name}`);
    this.references.own.clear();
  }
}

/** The class whose body is being read. */
export interface ClassBody {
  readonly chain: Chain;
  readonly names: ReadonlySet<string>;
}

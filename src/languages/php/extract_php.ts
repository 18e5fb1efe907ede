import type { Facts, Unit } from "../../model/facts.ts";
import { Hasher } from "../../model/hash.ts";
import type { Extractor } from "../language.ts";
import { FactSheet } from "../scripting/fact_sheet.ts";
import { TextLocals } from "../scripting/text_patterns.ts";
import { CommentQueue } from "../syntax/comment_queue.ts";
import { loadGrammar, type SyntaxTree } from "../syntax/load_grammar.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { CALLED_BY_PHP, INJECTED, Signal, STANDARD_BASE } from "./conventions.ts";
import { activeTags } from "./docblocks.ts";
import { loadWasm } from "./grammar.js";
import { type NameKind, NameScope, shortName, usualSpelling } from "./name_scope.ts";
import { PhpWalker } from "./php_walker.ts";
import { argumentsOf, textOf } from "./text_of.ts";

export async function loadExtractor(): Promise<Extractor> {
  const parse = await loadGrammar(loadWasm);
  return (source) => new PhpFile(parse(source)).read();
}

const TYPE = /^(class|interface|trait|enum)_declaration$/;
const DEFINITION_GUARD = /^\(\s*!\s*\\?(?:(?:function|class|interface|trait|enum)_exists|defined)\s*\([^()]*\)\s*\)$/;

class PhpFile {
  readonly #sheet: FactSheet;
  readonly #walker: PhpWalker;
  readonly #comments: CommentQueue;
  readonly #loadCode: SyntaxNode[] = [];

  constructor(readonly tree: SyntaxTree) {
    this.#sheet = new FactSheet(tree);
    this.#walker = new PhpWalker(this.#sheet);
    this.#comments = new CommentQueue(tree.comments);
  }

  read(): Facts {
    for (const node of this.tree.root.namedChildren) if (!this.#declaration(node)) this.#statement(node);
    if (this.tree.broken) this.#sheet.declare("runnable");
    if (this.#loadCode.length === 0) return this.#sheet.finish(0);
    return this.#sheet.finish(this.#sheet.hashOf(this.#loadCode, this.#hashNames(new Hasher())));
  }

  #statement(node: SyntaxNode): void {
    this.#loadCode.push(node);
    if (node.type === "expression_statement" && /^(?:test|it|describe|arch)\(/.test(node.text)) {
      this.#sheet.declare("runnable");
    }
    this.#visitLoadCode(node);
  }

  /** Declarations count wherever they stand outside a function. */
  #visitLoadCode(node: SyntaxNode): void {
    if (!/^(?:if_statement|else\w*_clause|compound_statement|colon_block|ERROR)$/.test(node.type)) {
      return this.#walker.visit(node);
    }
    for (const child of node.namedChildren) if (!this.#declaration(child)) this.#visitLoadCode(child);
  }

  /** Reads a statement that only declares something, and says whether it is one. */
  #declaration(node: SyntaxNode): boolean {
    const walker = this.#walker;
    if (TYPE.test(node.type)) this.#type(node);
    else if (node.type === "function_definition") {
      this.#function(node, { name: this.#declare("function", node.field("name")!.text), kind: "function" });
    } else if (node.type === "const_declaration") this.#constants(node);
    else if (node.type === "namespace_use_declaration") walker.scope.addUses(node);
    else if (node.type === "namespace_definition") {
      walker.scope = new NameScope(node.field("name")?.text);
      for (const inner of node.field("body")?.namedChildren ?? []) {
        if (!this.#declaration(inner)) this.#statement(inner);
      }
    } else return node.type === "php_tag" || this.#guardedDeclarations(node) || this.#definingCall(node);
    return true;
  }

  /** `if (!function_exists('f')) { function f() {} }` does nothing else as it loads. */
  #guardedDeclarations(node: SyntaxNode): boolean {
    if (node.type !== "if_statement" || node.field("alternative")) return false;
    const [condition, inner] = [node.field("condition")!, node.field("body")?.namedChildren ?? []];
    const onlyDeclares = inner.every(({ type }) => type === "function_definition" || TYPE.test(type));
    if (!onlyDeclares || inner.length === 0 || !DEFINITION_GUARD.test(condition.text)) return false;
    const first = this.#sheet.units.length;
    for (const declaration of inner) this.#declaration(declaration);
    const unit = this.#sheet.units[first];
    unit.hash = this.#sheet.hashOf([condition], new Hasher().hash(unit.hash));
    return true;
  }

  /** `define('A', 1)` and `class_alias(A::class, 'B')`. Outside code may read either, so loading the file uses them. */
  #definingCall(node: SyntaxNode): boolean {
    const call = node.type === "expression_statement" ? node.child("function_call_expression") : undefined;
    const callee = shortName(call?.field("function")?.text ?? "");
    if (callee !== "define" && callee !== "class_alias") return false;
    const [first, second] = argumentsOf(call!).map((argument) => textOf(argument, this.#walker));
    const fullName = (callee === "define" ? first : second)?.replace(/^\\/, "") ?? "";
    if (!/^[\w\\]+$/.test(fullName)) return false;
    this.#sheet.declare(callee === "define" ? "const" : "class", fullName);
    if (callee === "define") this.#walker.constants.set(fullName, second ?? "*");
    this.#sheet.add({ name: shortName(fullName), kind: "variable", onLoad: true }, [node], (_, __, hasher) => {
      this.#walker.visit(call!);
      this.#hashNames(hasher);
    });
    return true;
  }

  #declare(kind: NameKind, name: string): string {
    this.#sheet.declare(kind, this.#walker.scope.qualify(name));
    return name;
  }

  #constants(node: SyntaxNode, parent?: number): void {
    const listens = [Signal.computesConstant];
    const modifiers = node.children.filter(({ type }) => type !== "const_element" && type !== ",");
    for (const element of node.children.filter(({ type }) => type === "const_element")) {
      const [{ text: name }, , value] = element.children;
      if (parent === undefined) this.#declare("const", name);
      const { constants } = this.#walker;
      constants.set(name, constants.has(name) ? "*" : textOf(value, this.#walker));
      this.#sheet.add({ name, kind: "variable", label: "constant", parent, listens }, [element], (_, __, hasher) => {
        this.#walker.visit(value);
        this.#sheet.hashOf(modifiers, this.#hashNames(hasher));
      });
    }
    this.#sheet.lift([node]);
  }

  #type(node: SyntaxNode): void {
    const [sheet, walker] = [this.#sheet, this.#walker];
    const name = this.#declare("class", node.field("name")!.text);
    const label = TYPE.exec(node.type)![1];
    const body = node.field("body")!;
    const written = [node.child("base_clause"), node.child("class_interface_clause")]
      .concat(body.children.filter(({ type }) => type === "use_declaration"))
      .flatMap((clause) => clause?.namedChildren.filter(({ type }) => type.endsWith("name")) ?? []);
    const isConcrete = label === "class" && !node.child("abstract_modifier");
    if (isConcrete && node.child("base_clause")) sheet.declare("runnable");
    const tags = this.#tagsBefore(body);
    walker.className = walker.scope.qualify(name);
    sheet.add({ name, kind: "class", label }, [node], (parent, unit, hasher) => {
      const bases = written.map((base) => walker.root("class", base.text, base.line));
      const followed = bases.filter((base) => !STANDARD_BASE.test(base.slice(1)));
      if (followed.length > 0) unit.bases = followed;
      this.#readTags(tags, hasher, node.line);
      walker.visitChildren(node, body);
      // PHP checks a class's methods against its bases' as it loads it, so a signature can break every user of a family.
      const isInFamily = bases.length > 0 || (!isConcrete && label !== "enum");
      for (const member of body.namedChildren) {
        if (member.type === "const_declaration") this.#constants(member, parent);
        else if (member.type !== "method_declaration") this.#state(member, hasher);
        else {
          const isPrivate = member.child("visibility_modifier")?.text === "private";
          const method = this.#method(member, parent, isPrivate);
          if (isPrivate || method.name === "__construct") continue;
          if (isInFamily) sheet.hashOf(member.children.filter(({ role }) => role !== "body"), hasher);
          else method.listens = [overrides(name, method.name)];
          if (node.child("base_clause")) sheet.references.signals.add(overrides(shortName(bases[0]), method.name));
        }
      }
      this.#hashNames(hasher);
    });
    walker.className = undefined;
  }

  /** Properties, cases and traits are part of their class. Serialisers and containers build a property's type. */
  #state(member: SyntaxNode, hasher: Hasher): void {
    this.#readTags(this.#tagsBefore(member), hasher, member.line);
    this.#walker.injects = true;
    this.#walker.visit(member);
    this.#walker.injects = false;
  }

  #method(node: SyntaxNode, parent: number, isPrivate: boolean): Unit {
    const name = node.field("name")!.text;
    const label = /^__(construct|destruct)$/i.exec(name)?.[1].concat("or");
    const unit = this.#function(node, { name, kind: "method", label, parent });
    if (CALLED_BY_PHP.test(name) || usualSpelling(name) !== name) unit.implicit = true;
    if (isPrivate && !node.field("attributes")) unit.sealed = true;
    return unit;
  }

  #function(node: SyntaxNode, traits: Pick<Unit, "name" | "kind" | "label" | "parent">): Unit {
    const walker = this.#walker;
    const tags = this.#tagsBefore(node);
    const attributes = node.field("attributes");
    const outer = walker.locals;
    walker.locals = new TextLocals();
    const unit = this.#sheet.add(traits, [node], (_, __, hasher) => {
      this.#readTags(tags, hasher, node.line);
      for (const part of node.namedChildren) {
        walker.injects = part.role === "parameters" && (INJECTED.test(traits.name) || attributes !== undefined);
        walker.visit(part);
      }
      walker.injects = false;
      this.#hashNames(hasher);
    });
    walker.locals = outer;
    const holder = traits.parent === undefined ? undefined : this.#sheet.units[traits.parent];
    const isMarked = tags.some((tag) => /^@test\b/.test(tag)) || /[[,\\\s]Test\s*[\],]/.test(attributes?.text ?? "");
    const isPublic = (node.child("visibility_modifier")?.text ?? "public") === "public";
    if (holder?.bases && isPublic && (isMarked || (traits.name.startsWith("test") && /Test/.test(holder.name)))) {
      Object.assign(unit, { kind: "test", test: `${holder.name}::${traits.name}` });
    } else if (holder && (attributes || tags.length > 0)) unit.implicit = true;
    return unit;
  }

  #tagsBefore(node: SyntaxNode): string[] {
    const end = node.field("name")?.start ?? node.start;
    return this.#comments.takeUntil(end).flatMap(({ text }) => activeTags(text));
  }

  /** `@dataProvider Rows::all` names a class and a method, and `@Assert\Sku` a class. */
  #readTags(tags: readonly string[], hasher: Hasher, line: number): void {
    const { uses, members } = this.#sheet.references;
    for (const tag of tags) {
      hasher.text(tag);
      if (/^@(?:covers|uses)/.test(tag)) continue;
      for (const [word] of tag.matchAll(/[\w\\]+/g)) {
        if (!/^[A-Z\\]/.test(word)) members.add(word);
        else {for (const name of [word, `\\${word.replace(/^\\/, "")}`]) {
            uses.add(this.#walker.root("class", name, line));
          }}
      }
    }
  }

  /** The same text means something else once a `use` line or the namespace changes. */
  #hashNames(hasher: Hasher): Hasher {
    const { uses, mentions } = this.#sheet.references;
    for (const chain of [...uses, ...mentions]) hasher.text(chain);
    return hasher.text(this.#walker.scope.namespace);
  }
}

/** Raised by a class that overrides a method of its parent, whose signature it must fit. */
function overrides(parent: string, method: string): string {
  return `php:overrides ${parent}::${method}`;
}

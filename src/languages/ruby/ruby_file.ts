import type { Facts, Unit } from "../../model/facts.ts";
import { Hasher } from "../../model/hash.ts";
import { FactSheet } from "../scripting/fact_sheet.ts";
import { TextLocals } from "../scripting/text_patterns.ts";
import type { SyntaxTree } from "../syntax/load_grammar.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { anyEndingIn, CALLED_BY_RUBY, GROUPS, MIXES_IN, STANDARD_BASE, VISIBILITIES } from "./conventions.ts";
import { RubyWalker } from "./ruby_walker.ts";
import { hasEffects, type Statement, statementsIn } from "./statements.ts";
import { TestBlocks } from "./test_blocks.ts";
import { argumentsOf, constantOf, nameOfCall, textOf } from "./text_of.ts";

/** The class or module whose body is being read. */
interface Holder {
  readonly index: number;
  readonly unit: Unit;
  readonly hasher: Hasher;
  /** What the statements so far make of the next method: `private`, `self`. */
  mode: string;
}

const MAGIC_COMMENT = /^#\s*(?:-\*-.*)?(?:frozen[-_]string[-_]literal|(?:en)?coding|shareable_constant_value):/;
const CONDITIONAL = /^(?:if|unless|elsif|else|then|begin|rescue|ensure|if_modifier|unless_modifier|ERROR)$/;
const ORDINARY_BASE = /(?:Record|Record::Base|Job|Mailer|Controller|Service|Client)$/;
const LOADS_FILE = /^(?:require|require_relative|require_dependency|autoload)$/;

/**
 * Reads a file's outline. Classes, modules and constants are top-level units under their full names, since any file may
 * reopen any of them. A module that only gives others their names is no unit.
 */
export class RubyFile {
  readonly #sheet: FactSheet;
  readonly #walker: RubyWalker;
  readonly #blocks: TestBlocks;
  readonly #loadHash = new Hasher();
  #hasLoadCode = false;

  constructor(readonly tree: SyntaxTree) {
    this.#sheet = new FactSheet(tree);
    this.#walker = new RubyWalker(this.#sheet, (call) => this.#blocks.read(call) || this.#noteMixin(call));
    this.#blocks = new TestBlocks(this.#walker);
  }

  read(): Facts {
    const magic = this.tree.comments.filter(({ line, text }) => line < 20 && MAGIC_COMMENT.test(text));
    if (magic.length > 0) this.#hashLoadCode(magic);
    for (const statement of statementsIn(this.tree.root)) this.#statement(statement, undefined);
    return this.#sheet.finish(this.#hasLoadCode ? this.#loadHash.digest() : 0);
  }

  #statement(statement: Statement, holder: Holder | undefined): void {
    if (this.#definition(statement, holder)) return;
    const [node] = statement;
    const isLoading = node.type === "call" && !node.field("receiver") && LOADS_FILE.test(nameOfCall(node));
    const isGroup = node.type === "call" && GROUPS.has(nameOfCall(node)) && holder?.unit.label === "module";
    if (holder && !isLoading && !isGroup) {
      if (this.#bodyCall(statement, holder)) return;
      for (const part of statement) this.#visitAround(part, holder);
      if (hasEffects(node)) holder.unit.onLoad = true;
      return void this.#sheet.hashOf(statement, holder.hasher);
    }
    const outer = this.#sheet.references;
    this.#sheet.references = this.#sheet.moduleReferences;
    for (const part of statement) this.#visitAround(part, undefined);
    this.#sheet.references = outer;
    if (!isLoading || nameOfCall(node) === "autoload") this.#hashLoadCode(statement);
  }

  #hashLoadCode(code: readonly SyntaxNode[]): void {
    this.#hasLoadCode = true;
    this.#sheet.hashOf(code, this.#loadHash);
  }

  /** Visits code but for the definitions in its branches, which are units as any others. */
  #visitAround(node: SyntaxNode, holder: Holder | undefined): void {
    if (!CONDITIONAL.test(node.type)) return this.#walker.visit(node);
    const parts = node.namedChildren;
    parts.forEach((part, at) => {
      if (parts[at + 1]?.type === "heredoc_body" || !this.#definition([part], holder)) this.#visitAround(part, holder);
      // Which branch defines it is part of the code around it.
      else (holder?.hasher ?? this.#loadHash).text(part.field("name")?.text ?? "").int(at);
    });
  }

  /** Reads a statement that defines something, and says whether it is one. */
  #definition(statement: Statement, holder: Holder | undefined): boolean {
    const [node] = statement;
    if (node.type === "method" || node.type === "singleton_method") {
      const object = node.field("object");
      if (!object || (object.type === "self" && holder)) this.#method(statement, holder);
      else if (constantOf(object) === undefined) return false;
      else this.#holder(object, statement, "class", [statement], undefined, true);
      return true;
    }
    if (node.type === "class" || node.type === "module") {
      if (constantOf(node.field("name")) === undefined) return false;
      this.#holder(
        node.field("name")!,
        statement,
        node.type,
        statementsIn(node),
        node.field("superclass")?.namedChildren[0],
      );
      return true;
    }
    if (node.type === "singleton_class" && holder && node.field("value")!.type === "self") {
      this.#body(statementsIn(node), { ...holder, mode: "self" });
      this.#sheet.lift(statement);
      return true;
    }
    const isAssignment = node.type === "assignment" || node.type === "operator_assignment";
    return isAssignment && this.#constants(statement);
  }

  #body(statements: readonly Statement[], holder: Holder): void {
    const { mode } = holder;
    for (const statement of statements) {
      const [{ type, text }] = statement;
      if (type === "identifier" && VISIBILITIES.has(text)) holder.mode = `${mode} ${text}`;
      else this.#statement(statement, holder);
      // A declaration such as `attr_reader` takes the visibility too.
      if (type === "call" || type === "alias") holder.hasher.text(holder.mode);
    }
  }

  /** Reads a call in a class body that holds definitions, and says whether it is one. */
  #bodyCall(statement: Statement, holder: Holder): boolean {
    const [node] = statement;
    if (node.type !== "call" || node.field("receiver")) return false;
    const [name, [first], block] = [nameOfCall(node), argumentsOf(node), node.field("block")];
    if (first?.type.endsWith("method") && (VISIBILITIES.has(name) || !hasEffects(node))) {
      this.#method([first, ...statement.slice(1)], { ...holder, mode: `${holder.mode} ${name}` });
      if (!VISIBILITIES.has(name)) this.#walker.method(name);
      if (name === "helper_method") this.#walker.method(first.field("name")!.text);
    } else if (name === "class_methods" && block) this.#body(statementsIn(block), { ...holder, mode: "self" });
    else if (name === "test" && block && first?.type === "string") {
      const method = `test_${textOf(first, this.#walker).replace(/\s+/g, "_")}`;
      const traits = { name: method, parent: holder.index, implicit: true, ...this.#asTest(method, holder) } as const;
      this.#sheet.add(traits, statement, () => statement.forEach((part) => this.#walker.visit(part)));
    } else return false;
    this.#sheet.lift(statement);
    return true;
  }

  #method(statement: Statement, holder: Holder | undefined): void {
    const name = statement[0].field("name")!.text;
    const label = name === "initialize" ? "constructor" : undefined;
    const traits = { name, kind: holder ? "method" : "function", label, parent: holder?.index } as const;
    const unit = this.#sheet.add(traits, statement, (_, __, hasher) => {
      this.#walker.globs = [];
      for (const part of statement) this.#walker.visit(part);
      hasher.text(holder?.mode ?? "");
    });
    const isImplicit = CALLED_BY_RUBY.test(name);
    if (/\w[?!=]$/.test(name)) unit.listens = [anyEndingIn(name.at(-1)!)];
    if (!holder) {
      // It is a method of every object.
      if (isImplicit) unit.onLoad = true;
      else this.#sheet.declare("answers", `${name} ${name}`);
      return;
    }
    if (isImplicit) unit.implicit = true;
    if (name.startsWith("test_") && statement[0].type === "method") Object.assign(unit, this.#asTest(name, holder));
    const keeps = /^(?:included|extended|prepended)$/.test(name) &&
      /<<|\]\s*=|\.(?:push|add|register)/.test(statement[0].text);
    if (name === "inherited" || keeps) holder.unit.hooked = true;
  }

  #asTest(name: string, { unit }: Holder): Pick<Unit, "kind" | "test"> {
    if (!unit.bases || !/Test|Spec|^TC_/.test(`${unit.name} ${unit.bases}`)) return { kind: "method" };
    this.#sheet.declare("tests");
    return { kind: "test", test: `${unit.name}#${name}` };
  }

  /** A class or module. With `isBorrowed`, the statements stand outside it, as `def Shop.open` does. */
  #holder(
    written: SyntaxNode,
    code: Statement,
    label: string,
    statements: readonly Statement[],
    superclass: SyntaxNode | undefined,
    isBorrowed = false,
  ): void {
    const [sheet, walker] = [this.#sheet, this.#walker];
    const { nesting, locals, sendsNoRequests } = walker;
    const isEnclosing = isBorrowed && `::${nesting[0]}`.endsWith(`::${written.text}`);
    const name = isEnclosing ? nesting[0] : this.#fullName(written);
    const enter = (): void => {
      if (code[0].type === "class" || code[0].type === "module") walker.nesting = [name, ...nesting];
      walker.locals = new TextLocals();
      walker.sendsNoRequests = label === "class" && ORDINARY_BASE.test(superclass?.text ?? "");
    };
    if (name.includes("::")) sheet.load(`namespace ${name}`, written.line, sheet.moduleReferences);
    const isNamespace = !superclass && statements.length > 0 &&
      statements.every(([{ type }]) => type === "class" || type === "module");
    if (isNamespace && label === "module") {
      enter();
      for (const statement of statements) this.#statement(statement, undefined);
    } else {
      sheet.declare("const", name);
      if (!superclass || name.includes("::")) sheet.declare("opens", name);
      sheet.add({ name, kind: "class", label }, code, (index, unit, hasher) => {
        const holder = { index, unit, hasher: hasher.text(label), mode: "" };
        if (superclass) {
          this.#inherit(superclass, holder, "extends");
          sheet.hashOf([superclass], hasher);
        }
        enter();
        for (const [node] of statements) {
          if (node.type !== "call" || node.field("receiver") || !MIXES_IN.has(nameOfCall(node))) continue;
          for (const mixin of argumentsOf(node)) if (mixin.type !== "self") this.#inherit(mixin, holder, "mixes");
        }
        if (isBorrowed) this.#method(code, holder);
        else this.#body(statements, holder);
        // Its hash was gathered statement by statement, so that moving a method changes nothing.
        sheet.lift(code);
      });
    }
    sheet.lift(code);
    Object.assign(walker, { nesting, locals, sendsNoRequests });
  }

  #inherit(base: SyntaxNode, { unit }: Holder, relation: "extends" | "mixes"): void {
    const [sheet, walker] = [this.#sheet, this.#walker];
    const written = constantOf(base);
    walker.visit(base);
    if (STANDARD_BASE.test(written ?? base.text)) return;
    // A base that is computed is one that we cannot see.
    (unit.bases ??= []).push(walker.root(written ?? "?", base.line));
    if (written === undefined) return;
    sheet.declare(relation, `${written} ${unit.name}`);
    // If the base goes, the file fails as it loads.
    sheet.load(walker.specifierOf(written), base.line, sheet.moduleReferences);
  }

  /** Code that mixes a module in also gains its constants. */
  #noteMixin(call: SyntaxNode): false {
    if (call.field("method")?.text !== "include") return false;
    for (const mixin of argumentsOf(call)) if (constantOf(mixin)) this.#sheet.declare("mixes", constantOf(mixin));
    return false;
  }

  #constants(statement: Statement): boolean {
    const [sheet, walker] = [this.#sheet, this.#walker];
    const [left, value] = [statement[0].field("left")!, statement[0].field("right")!];
    const targets = left.type === "left_assignment_list" ? left.namedChildren : [left];
    if (!targets.every(constantOf)) return false;
    const maker = value.type === "call" ? `${value.field("receiver")?.text}.${nameOfCall(value)}` : "";
    if (/^(?:Struct\.new|Class\.new|Module\.new|Data\.define)$/.test(maker)) {
      const block = value.field("block");
      const fields = value.field("arguments");
      const superclass = maker === "Class.new" ? fields?.namedChildren[0] : undefined;
      const statements: Statement[] = [
        ...fields && !superclass ? [[fields] as Statement] : [],
        ...block ? statementsIn(block) : [],
      ];
      this.#holder(left, statement, "class", statements, superclass);
      return true;
    }
    walker.constants.set(left.text, walker.constants.has(left.text) ? "*" : textOf(value, walker));
    // If a constant in its value goes, the file fails as it loads.
    value.walk((part) => {
      const written = constantOf(part);
      if (written) sheet.load(walker.specifierOf(written), part.line, sheet.moduleReferences);
      return !written && !/lambda|block/.test(part.type);
    });
    const hash = sheet.hashOf(statement);
    for (const target of targets) {
      const name = this.#fullName(target);
      sheet.declare("const", name);
      sheet.add({ name, kind: "variable", label: "constant" }, statement, (_, unit, hasher) => {
        for (const part of [value, ...statement.slice(1)]) walker.visit(part);
        if (hasEffects(value)) unit.onLoad = true;
        hasher.hash(hash);
      });
    }
    return true;
  }

  #fullName(written: SyntaxNode): string {
    const [name, [outer]] = [constantOf(written)!, this.#walker.nesting];
    return name.startsWith("::") ? name.slice(2) : outer === undefined ? name : `${outer}::${name}`;
  }
}

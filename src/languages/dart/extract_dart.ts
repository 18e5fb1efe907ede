import type { Facts, Hash, Unit } from "../../model/facts.ts";
import { Hasher } from "../../model/hash.ts";
import type { Extractor } from "../language.ts";
import { FactSheet } from "../scripting/fact_sheet.ts";
import { loadGrammar, type SyntaxTree } from "../syntax/load_grammar.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { DartWalker, shorthand } from "./dart_walker.ts";
import { type Declaration, declarationsIn, nameOfSignature, typesIn } from "./declarations.ts";
import { DIRECTIVE, readDirective } from "./directives.ts";
import { loadWasm } from "./grammar.js";

export async function loadExtractor(): Promise<Extractor> {
  const parse = await loadGrammar(loadWasm);
  // The grammar predates libraries without a name.
  return (source) => new DartFile(parse(source.replace(/^library;/m, "library _;"))).read();
}

const TYPE_LABELS: Readonly<Record<string, string>> = {
  class_definition: "class",
  mixin_declaration: "mixin",
  enum_declaration: "enum",
  extension_declaration: "extension",
  extension_type_declaration: "extension type",
  type_alias: "typedef",
};
/** Members that Dart and its core libraries call on any object, as they do operators. */
const CALLED_BY_DART = /^(?:new|operator .*|toString|hashCode|runtimeType|noSuchMethod|call|toJson|compareTo)$/;
/** Bases that call no other members. */
const STANDARD_BASE = /^(?:Object|Exception|Comparable|Enum)$/;
const VARIABLES = /^(?:static_final_declaration|initialized_identifier|identifier)_list$/;
const BODY = /^(?:function_body|initializers|redirection|annotation|\w+_body)$/;

/** The type whose members are being read. */
interface Holder {
  readonly index: number;
  readonly name: string;
  readonly hasher: Hasher;
  readonly signature: Hasher;
  /** It is there to be implemented, so any new member can stop another class from compiling. */
  readonly isInterface: boolean;
}

class DartFile {
  readonly #sheet: FactSheet;
  readonly #walker: DartWalker;
  readonly #hasParts: boolean;
  /** Its classes may extend a sealed one, which only the same library can. */
  readonly #mayBeSealed: boolean;
  /** What the file's importers compile against, besides its units. */
  readonly #shape = new Hasher();

  constructor(readonly tree: SyntaxTree) {
    this.#sheet = new FactSheet(tree);
    this.#walker = new DartWalker(this.#sheet);
    const parts = tree.root.children.filter(({ type }) => type.startsWith("part_"));
    this.#hasParts = parts.length > 0;
    this.#mayBeSealed = this.#hasParts || tree.root.children.some((node) => node.child("sealed"));
    this.#walker.hasGeneratedPart = parts.some(({ text }) => /\.\w+\.dart/.test(text));
  }

  read(): Facts {
    const sheet = this.#sheet;
    // `// @dart = 2.19` sets the language's version.
    const own = this.tree.comments.filter(({ text }) => /^\/\/\s*@dart\s*=/.test(text));
    for (const declaration of declarationsIn(this.tree.root)) {
      const last = declaration.code.at(-1)!;
      if (DIRECTIVE.test(last.type)) {
        readDirective(last, sheet, this.#hasParts);
        last.walk((node) => {
          if (node.type === "annotation") own.push(node);
          else if (node.type === "combinator") node.hashInto(this.#shape);
        });
        own.push(...declaration.code.slice(0, -1));
      } else if (last.type in TYPE_LABELS) this.#type(declaration);
      else if (last.type === "library_name") own.push(...last.children.filter(({ type }) => type === "annotation"));
      else if (!this.#member(declaration, undefined)) own.push(...declaration.code);
    }
    this.#walker.visitAll(own);
    sheet.units[0].signature = this.#shape.digest();
    return { ...sheet.finish(own.length > 0 ? sheet.hashOf(own) : 0), compiled: true };
  }

  #type({ code }: Declaration): void {
    const [sheet, walker] = [this.#sheet, this.#walker];
    const outer = code.at(-1)!;
    const node = outer.child("mixin_application_class") ?? outer;
    const label = TYPE_LABELS[outer.type];
    const body = node.children.find(({ type }) => type.endsWith("_body"));
    const equals = node.children.findIndex(({ type }) => type === "=");
    const nameNode = label === "typedef"
      ? node.children.slice(0, equals < 0 ? undefined : equals).findLast(({ type }) => type === "type_identifier")
      : node.child("identifier");
    const header = [...code.slice(0, -1), ...node.children.filter((part) => part !== body && part !== nameNode)];
    const name = nameNode?.text ?? `extension on ${typesIn(header).join("").replaceAll(".", " ")}`;
    const has = (word: string): boolean => outer.children.some(({ type }) => type === word);
    const bases = label === "extension" ? [] : typesIn(header).filter((base) => !STANDARD_BASE.test(base));
    // A switch over a sealed type must cover each subtype.
    if (bases.length > 0 && this.#mayBeSealed) this.#shape.text(name);

    const signature = new Hasher();
    const unit = sheet.add(
      { name, kind: label === "typedef" ? "type" : "class", label },
      code,
      (index, unit, hasher) => {
        walker.locals.within(() => walker.visitAll(header));
        hashHeader(outer.children, signature);
        if (bases.length > 0) unit.bases = bases;
        // Its members apply to values that never name it.
        if (label === "extension") unit.onLoad = true;
        else unit.listens = [shorthand("new")];
        for (const base of typesIn(header.filter(({ type }) => type === "interfaces"))) {
          sheet.references.signals.add(implemented(base));
        }
        const holder = { index, name, hasher, signature, isInterface: has("interface") || has("abstract") };
        walker.receiver = label === "extension" || label === "mixin" ? "members" : "own";
        for (const member of body ? declarationsIn(body) : []) {
          if (this.#member(member, holder)) continue;
          const constant = member.code.at(-1)!.field("name")?.text;
          walker.visitAll(member.code);
          sheet.hashOf(member.code, hasher);
          if (constant === undefined) continue;
          signature.text(constant);
          (unit.listens ??= []).push(shorthand(constant));
        }
        walker.receiver = undefined;
        // Its members were hashed one by one, so that moving a method changes nothing.
        if (body) sheet.lift([body]);
      },
    );
    this.#publish(unit, signature.digest());
  }

  /** Reads a function or variables, at the top or in a type, and says whether it is such a declaration. */
  #member(declaration: Declaration, holder: Holder | undefined): boolean {
    const { code, parts } = declaration;
    const signature = parts.find(({ type }) => type.endsWith("_signature"));
    const list = parts.find(({ type }) => VARIABLES.test(type));
    const isStatic = parts.some(({ type }) => type === "static");
    if (signature) this.#function(declaration, signature, holder, isStatic);
    else if (list) {
      for (const variable of list.namedChildren) this.#variable(declaration, list, variable, holder, isStatic);
    } else return false;
    this.#sheet.lift(code);
    return true;
  }

  #function({ code, parts }: Declaration, header: SyntaxNode, holder: Holder | undefined, isStatic: boolean): void {
    const [sheet, walker] = [this.#sheet, this.#walker];
    const [name, label] = nameOfSignature(header);
    const isConstructor = label === "constructor" || label === "factory";
    const unit = sheet.add({ name, kind: holder ? "method" : "function", label, parent: holder?.index }, code, () => {
      if (name === "main" && !holder) walker.groups = [];
      // A constructor's header spells its own class and name, which is no use of them.
      const start = isConstructor ? header.children.findIndex(({ type }) => type === "formal_parameter_list") : 0;
      walker.locals.within(() => {
        walker.visitAll(header.children.slice(start), header.type);
        walker.visitAll(parts.filter((part) => part !== header));
      });
      walker.groups = undefined;
      if (holder && (isConstructor || isStatic)) sheet.references.uses.add(holder.name);
    });
    if (name === "main" && !holder) sheet.declare("main");
    this.#publish(unit, hashHeader(parts, new Hasher()).digest());
    if (!holder) return;
    if (CALLED_BY_DART.test(name)) unit.implicit = true;
    const isAbstract = code.at(-1)!.type === ";" && !parts.some(({ type }) => type === "external");
    this.#join(unit, holder, isStatic || isConstructor, isAbstract);
  }

  #variable(
    { code, parts }: Declaration,
    list: SyntaxNode,
    variable: SyntaxNode,
    holder: Holder | undefined,
    isStatic: boolean,
  ): void {
    const [sheet, walker] = [this.#sheet, this.#walker];
    const [{ text: name } = variable, , ...value] = variable.children;
    const modifiers = parts.filter((part) => part !== list);
    const isField = holder !== undefined && !isStatic;
    const traits = { name, kind: "variable", label: isField ? "field" : undefined, parent: holder?.index } as const;
    const unit = sheet.add(traits, [variable], (_, __, hasher) => {
      walker.visitAll(modifiers);
      walker.visitAll(value);
      sheet.hashOf(modifiers, hasher);
    });
    if (variable === list.children[0]) unit.line = code[0].line;
    // Without a written type it has that of its value, which how the value starts mostly decides.
    const shape = new Hasher();
    if (!modifiers.some(({ type }) => type.includes("type_") || type.endsWith("n_type"))) {
      shape.text(value[0]?.type === "identifier" ? value[0].text : value[0]?.type ?? "");
    }
    this.#publish(unit, hashHeader(modifiers, shape).digest());
    if (!holder) return;
    // A field is initialised with its object. Other variables wait for their first use.
    if (isField) {
      unit.implicit = true;
      holder.hasher.text(name);
    }
    this.#join(unit, holder, isStatic, false);
  }

  #join(member: Unit, holder: Holder, isStatic: boolean, isAbstract: boolean): void {
    if (isStatic || member.name[0] === "_") member.sealed = true;
    if (isStatic) member.listens = [shorthand(member.name)];
    else if (isAbstract || holder.isInterface) holder.signature.text(member.name);
    else if (member.name[0] !== "_") member.listens = [implemented(holder.name)];
  }

  /** Only the parts of its own library compile against a private name. */
  #publish(unit: Unit, signature: Hash): void {
    if (unit.name[0] !== "_" || this.#hasParts) unit.signature = signature;
    else if (unit.parent === undefined) unit.private = true;
  }
}

function hashHeader(parts: readonly SyntaxNode[], hasher: Hasher): Hasher {
  for (const part of parts) if (!BODY.test(part.type)) part.hashInto(hasher);
  return hasher;
}

/** Raised by a class that implements another, and so must have each of its members. */
function implemented(type: string): string {
  return `dart:implements ${type.slice(type.lastIndexOf(".") + 1)}`;
}

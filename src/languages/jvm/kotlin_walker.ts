import type { Usage } from "../managed/code_walker.ts";
import { identifierOf, segmentsOf } from "../managed/declaration.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { JvmWalker } from "./jvm_walker.ts";

/** The functions that a token calls. Java's methods and extensions answer to them as well as operators do. */
const OPERATORS = new Map(Object.entries({
  "+": ["plus", "unaryPlus"],
  "-": ["minus", "unaryMinus"],
  "*": ["times"],
  "/": ["div"],
  "%": ["rem"],
  "!": ["not"],
  "++": ["inc"],
  "--": ["dec"],
  "+=": ["plus", "plusAssign"],
  "-=": ["minus", "minusAssign"],
  "*=": ["times", "timesAssign"],
  "/=": ["div", "divAssign"],
  "%=": ["rem", "remAssign"],
  "..": ["rangeTo"],
  "..<": ["rangeUntil"],
  "<": ["compareTo"],
  ">": ["compareTo"],
  "<=": ["compareTo"],
  ">=": ["compareTo"],
  "[": ["get", "set"],
  "in": ["contains"],
  "!in": ["contains"],
  "for": ["iterator", "hasNext", "next"],
  "by": ["getValue", "setValue", "provideDelegate"],
}));

export class KotlinWalker extends JvmWalker {
  override name(segments: readonly string[], usage: Usage, line: number): void {
    super.name(segments, usage, line);
    if (usage === "type" || usage === "mention") return;
    // On an object, as on any other receiver, the member may be an extension.
    for (const segment of segments.slice(1)) this.member(segment);
  }

  protected override member(name: string): void {
    super.member(name);
    this.#extension(name);
  }

  protected override ownMember(name: string): void {
    super.ownMember(name);
    this.#extension(name);
  }

  protected override literalText(node: SyntaxNode): string | undefined {
    if (!node.type.endsWith("string_literal")) return undefined;
    const parts = node.namedChildren.map((part) => part.type === "interpolation" ? "*" : part.text);
    const text = parts.join("").replaceAll("\r", "");
    return text.replace(SHORT_TEMPLATE, (template) => this.textOf(template.slice(1))).replaceAll("\\$", "$$");
  }

  protected override visit(node: SyntaxNode): void {
    switch (node.type) {
      case "identifier":
        return LITERAL.test(node.text) ? undefined : this.name([identifierOf(node)], "value", node.line);
      case "user_type":
        return this.#type(node, "type");
      case "navigation_expression":
        return this.#navigation(node, "value");
      case "call_expression":
        return this.#call(node);
      case "callable_reference":
        for (const child of node.children) if (child.type === "identifier") this.#anyFunction(child);
        return this.visitChildren(node);
      case "infix_expression":
        this.member(identifierOf(node.children[1]));
        return this.visitChildren(node);
      case "string_literal":
      case "multiline_string_literal":
        return this.#string(node);
      case "binary_expression":
        this.#operators(node);
        return this.visitSum(node);
      case "unary_expression":
      case "assignment":
      case "range_expression":
      case "index_expression":
      case "in_expression":
      case "range_test":
      case "property_delegate":
        this.#operators(node);
        return this.visitChildren(node);
      case "is_expression":
      case "type_test":
        for (const child of node.namedChildren) {
          if (child.type === "user_type") this.#type(child, "mention");
          else this.visit(child);
        }
        return;
      case "annotation":
      case "file_annotation":
        return this.visitAnnotation(() => this.visitChildren(node));
      case "value_argument":
        return this.visitExcept(node, node.child("=") && node.children[0]);
      case "parameter":
      case "class_parameter":
      case "variable_declaration":
      case "type_parameter":
        return this.visitExcept(node, node.child("identifier"));
      case "multi_variable_declaration":
        node.namedChildren.forEach((_, index) => this.member(`component${index + 1}`));
        return this.visitChildren(node);
      case "function_value_parameters":
      case "lambda_parameters":
      case "property_declaration":
        this.visitChildren(node);
        return this.#declareAll(node);
      case "for_statement":
        this.#operators(node);
        return this.scoped(() => this.visitChildren(node));
      case "lambda_literal":
      case "anonymous_function":
      case "class_body":
        return this.withOtherReceiver(() => this.visitChildren(node));
      case "function_declaration": {
        const walk = () => this.visitExcept(node, node.field("name"));
        return node.child(".") ? this.withOtherReceiver(walk) : this.scoped(walk);
      }
      case "block":
      case "secondary_constructor":
      case "when_entry":
        return this.scoped(() => this.visitChildren(node));
      case "this_expression":
      case "package_header":
      case "import":
        return;
      case "ERROR":
        return this.visitError(node);
      default:
        return this.visitChildren(node);
    }
  }

  /** `x.name` may be an extension, which is found like any other name in scope. */
  #extension(name: string): void {
    for (const chain of this.candidates([name], "value", 0)) this.references.uses.add(chain);
  }

  #operators(node: SyntaxNode): void {
    for (const { type } of node.children) for (const name of OPERATORS.get(type) ?? []) this.member(name);
  }

  #anyFunction(name: SyntaxNode): void {
    this.name([identifierOf(name)], "call", name.line);
    this.member(identifierOf(name));
  }

  #declareAll(node: SyntaxNode): void {
    for (const child of node.children) {
      if (child.type === "multi_variable_declaration") this.#declareAll(child);
      else if (child.type === "parameter" || child.type === "variable_declaration") {
        const isFixed = node.child("val") && node.child("=");
        this.declare(identifierOf(child.child("identifier")!), isFixed && node.children.at(-1));
      }
    }
  }

  #type(node: SyntaxNode, usage: Usage): void {
    this.name(segmentsOf(node), usage, node.line);
    for (const child of node.children) if (child.isNamed && child.type !== "identifier") this.visit(child);
  }

  #string(node: SyntaxNode): void {
    this.text(this.literalText(node)!, node.line);
    for (const part of node.children) if (part.type === "interpolation") this.visitChildren(part);
    // The grammar leaves `$name` in a one-line string as plain text.
    for (const [template] of node.text.matchAll(SHORT_TEMPLATE)) this.name([template.slice(1)], "value", node.line);
  }

  #call(node: SyntaxNode): void {
    const [callee] = node.children;
    if (callee.type === "identifier") this.name([identifierOf(callee)], "call", node.line);
    else if (callee.type === "navigation_expression") {
      const args = node.child("value_arguments")?.namedChildren.map((argument) => argument.children.at(-1)!);
      this.reflectiveCall(callee.children.at(-1)!.text, callee.children[0], args ?? []);
      this.#navigation(callee, "call");
    } else this.visit(callee);
    this.#extension("invoke");
    this.visitExcept(node, callee);
  }

  #navigation(node: SyntaxNode, usage: Usage): void {
    const [receiver] = node.children;
    const name = identifierOf(node.children.at(-1)!);
    const segments = dottedName(receiver);
    if (segments && name === "class") return this.#classOf(segments, node.line);
    if (receiver.type === "this_expression" && receiver.children.length === 1) return this.ownMember(name);
    if (segments) this.name([...segments, name], usage, node.line);
    else this.visit(receiver);
    // `Shape::area` runs an override as well.
    if (!segments || node.child("::")) this.member(name);
  }

  #classOf(segments: readonly string[], line: number): void {
    if (/^\p{Lu}/u.test(segments.at(-1)!)) this.classLiteral(segments, line);
    else this.name(segments, "value", line);
  }
}

/** The grammar takes these for names. */
const LITERAL = /^(?:true|false|null)$/;
const SHORT_TEMPLATE = /(?<!\\)\$[\p{L}_][\p{L}\p{N}_]*/gu;

/** The segments of an expression that is only names and dots. */
function dottedName(node: SyntaxNode): string[] | undefined {
  if (node.type === "identifier") return [identifierOf(node)];
  if (node.type !== "navigation_expression" || node.child("::")) return undefined;
  const start = dottedName(node.children[0]);
  start?.push(identifierOf(node.children.at(-1)!));
  return start;
}

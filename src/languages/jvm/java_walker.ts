import type { Usage } from "../managed/code_walker.ts";
import { segmentsOf } from "../managed/declaration.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { JvmWalker } from "./jvm_walker.ts";

/** The class that Kotlin compiles a file's top-level functions into. */
export const KOTLIN_FACADE = /^\p{Lu}\w*Kt$/u;

export class JavaWalker extends JvmWalker {
  override name(segments: readonly string[], usage: Usage, line: number): void {
    super.name(segments, usage, line);
    const facade = segments.findIndex((segment) => KOTLIN_FACADE.test(segment));
    if (facade < 0) return;
    // The facade's name comes from a path, which facts do not know. So the function is sought in its package.
    if (facade > 0) this.imports.open(segments.slice(0, facade).join("."), line);
    this.references.uses.add(segments[facade + 1] ?? "*");
  }

  protected override literalText(node: SyntaxNode): string | undefined {
    return node.type === "string_literal" ? node.text.slice(1, -1) : undefined;
  }

  protected override visit(node: SyntaxNode): void {
    switch (node.type) {
      case "identifier":
        return this.name([node.text], "value", node.line);
      case "type_identifier":
      case "scoped_type_identifier":
      case "scoped_identifier":
        return this.#type(node, "type");
      case "field_access":
        return this.#access(node, node.field("field")!, "value");
      case "method_invocation":
        return this.#call(node);
      case "method_reference": {
        const [receiver, name] = [node.children[0], node.children.at(-1)!];
        if (name.type === "new") return this.visit(receiver);
        const segments = dottedName(receiver);
        if (segments) this.name([...segments, name.text], "call", node.line);
        else this.visit(receiver);
        // `Shape::area` runs an override as well.
        return this.member(name.text);
      }
      case "class_literal":
        return this.#classLiteral(node);
      case "string_literal":
        return this.text(this.literalText(node)!, node.line);
      case "binary_expression":
        return this.visitSum(node);
      case "instanceof_expression":
        for (const child of node.namedChildren) {
          if (child.role === "right") this.#type(child, "mention");
          else if (child.role !== "name") this.visit(child);
        }
        return;
      case "annotation":
      case "marker_annotation":
        return this.visitAnnotation(() => this.visitChildren(node));
      case "element_value_pair":
        this.member(node.field("key")!.text);
        return this.visit(node.field("value")!);
      case "switch_label":
        // A bare label is a constant of the enum that is switched on.
        for (const child of node.children) if (child.type === "identifier") this.member(child.text);
        return this.visitChildren(node);
      case "object_creation_expression":
        // In `outer.new Inner()`, the type is a member of the receiver.
        if (node.children[0].type !== "new") segmentsOf(node.field("type")!).forEach((name) => this.member(name));
        return this.visitChildren(node);
      case "variable_declarator":
      case "formal_parameter":
      case "catch_formal_parameter":
      case "resource": {
        const name = node.field("name");
        this.visitExcept(node, name);
        if (name) this.declare(name.text);
        return;
      }
      case "local_variable_declaration":
        this.visitChildren(node);
        if (!node.child("modifiers")?.child("final")) return;
        return node.fields("declarator").forEach((each) => this.declare(each.field("name")!.text, each.field("value")));
      case "enhanced_for_statement":
        return this.scoped(() => {
          for (const child of node.namedChildren) {
            if (child.role === "body") this.declare(node.field("name")!.text);
            if (child.role !== "name") this.visit(child);
          }
        });
      case "lambda_expression":
        return this.scoped(() => {
          const parameters = node.field("parameters")!;
          if (parameters.type === "formal_parameters") this.visit(parameters);
          else segmentsOf(parameters).forEach((name) => this.declare(name));
          this.visit(node.field("body")!);
        });
      case "class_body":
        return this.withOtherReceiver(() => this.visitChildren(node));
      case "method_declaration":
      case "constructor_declaration":
      case "class_declaration":
      case "record_declaration":
      case "block":
      case "switch_block":
      case "for_statement":
      case "catch_clause":
      case "try_with_resources_statement":
        return this.scoped(() => this.visitExcept(node, node.field("name")));
      case "package_declaration":
      case "import_declaration":
        return node.children.filter(({ type }) => type.endsWith("annotation")).forEach((child) => this.visit(child));
      case "ERROR":
        return this.visitError(node);
      default:
        return this.visitChildren(node);
    }
  }

  #type(node: SyntaxNode, usage: Usage): void {
    const segments = segmentsOf(node);
    if (segments.length > 0 && segments[0] !== "var") this.name(segments, usage, node.line);
    for (const child of node.children) {
      if (child.type === "generic_type" || child.type.endsWith("annotation")) this.visit(child);
    }
  }

  #classLiteral(node: SyntaxNode): void {
    const segments = segmentsOf(node);
    if (segments.length > 0) this.classLiteral(segments, node.line);
  }

  /** Walks a chain of calls from its end, in a loop, since builders make them long. */
  #call(node: SyntaxNode): void {
    for (let call: SyntaxNode | undefined = node; call;) {
      const name: SyntaxNode = call.field("name")!;
      const receiver: SyntaxNode | undefined = call.field("object");
      const args = call.field("arguments")!;
      this.reflectiveCall(name.text, receiver, args.namedChildren);
      this.visitChildren(args);
      const typeArguments = call.field("type_arguments");
      if (typeArguments) this.visit(typeArguments);
      if (receiver?.type === "method_invocation") this.member(name.text);
      else if (receiver) this.#access(call, name, "call");
      else this.name([name.text], "call", name.line);
      call = receiver?.type === "method_invocation" ? receiver : undefined;
    }
  }

  #access(node: SyntaxNode, name: SyntaxNode, usage: Usage): void {
    const receiver = node.field("object")!;
    if (receiver.type === "this" || receiver.type === "super") return this.ownMember(name.text);
    const segments = name.type === "identifier" && !node.child("super") ? dottedName(receiver) : undefined;
    if (segments) return this.name([...segments, name.text], usage, node.line);
    this.member(name.text);
    this.visit(receiver);
  }
}

/** The segments of an expression that is only names and dots. */
function dottedName(node: SyntaxNode): string[] | undefined {
  if (node.type === "identifier") return [node.text];
  const field = node.type === "field_access" ? node.field("field") : undefined;
  const start = field?.type === "identifier" ? dottedName(node.field("object")!) : undefined;
  start?.push(field!.text);
  return start;
}

import { CodeWalker, type Usage } from "../managed/code_walker.ts";
import { identifierOf, segmentsOf } from "../managed/declaration.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { EXTENSION, SCANS_TYPES } from "./conventions.ts";

const SCANNER = new RegExp(
  "^(?:Get(?:Exported)?Types|(?:Defined|Exported)Types|GetAssemblies|\\w*FromAssembl\\w+|\\w+Assembly(?:Types|Modules)|" +
    "AddControllers\\w*|AddMvc\\w*|AddRazor\\w+|AddFastEndpoints|AddCarter|AddAutoMapper|AddMediatR|AddMaps|" +
    'WebApplicationFactory|UseStartup|RenderComponent|BunitContext|DistributedApplicationTestingBuilder|"dotnet")$',
);
const ASSEMBLY = /^(?:Assembly|Get(?:Executing|Entry|Calling)?Assembly)$/;
/** Asks an assembly for something other than its types. */
const ASSEMBLY_DETAIL =
  /^(?:GetManifestResource\w+|GetName|FullName|Location|GetCustomAttributes?|ResourceManager|GetType)$/;
const ALL_MEMBERS = /^(?:Get(?:Runtime)?(?:Methods|Members|Fields|NestedTypes)|Declared(?:Methods|Members|Fields))$/;

/** The methods that a piece of syntax calls without naming them. They may be extensions. */
const IMPLIED_CALLS: Readonly<Record<string, readonly string[]>> = {
  foreach_statement: ["GetEnumerator", "GetAsyncEnumerator"],
  await_expression: ["GetAwaiter"],
  tuple_pattern: ["Deconstruct"],
  tuple_expression: ["Deconstruct"],
  positional_pattern_clause: ["Deconstruct"],
  initializer_expression: ["Add"],
  collection_expression: ["Add"],
  query_expression: ["Select", "SelectMany", "Where", "Join", "GroupJoin", "GroupBy", "Cast"]
    .concat(["OrderBy", "OrderByDescending", "ThenBy", "ThenByDescending"]),
};

export class CSharpWalker extends CodeWalker {
  protected override readonly scanSignal = SCANS_TYPES;

  override applyConventions(): void {
    const handsOverAssembly = this.hasWord(ASSEMBLY) && !this.hasWord(ASSEMBLY_DETAIL);
    if (handsOverAssembly || this.hasWord(SCANNER)) this.references.signals.add(SCANS_TYPES);
    if (this.hasWord(ALL_MEMBERS)) this.references.members.add("*");
  }

  override name(segments: readonly string[], usage: Usage, line: number): void {
    super.name(segments, usage, line);
    if (usage === "type" || usage === "mention") return;
    // A `global using static` in another file may supply it.
    if (/^\p{Lu}/u.test(segments[0])) this.references.members.add(segments[0]);
    // `Logger.Write()` may be a call on a property that is named like its type, with all the overrides that this allows.
    for (const segment of segments.slice(1)) this.member(segment);
  }

  override text(text: string, line: number): void {
    super.text(text, line);
    // An embedded resource's name is its path with dots for slashes, so only the end of it is certain.
    const file = /^[\w*.-]+\.([\w*-]+\.[a-z]\w{0,7})$/.exec(text)?.[1];
    if (file) this.references.paths.add(`*${file}`.replace("**", "*"));
  }

  protected override member(name: string): void {
    super.member(name);
    this.references.uses.add(EXTENSION + name);
  }

  /** A part of any class in the family may lie in another file. */
  protected override ownMember(name: string): void {
    this.references.members.add(name);
  }

  protected override literalText(node: SyntaxNode): string | undefined {
    if (node.type === "verbatim_string_literal") return node.text.slice(2, -1).replaceAll("\\", "\\\\");
    if (!/^(?:(?:raw_)?string_literal|interpolated_string_expression)$/.test(node.type)) return undefined;
    const hasEscapes = /^\$?"(?!"")/.test(node.text);
    return node.children.map((part) => {
      if (part.type === "interpolation") return this.patternOf(part.children[1]);
      if (!/content|escape/.test(part.type)) return "";
      return hasEscapes ? part.text : part.text.replaceAll("\\", "\\\\");
    }).join("");
  }

  protected override visit(node: SyntaxNode): void {
    if (Object.hasOwn(IMPLIED_CALLS, node.type)) IMPLIED_CALLS[node.type].forEach((name) => this.member(name));
    switch (node.type) {
      case "identifier":
        return this.name([identifierOf(node)], node.role === "type" ? "type" : "value", node.line);
      case "generic_name":
      case "qualified_name":
      case "alias_qualified_name":
        return this.#dotted(node, "type");
      case "member_access_expression":
        return this.#access(node, "value");
      case "member_binding_expression":
        return this.#memberName(node.field("name")!);
      case "invocation_expression":
        return this.#call(node);
      case "string_literal":
      case "verbatim_string_literal":
      case "raw_string_literal":
      case "interpolated_string_expression":
        this.text(this.literalText(node)!, node.line);
        return this.visitChildren(node);
      case "binary_expression":
        return this.visitSum(node);
      case "attribute":
        return this.#attribute(node);
      case "constant_pattern":
        // `is Shapes.Circle` looks like a constant.
        if (node.children[0].type === "member_access_expression") this.#access(node.children[0], "type");
        return this.visitChildren(node);
      case "initializer_expression":
      case "with_initializer":
      case "subpattern":
        for (const part of node.type === "initializer_expression" ? node.namedChildren : [node]) {
          if (/^[=:]$/.test(part.children[1]?.type)) segmentsOf(part.children[0]).forEach((name) => this.member(name));
        }
        return this.visitChildren(node);
      case "declaration_pattern":
      case "declaration_expression":
      case "catch_declaration":
      case "argument":
      case "attribute_argument":
      case "tuple_element":
      case "type_parameter":
      case "accessor_declaration":
      case "property_declaration":
      case "event_declaration":
        return this.scoped(() => this.visitExcept(node, node.field("name")));
      case "parameter":
      case "variable_declarator": {
        const name = node.field("name");
        this.visitExcept(node, name);
        return name && this.declare(identifierOf(name));
      }
      case "implicit_parameter":
        return this.declare(identifierOf(node));
      case "method_declaration":
      case "local_function_statement":
      case "constructor_declaration":
      case "delegate_declaration":
      case "lambda_expression":
      case "anonymous_method_expression":
      case "block":
      case "for_statement":
      case "using_statement":
      case "fixed_statement":
      case "switch_body":
        return this.scoped(() => this.visitExcept(node, node.field("name")));
      case "using_directive":
        return;
      case "ERROR":
        return this.visitError(node);
      default:
        return this.visitChildren(node);
    }
  }

  #dotted(node: SyntaxNode, usage: Usage): void {
    const segments = segmentsOf(node);
    if (segments.length > 0) this.name(segments, usage, node.line);
    this.#typeArguments(node);
  }

  #typeArguments(name: SyntaxNode): void {
    name.walk((part) => {
      if (part.type === "type_argument_list") this.visitChildren(part);
      return part.type !== "type_argument_list";
    });
  }

  #memberName(name: SyntaxNode): void {
    this.member(segmentsOf(name)[0]);
    this.#typeArguments(name);
  }

  #access(node: SyntaxNode, usage: Usage): void {
    let start = node;
    while (start.type === "member_access_expression") start = start.children[0];
    if (/^(?:identifier|generic_name|alias_qualified_name|qualified_name)$/.test(start.type)) {
      return this.#dotted(node, usage);
    }
    for (let step = node; step !== start; step = step.children[0]) this.#memberName(step.field("name")!);
    this.visit(start);
  }

  #call(node: SyntaxNode): void {
    const callee = node.field("function")!;
    const args = node.field("arguments")!;
    if (callee.type === "member_access_expression") this.#access(callee, "call");
    else if (callee.type === "identifier" || callee.type === "generic_name") this.#dotted(callee, "call");
    else this.visit(callee);
    this.visitChildren(args);

    const name = args.children[1]?.type === "argument" ? args.children[1].children.at(-1)! : undefined;
    if (!name) return;
    const method = callee.field("name")?.text ?? "";
    if (method === "GetType") this.reflectedType(this.patternOf(name), name.line);
    // `nameof(Cart.Total)` has named its member already.
    else if (/^(?:Get(?:Declared|Runtime)?(?:Method|Member|Field)|InvokeMember)$/.test(method)) {
      const named = /^nameof\(.*?(\w+)\)$/.exec(name.text)?.[1];
      this.reflectedMember(named ?? this.patternOf(name));
    }
  }

  #attribute(node: SyntaxNode): void {
    const name = node.field("name")!;
    const segments = segmentsOf(name);
    this.#dotted(name, "type");
    this.name(segments.with(-1, `${segments.at(-1)}Attribute`), "type", node.line);
    this.visitExcept(node, name);
    // A type in an attribute is handed to a framework, which may call anything in it.
    node.walk((part) => {
      if (part.type !== "typeof_expression") return;
      const type = segmentsOf(part);
      if (type.length === 0) return;
      for (const chain of this.candidates(type, "type", part.line)) this.references.uses.add(`${chain}.*`);
    });
  }
}

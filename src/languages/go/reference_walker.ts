import { wordSet } from "../../model/collections.ts";
import { LocalScopes } from "../local_scopes.ts";
import { looksLikePath, type ReferenceSet } from "../reference_set.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import type { FileImports } from "./file_imports.ts";
import { PROGRAM, projectSignal, STARTS_PROGRAM } from "./labels.ts";
import { CALLS_ANY_METHOD, hasHost, REFLECTIVE_MEMBERS, standardFamily } from "./outside_calls.ts";
import { isConcatenation, isString, operandsOf, stringValue } from "./string_value.ts";

/** Predeclared names that packages do not redeclare, as they do `min` or `clear`. */
export const PREDECLARED: ReadonlySet<string> = wordSet(
  `_ bool byte rune string error int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr float32 float64
  complex64 complex128 len make append panic`,
);

const OPENS_SCOPE = new Set([
  "block",
  "if_statement",
  "for_statement",
  "expression_switch_statement",
  "expression_case",
  "communication_case",
  "default_case",
]);

/** Functions whose string arguments are paths, even bare words. */
const TAKES_PATH =
  /^(Open|OpenFile|OpenRoot|ReadFile|ReadDir|DirFS|Dir|Glob|Walk|WalkDir|Stat|Chdir|Abs|Join|Parse(Files|Glob))$/;
const PATH_PACKAGES = new Set(["os", "io/ioutil", "path", "path/filepath", "net/http", ...CALLS_ANY_METHOD]);
/** Programs that run whatever their arguments say. */
const LAUNCHERS = /^(go|sh|bash|make|env|cmd|powershell)$|[/*]/;

/** Finds what code refers to. Locals hide the package's names, and `x.f` on a local is a member. */
export class ReferenceWalker {
  readonly #locals = new LocalScopes();
  #into!: ReferenceSet;

  /** In a file that `holdsTests`, code runs in its own folder, so its relative paths start there. */
  constructor(readonly imports: FileImports, readonly holdsTests: boolean) {}

  collect(node: SyntaxNode, into: ReferenceSet): void {
    this.#into = into;
    this.#locals.within(() => this.#visit(node));
  }

  #visit(node: SyntaxNode): void {
    switch (node.type) {
      case "identifier":
      case "type_identifier":
        return this.#name(node.text, this.#into.uses);
      case "selector_expression":
        return this.#selector(node.field("operand")!, node.field("field")!.text, this.#into.uses);
      case "qualified_type":
        return this.#selector(node.field("package")!, node.field("name")!.text, this.#into.uses);
      case "interpreted_string_literal":
      case "raw_string_literal":
        return this.#path(stringValue(node));
      case "binary_expression":
        return isConcatenation(node) ? this.#concatenation(node) : this.#children(node);
      case "call_expression":
        return this.#call(node);
      case "composite_literal":
        return this.#compositeLiteral(node);
      case "function_declaration":
      case "method_declaration":
      case "func_literal":
        return this.#locals.within(() => this.#function(node));
      case "parameter_declaration":
      case "variadic_parameter_declaration":
      case "type_parameter_declaration":
      case "field_declaration":
        return this.#visit(node.field("type")!);
      case "type_spec":
      case "type_alias":
      case "var_spec":
      case "const_spec":
        return this.#declaration(node, "name");
      case "short_var_declaration":
      case "range_clause":
      case "receive_statement":
        return node.child(":=") ? this.#declaration(node, "left") : this.#children(node);
      case "type_switch_statement":
        return this.#locals.within(() => this.#typeSwitch(node));
      case "type_case":
        return this.#locals.within(() => this.#typeCase(node));
      default:
        if (OPENS_SCOPE.has(node.type)) this.#locals.within(() => this.#children(node));
        else this.#children(node);
    }
  }

  #children(node: SyntaxNode): void {
    for (const child of node.children) if (child.isNamed) this.#visit(child);
  }

  #name(name: string, list: Set<string>): void {
    // A package is never a value, so its name standing alone is a field's.
    if (!this.#locals.has(name) && !PREDECLARED.has(name) && !this.imports.pathOf(name)) list.add(name);
  }

  #selector(operand: SyntaxNode, member: string, list: Set<string>): void {
    const isName = operand.type === "identifier" || operand.type === "package_identifier";
    if (isName && !this.#locals.has(operand.text)) {
      this.imports.noteQualifier(operand.text);
      list.add(`${operand.text}.${member}`);
      const path = this.imports.pathOf(operand.text);
      if (path !== undefined) {
        if (CALLS_ANY_METHOD.has(path)) this.#into.members.add("*");
        const project = hasHost(path) ? path : standardFamily(path, member);
        if (project) this.#into.signals.add(projectSignal(project));
        return;
      }
    } else if (!isName) this.#visit(operand);
    this.#into.members.add(REFLECTIVE_MEMBERS.has(member) ? "*" : member);
  }

  #function(node: SyntaxNode): void {
    const header = node.children.filter((child) => child.isNamed && child.role !== "name" && child.role !== "body");
    for (const part of header) this.#visit(part);
    for (const part of header) {
      for (const parameter of part.children) for (const name of parameter.fields("name")) this.#bind(name);
    }
    const body = node.field("body");
    if (body) this.#visit(body);
  }

  /** The declared names come into scope after their values: `tax := tax.Due()` reads the package. */
  #declaration(node: SyntaxNode, role: string): void {
    for (const child of node.children) if (child.isNamed && child.role !== role) this.#visit(child);
    for (const names of node.fields(role)) this.#bind(names);
  }

  #bind(names: SyntaxNode): void {
    if (names.children.length === 0) this.#locals.add(names.text);
    for (const name of names.children) if (name.isNamed) this.#locals.add(name.text);
  }

  #typeSwitch(node: SyntaxNode): void {
    const alias = node.field("alias");
    for (const child of node.children) {
      if (child.isNamed && child !== alias) this.#visit(child);
      if (alias && child.role === "value") this.#bind(alias);
    }
  }

  /** A case runs only for a value that other code made, so it brings no type to life. */
  #typeCase(node: SyntaxNode): void {
    const { mentions } = this.#into;
    for (const child of node.namedChildren) {
      const type = child.type === "pointer_type" ? child.children[1] : child;
      if (type.type === "type_identifier") this.#name(type.text, mentions);
      else if (type.type === "qualified_type") {
        this.#selector(type.field("package")!, type.field("name")!.text, mentions);
      } else this.#visit(child);
    }
  }

  #compositeLiteral(node: SyntaxNode): void {
    const [type, body] = [node.field("type")!, node.field("body")!];
    this.#visit(type);
    // A key is a field's name or an expression. Only a struct written in place settles which.
    const inSlice = type.field("element")?.type === "struct_type";
    const visitElements = (list: SyntaxNode, keysAreFields: boolean, holdsStructs: boolean): void => {
      for (const element of list.namedChildren) {
        const value = element.field("value") ?? element;
        if (value !== element && !keysAreFields) this.#visit(element.field("key")!);
        if (holdsStructs && value.children[0]?.type === "literal_value") visitElements(value.children[0], true, false);
        else this.#visit(value);
      }
    };
    visitElements(body, type.type === "struct_type", inSlice);
  }

  #concatenation(node: SyntaxNode): void {
    const operands = operandsOf(node);
    if (operands.some(isString)) this.#path(stringValue(node));
    for (const operand of operands) if (!isString(operand)) this.#visit(operand);
  }

  #call(node: SyntaxNode): void {
    const callee = node.field("function")!;
    const parts = node.field("arguments")!.namedChildren;
    const operand = callee.field("operand");
    const from = operand?.type === "identifier" ? this.imports.pathOf(operand.text) ?? "" : "";
    const name = callee.field("field")?.text ?? "";
    const buildsPath = (name === "Join" && from.startsWith("path")) || (name === "Sprintf" && from === "fmt");
    if (buildsPath) this.#path(stringValue(node), name === "Join");
    else if (PATH_PACKAGES.has(from) && TAKES_PATH.test(name) && parts[0]) this.#path(stringValue(parts[0]), true);
    else if (from === "os/exec" && name.startsWith("Command")) this.#start(parts.slice(name === "Command" ? 0 : 1));
    else if (from === "os" && name === "StartProcess") this.#start(parts);
    // `value.Method(0)` is reflection; a request's `Method` is a field, and is never called.
    if (name === "Method" && parts.length === 1 && this.imports.pathOf("reflect")) this.#into.members.add("*");
    this.#visit(callee);
    const typeArguments = node.field("type_arguments");
    if (typeArguments) this.#visit(typeArguments);
    for (const [at, part] of parts.entries()) {
      if (!(buildsPath && isString(part) && (name === "Join" || at === 0))) this.#visit(part);
    }
  }

  #start(argv: SyntaxNode[]): void {
    const [program = "*", verb, ...rest] = argv.map(stringValue);
    if (!LAUNCHERS.test(program)) return;
    const target = rest[0]?.match(/^\.\.?\/(?!.*(\*|\.\.\.)).*\w/)?.[0];
    if (program === "go" && verb === "run" && target) {
      this.#into.loads.add(this.imports.add({ specifier: PROGRAM + target, line: argv[0].line, whole: true }));
    } else this.#into.signals.add(STARTS_PROGRAM);
  }

  #path(text: string, isPath = false): void {
    if (!(isPath ? /\p{L}/u.test(text) && text.length <= 200 : looksLikePath(text))) return;
    // `go test` runs in the tested package's folder, and all of its `testdata` already belongs to its tests.
    if (/^(\.\/)?testdata(\/|$)/.test(text)) return;
    (this.holdsTests && /^\.\.?\//.test(text) ? this.#into.nearbyPaths : this.#into.paths).add(text);
  }
}

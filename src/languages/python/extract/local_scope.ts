import type { SyntaxNode } from "../../syntax/syntax_node.ts";
import { parameterNames } from "./call_syntax.ts";

const OWN_SCOPES = new Set([
  "lambda",
  "list_comprehension",
  "set_comprehension",
  "dictionary_comprehension",
  "generator_expression",
]);
const HOLDS_STATEMENTS =
  /^(block|decorated_definition|\w+_clause|with_item|(if|for|while|try|with|match|expression)_statement)$/;

/** The names that a function, lambda or comprehension binds, which hide the file's. Imports hide nothing. */
export class LocalScope {
  /** The one value that each name is given, or `undefined` if it is a parameter or is given several. */
  readonly #values = new Map<string, SyntaxNode | undefined>();
  readonly globals: Set<string> = new Set();
  readonly #imported = new Set<string>();

  constructor(node: SyntaxNode, readonly outer: LocalScope | undefined) {
    for (const name of parameterNames(node)) this.#values.set(name, undefined);
    if (node.type === "function_definition") this.#collect(node.field("body")!);
    else for (const clause of node.children) if (clause.type === "for_in_clause") this.#bind(clause.field("left"));
    // A name may be bound again where `#collect` does not look, and then has no one value.
    if (/:=|\bnonlocal |\bcase /.test(node.text)) {
      for (const name of this.#values.keys()) this.#values.set(name, undefined);
    }
    for (const name of [...this.globals, ...this.#imported]) this.#values.delete(name);
  }

  static opens(node: SyntaxNode): boolean {
    return OWN_SCOPES.has(node.type);
  }

  has(name: string): boolean {
    return this.#owner(name) !== undefined;
  }

  /** Whether the nearest scope that binds the name is `scope`. */
  isFrom(name: string, scope: LocalScope | undefined): boolean {
    return this.#owner(name) === scope;
  }

  valueOf(name: string): SyntaxNode | undefined {
    const owner = this.#owner(name);
    return owner && owner.#values.get(name);
  }

  #owner(name: string): LocalScope | undefined {
    if (this.#values.has(name)) return this;
    return this.outer && !this.globals.has(name) && !this.#imported.has(name) ? this.outer.#owner(name) : undefined;
  }

  // Names that only `:=` or a `case` binds are left out. They may then be taken for the file's, which is safe.
  #collect(node: SyntaxNode): void {
    for (const child of node.children) {
      switch (child.type) {
        case "assignment":
          for (let link: SyntaxNode | undefined = child; link?.type === "assignment"; link = link.field("right")) {
            this.#bind(link.field("left"), link.field("right"));
          }
          break;
        case "augmented_assignment":
          this.#bind(child.field("left"));
          break;
        case "as_pattern":
          this.#bind(child.field("alias"));
          break;
        case "function_definition":
        case "class_definition":
          this.#bind(child.field("name"));
          break;
        case "global_statement":
          for (const name of child.namedChildren) this.globals.add(name.text);
          break;
        case "import_statement":
        case "import_from_statement":
          for (const name of child.fields("name")) this.#imported.add((name.field("alias") ?? name.children[0]).text);
          break;
        default:
          if (child.type === "for_statement") this.#bind(child.field("left"));
          if (child.children.length > 0 && HOLDS_STATEMENTS.test(child.type)) this.#collect(child);
      }
    }
  }

  #bind(target: SyntaxNode | undefined, value?: SyntaxNode): void {
    if (target?.type === "identifier") {
      this.#values.set(target.text, this.#values.has(target.text) ? undefined : value);
    } else if (target && target.type !== "attribute" && target.type !== "subscript") {
      for (const part of target.children) this.#bind(part);
    }
  }
}

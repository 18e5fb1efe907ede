import type * as t from "@babel/types";
import type { Chain } from "../../../model/facts.ts";
import { boundNames, declaredName, isTypeOnly } from "./syntax.ts";

/** A name declared inside a function or a block. */
export interface Local {
  /** What it starts as. */
  readonly value?: t.Node | null;
  readonly constant?: boolean;
  /** It is certainly this module, or a fresh instance of this class. */
  alias?: Chain;
  /** It counts the turns of a loop. */
  isIndex?: boolean;
  /** Some code that was walked refers to it. */
  touched?: boolean;
}

/** The scopes around the code that is being walked. A name that is in none is taken for one of the file's. */
export class Locals {
  readonly #scopes: Map<string, Local>[] = [];

  find(name: string): Local | undefined {
    for (let depth = this.#scopes.length - 1; depth >= 0; depth--) {
      const local = this.#scopes[depth].get(name);
      if (local) return local;
    }
  }

  /** Runs `walk` in a scope that holds the names of `declarations`: statements, parameters or patterns. */
  within(
    declarations: readonly (t.Node | null | undefined)[],
    walk: (scope: ReadonlyMap<string, Local>) => void,
  ): void {
    const scope = new Map<string, Local>();
    for (const node of declarations) if (node) declare(node, scope);
    this.#scopes.push(scope);
    walk(scope);
    this.#scopes.pop();
  }
}

// A `var` is kept to its block. Outside it the name passes for the file's, which only adds a reference.
function declare(node: t.Node, scope: Map<string, Local>): void {
  switch (node.type) {
    case "VariableDeclaration":
      for (const { id, init } of node.declarations) {
        if (id.type === "Identifier") scope.set(id.name, { value: init, constant: node.kind === "const" });
        else declare(id, scope);
      }
      break;
    case "FunctionDeclaration":
    case "ClassDeclaration":
    case "TSEnumDeclaration":
      if (!isTypeOnly(node)) scope.set(declaredName(node)!, { value: node });
      break;
    case "ExportNamedDeclaration":
      if (node.declaration) declare(node.declaration, scope);
      break;
    default:
      for (const name of boundNames(node)) scope.set(name, {});
  }
}

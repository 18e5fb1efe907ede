import type { SyntaxNode } from "../syntax/syntax_node.ts";
import type { FileScope } from "./file_scope.ts";
import { type Path, pathOf, UNNAMED, wordOf } from "./paths.ts";

/** The type that an `impl` is for, if it is one named type. */
export function selfTypeOf(impl: SyntaxNode): Path | undefined {
  const type = impl.field("type")!;
  const path = pathOf(type.type === "dynamic_type" ? type.field("trait")! : type);
  return path[0] === UNNAMED || genericsOf(impl).has(path[0]) ? undefined : path;
}

/**
 * A type without which an alias or a trait's `impl` cannot be used: `Cart` for `Display for &Cart` and for `From<Cart> for u32`.
 * There is none for `impl<T> Pretty for T` or `impl Pretty for str`.
 */
export function neededType(item: SyntaxNode, scope: FileScope): Path | undefined {
  const generics = genericsOf(item);
  let found: Path | undefined;
  for (const part of [item.field("type"), item.field("trait")?.field("type_arguments")]) {
    part?.walk((node) => {
      if (node.type !== "type_identifier" && node.type !== "scoped_type_identifier") return !found;
      const path = pathOf(node);
      if (!generics.has(path[0]) && path[0] !== UNNAMED && path[0] !== "Self" && !scope.isStandard(path)) {
        found ??= path;
      }
      return false;
    });
  }
  return found;
}

/** `<Cart as Display>`, without the characters that mean something in a chain. */
export function implName(impl: SyntaxNode): string {
  const name = `<${impl.field("type")!.text} as ${impl.field("trait")!.text}>`;
  return name.replace(/\s+/g, " ").replace(/[.*]/g, "_").replaceAll("(", "[").replaceAll(")", "]");
}

function genericsOf(impl: SyntaxNode): Set<string> {
  const parameters = impl.field("type_parameters")?.children ?? [];
  return new Set(parameters.flatMap((parameter) => parameter.fields("name").map(wordOf)));
}

import type { SyntaxNode } from "../syntax/syntax_node.ts";

/** PHP keeps these three kinds of name apart. */
export type NameKind = "class" | "function" | "const";

/** One namespace block with its `use` lines, which together give every written name its full one. */
export class NameScope {
  readonly #aliases = new Map<string, string>();

  constructor(readonly namespace = "") {}

  addUses(declaration: SyntaxNode): void {
    const group = declaration.field("body");
    const prefix = group ? `${declaration.child("namespace_name")?.text}\\` : "";
    let kind = declaration.field("type")?.text;
    for (const clause of (group ?? declaration).children) {
      if (clause.type !== "namespace_use_clause") continue;
      // `use function a, b` is parsed with the keyword in its first clause.
      const own = clause.field("type")?.text;
      if (!group) kind ??= own;
      const name = (prefix + clause.namedChildren[0].text).replace(/^\\/, "");
      const alias = clause.field("alias")?.text ?? shortName(name);
      this.#aliases.set(`${own ?? kind ?? "class"} ${alias}`.toLowerCase(), name);
    }
  }

  qualify(name: string): string {
    return this.namespace === "" ? name : `${this.namespace}\\${name}`;
  }

  fullName(kind: NameKind, written: string): string {
    if (written[0] === "\\") return written.slice(1);
    const slash = written.indexOf("\\");
    if (slash < 0) return this.#aliases.get(`${kind} ${written.toLowerCase()}`) ?? this.qualify(written);
    const first = written.slice(0, slash).toLowerCase();
    if (first === "namespace") return this.qualify(written.slice(slash + 1));
    const alias = this.#aliases.get(`class ${first}`);
    return alias === undefined ? this.qualify(written) : alias + written.slice(slash);
  }
}

export function shortName(name: string): string {
  return name.slice(name.lastIndexOf("\\") + 1);
}

/** Methods are found whatever their case, so `GetID` also counts as the usual `getId`. */
export function usualSpelling(method: string): string {
  return method.replace(/^[A-Z]/, (first) => first.toLowerCase())
    .replace(/(?<=[A-Z])[A-Z]+(?![a-z])/g, (run) => run.toLowerCase());
}

import type { Import } from "../../../model/facts.ts";
import type { SyntaxNode } from "../../syntax/syntax_node.ts";

/** The specifier of the packages that hold a file, which are loaded before it. */
export const OWN_PACKAGES = "^";

/**
 * A file's imports. Specifiers are dotted names, relative ones with their leading dots, and may hold a `*`. After
 * a colon come the names of a `from` import, since any of them may be a submodule that is loaded too. A guess starts with `GUESS`, and a script is a guess that ends in `.py`.
 */
export class ImportTable {
  readonly imports: Import[] = [];
  readonly #origins = new Map<string, string>();
  readonly #indexes = new Map<string, number>();

  /** Notes where each name comes from, before any code is read: a function may use what a later line imports. */
  constructor(root: SyntaxNode) {
    root.walk((node) => {
      if (!isImport(node)) {
        return node === root ||
          /statement|block|clause|definition/.test(node.type) && node.type !== "expression_statement";
      }
      for (const { specifier, bindings } of importsOf(node)) {
        for (const [local, imported] of bindings ?? []) {
          this.#origins.set(local, imported ? `${specifier.split(":")[0]}.${imported}` : specifier);
        }
      }
      return false;
    });
  }

  /** A dotted name with its first part spelled as its module knows it: `np.array` is `numpy.array`. */
  canonical(name: string): string {
    const dot = name.indexOf(".");
    const origin = this.#origins.get(dot < 0 ? name : name.slice(0, dot));
    return origin === undefined ? name : dot < 0 ? origin : origin + name.slice(dot);
  }

  isImported(name: string): boolean {
    return this.#origins.has(name);
  }

  /** Adds the imports of a statement, and gives their indexes. */
  addStatement(statement: SyntaxNode, flags: Pick<Import, "private" | "strict">): number[] {
    return importsOf(statement).map((entry) => this.add({ ...entry, ...flags }));
  }

  add(entry: Import): number {
    const key = JSON.stringify({ ...entry, line: 0 });
    if (!this.#indexes.has(key)) this.#indexes.set(key, this.imports.push(entry) - 1);
    return this.#indexes.get(key)!;
  }
}

export function isImport({ type }: SyntaxNode): boolean {
  return type === "import_statement" || type === "import_from_statement";
}

function importsOf(statement: SyntaxNode): Import[] {
  const { line } = statement;
  const names = statement.fields("name").map((node) => ({
    name: (node.field("name") ?? node).text.replace(/\s/g, ""),
    alias: node.field("alias")?.text,
  }));
  const from = statement.field("module_name")?.text.replace(/[\s\\]/g, "");
  if (from === undefined) {
    return names.flatMap(({ name, alias }): Import[] => {
      const [top] = name.split(".");
      if (alias || top === name) return [{ specifier: name, line, bindings: [[alias ?? name, ""]] }];
      // `import a.b` binds `a`. The empty bindings say that `a.b` is loaded to be used, not just for its effects.
      return [{ specifier: top, line, bindings: [[top, ""]] }, { specifier: name, line, bindings: [] }];
    });
  }
  if (statement.child("wildcard_import")) return [{ specifier: from, line, star: "both" }];
  return [{
    specifier: `${from}:${names.map(({ name }) => name)}`,
    line,
    bindings: names.map(({ name, alias }) => [alias ?? name, name]),
  }];
}

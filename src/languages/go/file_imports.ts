import { append, compareText } from "../../model/collections.ts";
import type { Import } from "../../model/facts.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { OWN_PACKAGE } from "./labels.ts";
import { stringValue } from "./string_value.ts";

/** A file's imports, and the names that they bind. */
export class FileImports {
  readonly list: Import[] = [{ specifier: OWN_PACKAGE, line: 1, star: "open", private: true }];
  readonly #paths = new Map<string, string>();
  /** Imports with no name of their own, whose guessed name the file has not used yet. */
  readonly #unconfirmed = new Map<string, Import[]>();
  readonly #unknownQualifiers = new Set<string>();

  constructor(root: SyntaxNode) {
    const specs: SyntaxNode[] = [];
    for (const declaration of root.children) {
      if (declaration.type !== "import_declaration") continue;
      declaration.walk((node) => void (node.type === "import_spec" && specs.push(node)));
    }
    // Packages are initialised in the order of their paths, not of these lines.
    specs.sort((a, b) => compareText(a.field("path")!.text, b.field("path")!.text));
    for (const spec of specs) this.#addSpec(spec);
  }

  #addSpec(spec: SyntaxNode): void {
    const specifier = stringValue(spec.field("path")!);
    const alias = spec.field("name")?.text;
    const entry: Import = { specifier, line: spec.line, private: true };
    this.list.push(entry);
    if (alias === ".") entry.star = "open";
    if (alias === "." || alias === "_") return;
    const name = alias ?? likelyName(specifier);
    entry.bindings = [[name, ""]];
    if (alias === undefined && specifier !== "C") {
      append(this.#unconfirmed, name, entry);
    }
    this.#paths.set(name, specifier);
  }

  /** The import path that a name stands for. */
  pathOf(name: string): string | undefined {
    return this.#paths.get(name);
  }

  /** Records that `name` stands before a dot, where no local explains it. */
  noteQualifier(name: string): void {
    if (!this.#paths.has(name)) this.#unknownQualifiers.add(name);
    else if (this.#unconfirmed.get(name)?.length === 1) this.#unconfirmed.delete(name);
  }

  /** Adds an import that no declaration states, and gives its index. */
  add(entry: Import): number {
    return this.list.push({ ...entry, private: true }) - 1;
  }

  /**
   * A package's name is in its own files, and need not match its path. Go refuses an unused import, so one whose
   * likely name never occurs goes by one of the qualifiers that nothing else explains.
   */
  bindMisnamed(declared: ReadonlySet<string>): void {
    const names = [...this.#unknownQualifiers].filter((name) => !declared.has(name));
    for (const entry of [...this.#unconfirmed.values()].flat()) {
      for (const name of names) entry.bindings!.push([name, ""]);
    }
  }
}

function likelyName(importPath: string): string {
  const last = importPath.replace(/\/v([2-9]|\d\d+)$/, "").split("/").at(-1)!;
  return last.replace(/^go-|[-.]go$|\.v\d+$/g, "").replace(/[-.]/g, "");
}

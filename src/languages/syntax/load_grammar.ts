import { Language, Parser, type TreeCursor } from "web-tree-sitter";
import { loadWasm as loadRuntime } from "./runtime_wasm.js";
import { SourceText, SyntaxNode } from "./syntax_node.ts";

export interface SyntaxTree {
  readonly root: SyntaxNode;
  /** In order. They are not in the tree. */
  readonly comments: readonly SyntaxNode[];
  /** The tree holds an `ERROR` node, or the parser made up a missing token. */
  readonly broken: boolean;
}

let runtime: Promise<void> | undefined;

async function startRuntime(): Promise<void> {
  const module = await loadRuntime();
  await Parser.init({
    instantiateWasm(imports: WebAssembly.Imports, ready: (instance: WebAssembly.Instance, m: unknown) => void) {
      ready(new WebAssembly.Instance(module, imports), module);
      return {};
    },
  });
}

/** Loads a tree-sitter grammar, and gives the function that parses with it. */
export async function loadGrammar(loadWasm: () => Promise<WebAssembly.Module>): Promise<(text: string) => SyntaxTree> {
  const [module] = await Promise.all([loadWasm(), runtime ??= startRuntime()]);
  const language = Language.loadSync(module);
  const parser = new Parser().setLanguage(language);
  const kinds = new NodeKinds(language);
  return (text) => {
    const tree = parser.parse(text)!;
    const cursor = tree.walk();
    try {
      const comments: SyntaxNode[] = [];
      return { root: copyTree(cursor, kinds, new SourceText(text), comments), comments, broken: tree.rootNode.hasError };
    } finally {
      cursor.delete();
      tree.delete();
    }
  };
}

interface NodeKind {
  readonly type: string;
  readonly isNamed: boolean;
  readonly isComment: boolean;
  /** Spaces between its children are content, not layout. */
  readonly isText: boolean;
}

class NodeKinds {
  readonly #kinds = new Map<number, NodeKind>();

  constructor(readonly language: Language) {}

  at(cursor: TreeCursor): NodeKind {
    const id = cursor.nodeTypeId;
    let kind = this.#kinds.get(id);
    if (!kind) {
      const type = cursor.nodeType;
      const isText = /string|heredoc|regex|char|text/.test(type) && !type.includes("concatenated");
      this.#kinds.set(id, kind = { type, isNamed: cursor.nodeIsNamed, isComment: type.endsWith("comment"), isText });
    }
    return kind;
  }
}

/** Copies the subtree at the cursor, and leaves the cursor where it was. */
function copyTree(cursor: TreeCursor, kinds: NodeKinds, source: SourceText, comments: SyntaxNode[]): SyntaxNode {
  const kind = kinds.at(cursor);
  const role = kinds.language.fields[cursor.currentFieldId] ?? "";
  const node = new SyntaxNode(kind.type, kind.isNamed, role, cursor.startIndex, cursor.endIndex, source);
  if (kind.isComment) comments.push(node);
  else if (cursor.gotoFirstChild()) {
    const children: SyntaxNode[] = [];
    let at = node.start;
    do {
      const child = copyTree(cursor, kinds, source, comments);
      if (child.start > at) node.looseText += textBetween(source.text, at, child.start, kind, children.length);
      if (child !== comments.at(-1)) children.push(child);
      at = child.end;
    } while (cursor.gotoNextSibling());
    if (node.end > at) node.looseText += textBetween(source.text, at, node.end, kind, children.length);
    cursor.gotoParent();
    node.children = children;
  }
  return node;
}

function textBetween(text: string, start: number, end: number, parent: NodeKind, position: number): string {
  if (!parent.isText) {
    while (start < end && text.charCodeAt(start) <= 32) start++;
    if (start === end) return "";
  }
  return `${position}:${text.slice(start, end)}`;
}

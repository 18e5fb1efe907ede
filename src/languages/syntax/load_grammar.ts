import type * as TreeSitter from "web-tree-sitter";
import type { Language, TreeCursor } from "web-tree-sitter";
import { SourceText } from "../source_text.ts";
import { loadWasm as loadRuntime } from "./runtime_wasm.js";
import { SyntaxNode } from "./syntax_node.ts";

export interface SyntaxTree {
  readonly root: SyntaxNode;
  /** In order. They are not in the tree. */
  readonly comments: readonly SyntaxNode[];
  /** The tree holds an `ERROR` node, or the parser made up a missing token. */
  readonly broken: boolean;
}

/** In pages of 64 KiB. Some ambiguous source takes all that it can get, and is stopped at 512 MiB. */
const MEMORY = { initial: 512, maximum: 8192 };
/** Error recovery can take quadratic time. Sound source of the largest size that we parse takes a few seconds. */
const MAX_PARSE_MS = 20_000;

let runtime: Promise<typeof TreeSitter> | undefined;
let memory: WebAssembly.Memory | undefined;
let crashes = 0;
/** As `deno.json` has it. Publishing rewrites the names in imports, but not one that is resolved at run time. */
const LIBRARY = "npm:web-tree-sitter@^0.27.2";

async function startRuntime(): Promise<typeof TreeSitter> {
  const [module, library]: [WebAssembly.Module, typeof TreeSitter] = await Promise.all([
    loadRuntime(),
    // The library starts only once, so a crashed one is replaced by a fresh copy of its module.
    crashes === 0 ? import("web-tree-sitter") : import(`${import.meta.resolve(LIBRARY)}?${crashes}`),
  ]);
  // A module is never unloaded, so each copy takes over the memory of the one before.
  if (memory) new Uint8Array(memory.buffer).fill(0);
  await library.Parser.init({
    wasmMemory: memory ??= new WebAssembly.Memory(MEMORY),
    printErr() {},
    instantiateWasm(imports: WebAssembly.Imports, ready: (instance: WebAssembly.Instance, m: unknown) => void) {
      ready(new WebAssembly.Instance(module, imports), module);
      return {};
    },
  });
  return library;
}

/**
 * Loads a tree-sitter grammar, and gives the function that parses with it. After any such function has thrown a
 * `WebAssembly.RuntimeError`, they are all unsound and must be loaded again.
 */
export async function loadGrammar(loadWasm: () => Promise<WebAssembly.Module>): Promise<(text: string) => SyntaxTree> {
  const started = runtime ??= startRuntime();
  const [module, library] = await Promise.all([loadWasm(), started]);
  const language = library.Language.loadSync(module);
  const parser = new library.Parser().setLanguage(language);
  const kinds = new NodeKinds(language);
  return (text) => {
    if (runtime !== started) throw new Error("The parser has crashed");
    try {
      return parse(parser, kinds, text);
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) {
        runtime = undefined;
        crashes++;
      }
      throw error;
    }
  };
}

function parse(parser: TreeSitter.Parser, kinds: NodeKinds, text: string): SyntaxTree {
  const deadline = performance.now() + MAX_PARSE_MS;
  const tree = parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
  if (!tree) {
    parser.reset();
    throw new Error("The parser ran out of time");
  }
  const cursor = tree.walk();
  try {
    const comments: SyntaxNode[] = [];
    return { root: copyTree(cursor, kinds, new SourceText(text), comments), comments, broken: tree.rootNode.hasError };
  } finally {
    cursor.delete();
    tree.delete();
  }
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

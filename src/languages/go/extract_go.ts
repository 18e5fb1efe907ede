import type { Facts, Unit } from "../../model/facts.ts";
import { Hasher } from "../../model/hash.ts";
import type { Extractor } from "../language.ts";
import { ReferenceSet } from "../reference_set.ts";
import { CommentQueue } from "../syntax/comment_queue.ts";
import { loadGrammar, type SyntaxTree } from "../syntax/load_grammar.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { cgoPaths, constraintIn, embeddedPaths, expectedOutput, isDirective } from "./directives.ts";
import { FileImports } from "./file_imports.ts";
import { loadWasm } from "./grammar.js";
import { DECLARES } from "./labels.ts";
import { hasHost, isHook } from "./outside_calls.ts";
import { PREDECLARED, ReferenceWalker } from "./reference_walker.ts";
import { signatureOf, valueSignatureOf } from "./signature_of.ts";

export async function loadExtractor(): Promise<Extractor> {
  const parse = await loadGrammar(loadWasm);
  return (source) => new GoFile(parse(source)).facts();
}

const TEST_NAME = /^(Test|Fuzz|Example)(?!\p{Ll})/u;
/** Calls that cannot fail and have no effect, so that only a variable's readers depend on them. */
const HARMLESS_CALLS = /^(new|errors\.New|fmt\.(Errorf|Sprintf)|reflect\.TypeOf|big\.NewInt|\(\*[\w.[\]]+\))$/;

class GoFile {
  readonly #units: Unit[] = [];
  readonly #declares = new Set<string>();
  readonly #imports: FileImports;
  readonly #walker: ReferenceWalker;
  readonly #comments: CommentQueue;
  readonly #load = new ReferenceSet();
  #loadHasher: Hasher | undefined;

  constructor(readonly tree: SyntaxTree) {
    this.#imports = new FileImports(tree.root);
    this.#comments = new CommentQueue(tree.comments);
    const holdsTests = tree.root.children.some((node) => node.type === "function_declaration" && isTest(node));
    this.#walker = new ReferenceWalker(this.#imports, holdsTests);
    this.#imports.list.forEach((_, index) => this.#load.loads.add(index));
  }

  facts(): Facts {
    const { root, broken } = this.tree;
    for (const node of root.children) if (node.isNamed) this.#declaration(node);
    this.#imports.bindMisnamed(new Set(this.#units.filter((unit) => !unit.owner).map((unit) => unit.name)));
    if (broken) this.#declares.add(DECLARES.tests);
    const hash = this.#loadHasher?.digest() ?? 0;
    return {
      units: [
        { name: "", kind: "module", line: 1, endLine: root.endLine, hash, ...this.#load.toReferences() },
        ...this.#units,
      ],
      imports: this.#imports.list,
      compiled: true,
      declares: [...this.#declares],
      ...broken && { broken },
    };
  }

  get #loadHash(): Hasher {
    return this.#loadHasher ??= new Hasher();
  }

  #declaration(node: SyntaxNode): void {
    switch (node.type) {
      case "package_clause":
        return this.#packageClause(node);
      case "import_declaration":
        return this.#cgoPreamble(node);
      case "function_declaration":
      case "method_declaration":
        return this.#function(node);
      case "type_declaration":
        return node.namedChildren.forEach((spec) => this.#type(spec));
      case "const_declaration":
        return this.#constants(node.namedChildren);
      case "var_declaration":
        return (node.child("var_spec_list") ?? node).namedChildren.forEach((spec) => this.#variables(spec));
      default:
        return this.#runOnLoad(node);
    }
  }

  #runOnLoad(node: SyntaxNode): void {
    node.hashInto(this.#loadHash);
    this.#walker.collect(node, this.#load);
  }

  #packageClause(node: SyntaxNode): void {
    this.#declares.add(DECLARES.package + node.namedChildren[0]?.text);
    // Importers compile against the package's name.
    if (!this.#walker.holdsTests) {
      const extent = extentOf(node, []);
      this.#units.push({ name: "(package)", kind: "variable", label: "generated", ...extent, signature: extent.hash });
    }
    const directives = this.#commentsUntil(node.start).filter(isDirective);
    const constraint = constraintIn(directives);
    if (constraint) this.#declares.add(DECLARES.constraint + constraint);
    for (const directive of directives) this.#loadHash.text(directive);
  }

  #cgoPreamble(node: SyntaxNode): void {
    const comments = this.#commentsUntil(node.end);
    if (!/\s"C"/.test(node.text)) return;
    const preamble = comments.join("\n");
    this.#loadHash.text(preamble);
    for (const path of cgoPaths(preamble)) this.#load.nearbyPaths.add(path);
  }

  #function(node: SyntaxNode): void {
    const name = node.field("name")!.text;
    const receiver = node.field("receiver");
    const comments = this.#commentsUntil(node.end);
    if (name === "init" && !receiver) return this.#runOnLoad(node);

    const directives = comments.filter(isDirective);
    const output = name.startsWith("Example") ? expectedOutput(comments) : [];
    const references = this.#referencesOf(node);
    const unit: Unit = { name, kind: "function", ...extentOf(node, [...directives, ...output]) };
    if (receiver) {
      unit.kind = "method";
      receiver.walk((part) => void (part.type === "type_identifier" && (unit.owner ??= part.text)));
      if (isHook(name)) unit.implicit = true;
      else if (!/^\p{Lu}/u.test(name)) unit.sealed = true;
    }
    if (!receiver && isTest(node) && (!name.startsWith("Example") || output.length > 0)) {
      unit.kind = "test";
      unit.test = name;
      this.#declares.add(DECLARES.tests);
    } else unit.signature = signatureOf(node);
    if (name === "TestMain" && !receiver) this.#declares.add(DECLARES.testMain);

    for (const directive of directives) {
      const [, path, symbol] = directive.match(/^\/\/go:linkname\s+\S+\s+(\S+)\.(\S+)/) ?? [];
      if (path && !node.field("body")) {
        this.#imports.add({ specifier: path, line: node.line, bindings: [[name, symbol]] });
        references.uses.add(name);
      } else if (path || /^\/\/(export |go:wasmexport)/.test(directive)) unit.onLoad = true;
    }
    this.#units.push({ ...unit, ...references.toReferences() });
  }

  #type(spec: SyntaxNode): void {
    const type = spec.field("type");
    if (!type) return this.#runOnLoad(spec);
    const label = spec.type === "type_alias" ? "alias" : type.type.match(/^(struct|interface)_type/)?.[1] ?? "type";
    // A dependency's type that is embedded, such as a test suite, may call any exported method of its embedder.
    const bases = (type.child("field_declaration_list")?.namedChildren ?? [])
      .flatMap((field) => field.field("name") ? [] : field.child("qualified_type")?.text ?? [])
      .filter((base) => hasHost(this.#imports.pathOf(base.split(".")[0]) ?? ""));
    this.#units.push({
      name: spec.field("name")!.text,
      kind: label === "alias" || label === "interface" ? "type" : "class",
      label,
      ...extentOf(spec, this.#commentsUntil(spec.end).filter(isDirective)),
      signature: signatureOf(spec),
      ...bases.length > 0 && { bases },
      ...this.#referencesOf(spec).toReferences(),
    });
    // A method that is declared on an alias belongs to the type behind it.
    if (label === "alias" && type.type === "type_identifier" && !PREDECLARED.has(type.text)) {
      const { name, line } = this.#units.at(-1)!;
      const place = { owner: type.text, line, endLine: line };
      this.#units.push({
        name: `(with ${name})`,
        kind: "variable",
        label: "generated",
        hash: 1,
        uses: [name],
        ...place,
      });
    }
  }

  /** A constant with no value repeats the last one, and `iota` makes its position part of its value. */
  #constants(specs: SyntaxNode[]): void {
    let stated = specs[0];
    for (const [position, spec] of specs.entries()) {
      if (spec.field("value")) stated = spec;
      let counts = false;
      stated.walk((node) => void (counts ||= node.type === "iota"));
      this.#values(spec, stated, counts ? [String(position)] : []);
    }
  }

  #variables(spec: SyntaxNode): void {
    this.#values(spec, spec, this.#commentsUntil(spec.end).filter(isDirective));
    spec.field("value")?.walk((node) => {
      if (node.type === "func_literal") return false;
      if (!runsCode(node)) return true;
      this.#runOnLoad(node);
      return false;
    });
  }

  /** One unit for each name in `spec`, with the type and values of `stated`. */
  #values(spec: SyntaxNode, stated: SyntaxNode, extras: string[]): void {
    const values = stated.field("value")?.namedChildren ?? [];
    const names = spec.fields("name").filter((name) => name.isNamed);
    for (const [position, name] of names.entries()) {
      const value = values.at(position) ?? values.at(0);
      const references = new ReferenceSet();
      const hasher = new Hasher().text(spec.type).int(values.length < names.length ? position : 0);
      for (const part of [stated.field("type"), value]) {
        if (!part) continue;
        part.hashInto(hasher);
        this.#walker.collect(part, references);
      }
      for (const extra of extras) hasher.text(extra);
      for (const path of embeddedPaths(extras)) references.nearbyPaths.add(path);
      this.#units.push({
        name: name.text,
        kind: "variable",
        ...spec.type === "const_spec" && { label: "constant" },
        line: spec.line,
        endLine: spec.endLine,
        hash: hasher.digest(),
        ...name.text !== "_" && { signature: valueSignatureOf(stated, value) },
        ...references.toReferences(),
      });
    }
  }

  #commentsUntil(offset: number): string[] {
    return this.#comments.takeUntil(offset).map((comment) => comment.text.trimEnd());
  }

  #referencesOf(node: SyntaxNode): ReferenceSet {
    const references = new ReferenceSet();
    this.#walker.collect(node, references);
    return references;
  }
}

function extentOf(node: SyntaxNode, comments: readonly string[]): Pick<Unit, "line" | "endLine" | "hash"> {
  const hasher = node.hashInto(new Hasher());
  for (const comment of comments) hasher.text(comment);
  return { line: node.line, endLine: node.endLine, hash: hasher.digest() };
}

function isTest(declaration: SyntaxNode): boolean {
  const name = declaration.field("name")!.text;
  if (!TEST_NAME.test(name) || declaration.field("result")) return false;
  const parameters = declaration.field("parameters")!;
  return name.startsWith("Example") ? parameters.children.length === 2 : /^\([^,]*\b[TF],?\s*\)$/.test(parameters.text);
}

function runsCode(node: SyntaxNode): boolean {
  // The grammar takes a call of a generic function for a conversion.
  if (node.type === "type_conversion_expression") return node.field("type")!.type === "generic_type";
  if (node.type !== "call_expression") return false;
  const callee = node.field("function")!.text;
  return !PREDECLARED.has(callee) && !HARMLESS_CALLS.test(callee);
}

import { label } from "../labels.ts";
import type { Extractor } from "../language.ts";
import { buildFacts, type FactRules } from "../managed/build_facts.ts";
import { type Declaration, qualify, segmentsOf, type SourceFile } from "../managed/declaration.ts";
import { FileImports } from "../managed/file_imports.ts";
import { hasLostOutline } from "../managed/has_lost_outline.ts";
import { roughFacts, type RoughSyntax } from "../managed/rough_facts.ts";
import { loadGrammar } from "../syntax/load_grammar.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { Conditionals } from "./conditionals.ts";
import { EXTENSION, GLOBAL_ATTRIBUTE } from "./conventions.ts";
import { CSharpWalker } from "./csharp_walker.ts";
import { loadWasm } from "./grammar.js";
import { readDeclaration } from "./read_declaration.ts";

/** Each branch costs one more parse of the file. Past this many, it is read by its words. */
const MAX_BRANCHES = 6;

/** Most projects open these in every file. Opening one more gives no name another meaning: a clash does not compile. */
const EVERYDAY_NAMESPACE = /^System(?:\.(?:IO|Linq|Text|Collections\.Generic|Threading\.Tasks))?$/;

const ROUGH_SYNTAX: RoughSyntax = {
  namespace: /^[ \t]*namespace[ \t]+([\p{L}\p{N}_.]+)/gmu,
  imports: /^[ \t]*using[ \t]+(?:static[ \t]+)?(?:(?<alias>\w+)[ \t]*=[ \t]*)?(?<name>[\p{L}\p{N}_.]+)(?=[;<])/gmu,
  functions: /(?<![\p{L}\p{N}_])([\p{L}\p{N}_]+)(?:<[^(\n]{1,200}>)?\(\s*this\b/gu,
  functionPrefix: EXTENSION,
  test: /\[\w*(?:Fact|Theory|Test|TestCase|TestCaseSource|TestMethod)\b/g,
};

export const sketch: Extractor = (source) => roughFacts(source, new CSharpWalker(new FileImports()), ROUGH_SYNTAX);

export async function loadExtractor(): Promise<Extractor> {
  const parse = await loadGrammar(loadWasm);
  return (source) => {
    const conditionals = new Conditionals(source);
    const { branchCount } = conditionals;
    let trees = [parse(conditionals.blanked())];
    // Branches that are alternatives, such as two signatures of one method, only parse one at a time.
    if (trees[0].broken && branchCount > 1 && branchCount <= MAX_BRANCHES) {
      trees = Array.from({ length: branchCount }, (_, branch) => parse(conditionals.blanked(branch)));
    }
    if (trees.some(hasLostOutline)) return sketch(source);
    const walker = new CSharpWalker(new FileImports());
    const rules: FactRules = {
      testId: (namespace, types, method) => `${qualify(namespace, types.join("+"))}.${method}`,
      // SpecFlow's steps, and xUnit's collections, which a test names by a string.
      isScanned: ({ annotations }) => annotations.some((name) => /^(?:Binding|CollectionDefinition)$/.test(name)),
      hashContext: (hasher, node) => conditionals.hashInto(hasher, node),
    };
    const file = readFile(trees.map(({ root }) => root), walker);
    const facts = buildFacts(file, trees[0].root.endLine, walker, rules);
    return trees.some(({ broken }) => broken) ? { ...facts, broken: true } : facts;
  };
}

/** Reads the trees of one file, which differ in their branches of `#if`. */
function readFile(roots: readonly SyntaxNode[], walker: CSharpWalker): SourceFile {
  const { imports } = walker;
  const namespaces = new Set<string>();
  const declarations: Declaration[] = [];
  const code: SyntaxNode[] = [];
  const statements: SyntaxNode[] = [];
  const labels: string[] = [];

  function readNamespace(body: SyntaxNode, namespace: string): void {
    for (const node of body.namedChildren) {
      if (node.type.endsWith("namespace_declaration")) {
        let inner = namespace;
        for (const segment of segmentsOf(node.field("name")!)) imports.open(inner = qualify(inner, segment), node.line);
        code.push(node.field("name")!);
        if (node.field("body")) readNamespace(node.field("body")!, inner);
        else namespace = inner;
      } else if (node.type === "using_directive") readUsing(node);
      else if (node.type === "global_statement") statements.push(node);
      else if (node.type === "global_attribute") {
        code.push(node);
        labels.push(label("global", ""));
      } else if (!node.type.endsWith("region")) {
        const read = readDeclaration(node, undefined, walker);
        if (read.length === 0) code.push(node);
        else namespaces.add(namespace);
        declarations.push(...read.map((declaration) => ({ ...declaration, namespace })));
      }
    }
  }

  function readUsing(node: SyntaxNode): void {
    const alias = node.child("=") && node.field("name");
    const target = node.namedChildren.at(-1)!;
    const segments = segmentsOf(target);
    if (alias || node.child("global") || !EVERYDAY_NAMESPACE.test(segments.join("."))) code.push(node);
    if (alias) {
      // Its type arguments are not part of the name that it stands for.
      code.push(...descendantsOfType(target, "type_argument_list"));
      if (segments.length > 0) imports.bindAlias(alias.text, segments, node.line);
    } else if (node.child("static")) imports.openType(segments, node.line);
    else imports.open(segments.join("."), node.line);
    if (!node.child("global")) return;
    labels.push(label("global", ""));
    labels.push(label("using", segments.join(".")));
  }

  imports.open("", 1);
  for (const root of roots) readNamespace(root, "");
  if (statements.length > 0) {
    // The compiler wraps them in a class of this name, which is how a test starts the application.
    const span = { start: statements[0].start, line: statements[0].line, endLine: statements.at(-1)!.endLine };
    const main: Declaration = { name: "Main", kind: "method", span, code: statements, annotations: [], implicit: true };
    declarations.push({
      name: "Program",
      kind: "class",
      span,
      code: [],
      annotations: [],
      members: [main],
      partial: true,
    });
    namespaces.add("");
  }
  for (const { name, annotations, members = [] } of declarations) {
    const all = [...annotations, ...members.flatMap((member) => member.annotations)];
    if (all.some((annotation) => GLOBAL_ATTRIBUTE.test(annotation))) labels.push(label("root", name));
  }
  return {
    namespaces: namespaces.size > 0 ? [...namespaces] : [""],
    declarations: roots.length > 1 ? merged(declarations) : declarations,
    code,
    labels,
  };
}

/** Joins what several trees say of the same declaration. */
function merged(declarations: readonly Declaration[]): Declaration[] {
  const byPlace = new Map<string, Declaration>();
  for (const next of declarations) {
    const place = `${next.name} ${next.span.start}`;
    const known = byPlace.get(place);
    byPlace.set(
      place,
      !known ? next : {
        ...known,
        code: [...known.code, ...next.code],
        header: known.header && [...known.header, ...next.header ?? []],
        annotations: [...known.annotations, ...next.annotations],
        isTest: known.isTest || next.isTest,
        bases: known.bases && [...new Set([...known.bases, ...next.bases ?? []])],
        members: known.members && merged([...known.members, ...next.members ?? []]),
      },
    );
  }
  return [...byPlace.values()];
}

function descendantsOfType(root: SyntaxNode, type: string): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  root.walk((node) => node.type !== type || !found.push(node));
  return found;
}

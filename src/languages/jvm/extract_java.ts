import { label } from "../labels.ts";
import type { Extractor } from "../language.ts";
import { buildFacts } from "../managed/build_facts.ts";
import { type Declaration, segmentsOf, type SourceFile, splitBases } from "../managed/declaration.ts";
import { FileImports } from "../managed/file_imports.ts";
import { hasLostOutline } from "../managed/has_lost_outline.ts";
import { roughFacts } from "../managed/rough_facts.ts";
import { loadGrammar } from "../syntax/load_grammar.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import {
  CALLED_BY_CONVENTION,
  isSuite,
  isTestMethod,
  JVM_RULES,
  ROUGH_SYNTAX,
  standardMethods,
  withoutInert,
} from "./conventions.ts";
import { loadWasm } from "./java_grammar.js";
import { JavaWalker, KOTLIN_FACADE } from "./java_walker.ts";

const TYPE_LABELS: Readonly<Record<string, string>> = {
  class_declaration: "class",
  interface_declaration: "interface",
  enum_declaration: "enum",
  record_declaration: "record",
  annotation_type_declaration: "annotation",
};

export const sketch: Extractor = (source) => roughFacts(source, new JavaWalker(new FileImports()), ROUGH_SYNTAX);

export async function loadExtractor(): Promise<Extractor> {
  const parse = await loadGrammar(loadWasm);
  return (source) => {
    const tree = parse(source);
    if (hasLostOutline(tree)) return sketch(source);
    const walker = new JavaWalker(new FileImports());
    const facts = buildFacts(readFile(tree.root, walker), tree.root.endLine, walker, JVM_RULES);
    return tree.broken ? { ...facts, broken: true } : facts;
  };
}

function readFile(root: SyntaxNode, walker: JavaWalker): SourceFile {
  const header = root.child("package_declaration");
  const namespace = header ? segmentsOf(header).join(".") : "";
  walker.imports.open(namespace, header?.line ?? 1);
  const declarations: Declaration[] = [];
  const code: SyntaxNode[] = [];
  for (const node of root.namedChildren) {
    if (node.type in TYPE_LABELS) declarations.push({ ...readType(node, walker), namespace });
    else if (node.type === "import_declaration") {
      readImport(node, walker.imports);
      if (node.child("asterisk")) code.push(node);
    } else code.push(node);
  }
  const labels = header?.children[0].type.endsWith("annotation") ? [label("global", "")] : [];
  return { namespaces: [namespace], declarations, code, labels };
}

function readImport(node: SyntaxNode, imports: FileImports): void {
  const segments = segmentsOf(node);
  const facade = segments.findIndex((segment) => KOTLIN_FACADE.test(segment));
  if (facade >= 0) imports.open(segments.slice(0, facade).join("."), node.line);
  if (!node.child("asterisk")) return imports.bind(segments.at(-1)!, segments, node.line);
  if (!node.child("static")) imports.open(segments.join("."), node.line);
  if (node.child("static") || /^\p{Lu}/u.test(segments.at(-1)!)) imports.openType(segments, node.line);
}

function readType(node: SyntaxNode, walker: JavaWalker, holder?: SyntaxNode): Declaration {
  const label = TYPE_LABELS[node.type];
  const { has, annotations } = modifiersOf(node);
  const code = node.children.filter(({ role }) => role !== "body");
  const bases = node.children
    .filter(({ type }) => type === "superclass" || type.endsWith("_interfaces"))
    .flatMap((clause) => (clause.child("type_list") ?? clause).namedChildren)
    .map((base) => segmentsOf(base).join("."));
  const members = node.field("body")!.namedChildren
    .flatMap((member) => member.type === "enum_body_declarations" ? member.namedChildren : [member])
    .flatMap((member) => readMember(member, node, bases, walker));
  const isInner = holder?.type === "class_declaration" && label === "class" && !has("static");
  return {
    name: node.field("name")!.text,
    kind: "class",
    label: label === "class" ? undefined : label,
    span: node,
    code,
    header: has("private") ? undefined : code,
    annotations,
    members,
    ...splitBases(bases, (base) => standardMethods(base, walker.imports)),
    sealed: true,
    abstract: has("abstract") || isInner || label === "interface" || label === "annotation",
    hasFixedSubtypes: has("sealed"),
    isTest: isSuite(annotations),
  };
}

function readMember(node: SyntaxNode, type: SyntaxNode, bases: readonly string[], walker: JavaWalker): Declaration[] {
  if (node.type in TYPE_LABELS) return [readType(node, walker, type)];
  const { has, annotations } = modifiersOf(node);
  const name = node.field("name")?.text ?? "";
  const header = has("private") ? undefined : node.children.filter(({ role }) => role !== "body");
  const member = { name, span: node, code: [node], header, annotations };
  switch (node.type) {
    case "method_declaration":
    case "annotation_type_element_declaration": {
      const sealed = has("private") || has("static");
      return [{
        ...member,
        kind: "method",
        sealed,
        implicit: CALLED_BY_CONVENTION.test(name) || name === "suite" || (!sealed && isAccessor(node, type)) ||
          // A base class in another file may be the `TestCase`.
          (bases.length > 0 && name.startsWith("test") && has("public")),
        abstract: !node.field("body") && !has("native"),
        isTest: isTestMethod(name, annotations, bases),
      }];
    }
    case "constructor_declaration":
    case "compact_constructor_declaration":
      // Under the type's name it would hide the type from the code inside it.
      return [{ ...member, name: "<init>", kind: "method", label: "constructor", implicit: true }];
    case "enum_constant":
      return [{
        ...member,
        kind: "variable",
        code: node.children.filter(({ role }) => role !== "name"),
        header: [node.field("name")!],
        implicit: true,
        ordered: true,
        abstract: true,
      }];
    case "field_declaration":
    case "constant_declaration":
      return readFields(node, walker);
    default: {
      const name = node.type === "static_initializer" ? "<clinit>" : "<init>";
      const initialiser = { name, kind: "method", label: "initialiser", implicit: true, ordered: true } as const;
      return [{ ...member, ...initialiser, header: undefined }];
    }
  }
}

function readFields(node: SyntaxNode, walker: JavaWalker): Declaration[] {
  const { has, annotations } = modifiersOf(node);
  const shared = node.children.filter(({ isNamed, role }) => isNamed && role !== "declarator");
  const isInterfaceField = node.type === "constant_declaration";
  const declarators = node.fields("declarator");
  return declarators.map((declarator) => {
    const name = declarator.field("name")!;
    const value = declarator.field("value");
    if (value && (has("final") || isInterfaceField)) walker.noteConstant(name.text, value);
    // State is read by serialisers, and an initialiser runs for every user of the class. A constant does neither.
    const isConstant = (has("static") || isInterfaceField) && (!value || runsNothing(value));
    return {
      name: name.text,
      kind: "variable",
      span: declarators.length === 1 ? node : declarator,
      code: [...shared, declarator],
      header: has("private") ? undefined : [...shared, name],
      annotations,
      sealed: true,
      implicit: !isConstant || CALLED_BY_CONVENTION.test(name.text),
      ordered: !isConstant,
      isTest: annotations.includes("ArchTest"),
    };
  });
}

function runsNothing(value: SyntaxNode): boolean {
  let runs = false;
  value.walk(({ type }) => {
    // Reading another class's field may initialise that class.
    runs ||= /^(?:method_invocation|object_creation_expression|field_access|assignment_expression)$/.test(type);
    return !runs && type !== "lambda_expression";
  });
  return !runs;
}

/** Serialisers, templates, record patterns and Kotlin's properties call accessors by another name, or by none. */
function isAccessor(method: SyntaxNode, type: SyntaxNode): boolean {
  const name = method.field("name")!.text;
  const arity = method.field("parameters")?.namedChildren.length ?? 0;
  if (arity === 1) return /^set\p{Lu}/u.test(name);
  return arity === 0 && (/^(?:get|is)\p{Lu}/u.test(name) || /^(?:record|annotation)/.test(type.type));
}

function modifiersOf(node: SyntaxNode): { has(keyword: string): boolean; annotations: string[] } {
  const modifiers = node.child("modifiers");
  const annotations = modifiers?.namedChildren.map((annotation) => segmentsOf(annotation.field("name")!).at(-1)!);
  return { has: (keyword) => modifiers?.child(keyword) !== undefined, annotations: withoutInert(annotations ?? []) };
}

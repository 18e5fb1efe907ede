import type { Extractor } from "../language.ts";
import { buildFacts } from "../managed/build_facts.ts";
import { type Declaration, identifierOf, segmentsOf, type SourceFile } from "../managed/declaration.ts";
import { FileImports } from "../managed/file_imports.ts";
import { roughFacts } from "../managed/rough_facts.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { CALLED_BY_CONVENTION, isSuite, isTestMethod, JVM_RULES, ROUGH_SYNTAX, withoutInert } from "./conventions.ts";
import { KotlinWalker } from "./kotlin_walker.ts";
import { loadKotlinParser } from "./parse_kotlin.ts";

export const sketch: Extractor = (source) => roughFacts(source, new KotlinWalker(new FileImports()), ROUGH_SYNTAX);

export async function loadExtractor(): Promise<Extractor> {
  const parse = await loadKotlinParser();
  return (source) => {
    const { nodes, broken } = parse(source);
    if (!nodes) return sketch(source);
    const walker = new KotlinWalker(new FileImports());
    const facts = buildFacts(readFile(nodes, walker), nodes.at(-1)?.endLine ?? 1, walker, JVM_RULES);
    return broken ? { ...facts, broken } : facts;
  };
}

function readFile(nodes: readonly SyntaxNode[], walker: KotlinWalker): SourceFile {
  const header = nodes.find(({ type }) => type === "package_header");
  const namespace = header ? segmentsOf(header).join(".") : "";
  walker.imports.open(namespace, header?.line ?? 1);
  const declarations: Declaration[] = [];
  const code: SyntaxNode[] = [];
  for (const node of nodes) {
    if (node.type === "import") readImport(node, walker.imports);
    const read = readDeclaration(node, undefined, walker);
    for (const declaration of read) declarations.push({ ...declaration, namespace });
    if (read.length === 0 && (node.type !== "import" || node.child("*"))) code.push(node);
  }
  // Java sees the top-level functions as the members of a class of this name.
  const facade = jvmName(code.filter(({ type }) => type === "file_annotation"));
  const callable = declarations.filter((declaration) => !declaration.members && !declaration.private);
  if (facade && callable.length > 0) {
    const members = callable.map((declaration) => ({ ...declaration, aliases: undefined }));
    declarations.push({ name: facade, kind: "class", span: code[0], code: [], annotations: [], members, namespace });
  }
  return { namespaces: [namespace], declarations, code, labels: [] };
}

function readImport(node: SyntaxNode, imports: FileImports): void {
  const segments = segmentsOf(node.child("qualified_identifier") ?? node);
  const alias = node.child("as") && identifierOf(node.children.at(-1)!);
  if (!node.child("*")) return imports.bind(alias ?? segments.at(-1)!, segments, node.line);
  imports.open(segments.join("."), node.line);
  if (/^\p{Lu}/u.test(segments.at(-1)!)) imports.openType(segments, node.line);
}

interface Holder {
  readonly label: string;
  readonly bases: readonly string[];
}

function readDeclaration(
  node: SyntaxNode,
  holder: Holder | undefined,
  walker: KotlinWalker,
): Declaration[] {
  const modifiers = node.child("modifiers")?.children ?? [];
  const has = (keyword: string) => modifiers.some((modifier) => modifier.text === keyword);
  const annotationNodes = modifiers.filter(({ type }) => type === "annotation");
  const annotations = withoutInert(annotationNodes.map(annotationName));
  const nameNode = node.field("name") ?? (node.child("variable_declaration") ?? node).child("identifier");
  const name = nameNode ? identifierOf(nameNode) : "Companion";
  const headerUpTo = (end: RegExp) => {
    const length = node.children.findIndex(({ type }) => end.test(type));
    return length < 0 ? node.children : node.children.slice(0, length);
  };
  const common = {
    name,
    span: node,
    code: [node],
    header: has("private") ? undefined : headerUpTo(/_body$|^(?:=|property_delegate|[gs]etter|block)$/),
    annotations,
    private: has("private"),
    sealed: !has("override"),
    extension: node.child(".") !== undefined,
  };
  const isAbstract = (body: SyntaxNode | undefined) => has("abstract") || (holder?.label === "interface" && !body);
  switch (node.type) {
    case "class_declaration":
    case "object_declaration":
    case "companion_object": {
      const label = node.child("interface")
        ? "interface"
        : node.child("object")
        ? "object"
        : ["enum", "annotation"].find(has) ?? "class";
      const bases = (node.child("delegation_specifiers")?.namedChildren ?? [])
        .map((specifier) => firstOfType(specifier, "user_type"))
        .map((base) => base ? segmentsOf(base).join(".") : "Function");
      const body = node.children.find(({ type }) => type.endsWith("class_body"));
      const members = (body?.namedChildren ?? []).flatMap((member) =>
        readDeclaration(member, { label, bases }, walker)
      );
      const code = node.children.filter((child) => child !== body);
      const type: Declaration = { ...common, kind: "class", label: label === "class" ? undefined : label, code, bases };
      if (node.type === "companion_object") {
        // Its members are reached through the class's name, so they are listed as the class's.
        const flattened = members.map((member) => ({ ...member, implicit: member.implicit || !member.sealed }));
        return [{ ...type, kind: "variable", label: "companion", implicit: true }, ...flattened];
      }
      return [{
        ...type,
        members,
        abstract: ["abstract", "sealed", "inner", "annotation"].some(has) || label === "interface",
        hasFixedSubtypes: has("sealed"),
        isTest: isSuite(annotations),
      }];
    }
    case "function_declaration":
      return [{
        ...common,
        kind: holder ? "method" : "function",
        implicit: CALLED_BY_CONVENTION.test(name) || has("operator") || ACCESSOR.test(name) && !has("private") &&
            node.child("function_value_parameters")!.namedChildren.length <= (name[0] === "s" ? 1 : 0),
        abstract: isAbstract(node.child("function_body")),
        isTest: holder && isTestMethod(name, annotations, holder.bases),
        aliases: holder ? undefined : [jvmName(annotationNodes) ?? []].flat(),
      }];
    case "property_declaration": {
      const value = node.child("=") && node.children[node.children.indexOf(node.child("=")!) + 1];
      if (value && node.child("val")) walker.noteConstant(name, value);
      const isInitialised = !has("const") && (value !== undefined || node.child("property_delegate") !== undefined);
      const capitalised = name[0].toUpperCase() + name.slice(1);
      return [{
        ...common,
        kind: "variable",
        // Java and serialisers read a property by another name.
        implicit: !has("const") && (isInitialised || !has("private")),
        ordered: isInitialised,
        onLoad: isInitialised && !/(?:number|float|character)_literal|^string_literal/.test(value?.type ?? ""),
        abstract: isAbstract(node.child("getter")),
        aliases: holder || has("private") || has("const") ? undefined : [`get${capitalised}`, `set${capitalised}`],
      }];
    }
    case "type_alias": {
      // It has the members of the type that it stands for, as a subclass would.
      const bases = node.children.filter(({ type }) => type === "user_type").map((base) => segmentsOf(base).join("."));
      return [{ ...common, kind: "type", header: [node], members: [], bases, abstract: true }];
    }
    case "enum_entry": {
      const code = node.children.filter((child) => child !== nameNode);
      return [{
        ...common,
        kind: "variable",
        code,
        header: [nameNode!],
        implicit: true,
        ordered: true,
        abstract: true,
      }];
    }
    case "secondary_constructor":
      return [{ ...common, name: "<init>", kind: "method", label: "constructor", implicit: true }];
    case "anonymous_initializer": {
      const initialiser = { name: "<init>", kind: "method", label: "initialiser", implicit: true } as const;
      return [{ ...common, ...initialiser, header: undefined, ordered: true }];
    }
    default:
      return [];
  }
}

const ACCESSOR = /^(?:get|is|set)\p{Lu}/u;

function annotationName(annotation: SyntaxNode): string {
  return segmentsOf(firstOfType(annotation, "user_type") ?? annotation).at(-1) ?? "";
}

/** The name that `@JvmName` gives, if it is among these annotations. */
function jvmName(annotations: readonly SyntaxNode[]): string | undefined {
  const annotation = annotations.find((annotation) => annotationName(annotation) === "JvmName");
  return annotation && firstOfType(annotation, "string_content")?.text;
}

function firstOfType(root: SyntaxNode, type: string): SyntaxNode | undefined {
  let found: SyntaxNode | undefined;
  root.walk((node) => {
    if (!found && node.type === type) found = node;
    return !found;
  });
  return found;
}

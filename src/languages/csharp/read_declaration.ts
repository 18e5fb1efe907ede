import { type Declaration, identifierOf, INERT_ANNOTATION, segmentsOf, splitBases } from "../managed/declaration.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { CALLED_BY_CONVENTION, EXTENSION, STANDARD_BASES, TEST_ATTRIBUTE } from "./conventions.ts";
import type { CSharpWalker } from "./csharp_walker.ts";

const TYPE = /^(class|struct|interface|enum|record)_declaration$/;

/** Members with no name of their own, as `[name, label]`. Whoever has the type may run them. */
const UNNAMED: Readonly<Record<string, readonly [string, string]>> = {
  constructor_declaration: ["<init>", "constructor"],
  destructor_declaration: ["<finalize>", "destructor"],
  indexer_declaration: ["this[]", "indexer"],
  operator_declaration: ["operator", "operator"],
  conversion_operator_declaration: ["operator", "operator"],
};

/** The declarations that one node makes: none, one, or a field's several. */
export function readDeclaration(node: SyntaxNode, holder: SyntaxNode | undefined, walker: CSharpWalker): Declaration[] {
  const modifiers = node.children.filter(({ type }) => type === "modifier").map(({ text }) => text);
  const has = (keyword: string) => modifiers.includes(keyword);
  const annotations = attributesOf(node);
  const nameNode = node.field("name");
  const name = nameNode ? identifierOf(nameNode) : "";
  const inInterface = holder?.type === "interface_declaration";
  const isVisible = !holder || inInterface || ["public", "protected", "internal", "partial"].some(has);
  const isBody = ({ type, role }: SyntaxNode) => role === "body" || role === "value" || type.startsWith("arrow_");
  const header = node.children.flatMap((child) =>
    child.type === "accessor_list"
      ? child.namedChildren.flatMap((accessor) => accessor.children.filter((part) => !isBody(part)))
      : isBody(child)
      ? []
      : [child]
  );
  const common = {
    name,
    span: node,
    code: [node],
    header: isVisible ? header : undefined,
    annotations,
    // A public method may implement an outside interface without saying so.
    sealed: !has("override") && !has("public") && !inInterface && !node.child("explicit_interface_specifier"),
    abstract: has("abstract") || has("required") || (inInterface && !node.children.some(isBody)),
  };

  const label = TYPE.exec(node.type)?.[1];
  if (label) {
    const members = (node.field("body")?.namedChildren ?? []).flatMap((member) =>
      readDeclaration(member, node, walker)
    );
    const bases = (node.child("base_list")?.namedChildren ?? []).map((base) => segmentsOf(base).join("."));
    return [{
      ...common,
      kind: "class",
      label: label === "class" ? undefined : label,
      code: header,
      members,
      ...splitBases(bases, (base) => STANDARD_BASES.get(base.replace(/^System\./, ""))),
      sealed: true,
      abstract: has("abstract") || label === "interface",
      partial: has("partial"),
      private: has("file"),
    }];
  }
  if (Object.hasOwn(UNNAMED, node.type)) {
    const [name, label] = UNNAMED[node.type];
    return [{ ...common, name, kind: "method", label, implicit: true }];
  }
  switch (node.type) {
    case "method_declaration": {
      const isExtension = node.field("parameters")!.child("parameter")?.children.some(({ text }) => text === "this");
      return [{
        ...common,
        kind: "method",
        aliases: isExtension ? [EXTENSION + name] : undefined,
        // A generator may supply the caller of a partial method, and `object` is the base of everything.
        implicit: (CALLED_BY_CONVENTION.test(name) && !isExtension) || has("partial") ||
          /^(?:ToString|Equals|GetHashCode)$/.test(name),
        isTest: annotations.some((annotation) => TEST_ATTRIBUTE.test(annotation)),
      }];
    }
    case "property_declaration":
    case "event_declaration": {
      const isInitialised = node.child("=") !== undefined;
      // Serialisers, binders and equality read every public property.
      const isState = isInitialised || (!has("static") && (has("public") || inInterface));
      return [{ ...common, kind: "method", label: "property", implicit: isState, ordered: isInitialised }];
    }
    case "field_declaration":
    case "event_field_declaration": {
      const variables = node.child("variable_declaration")!;
      const shared = [...node.children.filter((child) => child !== variables), variables.field("type")!];
      const declarators = variables.children.filter(({ type }) => type === "variable_declarator");
      return declarators.map((declarator) => {
        const nameNode = declarator.children[0];
        if (has("const")) walker.noteConstant(nameNode.text, declarator.children.at(-1)!);
        return {
          ...common,
          name: identifierOf(nameNode),
          kind: "variable",
          span: declarators.length === 1 ? node : declarator,
          code: [...shared, declarator],
          header: isVisible ? [...shared, nameNode] : undefined,
          sealed: true,
          implicit: !has("const"),
          ordered: !has("const"),
        };
      });
    }
    case "enum_member_declaration":
      return [{ ...common, kind: "variable", header: [nameNode!], implicit: true, ordered: true }];
    case "delegate_declaration":
      return [{ ...common, kind: "type", label: "delegate" }];
    case "extension_declaration": {
      const body = node.namedChildren.at(-1)!;
      const receiver = node.children.filter((child) => child !== body);
      return body.namedChildren.flatMap((member) => readDeclaration(member, holder, walker)).map((member) => ({
        ...member,
        code: [...receiver, ...member.code],
        implicit: member.label === "operator",
        aliases: [EXTENSION + member.name],
      }));
    }
    default:
      return [];
  }
}

function attributesOf(node: SyntaxNode): string[] {
  return node.children
    .filter(({ type }) => type === "attribute_list")
    .flatMap((list) => list.children.filter(({ type }) => type === "attribute"))
    .map((attribute) => segmentsOf(attribute.field("name")!).at(-1)!.replace(/(?<=.)Attribute$/, ""))
    .filter((name) => !INERT_ANNOTATION.test(name));
}

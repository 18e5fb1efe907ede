import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { type Attribute, attributesOf, splitAtCommas } from "./attributes.ts";
import type { NameRecorder } from "./name_recorder.ts";
import { isUse, leavesOf, pathOf, UNNAMED, wordOf } from "./paths.ts";
import { noteCall, scanInvocation, scanTokens } from "./scan_tokens.ts";
import { STANDARD_ATTRIBUTES, STANDARD_MACROS } from "./standard_names.ts";
import { isString, stringValue } from "./string_value.ts";

/** Records what parsed code refers to. Items inside it are part of it. */
export function walkCode(node: SyntaxNode, names: NameRecorder): void {
  const visit = (inner: SyntaxNode) => walkCode(inner, names);
  switch (node.type) {
    case "identifier":
    case "type_identifier":
    case "scoped_identifier":
    case "scoped_type_identifier":
      return names.path(pathOf(node, visit));
    case "string_literal":
    case "raw_string_literal":
      return names.string(stringValue([node]));
    case "call_expression":
      return walkCall(node, names);
    case "macro_invocation": {
      const args = node.child("token_tree")!;
      return names.locals.within(() => scanInvocation(pathOf(node.field("macro")!), args, names));
    }
    case "macro_rule":
      return names.locals.within(() => scanTokens(node.field("right")!.children, names, true));
    case "attribute_item":
    case "inner_attribute_item":
      return attributesOf(node).forEach((attribute) => walkAttribute(attribute, names));
    case "use_declaration":
    case "extern_crate_declaration":
    case "visibility_modifier":
    case "lifetime":
    case "label":
      return;
    case "source_file":
    case "block":
    case "declaration_list":
      return names.locals.within(() => {
        for (const child of node.children) if (isUse(child)) leavesOf(child).forEach((leaf) => names.addLocalUse(leaf));
        walkChildren(node, names);
      });
    case "mod_item":
    case "impl_item":
    case "trait_item": {
      const { place } = names;
      names.place = { depth: place.depth + (node.type === "mod_item" ? 1 : 0) };
      walkChildren(node, names);
      names.place = place;
      return;
    }
    case "function_item":
    case "function_signature_item":
    case "closure_expression":
    case "while_expression":
    case "match_arm":
      return names.locals.within(() => walkChildren(node, names));
    case "if_expression":
      names.locals.within(() => node.children.forEach((child) => child.role !== "alternative" && visit(child)));
      return node.fields("alternative").forEach(visit);
    case "for_expression":
      return names.locals.within(() => walkBinding(node, names));
    case "let_declaration":
    case "let_condition":
    case "parameter":
      return walkBinding(node, names);
    case "closure_parameters":
    case "match_pattern":
      for (const child of node.namedChildren) {
        if (child.type === "parameter" || child.role === "condition") visit(child);
        else walkPattern(child, names);
      }
      return;
    default:
      walkChildren(node, names);
  }
}

function walkChildren(node: SyntaxNode, names: NameRecorder): void {
  for (const child of node.children) {
    if (child.isNamed && (child.role !== "name" || node.type === "struct_expression")) walkCode(child, names);
  }
}

function walkCall(node: SyntaxNode, names: NameRecorder): void {
  let callee = node.field("function")!;
  const args = node.field("arguments")!;
  if (callee.type === "generic_function") {
    walkCode(callee.field("type_arguments")!, names);
    callee = callee.field("function")!;
  }
  if (callee.type === "field_expression") {
    const method = wordOf(callee.field("field")!);
    names.into.members.add(method);
    noteCall([UNNAMED, method], args.children[1], names);
    walkCode(callee.field("value")!, names);
  } else {
    const path = pathOf(callee, (inner) => walkCode(inner, names));
    names.path(path, true);
    noteCall(path, args.children[1], names);
  }
  walkCode(args, names);
}

/** A pattern's variables come into scope after its value, so `let total = total()` calls the function. */
function walkBinding(node: SyntaxNode, names: NameRecorder): void {
  for (const child of node.children) if (child.role !== "pattern" && child.role !== "body") walkCode(child, names);
  for (const pattern of node.fields("pattern")) walkPattern(pattern, names);
  for (const body of node.fields("body")) walkCode(body, names);
}

function walkPattern(pattern: SyntaxNode, names: NameRecorder): void {
  pattern.walk((node) => {
    const isWord = node.type === "identifier" || node.type === "shorthand_field_identifier";
    if (isWord && node.role !== "type" && /^[a-z_]/.test(node.text)) {
      // Only convention tells a new variable from a constant.
      if (names.scope.constants.has(node.text)) names.path([node.text]);
      else names.addVariable(wordOf(node));
    } else if (isWord || node.role === "type" || !/pattern$/.test(node.type)) walkCode(node, names);
    else return true;
    return false;
  });
}

/** An attribute may be a macro, and its strings may be paths of code: `#[serde(with = "time::rfc")]`. */
export function walkAttribute({ path, name, tokens }: Attribute, names: NameRecorder): void {
  if (path.length === 1 && STANDARD_ATTRIBUTES.has(name)) return;
  if (path[0] === "rustfmt" || path[0] === "clippy") return;
  if (name === "derive") {
    for (const derive of splitAtCommas(tokens)) {
      const words = derive.map((token) => token.text).join("").split("::");
      if (!STANDARD_MACROS.has(words.at(-1)!)) names.macro(words);
    }
    return;
  }
  names.macro(path);
  noteCall(path, tokens[0], names);
  // A key such as `with =` or `skip,` is no name, but cannot be told from one.
  scanTokens(tokens.filter((_, at) => tokens[at + 1]?.type !== "="), names, false);
  if (tokens.some((token) => token.text === "version")) names.string("CARGO_PKG_VERSION");
  for (const token of tokens) {
    token.walk((node) => {
      const text = isString(node) ? stringValue([node]) : "";
      if (text.length > 200) return;
      for (const [words] of text.matchAll(/[A-Za-z_]\w*(::\w+)*/g)) {
        names.path(words.split("::"));
        if (text.includes("(")) names.into.members.add(words);
      }
    });
  }
}

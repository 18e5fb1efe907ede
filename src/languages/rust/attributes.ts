import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { stringValue } from "./string_value.ts";

export interface Attribute {
  /** `tokio::test` is `["tokio", "test"]`. */
  readonly path: readonly string[];
  /** The last word of its path. */
  readonly name: string;
  /** The tokens in its brackets, or those after its `=`. */
  readonly tokens: readonly SyntaxNode[];
  /** It stands in a `cfg_attr`, and so may not apply. */
  readonly isConditional: boolean;
}

/** The attributes in `#[...]` or `#![...]`, with `cfg_attr` and `unsafe` unwrapped. */
export function attributesOf(item: SyntaxNode): Attribute[] {
  return parse(item.child("attribute")?.children ?? [], false);
}

function parse(tokens: readonly SyntaxNode[], isConditional: boolean): Attribute[] {
  const end = tokens.findIndex((token) => token.type === "token_tree" || token.type === "=");
  const path = (end < 0 ? tokens : tokens.slice(0, end)).map((token) => token.text).join("").split("::");
  const rest = end < 0 ? [] : tokens[end].type === "=" ? tokens.slice(end + 1) : inside(tokens[end]);
  const name = path.at(-1)!;
  if (name === "unsafe") return parse(rest, isConditional);
  if (name === "cfg_attr") return splitAtCommas(rest).slice(1).flatMap((part) => parse(part, true));
  return [{ path, name, tokens: rest, isConditional }];
}

/** A token tree's tokens, without its brackets. */
export function inside(tree: SyntaxNode): SyntaxNode[] {
  return tree.children.slice(1, -1);
}

export function splitAtCommas(tokens: readonly SyntaxNode[]): SyntaxNode[][] {
  const parts: SyntaxNode[][] = [[]];
  for (const token of tokens) {
    if (token.type === ",") parts.push([]);
    else parts.at(-1)!.push(token);
  }
  return parts.filter((part) => part.length > 0);
}

/** Whether an attribute of this name makes a test: `test`, `rstest`, `test_case`, `wasm_bindgen_test`... */
export function makesTest(name: string): boolean {
  return /^(test|rstest|proptest|quickcheck|gtest|parameterized|apply|test_(case|matrix|resources))$|_test$/.test(
    name,
  ) &&
    name !== "traced_test";
}

/** What `#[cfg]` attributes ask for: the fewest features that satisfy them, and whether they hold only in tests. */
export function conditionsOf(attributes: readonly Attribute[]): { features: string[]; forTests: boolean } {
  const needs = attributes.flatMap(({ name, tokens }) => name === "cfg" ? needsOf(tokens) : []);
  return { features: needs.filter((need) => need !== TEST), forTests: needs.includes(TEST) };
}

const TEST = "(test)";

function needsOf([head, second, third]: readonly SyntaxNode[]): string[] {
  if (head?.text === "test") return [TEST];
  if (head?.text === "feature" && third) return [stringValue([third])];
  if (second?.type !== "token_tree") return [];
  const parts = splitAtCommas(inside(second)).map(needsOf);
  if (head.text === "all") return parts.flat();
  if (head.text !== "any" || parts.some((part) => part.length === 0 || part[0] === TEST)) return [];
  return parts[0] ?? [];
}

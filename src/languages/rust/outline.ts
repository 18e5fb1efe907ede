import { sortedUnique } from "../../model/collections.ts";
import type { Hash } from "../../model/facts.ts";
import { Hasher } from "../../model/hash.ts";
import type { SyntaxTree } from "../syntax/load_grammar.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { attributesOf, conditionsOf } from "./attributes.ts";
import { hashOf, type Item, itemsIn } from "./items.ts";
import { wrappedBlocks } from "./macros.ts";
import { type Path, pathOf, wordOf } from "./paths.ts";
import { stringValue } from "./string_value.ts";

/** What an item inherits from the inline modules, `extern` blocks and wrapping macros around it. */
export interface Surroundings {
  readonly modules: readonly string[];
  /** The folder that each of those modules stands for. */
  readonly folders: readonly string[];
  readonly features: readonly string[];
  readonly forTests: boolean;
  /** Of their headers and attributes. */
  readonly hash: Hash;
  readonly wrappers: readonly Path[];
  /** Inline modules, whose attributes may be macros. */
  readonly holders: readonly Item[];
}

export interface PlacedItem extends Item {
  /** With the item's own conditions. */
  readonly around: Surroundings;
}

const TOP: Surroundings = {
  modules: [],
  folders: [],
  features: [],
  forTests: false,
  hash: 0,
  wrappers: [],
  holders: [],
};

/** Every item of a file in order, however deep in inline modules. Those come before what they hold. */
export function outline(root: SyntaxNode, parse: (text: string) => SyntaxTree): PlacedItem[] {
  const placed: PlacedItem[] = [];
  const visit = (list: SyntaxNode, outer: Surroundings): void => {
    const inner = list.children.filter((node) => node.type === "inner_attribute_item").flatMap(attributesOf);
    outer = withConditions(outer, { attributes: inner });
    for (const item of itemsIn(list)) {
      const { node } = item;
      const around = withConditions(outer, item);
      if (node.type === "macro_invocation") {
        const path = pathOf(node.field("macro")!);
        const blocks = wrappedBlocks(path.at(-1)!, node.child("token_tree")!);
        const trees = blocks.map((block) => parseInPlace(block, parse));
        if (trees.length > 0 && trees.every(holdsOnlyItems)) {
          const hash = hashOf(item, around.hash, (part) => blocks.includes(part));
          trees.forEach((tree, branch) =>
            visit(tree.root, {
              ...around,
              hash: new Hasher().hash(hash).int(branch).digest(),
              wrappers: [...around.wrappers, path],
            })
          );
          continue;
        }
      }
      if (node.type !== "foreign_mod_item") placed.push({ ...item, around });
      const body = node.type === "mod_item" || node.type === "foreign_mod_item" ? node.field("body") : undefined;
      if (!body) continue;
      const name = node.fields("name").map(wordOf);
      const folder = item.attributes.find(({ name }) => name === "path");
      visit(body, {
        ...around,
        modules: [...around.modules, ...name],
        folders: [...around.folders, ...folder ? [stringValue(folder.tokens)] : name],
        hash: hashOf(item, around.hash, (part) => part === body),
        holders: [...around.holders, item],
      });
    }
  };
  visit(root, TOP);
  return placed;
}

export function withConditions(around: Surroundings, { attributes }: Pick<Item, "attributes">): Surroundings {
  if (attributes.length === 0) return around;
  const { features, forTests } = conditionsOf(attributes);
  return {
    ...around,
    features: sortedUnique([...around.features, ...features]),
    forTests: around.forTests || forTests,
  };
}

/** Parses what a token tree holds, and moves the nodes to where they stand in the file. */
function parseInPlace(block: SyntaxNode, parse: (text: string) => SyntaxTree): SyntaxTree {
  const tree = parse(block.text.slice(1, -1));
  const offset = block.start + 1;
  tree.root.walk((node) => {
    Object.assign(node, { start: node.start + offset, end: node.end + offset, source: block.source });
  });
  return tree;
}

function holdsOnlyItems({ root, broken }: SyntaxTree): boolean {
  return !broken && itemsIn(root).every(({ node }) => node.type !== "expression_statement");
}

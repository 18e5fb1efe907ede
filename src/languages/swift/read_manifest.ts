import { isUnder, joinPaths } from "../../model/paths.ts";
import { nestTokens } from "../tokens/nest_tokens.ts";
import { contentOf, splitAtCommas, type Token, walkTokens } from "../tokens/token.ts";
import { SwiftScanner } from "./swift_scanner.ts";

/** One target of a package. */
export interface SwiftTarget {
  readonly name: string;
  /** The folder of its package. */
  readonly root: string;
  readonly kind: "library" | "program" | "tests" | "build tool";
  /** Where its files may be. */
  readonly folders: readonly string[];
  /** Every string in its declaration. Some name the targets and products that it depends on. */
  readonly words: readonly string[];
  readonly hasResources: boolean;
}

export interface Manifest {
  readonly targets: readonly SwiftTarget[];
  /** The names of the targets in each product. */
  readonly products: ReadonlyMap<string, readonly string[]>;
}

const KINDS = new Map<string, SwiftTarget["kind"]>([
  ["target", "library"],
  ["systemLibrary", "library"],
  ["binaryTarget", "library"],
  ["executableTarget", "program"],
  ["testTarget", "tests"],
  ["macro", "build tool"],
  ["plugin", "build tool"],
]);
const SOURCE_FOLDERS = ["Sources", "Source", "src", "srcs"];

/**
 * The targets that a `Package.swift` spells out, under any condition. The manifest is a program, so folders in the usual
 * places that no such target claims are taken for targets too.
 */
export function readManifest(root: string, text: string, paths: readonly string[]): Manifest {
  const targets: SwiftTarget[] = [];
  const products = new Map<string, string[]>();
  const inner = new Set<Token>();
  walkTokens(nestTokens(new SwiftScanner(text).scan()) ?? [], (call, siblings, at) => {
    if (call.text !== "(" || siblings[at - 2]?.text !== "." || inner.has(call)) return;
    const args = new Map(splitAtCommas(call.children).map(([label, , ...value]) => [label?.text, value]));
    const name = literalOf(args.get("name"));
    const kind = KINDS.get(siblings[at - 1].text);
    if (name === undefined) return;
    if (args.has("targets")) return void products.set(name, stringsIn(args.get("targets")!));
    if (!kind) return;
    // `.target(name:)` among its dependencies declares nothing.
    walkTokens(call.children, (token) => inner.add(token));
    const path = literalOf(args.get("path"));
    const parents = [...kind === "tests" ? ["Tests"] : kind === "build tool" ? ["Plugins"] : [], ...SOURCE_FOLDERS];
    const folders = path === undefined
      ? parents.map((parent) => joinPaths(root, parent, name))
      : [joinPaths(root, path)];
    targets.push({ name, root, kind, folders, words: stringsIn(call.children), hasResources: args.has("resources") });
  });

  const usual = [...SOURCE_FOLDERS, "Tests"].map((parent) => joinPaths(root, parent));
  const claimed = targets.flatMap(({ folders }) => folders);
  for (const path of paths) {
    const parent = usual.find((folder) => isUnder(path, folder));
    if (!parent || claimed.some((folder) => isUnder(path, folder))) continue;
    const [name, ...below] = path.slice(parent.length + 1).split("/");
    const kind = parent === usual.at(-1) ? "tests" : "library";
    // A package's only target of a kind may have its files right there.
    const alike = targets.filter((target) => (target.kind === "tests") === (kind === "tests"));
    const isSole = alike.length === 1 &&
      !paths.some((each) => alike[0].folders.some((folder) => isUnder(each, folder)));
    if (!isSole && below.length === 0) continue;
    const folder = isSole ? parent : joinPaths(parent, name);
    claimed.push(folder);
    if (isSole) targets[targets.indexOf(alike[0])] = { ...alike[0], folders: [folder] };
    else targets.push({ name, root, kind, folders: [folder], words: [], hasResources: true });
  }
  return { targets, products };
}

function literalOf(value: readonly Token[] | undefined): string | undefined {
  return value?.length === 1 && value[0].kind === "string" && value[0].children.length === 0
    ? contentOf(value[0])
    : undefined;
}

function stringsIn(tokens: readonly Token[]): string[] {
  const strings: string[] = [];
  walkTokens(tokens, (token) => token.kind === "string" && strings.push(contentOf(token)));
  return strings;
}

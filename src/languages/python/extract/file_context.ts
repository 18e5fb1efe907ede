import { remember, wordSet } from "../../../model/collections.ts";
import type { SyntaxNode } from "../../syntax/syntax_node.ts";
import { calleeOf, dottedName, undecorated } from "./call_syntax.ts";
import { ImportTable } from "./import_table.ts";
import { APPLICATIONS, CONTAINER_TYPES, REMOTE_CALLS, SIGNALS_BY_NAME } from "./known_names.ts";
import { REMOTE_REQUEST } from "./requests.ts";

/** The commonest built-ins. Leaving them out of the facts saves much, and a file that defines one still uses its own. */
const BUILT_INS = wordSet(
  `len range str int float bool list dict set tuple frozenset isinstance issubclass super print enumerate zip sorted
  reversed getattr hasattr setattr type object repr iter next bytes callable ValueError TypeError KeyError IndexError
  AttributeError RuntimeError NotImplementedError ImportError Exception __name__ __file__`,
);

/** What every part of a file may need to know of the whole. */
export class FileContext {
  readonly imports: ImportTable;
  /** The value of each top-level variable that is assigned just once. */
  readonly constants: Map<string, SyntaxNode | undefined> = new Map();
  /** It uses a framework that builds arguments from the annotations of plain functions. */
  readonly isInjected: boolean;
  /** It holds tests or their helpers, so a `client` in it may be a test client. */
  readonly isTestCode: boolean;
  readonly usesTestFramework: boolean;
  readonly isSetupScript: boolean;
  /** It uses a library whose classes describe the attributes of other objects. */
  readonly hasSchemas: boolean;
  readonly #defined = new Set<string>();
  /** Its top-level functions and classes. */
  readonly definitions: Set<string> = new Set();
  readonly #commandGroups = new Set<string>();
  readonly #signals = new Map<string, string[]>();
  readonly hasStars: boolean;

  constructor(readonly root: SyntaxNode) {
    this.imports = new ImportTable(root);
    const source = root.text;
    this.isInjected = /^(from|import) (fastapi|litestar|typer|injector|dishka|pydantic)\b/m.test(source);
    this.hasSchemas = /^(from|import) (pydantic|sqlmodel|marshmallow|rest_framework|ninja|graphene)/m.test(source);
    this.isSetupScript = /^(setuptools|distutils\.core)\.setup$/.test(this.imports.canonical("setup")) ||
      source.includes("setuptools.setup(");
    this.usesTestFramework = /^\s*(from|import) (pytest|unittest|(django|rest_framework)\.test)\b/m.test(source);
    this.isTestCode = this.usesTestFramework || /def test|TestCase/.test(source) ||
      // A mixin of tests uses a client that it was never given.
      (/\bself\.client\.(get|post|put|patch|delete)\(/.test(source) && !/\bclient(: .*)? = |def client/.test(source));
    this.hasStars = /import\s+\*/.test(source);
    const rebound = new Set([...source.matchAll(/^\s+global ([^\n#]+)/gm)].flatMap(([, names]) => names.split(/\W+/)));
    root.walk((node) => {
      // Operators have a left side too.
      if (node.type.endsWith("_operator")) return false;
      const [definition, decorators] = undecorated(node);
      const name = definition.type.endsWith("_definition") ? definition.field("name") : node.field("left");
      if (!name) return node === root || /statement|block|clause/.test(node.type);
      if (decorators.some((each) => this.imports.canonical(dottedName(calleeOf(each)) ?? "") === "click.group")) {
        this.#commandGroups.add(name.text);
      }
      if (definition.type.endsWith("_definition")) this.definitions.add(name.text);
      name.walk(({ type, text }) => {
        if (type !== "identifier") return type !== "attribute" && type !== "subscript";
        const isOnly = node.type === "assignment" && name.type === "identifier" && !this.#defined.has(text) &&
          !rebound.has(text);
        this.constants.set(text, isOnly && !this.imports.isImported(text) ? node.field("right") : undefined);
        this.#defined.add(text);
      });
      return node.type === "for_statement" || node.type === "assignment";
    });
  }

  /** The outside name that a dotted name spells. One that the file defines itself matches no known name. */
  canonical(name: string): string {
    const [root] = name.split(".", 1);
    return this.#defined.has(root) && !this.imports.isImported(root) ? `(own).${name}` : this.imports.canonical(name);
  }

  defines(name: string): boolean {
    return this.#defined.has(name);
  }

  isBuiltIn(name: string): boolean {
    return BUILT_INS.has(name) && !this.hasStars && !this.#defined.has(name) && !this.imports.isImported(name);
  }

  isContainer(name: string): boolean {
    const value = this.constants.get(name);
    return !!value && (/^(dictionary|list|set)$/.test(value.type) || CONTAINER_TYPES.test(this.#makerOf(value)));
  }

  isApplication(name: string): boolean {
    const value = this.constants.get(name);
    return (!!value && APPLICATIONS.test(this.#makerOf(value))) || this.#commandGroups.has(name);
  }

  /**
   * The values that the class around `self.name` gives that attribute, if it is a class of tests. Other classes are
   * there to be extended, and their subclasses may give it any.
   */
  valuesOfAttribute(use: SyntaxNode): SyntaxNode[] {
    const holder = this.root.children.find(({ start, end }) => start <= use.start && use.end <= end);
    const name = use.children.at(-1)!.text;
    const values: SyntaxNode[] = [];
    if (!holder || !/^class \w+\([^)]*Test/m.test(holder.text) || !holder.text.includes("def test")) return values;
    this.root.walk((node) => {
      const target = node.type.endsWith("assignment") ? node.field("left")! : undefined;
      if (target && (target.field("attribute") ?? target).text === name) {
        values.push(node.type === "assignment" ? node.field("right") ?? node : node);
      }
      return !target;
    });
    return values;
  }

  /** The signals that using a chain raises. */
  signalsOf(chain: string): readonly string[] {
    return remember(this.#signals, chain, () => {
      const [name] = chain.split("(", 1);
      if (!this.imports.isImported(name.split(".", 1)[0])) return [];
      const canonical = this.imports.canonical(name);
      if (this.isTestCode && REMOTE_CALLS.test(canonical)) return [REMOTE_REQUEST];
      return SIGNALS_BY_NAME.flatMap(([pattern, signal]) => pattern.test(canonical) ? signal : []);
    });
  }

  #makerOf(value: SyntaxNode): string {
    return value.type === "call" ? this.canonical(dottedName(value.children[0]) ?? "") : "";
  }
}

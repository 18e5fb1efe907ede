import type { Chain, Facts, Unit, UnitKind } from "../../model/facts.ts";
import { Hasher } from "../../model/hash.ts";
import { ReferenceSet } from "../reference_set.ts";
import { CommentQueue } from "../syntax/comment_queue.ts";
import type { SyntaxTree } from "../syntax/load_grammar.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { inside, makesTest } from "./attributes.ts";
import { Doctests } from "./doctests.ts";
import { FileScope } from "./file_scope.ts";
import { hashOf, isInert, itemsIn, signatureOf } from "./items.ts";
import {
  type Declared,
  expansionUnit,
  INCLUDE,
  LINKED,
  macroSignal,
  modUnit,
  READS_MANIFEST,
  TEST_CASES,
  TRAIT_NEW,
} from "./labels.ts";
import { freeNamesIn, holdsTestAttribute, namesGivenTo, summaryOf } from "./macros.ts";
import { NameRecorder } from "./name_recorder.ts";
import { outline, type PlacedItem, withConditions } from "./outline.ts";
import { isUse, leavesOf, type Path, pathOf, wordOf } from "./paths.ts";
import { isGroup } from "./scan_tokens.ts";
import { stringValue } from "./string_value.ts";
import { implName, neededType, selfTypeOf } from "./trait_impl.ts";
import { walkAttribute, walkCode } from "./walk_code.ts";

const KINDS: Readonly<Record<string, [kind: UnitKind, label?: string]>> = {
  function_item: ["function"],
  function_signature_item: ["function"],
  macro_definition: ["function", "macro"],
  struct_item: ["class", "struct"],
  enum_item: ["class", "enum"],
  union_item: ["class", "union"],
  trait_item: ["class", "trait"],
  type_item: ["type"],
  const_item: ["variable", "constant"],
  static_item: ["variable", "static"],
};

/** Attributes that hand an item to the linker, so that it runs without being named. */
const LINKING =
  /^(no_mangle|export_name|used|link_section|global_allocator|panic_handler|ctor|dtor|distributed_slice|typetag)$/;
const LINT_LEVELS = /^(allow|warn|deny|forbid|expect)$/;

/** The facts of one Rust file. */
export class RustFile {
  readonly #tree: SyntaxTree;
  readonly #doctests: Doctests;
  readonly #scope = new FileScope();
  readonly #units: Unit[] = [];
  readonly #declared: Declared[] = [{ kind: "parsed" }];
  readonly #load = new ReferenceSet();
  readonly #loadHashes: number[] = [];
  /** The units that every program which links the crate may run. */
  readonly #linked = new Set<string>();
  /** Names that a macro may make items of, each with its expansion's unit. */
  readonly #madeNames = new Map<string, Unit>();

  constructor(readonly parse: (text: string) => SyntaxTree, readonly source: string) {
    this.#tree = parse(source);
    this.#doctests = new Doctests(
      new CommentQueue(this.#tree.comments),
      parse,
      this.#scope,
      this.#units,
      this.#declared,
    );
  }

  facts(): Facts {
    const { root, broken } = this.#tree;
    const module: Unit = { name: "", kind: "module", line: 1, endLine: root.endLine, hash: 0 };
    this.#units.push(module);
    const items = outline(root, this.parse);
    for (const item of items) this.#addNames(item);
    for (const item of items) this.#addItem(item);
    this.#doctests.addUntil(Infinity, "", { modules: [], features: [] });
    for (const item of items) if (isUse(item.node)) this.#hashUse(item);
    this.#addQuotes();
    this.#addStandIns();
    if (this.#loadHashes.length > 0) {
      module.hash = this.#loadHashes.sort((a, b) => a - b).reduce((all, hash) => all.hash(hash), new Hasher()).digest();
    }
    Object.assign(module, this.#load.toReferences());
    if (broken && /#\[(\w+::)*test\b/.test(this.source)) this.#declared.push({ kind: "tests", features: [] });
    if (this.#units.some(({ signals }) => signals?.includes(READS_MANIFEST))) {
      this.#declared.push({ kind: "reads manifest" });
    }
    if (this.#scope.invoked.size > 0) this.#declared.push({ kind: "calls", macros: [...this.#scope.invoked].sort() });
    const declares = [...new Set(this.#declared.map((entry) => JSON.stringify(entry)))];
    return { units: this.#units, imports: this.#scope.imports, declares, compiled: true, ...broken && { broken } };
  }

  /** Items may be used above their declarations, so the scope is filled first. */
  #addNames({ node, around: { modules }, line }: PlacedItem): void {
    const name = node.fields("name").map(wordOf)[0];
    if (isUse(node)) {
      for (const leaf of leavesOf(node)) this.#scope.addUse(leaf, modules.length, line);
      const alias = node.field("alias");
      if (alias) this.#declared.push({ kind: "alias", alias: wordOf(alias), name });
    } else if (node.type === "mod_item") {
      this.#scope.addModule(name, node.field("body") ? "self" : modUnit([...modules, name]), line);
    } else if (node.type === "macro_definition") this.#scope.macros.add(name);
    else if (node.type === "const_item") this.#scope.constants.add(name);
    else if (/^(struct|enum|union)_item/.test(node.type)) this.#scope.types.add(name);
  }

  #addItem(item: PlacedItem): void {
    const { node, around } = item;
    const name = node.fields("name").map(wordOf)[0] ?? "";
    this.#doctests.addAbove(item, name);
    if (node.type === "mod_item") return node.field("body") ? undefined : this.#addMod(item, name);
    if (node.type === "impl_item") this.#addImpl(item);
    else if (node.type === "macro_invocation") this.#addExpansion(item);
    else if (node.type === "inner_attribute_item") this.#addInnerAttribute(item);
    else if (node.type in KINDS) this.#addNamed(item, name);
    else if (!isUse(node)) this.#linked.add(this.#addUnit(item, { name: "(unparsed)", kind: "variable" }).name);
    this.#doctests.addUntil(node.end, name, around);
  }

  /** Adds a unit with all that the item refers to, but for the members in its body. */
  #addUnit(item: PlacedItem, fields: Partial<Unit> & Pick<Unit, "name" | "kind">, selfType?: Path): Unit {
    const { node, around, line } = item;
    const names = new NameRecorder(this.#scope, new ReferenceSet(), { depth: around.modules.length, selfType }, line);
    for (const wrapper of around.wrappers) names.macro(wrapper);
    for (const part of [...around.holders, item]) {
      for (const attribute of part.attributes) walkAttribute(attribute, names);
      const { children, type } = part.node;
      const isBlock = type === "impl_item" || type === "trait_item" || type === "mod_item" ||
        type === "foreign_mod_item";
      if (!isBlock) walkCode(part.node, names);
      else for (const child of children) if (child.role !== "body" && child.role !== "name") walkCode(child, names);
    }
    // rstest gives each parameter the fixture of its name.
    if (item.attributes.some(({ name }) => name === "rstest" || name === "fixture" || name === "apply")) {
      for (const parameter of node.field("parameters")?.children ?? []) {
        for (const pattern of parameter.fields("pattern")) names.path([pattern.text.replace(/^_/, "")]);
      }
    }
    const hash = hashOf(item, around.hash, (part) => part.type === "declaration_list" && node.children.includes(part));
    const unit = { line, endLine: node.endLine, hash, ...fields, ...names.into.toReferences() };
    this.#units.push(unit);
    return unit;
  }

  #addNamed(item: PlacedItem, name: string): void {
    const { node, attributes, around } = item;
    const tests = node.type === "function_item" ? attributes.filter(({ name }) => makesTest(name)) : [];
    if (tests.length > 0) {
      const test = [...around.modules, name].join("::");
      const isPlain = attributes.every(({ name, path }) => !makesTest(name) || (name === "test" && path.length < 3));
      this.#addUnit(item, { name: test, kind: "test", test, private: true, ...!isPlain && { label: TEST_CASES } });
      this.#declared.push({ kind: "tests", features: around.features });
      return;
    }
    const [kind, label] = KINDS[node.type];
    const isMacro = node.type === "macro_definition";
    const unit = this.#addUnit(item, {
      name,
      kind,
      ...label && { label },
      ...!isMacro && !around.forTests && name !== "_" && { signature: signatureOf(item) },
    });
    if (node.type === "trait_item") this.#addMembers(item, unit, { parent: this.#units.length - 1, sealed: true });
    if (node.type === "type_item") {
      // An alias is no class of its own: `Alias::new` is looked up in what it stands for.
      unit.bases = [this.#scope.chainOf(selfTypeOf(node) ?? ["_"], around.modules.length, item.line) ?? "_"];
      this.#attach(item, name);
    }
    if (isMacro) {
      this.#declared.push(summaryOf(node));
      unit.provides = [macroSignal(name)];
    }
    for (const { name: attribute, tokens } of attributes) {
      if (!attribute.startsWith("proc_macro") || attribute === "proc_macro_error") continue;
      const macro = tokens[0]?.text ?? name;
      this.#declared.push({ kind: "procedural", name: macro });
      unit.provides = [macroSignal(macro)];
    }
    if (name === "_" ? /\bimpl\b|\bstatic\b|!/.test(node.text) : isLinked(item)) this.#linked.add(name);
  }

  /**
   * An inherent method belongs to its type. A trait's `impl` is a class of its own, with the trait as its base, so
   * that an outside trait can call these methods and no others of the type.
   */
  #addImpl(item: PlacedItem): void {
    const { node, around, line } = item;
    const chainOf = (path: Path | undefined) => path && this.#scope.chainOf(path, around.modules.length, line);
    const selfType = selfTypeOf(node);
    const trait = node.field("trait");
    if (!trait) return this.#addMembers(item, undefined, { owner: chainOf(selfType) ?? "_", sealed: true }, selfType);

    const name = implName(node);
    const bases = [chainOf(pathOf(trait)) ?? "_"];
    const signature = signatureOf(item);
    const unit = this.#addUnit(item, { name, kind: "class", label: "impl", bases, signature, private: true }, selfType);
    this.#addMembers(item, unit, { parent: this.#units.length - 1 }, selfType);
    this.#attach(item, name);
  }

  /** No code names an `impl`, nor the alias that one may be written for. Each comes to life with its type. */
  #attach(item: PlacedItem, name: string): void {
    const { node, around, line } = item;
    const type = isLinked(item) ? undefined : neededType(node, this.#scope);
    const owner = type && this.#scope.chainOf(type, around.modules.length, line);
    if (owner === undefined) return void this.#linked.add(name);
    const member = `(with ${name})`;
    if (!this.#scope.types.has(owner)) this.#declared.push({ kind: "attaches", member });
    this.#units.push({ ...STAND_IN, name: member, owner, line, endLine: line, uses: [name] });
  }

  #addMembers(holder: PlacedItem, holderUnit: Unit | undefined, fields: Partial<Unit>, selfType?: Path): void {
    const body = holder.node.field("body");
    const hash = hashOf(holder, holder.around.hash, (part) => part === body);
    const outer = holderUnit ? holder.around : { ...holder.around, hash, holders: [...holder.around.holders, holder] };
    const holderName = (selfType?.at(-1) ?? holderUnit?.name ?? "") + "::";
    for (const member of body ? itemsIn(body) : []) {
      const item = { ...member, around: withConditions(outer, member) };
      const { type } = item.node;
      const name = item.node.fields("name").map(wordOf)[0];
      this.#doctests.addAbove(item, holderName + name);
      const kind = type.startsWith("function") ? "method" : type === "const_item" ? "variable" : "type";
      // Nothing names what a macro makes, and an associated type comes with its `impl`.
      const unit = this.#addUnit(item, {
        ...fields,
        name: name ?? expansionUnit(item.node.field("macro")?.text.split("::").at(-1) ?? ""),
        kind: name ? kind : "method",
        ...kind === "type" && { implicit: true },

        ...name && !item.around.forTests && { signature: signatureOf(item) },
      }, selfType);
      if (holderUnit && name === "new") {
        // It names itself, or it would count as a member that only outside code calls.
        this.#units.push({
          ...STAND_IN,
          ...fields,
          name: TRAIT_NEW,
          line: unit.line,
          endLine: unit.line,
          own: [name],
          members: [TRAIT_NEW],
        });
      }
      // `Trait::method(x)` runs an implementation.
      if (holder.node.type === "trait_item" && name) unit.members = [...new Set(unit.members).add(name)];
    }
  }

  #addMod(item: PlacedItem, name: string): void {
    const { modules, folders, features, forTests } = item.around;
    const path = [...modules, name];
    const moved = item.attributes.filter(({ name }) => name === "path");
    const usual = moved.every(({ isConditional }) => isConditional) ? [null] : [];
    const files = [...moved.map(({ tokens }) => stringValue(tokens)), ...usual];
    this.#declared.push({ kind: "mod", path, folders, files, features, forTests });
    this.#addUnit(item, { name: modUnit(path), kind: "variable", label: "mod", private: true });
  }

  #addExpansion(item: PlacedItem): void {
    const { node, around: { modules: within, features, forTests } } = item;
    const macro = pathOf(node.field("macro")!).at(-1)!;
    const args = node.child("token_tree")!;
    // `doc_comment::doctest!` makes a Markdown file's examples into doctests.
    if (macro === "doctest") return void this.#declared.push({ kind: "documented", file: stringValue(inside(args)) });
    const file = macro === "include" ? stringValue(inside(args)) : "*";
    if (!file.includes("*")) {
      this.#scope.open(INCLUDE + file, item.line);
      this.#declared.push({ kind: "include", file, within });
      this.#loadHashes.push(hashOf(item, item.around.hash));
      return;
    }
    const unit = this.#addUnit(item, { name: expansionUnit(macro), kind: "variable", label: "macro call" });
    const holdsTests = holdsTestAttribute(args);
    this.#declared.push({ kind: "expands", macro, within, features, forTests: forTests || holdsTests });
    if (holdsTests) return;
    for (const name of namesGivenTo(args)) {
      const made = this.#madeNames.get(name);
      if (made) made.uses = [...new Set(made.uses).add(unit.name)];
      else this.#madeNames.set(name, { ...STAND_IN, name, line: unit.line, endLine: unit.line, uses: [unit.name] });
    }
  }

  /** `#![no_std]` or `#![cfg(unix)]` bears on the modules inside too. A lint level can only stop the build. */
  #addInnerAttribute(item: PlacedItem): void {
    if (isInert(item.node)) return;
    const isLint = item.attributes.every(({ name }) => LINT_LEVELS.test(name));
    const unit = this.#addUnit(item, { name: isLint ? "(lints)" : "(attributes)", kind: "variable", private: true });
    if (!isLint) this.#linked.add(unit.name);
  }

  /** No code names a trait whose methods it calls, yet importing another one changes what runs. */
  #hashUse(item: PlacedItem): void {
    const isPublic = item.node.child("visibility_modifier") !== undefined;
    const conditions = hashOf(item, 0, (part) => part === item.node);
    const isConditional = item.attributes.some(({ name }) => name === "cfg" || name === "macro_use");
    for (const { path, name } of leavesOf(item.node)) {
      const mayBeTrait = name === "*" ? path.at(-1) !== "super" : /^[A-Z_]/.test(name) && !this.#scope.named.has(name);
      if (!isConditional && (isPublic || !mayBeTrait || this.#scope.isStandard(path))) continue;
      this.#loadHashes.push(new Hasher().hash(conditions).text(path.join("::")).digest());
    }
  }

  /** What a procedural macro writes is looked up where it is invoked. */
  #addQuotes(): void {
    if (!/quote(_spanned)?!/.test(this.source)) return;
    const templates: SyntaxNode[] = [];
    this.#tree.root.walk((node) => {
      if (!isGroup(node) && /quote(_spanned)?$/.test(node.field("macro")?.text ?? "")) {
        templates.push(node.children.at(-1)!);
      }
    });
    this.#declared.push({ kind: "quotes", free: freeNamesIn(templates).free });
  }

  #addStandIns(): void {
    const defined = new Set(
      this.#units.filter((unit) => unit.parent === undefined && !unit.owner).map(({ name }) => name),
    );
    for (const [name, unit] of this.#madeNames) {
      if (defined.has(name) || this.#scope.binds(name)) continue;
      this.#units.push(unit);
      if (/^[a-z]/.test(name)) this.#scope.addModule(name, modUnit([name]), unit.line);
    }
    if (this.#linked.size === 0) return;
    this.#declared.push({ kind: "linked" });
    const uses: Chain[] = [...this.#linked];
    this.#units.push({ ...STAND_IN, name: LINKED, private: true, line: 1, endLine: 1, uses });
  }
}

/** A unit with no code of its own, which only leads to others. */
const STAND_IN = { kind: "variable", label: "generated", hash: 1 } as const;

function isLinked({ attributes }: PlacedItem): boolean {
  return attributes.some(({ name, path }) => LINKING.test(name) || LINKING.test(path[0]));
}

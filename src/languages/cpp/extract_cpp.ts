import { append } from "../../model/collections.ts";
import type { Facts, Unit } from "../../model/facts.ts";
import { Hasher } from "../../model/hash.ts";
import { nestTokens } from "../tokens/nest_tokens.ts";
import { hashTokens, type Token } from "../tokens/token.ts";
import { collectReferences } from "./collect_references.ts";
import { CppScanner, INCLUDES } from "./cpp_scanner.ts";
import { MACRO_CALL, type Placed } from "./declaration.ts";
import { importsOf, type IncludeImports, isStandard, tokensOfInclude, wordsDeciding } from "./includes.ts";
import { DECLARES, expansionSignal, nameSignal, pasteSignalsFor } from "./labels.ts";
import { Outline } from "./outline.ts";
import { isTestMacro } from "./test_macros.ts";

/** Macros that the system's headers read. */
const SYSTEM_MACRO = /^(NDEBUG|NOMINMAX|_?UNICODE|_\w+_SOURCE|_FILE_OFFSET_BITS|_(GLIBCXX|LIBCPP)_\w+)$/;

export function extractCpp(source: string, dialect: string): Facts {
  const scanner = new CppScanner(source);
  const flat = scanner.scan();
  const tokens = scanner.broken ? undefined : nestTokens(flat);
  return tokens
    ? new FactsBuilder(new Outline(tokens, dialect)).build(scanner.endLine)
    : flatFacts(flat, scanner.endLine);
}

/** Facts for a file that has no outline: every program that it is part of may run all that it names. */
export function flatFacts(tokens: readonly Token[], endLine: number): Facts {
  const includes = tokens.filter(({ text }) => INCLUDES.has(text))
    .map((directive) => ({ directive, conditions: [], isFragment: false }));
  const { imports, loads, tables } = importsOf(includes, true);
  const references = collectReferences(tokens, { expands: "all" }).toReferences();
  const hash = hashTokens(new Hasher(), tokens).digest();
  const calls = tokens.filter((_, at) => tokens[at + 1]?.text === "(").map(({ text }) => text);
  return {
    units: [{ name: "", kind: "module", line: 1, endLine, hash, ...references, loads }],
    imports,
    declares: [
      ...calls.includes("main") ? [DECLARES.main] : [],
      ...calls.some(isTestMacro) ? [DECLARES.tests] : [],
      ...tables,
    ],
    broken: true,
    compiled: true,
  };
}

class FactsBuilder {
  readonly #units: Unit[] = [];
  readonly #isHeader: boolean;
  readonly #ownNames = new Map<string, string[]>();
  /** The hash of what may change the meaning of any code in the file. */
  readonly #context: number;
  readonly #lastInclude: number;
  /** Other files' code is compiled as part of this one, and sees its private names. */
  readonly #includesCode: boolean;
  readonly #imports: IncludeImports;

  constructor(readonly outline: Outline) {
    this.#isHeader = outline.dialect === "header";
    this.#imports = importsOf(outline.includes, this.#isHeader);
    this.#includesCode = this.#imports.imports.some(({ whole }) => whole);
    this.#lastInclude = outline.includes.at(-1)?.directive.start ?? -1;
    const includes = outline.includes.filter((include) => !isStandard(include));
    this.#context = hashTokens(new Hasher(), [...outline.context, ...includes.flatMap(tokensOfInclude)]).digest();
    for (const { name, aliases = [], owner, test } of outline.declarations) {
      if (owner !== undefined || test) continue;
      for (const alias of [name, ...aliases]) {
        if (!this.#ownNames.get(alias)?.includes(name)) append(this.#ownNames, alias, name);
      }
    }
  }

  build(endLine: number): Facts {
    const { declarations, includes, context, inert, unread } = this.outline;
    const units = this.#units;
    const conditions = includes.flatMap(wordsDeciding);
    // `using shop::Cart;` runs nothing, but after `using enum Level;` no code need name the type.
    const opened = context.filter((token, at) =>
      token.kind === "directive" || context.slice(Math.max(0, at - 6), at).some(({ text }) => text === "enum")
    );
    const references = collectReferences([...unread, ...opened, ...conditions], {
      ownNames: this.#ownNames,
      inClass: true,
      expands: this.#isHeader ? "calls" : undefined,
    });
    const module: Unit = { name: "", kind: "module", line: 1, endLine, hash: 0, ...references.toReferences() };
    units.push(module);
    for (const declaration of declarations) this.#add(declaration);

    // A header's `using` and the conditions of its includes reach the code of those who include it.
    const shared = this.#isHeader
      ? [...context, ...includes.filter((each) => !isStandard(each)).flatMap(tokensOfInclude)]
      : [];
    const effects = hashTokens(new Hasher(), [...unread, ...shared]);
    const started = units.filter(({ onLoad }) => onLoad);
    for (const { name } of started) effects.text(name);
    module.steps = unread.length + shared.length + started.length > 0 ? [{ hash: effects.digest() }] : [];
    module.hash = hashTokens(effects, [...inert, ...context, ...includes.flatMap(tokensOfInclude)]).digest();
    module.loads = this.#imports.loads;
    const namedHere = new Set(units.flatMap(({ uses }) => uses ?? []));
    for (const unit of units) if (unit.unlessAsked && namedHere.has(unit.name)) delete unit.unlessAsked;

    const hasMain = declarations.some(({ name, runsAtStart, isPrototype }) =>
      /^w?main$/.test(name) && runsAtStart && !isPrototype
    );
    const hasTests = declarations.some(({ test, label, name, code }) =>
      test || (label === MACRO_CALL && /TEST|SCENARIO/.test(name) && code.at(-1)!.text === "{")
    );
    const hasClasses = this.#isHeader && declarations.some(({ kind }) => kind === "class");
    const declares = [
      ...hasClasses ? [DECLARES.classes] : [],
      ...hasMain ? [DECLARES.main] : [],
      ...hasTests ? [DECLARES.tests] : [],
      ...this.#imports.tables,
    ];
    return { units, imports: this.#imports.imports, declares, compiled: true, linked: true };
  }

  #add(declaration: Placed, parent?: number): void {
    const { name, kind, label, span, code, naming, owner, members, conditions, namespaces, classes, test } =
      declaration;
    const isMacro = label === "macro";
    const isTemplate = code[0].text === "template" || classes.length > 0;
    const references = collectReferences([...conditions, ...code], {
      ownNames: this.#ownNames,
      naming,
      inClass: classes.length > 0 || owner !== undefined || members !== undefined || kind === "test" ||
        declaration.runsAtStart,
      expands: isMacro ? "all" : !this.#isHeader ? undefined : isTemplate ? "calls" : "macros",
    });
    // A nested class may use the static members of the classes around it.
    for (const outer of parent === undefined ? classes : []) references.uses.add(outer);
    if (declaration.isPrototype && parent === undefined) {
      references.signals.add(nameSignal(name));
      // `int garage::fee() {}` cannot be told from a method, so it is a member of whatever `garage` names.
      if (namespaces.at(-1)) {
        references.members.add(name);
        references.uses.add(namespaces.at(-1)!);
      }
    }

    const hash = hashTokens(new Hasher().hash(this.#context), [...conditions, ...code]).text(
      [kind, ...namespaces].join(),
    );
    // The order of fields decides how an instance is laid out and initialised.
    for (const member of members ?? []) if (member.kind === "variable") hash.text(member.name);
    const unit: Unit = { name, kind, line: span[0].line, endLine: span.at(-1)!.endLine, hash: hash.digest() };
    if (label) unit.label = label;
    if (test) unit.test = test.id;
    if (owner !== undefined) unit.owner = owner;
    if (declaration.bases?.length) unit.bases = [...declaration.bases];
    // An alias may stand for an outside class, which may call any member of a class that extends it.
    if (kind === "type" && label === undefined) unit.bases = ["(aliased)"];
    if (declaration.isImplicit && (parent !== undefined || owner !== undefined)) unit.implicit = true;
    if (declaration.runsAtStart || (test && this.#isHeader)) unit.onLoad = true;

    const isLocal = !this.#isHeader && (declaration.isLocal || declaration.isPrototype || namespaces.includes(""));
    // What a source file offers the linker must only not go missing. Its parameters are its prototype's to declare.
    const signature = this.#isHeader ? declaration.signature : !isLocal && parent === undefined ? [] : undefined;
    if (signature) unit.signature = hashTokens(new Hasher(), signature).digest();
    if (parent !== undefined) unit.parent = parent;
    else {
      if (!this.#isHeader || kind !== "class") unit.private = true;
      this.#listen(unit, declaration, isLocal ?? false);
    }
    const index = this.#units.push(Object.assign(unit, references.toReferences())) - 1;
    for (const member of members ?? []) this.#add(member, index);
  }

  /** Says which names, in the rest of the program, lead to a unit. */
  #listen(unit: Unit, { name, aliases = [], foundBy = [], test, code, isPrototype }: Placed, isLocal: boolean): void {
    const names = unit.owner !== undefined || test || unit.label === "operator" ? [] : [name, ...aliases];
    const isPrivate = isLocal && !this.#includesCode;
    const listens = [
      ...names.map(isPrivate ? expansionSignal : nameSignal),
      ...names.flatMap(pasteSignalsFor),
      ...[...foundBy, ...test?.sharedSuite ? [test.sharedSuite] : []].map(nameSignal),
    ];
    if (listens.length > 0) unit.listens = [...new Set(listens)];
    if (unit.onLoad || names.length === 0) return;
    if (unit.label !== "macro") {
      // Nothing in the repository names it, so a library or a pasted name does.
      if (!this.#isHeader && unit.kind === "function" && !isPrototype && foundBy.length === 0) unit.unlessAsked = true;
      return;
    }
    const [, value, more] = code[0].children;
    const isSwitch = code[0].text === "#define" && !more && (!value || /^[01]$/.test(value.text));
    // A library's header may read it.
    if (SYSTEM_MACRO.test(name) || (!this.#isHeader && code[0].start < this.#lastInclude)) unit.onLoad = true;
    else if (this.#isHeader && isSwitch) unit.unlessAsked = true;
  }
}

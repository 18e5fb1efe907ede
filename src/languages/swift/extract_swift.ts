import type { Facts, Import, Unit } from "../../model/facts.ts";
import { Hasher } from "../../model/hash.ts";
import { Conditions } from "../tokens/conditions.ts";
import { nestTokens } from "../tokens/nest_tokens.ts";
import { hashTokens, inert, type Token } from "../tokens/token.ts";
import { collectReferences } from "./collect_references.ts";
import { DECLARES, LINKED, OWN_MODULE, VISIBLE } from "./labels.ts";
import { isTest, type Member, readMember, readTypeHeader, TYPE_KEYWORDS } from "./read_declaration.ts";
import { type Piece, splitDeclarations } from "./split_declarations.ts";
import { SwiftScanner } from "./swift_scanner.ts";
import { HOOKS, KNOWN_BASES } from "./words.ts";

const IMPORTS: Import[] = [
  { specifier: VISIBLE, line: 1, star: "open" },
  { specifier: LINKED, line: 1 },
  { specifier: OWN_MODULE, line: 1, whole: true },
];
const [LOADS_LINKED, USES_OWN_MODULE] = [1, 2];

/** Where a declaration stands. */
interface Holder extends Pick<Unit, "parent" | "owner"> {
  /** The names of the types around it, outermost first. */
  readonly path: readonly string[];
  /** What in the header of an extension applies to each of its members. */
  readonly header: readonly Token[];
  /** Other files cannot compile against what is in it. */
  readonly isPrivate: boolean;
  /** It is a class or an extension, so XCTest may find tests in it. */
  readonly mayHoldTests: boolean;
}

const FILE: Holder = { path: [], header: [], isPrivate: false, mayHoldTests: false };

export function extractSwift(source: string): Facts {
  const scanner = new SwiftScanner(source);
  const flat = scanner.scan();
  return new SwiftFile(flat, scanner.broken ? undefined : nestTokens(flat), scanner.endLine).facts;
}

class SwiftFile {
  readonly facts: Facts;
  readonly #units: Unit[] = [];
  readonly #declares = new Set<string>();
  readonly #conditions = new Conditions();
  readonly #modules = new Set<string>();
  /** The hash of the imports, which decide what any name in the file means. */
  readonly #context: number;

  /** `tokens` is absent if the brackets do not match. Then the whole file counts as code that runs when it is linked. */
  constructor(flat: readonly Token[], tokens: readonly Token[] | undefined, endLine: number) {
    const imports = flat.filter((_, at) => flat[at - 1]?.text === "import" && flat[at - 2]?.text !== ".");
    for (const token of imports) {
      // `import struct Terrain.Slope`
      const isKind = TYPE_KEYWORDS.has(token.text) || /^(func|var|let|typealias)$/.test(token.text);
      this.#modules.add((isKind ? flat[flat.indexOf(token) + 1] ?? token : token).text);
    }
    for (const name of this.#modules) this.#declares.add(DECLARES.imports + name);

    const pieces = splitDeclarations(tokens ?? [], true);
    const isImport = ({ keyword }: Piece): boolean => keyword === "import";
    // The order of imports means nothing, unless conditions stand among them.
    const heading = pieces.slice(0, pieces.findLastIndex(isImport) + 1).filter((piece) =>
      isImport(piece) || isDirective(piece)
    );
    const lines = heading.map(({ tokens }) => hashTokens(new Hasher(), tokens).digest());
    this.#context = new Hasher().text((heading.some(isDirective) ? lines : lines.sort()).join()).digest();

    const module: Unit = { name: "", kind: "module", line: 1, endLine, hash: 0, loads: [LOADS_LINKED] };
    this.#units.push(module);
    const code = tokens ? this.#readPieces(pieces, FILE) : flat;
    // Other files of the module see what this one exports.
    const exported = pieces.filter((piece) => isImport(piece) && piece.marks.has("@_exported")).flatMap(({ tokens }) =>
      tokens
    );
    const effects = hashTokens(new Hasher(), [...code, ...exported]);
    module.steps = code.length + exported.length > 0 ? [{ hash: effects.digest() }] : [];
    module.hash = effects.hash(this.#context).digest();
    Object.assign(module, collectReferences(code, { inType: !tokens, modules: this.#modules }).toReferences());
    if (!tokens && (this.#modules.has("XCTest") || this.#modules.has("Testing"))) this.#declares.add(DECLARES.tests);
    this.facts = { units: this.#units, imports: IMPORTS, declares: [...this.#declares], compiled: true, linked: true };
    if (!tokens) this.facts.broken = true;
  }

  /** Adds a unit for each declaration, and gives the tokens of all else, which belong to the holder. */
  #readPieces(pieces: readonly Piece[], holder: Holder): Token[] {
    const own: Token[] = [];
    for (const piece of pieces) {
      if (this.#conditions.pass(piece.tokens[0]) || piece.keyword === "import") continue;
      const member = readMember(piece);
      if (member) this.#addMember(piece, member, holder);
      else if (!this.#addType(piece, holder)) own.push(...this.#conditions.current, ...piece.tokens);
      // The order of stored properties is that of the initialiser's parameters.
      if (member?.isStored && holder !== FILE) own.push(inert(member.naming!));
    }
    return own;
  }

  #addMember(piece: Piece, member: Member, holder: Holder): void {
    const { name, kind, label, naming, header, operand } = member;
    const isTopLevel = holder === FILE;
    const unit = this.#add(piece, holder, {
      name,
      kind: kind === "function" && !isTopLevel && label !== "typealias" ? "method" : kind,
    });
    if (label) unit.label = label;
    if (member.isImplicit && (!isTopLevel || operand !== undefined)) unit.implicit = true;
    if (isTopLevel && operand !== undefined) unit.owner = operand;
    if (isTopLevel && member.isExposed) unit.onLoad = true;
    if (isTest(piece, member, holder.mayHoldTests)) {
      unit.test = [...holder.path, piece.marks.has("@Test") ? `${name}(${member.labels})` : name].join("/");
      this.#declares.add(DECLARES.tests + (holder.path[0] ?? ""));
    }
    // The runner builds a test's types, though no code may name them.
    const path = unit.test === undefined ? [] : holder.path;
    this.#finish(unit, piece, holder, { code: piece.tokens, signature: unit.test ? undefined : header, naming }, path);
    // What a macro expands to is not in the source, and may use anything in the module that declares it.
    if (label === "macro") Object.assign(unit, { loads: [USES_OWN_MODULE], members: ["*"] });
  }

  #addType(piece: Piece, holder: Holder): boolean {
    const type = readTypeHeader(piece);
    if (!type) return false;
    const { path, header, body, conformances } = type;
    const bases = conformances.filter((base) => !KNOWN_BASES.has(base));
    const pieces = splitDeclarations(body.children, false);
    const inner = {
      path: [...holder.path, ...path],
      isPrivate: holder.isPrivate || isPrivate(piece),
      mayHoldTests: piece.keyword === "class" || piece.keyword === "extension",
    };
    if (piece.keyword === "extension") {
      // Naming a nested type here is no use of it.
      const naming = path.length > 1 ? header.find(({ text }) => text === path.at(-1)) : undefined;
      const written = header.map((token) => token === naming ? inert(token) : token);
      this.#addExtension(piece, pieces, { ...inner, header: written }, conformances, bases);
      return true;
    }
    const [name] = path;
    const unit = this.#add(piece, holder, { name, kind: "class", label: piece.keyword });
    if (bases.length > 0) unit.bases = bases;
    if (holder !== FILE && HOOKS.has(name)) unit.implicit = true;
    if (piece.keyword === "class" && bases.length > 0) {
      this.#declares.add(`${DECLARES.subclass}${name}:${bases[0].split(".").at(-1)}`);
    }
    if (piece.marks.has("@main")) this.#declares.add(DECLARES.main + name);
    // A protocol's requirements have no code, and adding one can stop other files from compiling. So can a new case.
    const own = piece.keyword === "protocol"
      ? [body]
      : this.#readPieces(pieces, { ...inner, header: [], parent: this.#units.length - 1 });
    const required = pieces.flatMap((each) =>
      piece.keyword === "struct" && readMember(each)?.isRequired ? each.rest : []
    );
    const signature = [...header, ...own.filter(({ kind }) => kind !== "inert"), ...required];
    this.#finish(unit, piece, holder, { code: [...header, ...own], signature, naming: piece.rest[0] });
    return true;
  }

  #addExtension(
    piece: Piece,
    pieces: readonly Piece[],
    inner: Holder,
    conformances: readonly string[],
    bases: readonly string[],
  ): void {
    const { path, header } = inner;
    const outer = { ...FILE, owner: path[0] };
    const nested = path.length > 1 ? path.at(-1) : undefined;
    const standIn = (name: string): Unit =>
      this.#add(piece, outer, { name, kind: "class", label: "extension", implicit: true });
    // A nested type may itself be declared in an extension, where no chain finds it. So the outermost type counts.
    let unit = nested === undefined ? undefined : standIn(nested);
    const first = this.#units.length;
    const own = this.#readPieces(pieces, unit ? { ...inner, parent: first - 1 } : { ...inner, owner: path[0] });
    const names = this.#units.slice(first).filter(({ sealed }) => !sealed).map(({ name }) => name);
    const parent = unit ? first - 1 : this.#units.length;
    if (conformances.length > 0 || own.length > 0 || first === this.#units.length) {
      unit ??= standIn(`(${conformances.join(", ").replaceAll(".", " ") || "extension"})`);
    }
    // As a subclass of the type and the protocols, it opens the type's members to whatever an outside protocol calls.
    if (bases.length > 0) unit!.bases = [path[0], ...bases];
    if (bases.length > 0 || nested !== undefined) {
      // Members of a type that cannot be found cannot be opened, so this names them. It runs if the extension is open,
      // or if the nested type is named. It names itself, as a member that nothing names would always run.
      const { line, endLine } = unit!;
      const name = nested ?? "(witnesses)";
      this.#units.push({ name, kind: "type", parent, line, endLine, hash: 0, members: [name, ...names] });
    }
    if (unit) {
      this.#finish(unit, piece, FILE, {
        code: [...header, ...own],
        signature: conformances.length > 0 ? header : undefined,
      });
    }
  }

  #add({ tokens }: Piece, { parent, owner }: Holder, fields: Pick<Unit, "name" | "kind"> & Partial<Unit>): Unit {
    const unit: Unit = { ...fields, line: tokens[0].line, endLine: tokens.at(-1)!.endLine, hash: 0 };
    if (parent !== undefined) unit.parent = parent;
    else if (owner !== undefined) unit.owner = owner;
    this.#units.push(unit);
    return unit;
  }

  /** Gives a unit its hashes and references. `types` are used beside what its code names. */
  #finish(
    unit: Unit,
    piece: Piece,
    holder: Holder,
    { code, signature, naming }: { code: readonly Token[]; signature?: readonly Token[]; naming?: Token },
    types: readonly string[] = [],
  ): void {
    const conditions = this.#conditions.current;
    unit.hash = hashTokens(new Hasher().hash(this.#context), [...conditions, ...holder.header, ...code]).digest();
    if (isPrivate(piece) && unit.label !== "extension") unit[holder === FILE ? "private" : "sealed"] = true;
    else if (signature && !holder.isPrivate) {
      unit.signature = hashTokens(new Hasher(), [...conditions, ...holder.header, ...signature]).digest();
    }
    const inType = holder !== FILE || unit.kind === "class";
    const references = collectReferences([...holder.header, ...code], { naming, inType, modules: this.#modules });
    for (const [at, name] of types.entries()) (at === 0 ? references.uses : references.members).add(name);
    Object.assign(unit, references.toReferences());
  }
}

function isPrivate({ marks }: Piece): boolean {
  return marks.has("private") || marks.has("fileprivate");
}

function isDirective({ tokens }: Piece): boolean {
  return tokens[0].kind === "directive";
}

import { LocalScopes } from "../local_scopes.ts";
import { looksLikePath, type ReferenceSet } from "../reference_set.ts";
import type { FileScope } from "./file_scope.ts";
import { binarySignal, macroSignal, READS_MANIFEST, STARTS_PROGRAM, TRAIT_NEW, USES_WHOLE_CRATE } from "./labels.ts";
import { type Path, UNNAMED, type UseLeaf } from "./paths.ts";
import { KEYWORDS, PRIMITIVES, STANDARD_MACROS } from "./standard_names.ts";

/** Where code stands in its file. */
export interface Place {
  /** How many inline modules are around it. */
  readonly depth: number;
  /** What `Self` means, if it is one named type. */
  readonly selfType?: Path;
}

/** `Vec::new` would otherwise count as a use of every `new`. */
const STANDARD_CONSTRUCTORS = new Set(["new", "with_capacity", "from", "default"]);
/** Crates that tests use to start a package's binaries, or to compile other source against it. */
const CRATE_SIGNALS = new Map([
  ...["assert_cmd", "trycmd", "snapbox", "escargot", "rexpect", "duct", "xshell", "insta_cmd", "test_bin"]
    .map((name) => [name, STARTS_PROGRAM] as const),
  ...["trybuild", "compiletest_rs", "ui_test", "macrotest", "skeptic"].map((name) => [name, USES_WHOLE_CRATE] as const),
]);
const PLACEHOLDER = /\{([\p{L}_][\p{L}\p{N}_]*)?(?::[^{}]*)?\}|\{\d+\}/gu;

/** Turns the paths, macros and strings of one item into references, minding its locals. */
export class NameRecorder {
  /** A variable stands for nothing, a name from a `use` for its paths, and `*` for all the globs in force. */
  readonly locals = new LocalScopes<readonly Path[]>();

  constructor(readonly scope: FileScope, readonly into: ReferenceSet, public place: Place, readonly line: number) {}

  addLocalUse({ path, name }: UseLeaf): void {
    const paths = this.#expand(path);
    // In another namespace the name may still mean what it did.
    this.locals.add(name, [...paths, ...this.locals.get(name) ?? (name === "*" ? [] : [[name]])]);
  }

  /** A variable hides a name from `use` only as a value, so it keeps what that stood for. */
  addVariable(name: string): void {
    this.locals.add(name, this.locals.get(name) ?? []);
  }

  #expand(path: Path): Path[] {
    const [first, ...rest] = path;
    if (first === "Self") return [[...this.place.selfType ?? [UNNAMED], ...rest]];
    const meanings = this.locals.get(first);
    if (meanings?.length) return meanings.map((meaning) => [...meaning, ...rest]);
    if (meanings && rest.length === 0) return [];
    const globs = /^(crate|\$crate|self|super|<>|)$/.test(first) ? [] : this.locals.get("*") ?? [];
    return [path, ...globs.slice(0, MAX_GLOBS).map((glob) => [...glob, ...path])];
  }

  path(path: Path, isCalled = false): void {
    if (path.length === 1 && (path[0] === "self" || KEYWORDS.has(path[0]) || PRIMITIVES.has(path[0]))) return;
    const { scope, into } = this;
    for (const words of this.#expand(path)) {
      const last = words.at(-1)!;
      const isConstructor = STANDARD_CONSTRUCTORS.has(last) && words.length > 1 && scope.isStandard(words);
      const chain = scope.chainOf(isConstructor ? words.slice(0, -1) : words, this.place.depth, this.line);
      // A call shows that a name is not the module of the same name.
      if (chain) into.uses.add(isCalled && !isConstructor ? `${chain}()` : chain);
      else if (words.length > 1) into.members.add(last);
      // `Type::name` may also mean an item that a trait gives the type.
      if (/^[A-Z]/.test(words.at(-2) ?? "") && !isConstructor) into.members.add(last === "new" ? TRAIT_NEW : last);
      const signal = CRATE_SIGNALS.get(scope.originOf(words[0] || words[1]));
      if (signal) into.signals.add(signal);
    }
    if (path.at(-1)!.startsWith("cargo_bin")) into.signals.add(STARTS_PROGRAM);
  }

  /** A macro is in scope by its place in the text, so one from another file is found by its name alone. */
  macro(path: Path): void {
    const name = path.at(-1)!;
    const isKnownHere = this.scope.macros.has(name) || this.scope.binds(name) || this.locals.has(name);
    if (path.length > 1 || isKnownHere) this.path(path, true);
    if (path.length === 1 && this.scope.macros.has(name)) return;
    for (const original of [name, ...this.scope.originalNames(name), ...this.#expand(path).map((p) => p.at(-1)!)]) {
      this.into.signals.add(macroSignal(original));
      if (!STANDARD_MACROS.has(original)) this.scope.invoked.add(original);
    }
  }

  /** A string in code. In a macro's arguments it may be a format, whose placeholders name variables. */
  string(text: string, { isPath = false, isFormat = false } = {}): void {
    const { into } = this;
    if (isFormat && text.includes("{")) {
      for (const [placeholder, name] of text.matchAll(PLACEHOLDER)) {
        for (const word of [name, ...placeholder.match(/\w+(?=\$)/g) ?? []]) if (word) this.path([word]);
      }
      text = text.replace(PLACEHOLDER, "*").replace(/\*+/g, "*");
    }
    if (text.includes("crate::")) {
      // Generated code, as a build script writes it.
      for (const [path] of text.matchAll(/\bcrate(::\w+)+/g)) this.path(path.split("::"));
    }
    if (text.startsWith("CARGO_BIN_EXE_")) {
      into.signals.add(text.includes("*") ? STARTS_PROGRAM : binarySignal(text.slice(14)));
    } else if (text.startsWith("CARGO_PKG_")) into.signals.add(READS_MANIFEST);
    const watched = text.match(/^cargo::?rerun-if-changed=(.*)/)?.[1];
    const path = watched ?? text;
    if (isPath || watched ? path.length <= 200 && /\p{L}/u.test(path) : looksLikePath(path)) into.paths.add(path);
  }
}

/** More globs than a function holds. Each that goes through the others doubles their number. */
const MAX_GLOBS = 64;

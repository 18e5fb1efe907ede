// What the extractor tells the project: specifiers of our own making, units' names, signals and `declares`.
import type { Chain } from "../../model/facts.ts";

/** Starts the specifier of a `mod` item's file. The item's path within the declaring file follows. */
export const MOD = "mod ";
/** Starts the specifier of a file that `include!` pastes in. */
export const INCLUDE = "include ";
/** The files that paste this one in, and so lend it their names. */
export const INCLUDERS = "included by";

/** The unit that stands for what a file adds to every program that links its crate, named or not. */
export const LINKED = "(linked)";

/** The member that stands for a trait's `new`, so that `Cart::new` is no use of every other type's own `new`. */
export const TRAIT_NEW = "(new)";

export const DOCTEST = "doctest";
/** The label of a test that its attribute turns into several, whose names start with its own. */
export const TEST_CASES = "test cases";

export const STARTS_PROGRAM = "rust:starts";
/** Raised by code that has other source compiled against its crate: `trybuild`, or a README's doctests. */
export const USES_WHOLE_CRATE = "rust:whole";
export const READS_MANIFEST = "rust:manifest";

export function macroSignal(name: string): string {
  return `rust:macro:${name}`;
}

export function binarySignal(name: string): string {
  return `rust:bin:${name}`;
}

/** The unit for a `mod` item and its attributes. */
export function modUnit(path: readonly string[]): string {
  return MOD + path.join("::");
}

/** The unit for a file's invocations of one macro where items stand. */
export function expansionUnit(macro: string): string {
  return `${macro}!`;
}

export interface ModItem {
  readonly kind: "mod";
  /** The inline modules around it, then its own name. */
  readonly path: readonly string[];
  /** The folder that each of those inline modules stands for. */
  readonly folders: readonly string[];
  /** From `#[path]`. `null` is the usual place. */
  readonly files: readonly (string | null)[];
  readonly features: readonly string[];
  readonly forTests: boolean;
}

export interface MacroSummary {
  readonly kind: "macro";
  readonly name: string;
  /** Names in its body that mean whatever they mean where it is invoked. */
  readonly free: readonly Chain[];
  readonly calls: readonly string[];
  readonly makesTests: boolean;
  /** It makes an `impl`, or an item whose name is not among its arguments. */
  readonly makesHiddenItems: boolean;
}

export interface Expansion {
  readonly kind: "expands";
  readonly macro: string;
  /** The inline modules around it. */
  readonly within: readonly string[];
  readonly features: readonly string[];
  /** It stands under `#[cfg(test)]`, or its arguments hold `#[test]`. */
  readonly forTests: boolean;
}

export type Declared =
  | ModItem
  | MacroSummary
  | Expansion
  /** It holds tests of this sort that need these features. */
  | { readonly kind: "tests" | "doctests"; readonly features: readonly string[] }
  /** Its documentation comes from another file, which may hold doctests. */
  | { readonly kind: "documented"; readonly file: string }
  | { readonly kind: "include"; readonly file: string; readonly within: readonly string[] }
  /** `extern crate name as alias`, which at a crate's root names it for all of the crate. */
  | { readonly kind: "alias"; readonly alias: string; readonly name: string }
  /** Macros that it invokes and does not define. */
  | { readonly kind: "calls"; readonly macros: readonly string[] }
  /** Names in its `quote!` templates. */
  | { readonly kind: "quotes"; readonly free: readonly Chain[] }
  | { readonly kind: "procedural"; readonly name: string }
  | { readonly kind: "linked" | "reads manifest" }
  /** A member of a type from another file, for its crate to use. If the type is an outside one, nothing else will. */
  | { readonly kind: "attaches"; readonly member: string }
  | { readonly kind: "parsed" };

export type DeclaredOf<Kind> = Declared & { readonly kind: Kind };

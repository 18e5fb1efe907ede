import type { UnitKind } from "../../model/facts.ts";
import type { Token } from "../tokens/token.ts";
import type { TestMacro } from "./test_macros.ts";

/** The label of a macro's call outside any function. It may define anything, so it counts as run at start-up. */
export const MACRO_CALL = "macro call";

/** What becomes one unit. Nested classes stand beside the class that holds them. */
export interface Declaration {
  readonly name: string;
  readonly kind: UnitKind;
  readonly label?: string;
  /** Gives its lines. */
  readonly span: readonly Token[];
  /** All that decides its behaviour, but for its `members`. */
  readonly code: readonly Token[];
  /** What other files compile against. */
  readonly signature?: readonly Token[];
  /** The tokens in `code` that only give it a name. */
  readonly naming?: readonly Token[];
  /** Other names that lead to it: enumerators, the name from a `typedef`. */
  readonly aliases?: readonly string[];
  /** The types through which it is found without being named, as an operator or a specialisation is. */
  readonly foundBy?: readonly string[];
  /** The class or namespace that its name is qualified with. */
  readonly owner?: string;
  readonly bases?: readonly string[];
  readonly members?: readonly Placed[];
  readonly test?: TestMacro;
  /** In a source file, other files cannot link to it. */
  readonly isLocal?: boolean;
  /** It only announces a function or a variable that is defined elsewhere. */
  readonly isPrototype?: boolean;
  readonly runsAtStart?: boolean;
  readonly isImplicit?: boolean;
}

/** Where a declaration stands. */
export interface Surroundings {
  /** The directives that decide whether it is compiled. */
  readonly conditions: readonly Token[];
  /** The namespaces around it, outermost first. An unnamed one is "". */
  readonly namespaces: readonly string[];
  /** The classes around it, outermost first. */
  readonly classes: readonly string[];
}

export type Placed = Declaration & Surroundings;

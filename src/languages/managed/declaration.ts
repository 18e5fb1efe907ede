// Java, Kotlin and C# have one shape: types in namespaces, built in modules, and open to reflection. Each reader turns
// its own syntax into these declarations, and this folder does the rest.
import type { Chain, UnitKind } from "../../model/facts.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";

/** A type, a member, or a function or property outside any type. */
export interface Declaration {
  readonly name: string;
  readonly kind: UnitKind;
  readonly label?: string;
  /** Gives its lines. */
  readonly span: { readonly start: number; readonly line: number; readonly endLine: number };
  /** All that decides its behaviour. For a type, that is its header. */
  readonly code: readonly SyntaxNode[];
  /** What others compile against. Absent when they cannot. */
  readonly header?: readonly SyntaxNode[];
  /** The simple names of its annotations or attributes, without those that only speak to a compiler. */
  readonly annotations: readonly string[];
  /** Present for a type. */
  readonly members?: readonly Declaration[];
  readonly bases?: readonly Chain[];
  /** The members that the standard library may call, through interfaces that are left out of `bases`. */
  readonly calledMembers?: readonly string[];
  /** A type's namespace, where it is at the top of one. */
  readonly namespace?: string;
  /** The runtime or a library runs it without naming it. Being annotated implies this. */
  readonly implicit?: boolean;
  /** It overrides nothing, so no outside base class calls it. */
  readonly sealed?: boolean;
  /** Its presence and position shape its type: state, or an initialiser. */
  readonly ordered?: boolean;
  /** A type that cannot be built on its own, or a member that subtypes must supply. */
  readonly abstract?: boolean;
  /** A type whose parts may lie in several files. */
  readonly partial?: boolean;
  /** A type whose subtypes are all known to the compiler. */
  readonly hasFixedSubtypes?: boolean;
  /** Its code has a second receiver, as an extension does. */
  readonly extension?: boolean;
  /** It is initialised as its file loads. */
  readonly onLoad?: boolean;
  readonly private?: boolean;
  readonly isTest?: boolean;
  /** Other names by which the rest of its namespace knows it. */
  readonly aliases?: readonly string[];
}

/** One source file, as a reader sees it. */
export interface SourceFile {
  readonly namespaces: readonly string[];
  readonly declarations: readonly Declaration[];
  /** What belongs to the file as a whole: its namespace, its annotations, and the imports that open a namespace. */
  readonly code: readonly SyntaxNode[];
  /** Labels for `Facts.declares`, besides namespaces and types. */
  readonly labels: readonly string[];
}

/** Annotations that say something to a compiler or a checker, and make no framework call what they mark. */
export const INERT_ANNOTATION = new RegExp(
  "^(?:Override|Deprecated|Obsolete|Suppress\\w*|SafeVarargs|FunctionalInterface|Nullable|Non[Nn]ull|NotNull|" +
    "(?:Can|Check)\\w*ReturnValue|VisibleForTesting|Beta|Generated|Immutable|(?:Not)?ThreadSafe|GuardedBy|Pure|" +
    "Contract|Jvm(?:Static|Field|Overloads|Name|Inline|Synthetic)|Throws|OptIn|Experimental\\w*|PublishedApi|Volatile|" +
    "MethodImpl|Debugger\\w+|EditorBrowsable|ExcludeFromCodeCoverage|(?:Maybe|Not|MemberNot)Null\\w*|DoesNotReturn\\w*|" +
    "Requires(?:UnreferencedCode|DynamicCode)|UnconditionalSuppressMessage|CLSCompliant|Serializable|Flags|context)$",
);

/**
 * Any public method may be called through an outside base. Of the standard interfaces we know better, so they are
 * taken out of the bases, and only their methods count.
 */
export function splitBases(
  written: readonly Chain[],
  methodsOf: (base: Chain) => string | undefined,
): Pick<Declaration, "bases" | "calledMembers"> {
  return {
    bases: written.filter((base) => methodsOf(base) === undefined),
    calledMembers: written.flatMap((base) => methodsOf(base)?.match(/\w+/g) ?? []),
  };
}

/** The last segment of a dotted name. */
export function simpleName(chain: Chain): string {
  return chain.slice(chain.lastIndexOf(".") + 1);
}

export function qualify(namespace: string, name: string): string {
  return namespace === "" ? name : `${namespace}.${name}`;
}

/** The identifiers of a written name, without its type arguments and annotations. */
export function segmentsOf(node: SyntaxNode): string[] {
  const segments: string[] = [];
  node.walk((part) => {
    if (part.type === "identifier" || part.type === "type_identifier") segments.push(identifierOf(part));
    else return !/argument|annotation|modifiers|rank/.test(part.type);
    return false;
  });
  // C#'s `global::` only says where the search starts.
  return segments[0] === "global" && segments.length > 1 ? segments.slice(1) : segments;
}

/** An identifier without Kotlin's backticks or C#'s `@`. */
export function identifierOf(node: SyntaxNode): string {
  const text = node.text;
  return text[0] === "`" ? text.slice(1, -1).replaceAll("\r", "") : text[0] === "@" ? text.slice(1) : text;
}

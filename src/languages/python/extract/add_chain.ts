import { ANY_ACCESSOR } from "../../../model/facts.ts";
import type { ReferenceSet } from "../../reference_set.ts";
import type { FileContext } from "./file_context.ts";
import { DESCRIPTIVE } from "./known_names.ts";

/** Adds the use of a chain that starts at a name of the file, and gives the signals that it raises. */
export function addChain(segments: readonly string[], references: ReferenceSet, file: FileContext): readonly string[] {
  const at = segments.findIndex((segment, index) => index > 0 && (isReflective(segment) || DESCRIPTIVE.test(segment)));
  const holder = segments.slice(0, at).join(".");
  if (at > 0 && bare(segments[at]) === "__subclasses__") references.subclassesOf.add(holder);
  if (at > 0 && DESCRIPTIVE.test(segments[at]) && segments[at] !== "__version__" && !holder.includes("(")) {
    // A module's docstring is a variable of its own; a function's is part of the function.
    references.mentions.add(segments[at] === "__doc__" ? `${holder}.__doc__` : holder);
    addMembers(segments.slice(at + 1), references);
    return [];
  }
  if (file.isBuiltIn(bare(segments[0]))) {
    addMembers(segments.slice(1), references);
    return [];
  }
  const chain = at > 0 && segments[at] === "__dict__" ? `${holder}.${ANY_ACCESSOR}` : segments.join(".");
  references.uses.add(bare(chain));
  return file.signalsOf(chain);
}

/** Adds the use of members on an object whose class is not known. */
export function addMembers(segments: readonly string[], references: ReferenceSet): void {
  for (const segment of segments) {
    if (bare(segment) === "__subclasses__") references.subclassesOf.add("*");
    else if (!DESCRIPTIVE.test(segment)) references.members.add(bare(segment));
  }
}

/** Outside `Cart`, its `__tax` is spelled `_Cart__tax`. */
export function unmangled(member: string): string {
  return member[0] === "_" ? member.replace(/^_\p{Lu}[^_]*(?=__)/u, "") : member;
}

export function isReflective(segment: string): boolean {
  return segment === "__dict__" || segment.startsWith("__subclasses__");
}

export function bare(segment: string): string {
  return segment.endsWith("()") ? segment.slice(0, -2) : segment;
}

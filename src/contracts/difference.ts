import type { Item } from "./documents/item.ts";
import type { Sides } from "./documents/same_content.ts";
import type { Direction, RuleId } from "./rules.ts";
import type { Fingerprints } from "./schema/fingerprints.ts";
import type { Schemas } from "./schema/schemas.ts";

/** A change, before its direction gives it a level. */
export interface Difference {
  readonly rule: RuleId;
  readonly reason: string;
  /** What changed, or what held it, in the new version. */
  readonly at?: Item;
  /** Added to the path, as `/name` is for a property. */
  readonly step?: string;
  readonly before?: unknown;
  readonly after?: unknown;
}

/** How the values of a schema travel. */
export interface Usage {
  readonly direction: Direction;
  /** They are written as text, as in a URL, where a number is also a string. */
  readonly isText?: boolean;
  /** The keyword above, such as `not`, under which no change can be judged. */
  readonly under?: string;
}

/** What a comparison of two schemas is given, and where it puts what it finds. */
export interface SchemaScope {
  readonly usage: Usage;
  readonly schemas: Sides<Schemas>;
  readonly fingerprints: Sides<Fingerprints>;
  /** Milliseconds since 1970, for sunset dates. */
  readonly now: number;
  report(difference: Difference): void;
  /** Has two subschemas compared in their turn. */
  descend(step: string, before: readonly Item[], after: readonly Item[], under?: string): void;
}

export function pointerStep(name: string): string {
  return `/${name.replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

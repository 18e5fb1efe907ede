/** `review` is a change that cannot be judged. */
export type Level = "breaking" | "review" | "warning" | "info";

/** The contract's owner receives a request and sends a response. */
export type Direction = "request" | "response";

export interface Rule {
  readonly kind: "added" | "removed" | "changed";
  readonly request: Level;
  readonly response: Level;
  readonly summary: string;
}

function rule(kind: Rule["kind"], request: Level, response: Level, summary: string): Rule {
  return { kind, request, response, summary };
}

/** A rule whose level does not depend on the direction. */
function always(kind: Rule["kind"], level: Level, summary: string): Rule {
  return rule(kind, level, level, summary);
}

const TABLE = {
  // Contracts that a manifest lists field by field.
  "field-removed": always("removed", "breaking", "A field was removed"),
  "required-field-added": always("added", "breaking", "A required field was added"),
  "optional-field-added": always("added", "info", "An optional field was added"),
  "field-type-changed": always("changed", "breaking", "A field's type changed"),
  "field-tightened": always("changed", "breaking", "A field became required, or allows fewer values"),
  "field-loosened": always("changed", "info", "A field became optional, or allows more values"),

  // Whole contracts.
  "contract-added": always("added", "info", "A contract was added"),
  "contract-removed": always("removed", "breaking", "A contract was removed"),
  "contract-kind-changed": always("changed", "breaking", "A contract's kind changed"),
  "contract-unreadable": always("changed", "review", "One version of a contract cannot be read"),
  "cannot-judge": always("changed", "review", "A construct changed whose effect cannot be judged"),

  // Schemas.
  "required-property-added": rule("added", "breaking", "info", "A required property was added"),
  "optional-property-added": always("added", "info", "An optional property was added"),
  "required-property-removed": rule("removed", "warning", "breaking", "A required property was removed"),
  "optional-property-removed": always("removed", "warning", "An optional property was removed"),
  "required-property-forbidden": always("removed", "breaking", "A closed object lost a required property"),
  "optional-property-forbidden": rule("removed", "breaking", "warning", "A closed object lost an optional property"),
  "made-required": rule("changed", "breaking", "info", "A property, parameter, header or body became required"),
  "made-optional": rule("changed", "info", "breaking", "A property, parameter, header or body became optional"),
  "object-closed": rule("changed", "breaking", "info", "An object no longer allows other properties"),
  "object-opened": rule("changed", "info", "warning", "An object now allows other properties"),
  "type-narrowed": rule("changed", "breaking", "info", "A type, or null, is no longer allowed"),
  "type-widened": rule("changed", "info", "breaking", "Another type, or null, is now allowed"),
  "type-changed": always("changed", "breaking", "A type was replaced by another"),
  "type-respelled": always("changed", "warning", "A type gave way to another that is written alike, as in a URL"),
  "keyword-without-effect": always("changed", "warning", "A keyword changed where it has no effect"),
  "composition-changed": rule(
    "changed",
    "warning",
    "info",
    "`allOf` gained or lost a member, or a union lost a redundant branch",
  ),
  "enum-dropped": rule("changed", "warning", "breaking", "A value is no longer limited to an enum or a constant"),
  "enum-value-removed": rule("changed", "breaking", "info", "An enum lost values"),
  "enum-value-added": rule("changed", "info", "warning", "An enum gained values"),
  "enum-replaced": always("changed", "breaking", "A constant changed, or an enum kept none of its values"),
  "bound-added": rule("changed", "warning", "info", "A value with no bound gained one"),
  "bound-tightened": rule("changed", "breaking", "info", "A bound was tightened"),
  "bound-loosened": rule("changed", "info", "breaking", "A bound was loosened or removed"),
  "constraint-added": rule("changed", "breaking", "info", "An enum, pattern, format or other constraint was added"),
  "constraint-removed": rule("changed", "info", "breaking", "A format or other constraint was removed"),
  "pattern-removed": rule("changed", "info", "warning", "A pattern was removed"),
  "constraint-replaced": always("changed", "breaking", "A format, encoding, multiple or discriminator was replaced"),
  "branch-removed": rule("removed", "breaking", "info", "A `oneOf` or `anyOf` branch was removed"),
  "one-of-branch-added": rule("added", "info", "breaking", "A `oneOf` branch was added"),
  "any-of-branch-added": rule("added", "info", "warning", "An `anyOf` branch was added"),
  "branches-may-overlap": rule("changed", "review", "info", "Branches that may overlap were put under `oneOf`"),
  "default-changed": always("changed", "info", "A property's default changed"),
  "definition-added": always("added", "info", "A definition was added to a library of schemas"),
  "definition-removed": always("removed", "breaking", "A definition was removed from a library of schemas"),

  // Operations and channels.
  "operation-added": always("added", "info", "An operation, webhook, callback or channel was added"),
  "operation-removed": always("removed", "breaking", "An operation, webhook, callback or channel was removed"),
  "retired": always("removed", "info", "Something deprecated was removed, after any sunset date"),
  "deprecated": always("changed", "info", "Something was deprecated"),
  "promise-withdrawn": always("changed", "breaking", "A sunset date came closer or was lost, or stability was lowered"),
  "sunset-passed": always("changed", "warning", "A sunset was announced for a date that has passed"),
  "required-input-added": rule("added", "breaking", "info", "A required parameter, header or body was added"),
  "optional-input-added": always("added", "info", "An optional parameter, header or body was added"),
  "required-input-removed": rule("removed", "warning", "breaking", "A required parameter or header was removed"),
  "optional-input-removed": always("removed", "warning", "An optional parameter or header was removed"),
  "parameter-default-changed": rule("changed", "breaking", "info", "An optional parameter's default changed"),
  "serialization-changed": always("changed", "breaking", "A value is written another way"),
  "body-removed": always("removed", "breaking", "A request body was removed"),
  "media-type-added": always("added", "info", "A media type was added"),
  "media-type-removed": always("removed", "breaking", "A media type was removed"),
  "schema-removed": rule("removed", "info", "warning", "A media type no longer has a schema"),
  "status-added": always("added", "info", "A status code was added"),
  "success-status-removed": always("removed", "breaking", "A success status code was removed"),
  "other-status-removed": always("removed", "info", "Another status code was removed"),
  "message-added": rule("added", "info", "breaking", "An operation gained a message"),
  "message-removed": always("removed", "breaking", "An operation lost a message, or its reply"),
  "security-added": rule("changed", "breaking", "info", "Credentials are needed where none were"),
  "security-tightened": rule("changed", "warning", "info", "Some credentials that were enough no longer are"),
  "security-loosened": rule("changed", "info", "warning", "Other credentials, or none, are now enough"),
  "server-removed": always("removed", "warning", "A server's address was removed"),
};

export type RuleId = keyof typeof TABLE;

/** Every way in which a contract can change, with its level in each direction. */
export const RULES: Readonly<Record<RuleId, Rule>> = TABLE;

const ORDER: readonly Level[] = ["info", "warning", "review", "breaking"];

export function isWorse(level: Level, than: Level): boolean {
  return ORDER.indexOf(level) > ORDER.indexOf(than);
}

import { isMapping } from "../../model/mapping.ts";

/** The kinds of JSON value, each with constraints of its own. An integer is a `number`. */
export type Kind = "string" | "number" | "boolean" | "object" | "array" | "null";

export const KINDS: readonly Kind[] = ["string", "number", "boolean", "object", "array", "null"];

/** In a set of types, `number` stands for those with a fraction, and never comes without `integer`. */
export const ALL_TYPES: ReadonlySet<string> = new Set([...KINDS, "integer"]);

export function typeOfValue(value: unknown): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : Number.isInteger(value) ? "integer" : typeof value;
}

interface Keyword {
  /** The kind of value that it constrains, if only one. */
  readonly kind?: Kind;
  /** What it holds: a schema or a list of them, a mapping to schemas, or plain data. */
  readonly holds: "schemas" | "named schemas" | "data";
  isValid(value: unknown): boolean;
}

const isSchema = (value: unknown) => typeof value === "boolean" || isMapping(value);
const isSchemaList = (value: unknown) => Array.isArray(value) && value.every(isSchema);
const isNumber = (value: unknown) => Number.isFinite(value);
const isText = (value: unknown) => typeof value === "string";
const isFlag = (value: unknown) => typeof value === "boolean";
const isType = (value: unknown) => [value].flat().every((type) => ALL_TYPES.has(String(type)));

function define(names: string, holds: Keyword["holds"], isValid: Keyword["isValid"], kind?: Kind) {
  return names.split(" ").map((name): [string, Keyword] => [name, { kind, holds, isValid }]);
}

/** The keywords that are understood. Any other, or one with a value of the wrong form, must not change. */
export const KEYWORDS: ReadonlyMap<string, Keyword> = new Map([
  ...define("type", "data", isType),
  ...define("enum", "data", Array.isArray),
  ...define("const", "data", () => true),
  ...define("x-extensible-enum", "data", Array.isArray),
  ...define("format", "data", isText),
  ...define("not if then else", "schemas", isSchema),
  ...define("minimum maximum", "data", isNumber, "number"),
  ...define("multipleOf", "data", (value) => isNumber(value) && (value as number) > 0, "number"),
  ...define("exclusiveMinimum exclusiveMaximum", "data", (value) => isNumber(value) || isFlag(value), "number"),
  ...define("minLength maxLength", "data", isNumber, "string"),
  ...define("pattern contentEncoding contentMediaType", "data", isText, "string"),
  ...define("contentSchema", "schemas", isSchema, "string"),
  ...define("minItems maxItems minContains maxContains", "data", isNumber, "array"),
  ...define("uniqueItems", "data", isFlag, "array"),
  ...define("items", "schemas", (value) => isSchema(value) || isSchemaList(value), "array"),
  ...define("prefixItems", "schemas", isSchemaList, "array"),
  ...define("additionalItems unevaluatedItems contains", "schemas", isSchema, "array"),
  ...define("minProperties maxProperties", "data", isNumber, "object"),
  ...define("required", "data", Array.isArray, "object"),
  ...define(
    "dependentRequired",
    "data",
    (value) => isMapping(value) && Object.values(value).every(Array.isArray),
    "object",
  ),
  ...define("discriminator", "data", (value) => isText(value) || isMapping(value), "object"),
  ...define("properties patternProperties dependentSchemas dependencies", "named schemas", isMapping, "object"),
  ...define("additionalProperties unevaluatedProperties propertyNames", "schemas", isSchema, "object"),
]);

/** They constrain no value, but say how a property is used. */
export const ANNOTATIONS: ReadonlySet<string> = new Set([
  ...["default", "readOnly", "writeOnly", "nullable", "deprecated", "x-sunset", "x-stability-level"],
]);

const PROSE = new Set([
  ...["title", "description", "summary", "example", "examples", "externalDocs", "$comment", "$schema", "$id", "id"],
  ...["$anchor", "$dynamicAnchor", "$recursiveAnchor", "$vocabulary", "$defs", "definitions", "components", "version"],
  ...["markdownDescription", "enumDescriptions", "markdownEnumDescriptions", "deprecationMessage", "errorMessage"],
]);

/** Whether a key says nothing about the values that a schema allows. */
export function isProse(key: string): boolean {
  return PROSE.has(key) || key.startsWith("x-") && !KEYWORDS.has(key) && !ANNOTATIONS.has(key);
}

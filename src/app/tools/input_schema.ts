import type { Parameter, Tool } from "./tool.ts";
import { parametersOf } from "./validate_arguments.ts";

export type JsonSchema = Record<string, unknown>;

/** A tool's parameters as JSON Schema. */
export function inputSchema(tool: Tool): JsonSchema & { type: "object" } {
  const parameters = Object.entries(parametersOf(tool));
  return {
    type: "object",
    properties: Object.fromEntries(parameters.map(([name, parameter]) => [name, schemaOf(parameter)])),
    required: parameters.filter(([, parameter]) => parameter.required).map(([name]) => name),
    additionalProperties: false,
  };
}

/** What an agent reads to choose a tool. */
export function descriptionOf(tool: Tool): string {
  return `${tool.summary}. ${tool.guidance}`;
}

function schemaOf({ type, description, choices, minimum, maximum, default: fallback }: Parameter): JsonSchema {
  const shape = type === "list" ? { type: "array", items: { type: "string" } } : { type };
  const keywords = Object.entries({ description, enum: choices, minimum, maximum, default: fallback });
  return { ...shape, ...Object.fromEntries(keywords.filter(([, value]) => value !== undefined)) };
}

import { choiceHint } from "../../model/nearest.ts";
import { UserError } from "../../model/user_error.ts";
import { COMMON_PARAMETERS } from "./table/parameters.ts";
import type { Parameter, Tool } from "./tool.ts";

export type Arguments = Record<string, string | boolean | number | string[]>;

/** A tool's own parameters, and those that every tool takes. */
export function parametersOf(tool: Tool): Record<string, Parameter> {
  return { ...tool.parameters, ...COMMON_PARAMETERS };
}

/** Checks what a caller sent against the table, and fills in defaults. `null` stands for a value left out. */
export function validateArguments(tool: Tool, sent: unknown): Arguments {
  if (typeof sent !== "object" || sent === null || Array.isArray(sent)) {
    throw new UserError(`Cannot call ${tool.name}: its arguments must be an object, not ${shown(sent)}`);
  }
  const parameters = parametersOf(tool);
  const unknown = Object.keys(sent).find((name) => !Object.hasOwn(parameters, name));
  if (unknown !== undefined) {
    throw new UserError(`Cannot call ${tool.name}: it has no argument ${shown(unknown)}`, {
      hint: choiceHint(unknown, Object.keys(parameters)),
    });
  }
  const args: Arguments = {};
  for (const [name, parameter] of Object.entries(parameters)) {
    const value = (sent as Record<string, unknown>)[name] ?? parameter.default;
    const fault = value === undefined ? parameter.required && "is required" : faultOf(value, parameter);
    if (fault) throw new UserError(`Cannot call ${tool.name}: "${name}" ${fault}`);
    if (value !== undefined) args[name] = value as Arguments[string];
  }
  return args;
}

function faultOf(value: unknown, { type, required, choices, minimum, maximum }: Parameter): string | undefined {
  const mustBe = (what: string) => `must be ${what}, not ${shown(value)}`;
  switch (type) {
    case "boolean":
      return typeof value === "boolean" ? undefined : mustBe("true or false");
    case "string":
      if (typeof value !== "string") return mustBe("a string");
      if (choices && !choices.includes(value)) return mustBe(choices.join(" or "));
      if (value.includes("\0")) return "must not hold a NUL byte";
      return required && value.trim() === "" ? "must not be empty" : undefined;
    case "list":
      if (!Array.isArray(value) || value.some((item) => typeof item !== "string")) return mustBe("a list of strings");
      return required && value.length === 0 ? "must not be empty" : undefined;
    case "integer":
    case "number":
      if (typeof value !== "number" || !Number.isFinite(value)) {
        return mustBe(type === "number" ? "a number" : "an integer");
      }
      if (type === "integer" && !Number.isSafeInteger(value)) return mustBe("an integer");
      if (minimum !== undefined && value < minimum) return mustBe(`at least ${minimum}`);
      if (maximum !== undefined && value > maximum) return mustBe(`at most ${maximum}`);
  }
}

function shown(value: unknown): string {
  const text = JSON.stringify(value) ?? "nothing";
  return text.length > 80 ? `${text.slice(0, 80)}…` : text;
}

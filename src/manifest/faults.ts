import type { z } from "zod";
import { likelyChoice, nearestChoice } from "../model/nearest.ts";
import { UserError } from "../model/user_error.ts";
import { countOf } from "../model/wording.ts";
import type { KeyPath } from "./yaml_document.ts";

/** Something wrong at one place of a manifest. */
export interface ManifestFault {
  readonly file: string;
  readonly line: number;
  /** `tests[2].paths`, or `""` for the whole file. */
  readonly key: string;
  readonly message: string;
}

/** A fault before its line is known. */
export interface Problem {
  readonly path: KeyPath;
  readonly message: string;
}

/** More would scroll the first, which often causes the rest, off the screen. */
const FAULTS_SHOWN = 100;

/** A manifest that cannot be used, with every fault that it has. */
export class ManifestError extends UserError {
  override readonly name: string = "ManifestError";
  /** In the order of their lines. */
  readonly faults: readonly ManifestFault[];

  constructor(faults: readonly ManifestFault[]) {
    const lines = faults.slice(0, FAULTS_SHOWN).map(faultText);
    if (faults.length > FAULTS_SHOWN) lines.push(`and ${faults.length - FAULTS_SHOWN} more`);
    if (faults.length > 1) lines.unshift(`Cannot use ${faults[0].file}: it has ${countOf(faults.length, "fault")}`);
    super(lines.join("\n"), { hint: "Correct the manifest; `impactweave validate` checks it without planning" });
    this.faults = faults;
  }
}

export function faultText({ file, line, key, message }: ManifestFault): string {
  return `${file}:${line}: ${key === "" ? "" : `${key}: `}${message}`;
}

/** Gives problems their lines, and sorts them by those. */
export function locate(problems: readonly Problem[], file: string, lineOf: (path: KeyPath) => number): ManifestFault[] {
  return problems
    .map(({ path, message }) => ({ file, line: lineOf(path), key: keyText(path), message }))
    .sort((a, b) => a.line - b.line);
}

function keyText(path: KeyPath): string {
  const steps = path.map((key) =>
    typeof key === "string" && /^[\w-]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`
  );
  return steps.join("").replace(/^\./, "");
}

/** Checks a value, and words what is wrong for someone who writes YAML. */
export function checkSchema<T>(schema: z.ZodType<T>, value: unknown): { data?: T; problems: Problem[] } {
  const { data, error } = schema.safeParse(value, { error: messageOf });
  const problems = (error?.issues ?? []).flatMap((issue): Problem[] => {
    if (issue.code !== "unrecognized_keys") return [issue];
    const messages = issue.message.split("\n");
    return issue.keys.map((key, index) => ({ path: [...issue.path, key], message: messages[index] }));
  });
  return { data, problems };
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  array: "a list",
  boolean: "true or false",
  int: "a whole number",
  number: "a number",
  object: "a mapping",
  record: "a mapping",
  string: "text",
};

function messageOf(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "unrecognized_keys": {
      const valid = Object.keys((issue.inst as z.ZodObject).shape);
      return issue.keys.map((key) => `unknown key ${suggestion(key, valid, "key")}`).join("\n");
    }
    case "invalid_type":
      if (issue.input === undefined) return "this key is required";
      return `expected ${TYPE_NAMES[issue.expected] ?? issue.expected}, found ${describe(issue.input)}`;
    case "invalid_value": {
      const valid = issue.values.map(String);
      if (issue.input === undefined) return `this key is required: one of ${valid.join(", ")}`;
      return `unknown value ${describe(issue.input)} ${suggestion(String(issue.input), valid, "value")}`;
    }
    case "too_small":
      return issue.origin === "array" || issue.origin === "string"
        ? (issue.minimum === 1 ? "is empty" : undefined)
        : `must be ${issue.inclusive ? "at least" : "over"} ${issue.minimum}`;
    case "too_big":
      return issue.origin === "number" || issue.origin === "int" ? `must be at most ${issue.maximum}` : undefined;
    case "invalid_key":
      return "the name is empty";
  }
}

/** The nearest valid choice, in brackets, to follow a message. */
export function suggestion(typed: string, valid: readonly string[], noun: string): string {
  const likely = likelyChoice(typed, valid);
  if (likely !== undefined) return `(did you mean ${JSON.stringify(likely)}?)`;
  if (valid.length === 0) return `(there is no valid ${noun})`;
  return `(the nearest valid ${noun} is ${JSON.stringify(nearestChoice(typed, valid))})`;
}

function describe(value: unknown): string {
  if (value === null) return "nothing";
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "a mapping";
  return typeof value === "string"
    ? JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}...` : value)
    : `${value}`;
}

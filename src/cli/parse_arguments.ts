import { parseArgs } from "node:util";
import { append } from "../model/collections.ts";
import { choiceHint, likelyChoice } from "../model/nearest.ts";
import { UserError } from "../model/user_error.ts";
import type { CliCommand, Option, Positional } from "./command.ts";

type Value = boolean | string | number | string[];

/** Checked options and positionals, by their names in the command. What was not given is `undefined`. */
export class Arguments {
  constructor(readonly values: ReadonlyMap<string, Value>) {}

  flag(name: string): boolean | undefined {
    return this.values.get(name) as boolean | undefined;
  }

  text<T extends string = string>(name: string): T | undefined {
    return this.values.get(name) as T | undefined;
  }

  number(name: string): number | undefined {
    return this.values.get(name) as number | undefined;
  }

  list(name: string): string[] | undefined {
    return this.values.get(name) as string[] | undefined;
  }
}

interface Spelling {
  readonly name: string;
  readonly option: Option;
  readonly negated: boolean;
}

/** Reads what follows the name of a command. */
export function parseArguments(commandName: string, command: CliCommand, argv: readonly string[]): Arguments {
  const helpHint = `Run \`impactweave ${commandName} --help\``;
  const spellings = spellingsOf(command);
  const values = new Map<string, Value>();
  const lists = new Map<string, string[]>();
  const positionals: string[] = [];
  let openList: string | undefined;

  for (const token of tokensOf(argv, spellings)) {
    if (token.kind === "positional") {
      if (openList === undefined) positionals.push(token.value);
      else append(lists, openList, token.value);
      continue;
    }
    openList = undefined;
    if (token.kind === "option-terminator") continue;

    const spelling = spellings.get(token.name);
    if (!spelling) {
      const typed = argv[token.index].replace(/=.*/s, "");
      const likely = likelyChoice(typed.replace(/^-+/, ""), spellings.keys());
      throw new UserError(`Unknown option ${JSON.stringify(typed)} for ${commandName}`, {
        hint: likely === undefined ? helpHint : `Did you mean --${likely}?`,
      });
    }
    const { name, option, negated } = spelling;
    if (option.type === "boolean") {
      const value = booleanOf(token.rawName, token.value) !== negated;
      if (values.get(name) === !value) {
        throw new UserError(`Cannot use ${token.rawName}: an earlier option says the opposite`, { hint: "Keep one" });
      }
      values.set(name, value);
    } else if (token.value === undefined || (!token.inlineValue && /^-(?!$|\d)/.test(token.value))) {
      throw new UserError(`The option ${token.rawName} needs a value`, {
        hint: option.choices ? `Choose one of: ${option.choices.join(", ")}` : helpHint,
      });
    } else if (option.type === "list") {
      append(lists, name, token.value);
      openList = name;
    } else {
      values.set(name, valueOf(token.rawName, option, token.value));
    }
  }
  const placed = placePositionals(command.positionals ?? [], positionals, helpHint);
  return new Arguments(new Map([...values, ...lists, ...placed]));
}

function spellingsOf(command: CliCommand): Map<string, Spelling> {
  const spellings = new Map<string, Spelling>();
  for (const [name, option] of Object.entries(command.options)) {
    for (const long of [name, ...option.aliases ?? []]) spellings.set(long, { name, option, negated: false });
    for (const long of option.negations ?? []) spellings.set(long, { name, option, negated: true });
  }
  return spellings;
}

function tokensOf(argv: readonly string[], spellings: ReadonlyMap<string, Spelling>) {
  const options: Record<string, { type: "boolean" | "string"; short?: string }> = {};
  for (const [long, { name, option }] of spellings) {
    options[long] = { type: option.type === "boolean" ? "boolean" : "string" };
    if (long === name && option.short) options[long].short = option.short;
  }
  return parseArgs({ args: [...argv], options, strict: false, tokens: true }).tokens;
}

function booleanOf(flag: string, text: string | undefined): boolean {
  if (text === undefined || text === "true" || text === "false") return text !== "false";
  throw new UserError(`Cannot use ${JSON.stringify(text)} for ${flag}: it takes no value`, {
    hint: `Write just ${flag}`,
  });
}

function valueOf(flag: string, option: Option, text: string): Value {
  const refusal = (cause: string, hint?: string) =>
    new UserError(`Cannot use ${JSON.stringify(text)} for ${flag}: ${cause}`, { hint });
  if (option.choices && !option.choices.includes(text)) {
    throw refusal("no such choice", choiceHint(text, option.choices));
  }
  if (option.type === "string") return text;

  const number = /^[-+]?(\d+\.?\d*|\.\d+)(e\d+)?$/.test(text) ? Number(text) : NaN;
  const example = `Write it like ${flag} ${Math.max(option.minimum ?? 0, 5)}`;
  if (option.type === "integer" && !Number.isSafeInteger(number)) throw refusal("it is not a whole number", example);
  if (!Number.isFinite(number)) throw refusal("it is not a number", example);
  if (number < (option.minimum ?? -Infinity)) throw refusal(`the least is ${option.minimum}`, example);
  return number;
}

function placePositionals(slots: readonly Positional[], given: readonly string[], hint: string): Map<string, Value> {
  const placed = new Map<string, Value>();
  let next = 0;
  slots.forEach((slot, index) => {
    const left = given.length - next;
    const taken = Math.min(left, slot.list ? Math.max(1, left - (slots.length - index - 1)) : 1);
    if (taken > 0) placed.set(slot.name, slot.list ? given.slice(next, next + taken) : given[next]);
    else if (!slot.optional) throw new UserError(`Missing the argument ${slot.name.toUpperCase()}`, { hint });
    next += taken;
  });
  if (next < given.length) throw new UserError(`Unexpected argument ${JSON.stringify(given[next])}`, { hint });
  return placed;
}

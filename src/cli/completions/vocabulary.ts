import type { CommandGroup } from "../command.ts";

export interface CommandWords {
  /** Its name first, then its aliases. */
  readonly names: readonly string[];
  readonly summary: string;
  readonly flags: readonly Flag[];
}

export interface Flag {
  /** Without the dashes. */
  readonly name: string;
  readonly short?: string;
  readonly description: string;
  /** What follows it: nothing, a git ref, one of some words, or anything, for which files are offered. */
  readonly takes: "nothing" | "ref" | "anything" | readonly string[];
}

/** All that can be typed, from the same descriptions that parse it. */
export async function vocabularyOf(groups: readonly CommandGroup[]): Promise<CommandWords[]> {
  const entries = (await Promise.all(groups.map((group) => group.entries()))).flat();
  return await Promise.all(entries.map(async ({ name, aliases = [], summary, load }) => {
    const flags = Object.entries((await load()).options).flatMap(([name, option]): Flag[] => {
      const { type, description, choices, value, short, negations = [] } = option;
      const takes = type === "boolean" ? "nothing" : choices ?? (value === "REF" ? "ref" : "anything");
      return [
        { name, short, description, takes },
        ...negations.map((negation): Flag => ({ name: negation, description: `The opposite of --${name}`, takes })),
      ];
    });
    const help: Flag = { name: "help", description: "Show help", takes: "nothing" };
    return { names: [name, ...aliases], summary, flags: [...flags, help] };
  }));
}

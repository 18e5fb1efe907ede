import { PRODUCT_NAME, VERSION } from "../model/product.ts";
import type { Paint } from "../reports/paint.ts";
import { alignColumns } from "../reports/tables.ts";
import type { CliCommand, CommandEntry, CommandGroup, Option, Positional } from "./command.ts";

const EXAMPLES: CliCommand["examples"] = [
  ["Which tests does my branch need?", "test-plan"],
  ["Run only the tests that my uncommitted edits can break", "test-plan --working-tree --format shell | sh"],
  ["Every option of one command", "test-plan --help"],
];

export async function programHelp(groups: readonly CommandGroup[], paint: Paint): Promise<string> {
  const sections = [
    [`${paint("bold", PRODUCT_NAME)} ${VERSION}: which tests can this change break?`],
    [`${paint("bold", "Usage:")} impactweave COMMAND [options]`],
  ];
  for (const group of groups) {
    sections.push(table(group.title, (await group.entries()).map(({ name, summary }) => [name, summary]), paint));
  }
  sections.push(
    table("Options", [["-h, --help", "Show help"], ["-V, --version", "Show the version"]], paint),
    examples(EXAMPLES, paint),
  );
  return page(sections);
}

export function commandHelp(entry: CommandEntry, command: CliCommand, paint: Paint): string {
  const positionals = command.positionals ?? [];
  const usage = ["impactweave", entry.name, ...positionals.map(positionalUsage), "[options]"].join(" ");
  const options = Object.entries(command.options).map(([name, option]) => [
    optionUsage(name, option),
    option.choices ? `${option.description}: ${option.choices.join(", ")}` : option.description,
  ]);
  return page([
    [`${entry.summary}.`],
    [
      `${paint("bold", "Usage:")} ${usage}`,
      ...entry.aliases?.length ? [`${paint("bold", "Also:")}  ${entry.aliases.join(", ")}`] : [],
    ],
    command.description ? [command.description] : [],
    table("Arguments", positionals.map((slot) => [slot.name.toUpperCase(), slot.description]), paint),
    table("Options", [...options, ["-h, --help", "Show this help"]], paint),
    examples(command.examples, paint),
  ]);
}

function positionalUsage({ name, list, optional }: Positional): string {
  const word = name.toUpperCase() + (list ? "..." : "");
  return optional ? `[${word}]` : word;
}

function optionUsage(name: string, option: Option): string {
  const names = [name, ...option.aliases ?? [], ...option.negations ?? []].map((long) => `--${long}`).join(", ");
  const flags = option.short ? `-${option.short}, ${names}` : `    ${names}`;
  if (option.type === "boolean") return flags;
  const value = option.value ?? (option.type === "integer" || option.type === "number" ? "N" : "VALUE");
  return `${flags} ${value}${option.type === "list" ? "..." : ""}`;
}

function table(title: string, rows: readonly (readonly string[])[], paint: Paint): string[] {
  if (rows.length === 0) return [];
  const painted = rows.map(([term, meaning]) => [paint("cyan", term), meaning]);
  return [paint("bold", `${title}:`), ...alignColumns(painted, { indent: "  " })];
}

function examples(list: CliCommand["examples"], paint: Paint): string[] {
  if (list.length === 0) return [];
  const lines = list.flatMap(([purpose, line]) => [`  ${paint("dim", `# ${purpose}`)}`, `  impactweave ${line}`]);
  return [paint("bold", "Examples:"), ...lines];
}

function page(sections: readonly (readonly string[])[]): string {
  return `${sections.filter((lines) => lines.length > 0).map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

import { type Table, tableOf } from "../../../model/mapping.ts";
import { nameOf } from "../../../model/paths.ts";
import { parseToml } from "../../parse_toml.ts";

/** The files that configure a Python project, in the order in which pytest looks for its own settings. */
export const SETTINGS_FILES: readonly string[] = [
  "pytest.toml",
  ".pytest.toml",
  "pytest.ini",
  ".pytest.ini",
  "pyproject.toml",
  "tox.ini",
  "setup.cfg",
];

/** A TOML or INI file as nested tables, or `undefined` if it does not parse. */
export function parseSettings(path: string, text: string): Table | undefined {
  return path.endsWith(".toml") ? parseToml(text) : parseIni(text);
}

/** As Python's `configparser` reads it: indented lines continue a value. */
function parseIni(text: string): Table {
  const sections: Record<string, Record<string, string>> = Object.create(null);
  let section: Record<string, string> = Object.create(null);
  let key = "";
  for (const line of text.split(/\r?\n/)) {
    if (/^\s*([#;]|$)/.test(line)) continue;
    const [, header, name, value] = /^(?:\[([^\]]*)\]|([^\s=:][^=:]*)[=:](.*))/.exec(line) ?? [];
    if (header !== undefined) section = sections[header] ??= Object.create(null);
    else if (name !== undefined) section[key = name.trim()] = value.trim();
    else if (key in section) section[key] += `\n${line.trim()}`;
  }
  return sections;
}

export function valueAt(table: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => tableOf(value)[key], table);
}

/** A list, or a string of words as a shell would split it. */
export function wordsOf(value: unknown): string[] | undefined {
  if (Array.isArray(value)) return value.map(String);
  return typeof value === "string"
    ? (value.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/["']/g, ""))
    : undefined;
}

/** pytest's settings in one file, or `undefined` if that file does not configure it. */
export function pytestSettings(path: string, table: Table | undefined): Table | undefined {
  const name = nameOf(path);
  if (name.includes("pytest.")) return tableOf(table?.pytest);
  const section = name === "pyproject.toml"
    ? valueAt(table, "tool", "pytest", "ini_options") ?? valueAt(table, "tool", "pytest")
    : table?.[name === "setup.cfg" ? "tool:pytest" : "pytest"];
  return section === undefined ? undefined : tableOf(section);
}

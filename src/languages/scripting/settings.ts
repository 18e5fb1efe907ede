import type { Table } from "../../model/mapping.ts";
import type { FileEdit } from "../language.ts";

/** A mapping, or an empty one for anything else. */
export function settingsIn(value: unknown): Table {
  return typeof value === "object" && value !== null ? value as Table : {};
}

/** The strings in a value that is one, or a list of them. */
export function stringsIn(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}

/** What `parse` makes of a text, or `undefined` if it is absent or faulty. */
export function parseSettings(text: string | undefined, parse: (text: string) => unknown): Table | undefined {
  try {
    return text === undefined ? undefined : settingsIn(parse(text));
  } catch {
    return undefined;
  }
}

/** Whether a file of settings differs in a key other than the `inert` ones. One that cannot be read does. */
export function changesSettings(edit: FileEdit, parse: (text: string) => unknown, inert: RegExp): boolean {
  const [before, after] = [edit.before, edit.after].map((text) => parseSettings(text, parse));
  if (edit.whole || !before || !after) return true;
  return Object.keys({ ...before, ...after })
    .some((key) => !inert.test(key) && JSON.stringify(before[key]) !== JSON.stringify(after[key]));
}

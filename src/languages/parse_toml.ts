import { parse } from "smol-toml";
import type { Table } from "../model/mapping.ts";

/** A file of settings, or `undefined` if it is not TOML. */
export function parseToml(text: string): Table | undefined {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

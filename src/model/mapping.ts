/** A JSON object, YAML mapping or TOML table, in which nothing can be trusted to have the right type. */
export type Table = Readonly<Record<string, unknown>>;

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value if it is a mapping, or else an empty one. */
export function tableOf(value: unknown): Table {
  return isMapping(value) ? value : {};
}

/** JSON with sorted keys and no spaces, as RFC 8785 has it, so that equal values give equal bytes. */
export function canonicalJson(value: unknown): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null";
  if (Array.isArray(value)) return canonicalList(value);
  // The text is written key by key, because an object would put keys that look like integers first.
  const record = value as Record<string, unknown>;
  const keys = Object.keys(record).filter((key) => record[key] !== undefined).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonicalJson(record[key])}`).join(",")}}`;
}

/** A plan's list of 20,000 decisions is many times faster through the native writer, given the order of their keys. */
function canonicalList(items: readonly unknown[]): string {
  const keys = new Set<string>();
  if (gatherKeys(items, keys)) return JSON.stringify(items, [...keys].sort());
  return `[${items.map(canonicalJson).join(",")}]`;
}

/** The native writer looks every key up in every object, prototypes included, so it only suits a few plain ones. */
const MAX_SHARED_KEYS = 24;

function gatherKeys(value: unknown, keys: Set<string>): boolean {
  if (typeof value !== "object" || value === null) return true;
  if (Array.isArray(value)) return value.every((item) => gatherKeys(item, keys));
  for (const key in value) {
    if (!keys.has(key) && (key in Object.prototype || keys.add(key).size > MAX_SHARED_KEYS)) return false;
    if (!gatherKeys((value as Record<string, unknown>)[key], keys)) return false;
  }
  return true;
}

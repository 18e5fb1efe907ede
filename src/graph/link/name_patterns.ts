/** Whether `name` fits a name with at most one `*` in it. */
export function fits(pattern: string, name: string): boolean {
  const star = pattern.indexOf("*");
  if (star < 0) return pattern === name;
  const suffix = pattern.slice(pattern.lastIndexOf("*") + 1);
  return name.length >= star + suffix.length && name.startsWith(pattern.slice(0, star)) && name.endsWith(suffix);
}

// A member and a computed name meet at a node that both can name without knowing of the other: its first or last
// few letters. So neither file must be linked again when the other changes.
const LONG = 4;
const SHORT = 2;

/** The node label for a use of `name`, which may be a pattern. */
export function meetingPoint(name: string): string {
  if (!name.includes("*")) return name;
  const prefix = name.slice(0, name.indexOf("*"));
  const suffix = name.slice(name.lastIndexOf("*") + 1);
  const known = Math.max(prefix.length, suffix.length);
  if (known < SHORT) return "*";
  const length = known < LONG ? SHORT : LONG;
  return prefix.length >= suffix.length ? `${prefix.slice(0, length)}*` : `*${suffix.slice(-length)}`;
}

/** The meeting points of all patterns that `name` may fit. */
export function meetingPointsFor(name: string): string[] {
  return [
    "*",
    `${name.slice(0, SHORT)}*`,
    `${name.slice(0, LONG)}*`,
    `*${name.slice(-SHORT)}`,
    `*${name.slice(-LONG)}`,
  ];
}

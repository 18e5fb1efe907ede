/** The choice that `typed` is most likely a slip for, or `undefined` when none is close. Ties go to the first. */
export function likelyChoice(typed: string, choices: Iterable<string>): string | undefined {
  const choice = nearestChoice(typed, choices);
  if (choice === undefined) return undefined;
  return slipCost(typed, choice) <= Math.max(1, Math.floor(Math.min(typed.length, choice.length) * 0.4))
    ? choice
    : undefined;
}

/** The choice that is least unlike `typed`, however far. Ties go to the first. */
export function nearestChoice(typed: string, choices: Iterable<string>): string | undefined {
  let nearest: string | undefined;
  let least = Infinity;
  for (const choice of choices) {
    const cost = slipCost(typed, choice);
    if (cost < least) [nearest, least] = [choice, cost];
  }
  return nearest;
}

/** The next step after an invalid choice: the likely one, else the valid ones. */
export function choiceHint(typed: string, choices: readonly string[]): string {
  const likely = likelyChoice(typed, choices);
  if (likely !== undefined) return `Did you mean ${JSON.stringify(likely)}?`;
  return `Choose one of: ${choices.slice(0, 20).join(", ")}${choices.length > 20 ? ", ..." : ""}`;
}

/** No name that people type is longer, and the cost of comparing grows with the square. */
const COMPARED_LENGTH = 200;

function slipCost(typed: string, choice: string): number {
  const [a, b] = [typed, choice].map((text) => text.slice(-COMPARED_LENGTH).toLowerCase().replaceAll("_", "-"));
  const distance = editDistance(a, b);
  // A name cut short, such as `tracked` for `tracked_paths`, is one slip however much is missing.
  return a.length >= 3 && (b.startsWith(a) || b.endsWith(a)) ? Math.min(distance, 1) : distance;
}

/** Insertions, deletions, substitutions and swaps of neighbours. */
function editDistance(a: string, b: string): number {
  let beforeLast: number[] = [];
  let last = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) {
        row[j] = Math.min(row[j], beforeLast[j - 2] + 1);
      }
    }
    [beforeLast, last] = [last, row];
  }
  return last[b.length];
}

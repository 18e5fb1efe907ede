export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** To the millisecond, so that a report does not show the noise of adding fractions. */
export function roundSeconds(seconds: number): number {
  return Math.round(seconds * 1000) / 1000;
}

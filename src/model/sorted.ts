/** How many items pass `test`, by binary search: those that do must all come first. */
export function countLeading<T>(items: readonly T[], test: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** How many of some ascending numbers are `limit` or less. */
export function countUpTo(ascending: readonly number[], limit: number): number {
  return countLeading(ascending, (value) => value <= limit);
}

/** Those of some sorted texts that start with `prefix`. */
export function startingWith(sorted: readonly string[], prefix: string): readonly string[] {
  return sorted.slice(
    countLeading(sorted, (text) => text < prefix),
    countLeading(sorted, (text) => text < prefix || text.startsWith(prefix)),
  );
}

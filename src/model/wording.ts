/** `1 test`, `1,200 tests`. */
export function countOf(count: number, noun: string, plural = `${noun}s`): string {
  return `${groupDigits(count)} ${count === 1 ? noun : plural}`;
}

/** `12,000`. It is not `toLocaleString`, which loads locale data and depends on the machine. */
export function groupDigits(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** `a`, `a and b`, or `a, b, c and 4 more`. */
export function someOf(items: readonly string[], most = 3): string {
  const shown = items.length > most ? [...items.slice(0, most), `${groupDigits(items.length - most)} more`] : items;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}

/** `0.4 s`, `45 s`, `3 min 20 s`, `2 h 5 min`. */
export function duration(seconds: number): string {
  if (seconds < 10) return `${Math.round(seconds * 10) / 10} s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  const [count, large, small] = whole < 3600 ? [whole, "min", "s"] : [Math.round(whole / 60), "h", "min"];
  return `${Math.floor(count / 60)} ${large}${count % 60 === 0 ? "" : ` ${count % 60} ${small}`}`;
}

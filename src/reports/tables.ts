import { displayWidth } from "./paint.ts";

/** A cell wider than this sticks out, so that one long name does not push every row off the screen. */
const WIDEST_COLUMN = 60;

/** Lines of aligned columns. Cells are already escaped, and may be painted. */
export function alignColumns(
  rows: readonly (readonly string[])[],
  options: { indent?: string; right?: readonly number[] } = {},
): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => {
      const width = displayWidth(cell);
      widths[column] = Math.max(widths[column] ?? 0, width > WIDEST_COLUMN ? 0 : width);
    });
  }
  return rows.map((row) => {
    const cells = row.map((cell, column) => {
      const padding = " ".repeat(Math.max(0, widths[column] - displayWidth(cell)));
      return options.right?.includes(column) ? padding + cell : cell + padding;
    });
    return `${options.indent ?? ""}${cells.join("  ")}`.trimEnd();
  });
}

/** A Markdown table. Cells are already escaped. */
export function markdownTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** Markdown that is shown only when its summary, which is our own text, is clicked. */
export function markdownFold(summary: string, body: string): string {
  return `<details>\n<summary>${summary}</summary>\n\n${body}\n\n</details>`;
}

/** What is measured on. */
export interface Subject {
  readonly name: string;
  /** The root of a checkout with no uncommitted edit, which must be left so. */
  readonly root: string;
  readonly runs: number;
}

export interface Table {
  /** What was measured, as a sentence. */
  readonly caption: string;
  /** The first row is the heading. */
  readonly rows: readonly (readonly string[])[];
}

export type Benchmark = (subject: Subject) => Promise<Table>;

export function toMarkdown({ caption, rows: [heading, ...rows] }: Table): string {
  const lines = [heading, heading.map((_, at) => at === 0 ? "---" : "---:"), ...rows];
  return `${caption}\n\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`;
}

/** Three significant digits at most, or a dash for what was not measured. */
export function figure(value: number | undefined): string {
  return value === undefined ? "-" : value.toLocaleString("en-US", { maximumSignificantDigits: 3 });
}

import type { ParseJob } from "../../app/ports.ts";
import { extractFacts } from "../../languages/extract_facts.ts";

export interface ParsedBatch {
  /** The facts of the first jobs as JSON. After a crash the rest are left for a sound parser. */
  readonly facts: string[];
  /** The last of them left its parser unable to parse, as a trap in WebAssembly can. */
  readonly crashed: boolean;
}

/** A sound parser of any language makes something of this. */
const PROBE = new TextEncoder().encode("a;\n");

export async function parseBatch(jobs: readonly ParseJob[]): Promise<ParsedBatch> {
  const facts: string[] = [];
  for (const { language, dialect, content } of jobs) {
    const parsed = await extractFacts(language, dialect, content);
    facts.push(JSON.stringify(parsed));
    if (parsed.opaque && (await extractFacts(language, dialect, PROBE)).opaque) return { facts, crashed: true };
  }
  return { facts, crashed: false };
}

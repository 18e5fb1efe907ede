import type { ParseJob } from "../../app/ports.ts";
import { extractFacts } from "../../languages/extract_facts.ts";

/** Each job's facts as JSON, one job at a time: a parser that crashes is replaced before the next. */
export async function parseBatch(jobs: readonly ParseJob[]): Promise<string[]> {
  const facts: string[] = [];
  for (const { language, dialect, content } of jobs) {
    facts.push(JSON.stringify(await extractFacts(language, dialect, content)));
  }
  return facts;
}

import { type TestHealth, testHealth } from "../../insight/test_health.ts";
import { append } from "../../model/collections.ts";
import { withoutParameters } from "../../model/test_id.ts";
import { recentResults, resultCount } from "../records/results.ts";
import type { ToolContext } from "../tools/tool.ts";

const WORST_FIRST = ["flaky", "broken", "passing"];

/** What recorded results say of each test. */
export class RecordedHealth {
  /** By test function, its cases. */
  readonly #cases = new Map<string, TestHealth[]>();
  readonly #files = new Set<string>();

  /** Of the tests in these files, or of all. */
  constructor({ checkout, warn }: ToolContext, files?: Iterable<string>) {
    const results = checkout.records.readOrWarn((database) => recentResults(database, files), warn);
    for (const [id, { file, outcomes }] of results ?? []) {
      append(this.#cases, withoutParameters(id), testHealth(outcomes));
      this.#files.add(file);
    }
  }

  hasFile(path: string): boolean {
    return this.#files.has(path);
  }

  /** A parametrised test is as its worst case. One with no result of its own is as its file, if that has any. */
  of(testId: string, file?: string): TestHealth {
    const cases = this.#cases.get(testId) ?? this.#cases.get(file ?? testId) ?? [testHealth([])];
    return cases.toSorted((a, b) =>
      WORST_FIRST.indexOf(a.health) - WORST_FIRST.indexOf(b.health) || b.failureRate - a.failureRate
    )[0];
  }
}

export function recordedResultCount({ checkout, warn }: ToolContext): number {
  return checkout.records.readOrWarn(resultCount, warn) ?? 0;
}

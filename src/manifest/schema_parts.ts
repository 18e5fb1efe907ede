import { z } from "zod";
import { parseZonedTime } from "../model/time.ts";

// Messages here and in every refinement follow the key: "tests[0].id: is empty".

/** A string with something in it. */
export const name = z.string().refine((text) => text.trim() !== "", "is empty");

/** ISO 8601 with a zone, as `parseZonedTime` reads it. */
export const zonedTime = z.string().refine(
  (text) => parseZonedTime(text) !== undefined,
  { error: (issue) => `${JSON.stringify(issue.input)} is not a time with a zone, such as 2026-11-03T09:00:00Z` },
);

/** A list that is empty when its key is absent or has no value. */
export function listOf<T extends z.ZodType>(item: T) {
  return z.array(item).nullish().transform((list) => list ?? []);
}

/** For `.check()` on a list: no two items share `key`. It runs even if items have other faults, so all are told. */
export function uniqueBy(key: string) {
  return z.superRefine((items: readonly unknown[], context) => {
    const seen = new Set<unknown>();
    items.forEach((item, index) => {
      const value = (item as Record<string, unknown> | null)?.[key];
      if (typeof value === "string" && seen.has(value)) {
        const message = `duplicate ${key} ${JSON.stringify(value)}`;
        context.addIssue({ code: "custom", path: [index, key], message });
      }
      seen.add(value);
    });
  }, { when: ({ value }) => Array.isArray(value) });
}

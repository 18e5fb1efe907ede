import { UserError } from "./user_error.ts";

export const MILLISECONDS_A_DAY = 86_400_000;

const ZONED_TIME = /^(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(?:[Zz]|([+-]\d\d):?(\d\d)?)$/;

/** An ISO 8601 time in Unix milliseconds. Without a zone it is `undefined`, as it would differ between machines. */
export function parseZonedTime(text: string): number | undefined {
  const [, date, clock, hours = "+00", minutes = "00"] = ZONED_TIME.exec(text.trim()) ?? [];
  const time = Date.parse(`${date}T${clock}${hours}:${minutes}`);
  // `Date.parse` takes 30 February for 2 March.
  return Number.isNaN(time) || !new Date(date).toISOString().startsWith(date) ? undefined : time;
}

/** The value of a `now` option in Unix milliseconds. A bare date is its midnight in UTC. */
export function parseNow(text: string): number {
  const time = parseZonedTime(text) ?? parseZonedTime(`${text}T00:00Z`);
  if (time !== undefined) return time;
  throw new UserError(`Cannot read the time ${JSON.stringify(text)}: it is not ISO 8601 with a zone`, {
    hint: "Write it like 2026-11-03T09:00:00Z",
  });
}

/** Whether what was observed at `time` still counts. A time in the future never does. */
export function isFresh(time: number, now: number, staleAfterDays: number): boolean {
  return time <= now && now - time <= staleAfterDays * MILLISECONDS_A_DAY;
}

import type { Difference } from "./difference.ts";
import type { Item } from "./documents/item.ts";

/** Gives a keyword of an operation, a parameter or a property. */
export type Lookup = (keyword: string) => Item | undefined;

const STABILITY = ["draft", "alpha", "beta", "stable"];

function sunsetOf(lookup: Lookup): number | undefined {
  const item = lookup("x-sunset");
  return item &&
    (/^\d{4}-\d\d-\d\d(T.*(Z|[+-]\d\d:\d\d))?$/.test(String(item.value)) ? Date.parse(`${item.value}`) : NaN);
}

/** Whether the owner has said that it may change at any time. */
export function isUnstable(lookup: Lookup): boolean {
  return STABILITY.slice(0, 2).includes(String(lookup("x-stability-level")?.value));
}

/** Judges the removal of something deprecated, which may go once its `x-sunset` has come. Otherwise `undefined`. */
export function judgeRetirement(what: string, before: Lookup, now: number): Difference | undefined {
  if (before("deprecated")?.value !== true) return undefined;
  const sunset = sunsetOf(before);
  if (sunset === undefined || sunset <= now) return { rule: "retired", reason: `deprecated ${what} removed` };
  return { rule: "promise-withdrawn", reason: `${what} removed before its sunset, ${before("x-sunset")!.value}` };
}

/** Compares what is promised about how long something stays. */
export function compareLifecycles(before: Lookup, after: Lookup, time: number): Difference[] {
  const differences: Difference[] = [];
  const report = (rule: Difference["rule"], keyword: string, reason: string) =>
    differences.push({
      rule,
      reason,
      at: after(keyword),
      before: before(keyword)?.value,
      after: after(keyword)?.value,
    });

  const [wasDeprecated, isDeprecated] = [before, after].map((lookup) => lookup("deprecated")?.value === true);
  const [oldSunset, newSunset] = [before, after].map(sunsetOf);
  if (isDeprecated && !wasDeprecated) report("deprecated", "deprecated", "deprecated");
  if (isDeprecated && (!wasDeprecated || String(before("x-sunset")?.value) !== String(after("x-sunset")?.value))) {
    if (Number.isNaN(newSunset) || wasDeprecated && Number.isNaN(oldSunset)) {
      report("cannot-judge", "x-sunset", "x-sunset changed, and is not a date such as 2030-01-31 in both versions");
    } else if (wasDeprecated && oldSunset !== undefined && (newSunset ?? -Infinity) < oldSunset) {
      report("promise-withdrawn", "x-sunset", newSunset === undefined ? "sunset removed" : "sunset brought forward");
    } else if (newSunset !== undefined && newSunset < time && !(wasDeprecated && oldSunset !== undefined)) {
      report("sunset-passed", "x-sunset", `its sunset, ${after("x-sunset")!.value}, has already passed`);
    }
  }

  const [old, now] = [before, after].map((lookup) => lookup("x-stability-level")?.value);
  if (old === now || now === undefined) return differences;
  if (![old ?? "stable", now].every((level) => STABILITY.includes(String(level)))) {
    report(
      "cannot-judge",
      "x-stability-level",
      `x-stability-level changed, and is not one of ${STABILITY.join(", ")} in both versions`,
    );
  } else if (STABILITY.indexOf(String(now)) < STABILITY.indexOf(String(old ?? "stable"))) {
    report("promise-withdrawn", "x-stability-level", `stability lowered from ${old ?? "stable"} to ${now}`);
  }
  return differences;
}

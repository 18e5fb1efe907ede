/** How many of a test's latest results count. */
export const RECENT_RESULTS = 20;

export interface TestHealth {
  /** A test that always fails is `broken`, not `flaky`. */
  readonly health: "flaky" | "broken" | "passing" | "unknown";
  readonly failureRate: number;
  /** Flips between passing and failing, of those possible. It takes two results. */
  readonly instability: number | undefined;
}

/** Judges a test by whether each of its runs passed, oldest first. */
export function testHealth(outcomes: readonly boolean[]): TestHealth {
  const recent = outcomes.slice(-RECENT_RESULTS);
  if (recent.length === 0) return { health: "unknown", failureRate: 0, instability: undefined };
  const flips = recent.filter((passed, at) => at > 0 && passed !== recent[at - 1]).length;
  return {
    health: flips >= 2 ? "flaky" : recent.at(-1) ? "passing" : "broken",
    failureRate: recent.filter((passed) => !passed).length / recent.length,
    instability: recent.length >= 2 ? flips / (recent.length - 1) : undefined,
  };
}

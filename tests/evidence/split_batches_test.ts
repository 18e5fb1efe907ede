import { deepStrictEqual, ok, strictEqual } from "node:assert";
import { splitBatches } from "../../src/evidence/split_batches.ts";
import { seededRandom } from "../support/damage.ts";

const timed = (...seconds: number[]) => seconds.map((seconds) => ({ seconds, size: 1 }));
const loads = (...args: Parameters<typeof splitBatches>) => splitBatches(...args).map(({ seconds }) => seconds);

Deno.test("splitBatches() balances by duration, else by size", () => {
  deepStrictEqual(loads(timed(1, 9, 3, 5), { parts: 2 }), [9, 9]);
  const parts = splitBatches([{ size: 10 }, { size: 30 }, { size: 20 }], { parts: 2 });
  deepStrictEqual(parts, [{ batches: [{ size: 30 }], seconds: null }, {
    batches: [{ size: 10 }, { size: 20 }],
    seconds: null,
  }]);
});

Deno.test("work with no duration is as slow for its size as the rest", () => {
  deepStrictEqual(loads([{ seconds: 2, size: 100 }, { size: 300 }], { parts: 2 }), [6, 2]);
});

Deno.test("partSeconds makes no more parts than the work needs", () => {
  deepStrictEqual(loads(timed(10, 10, 10, 10), { parts: 8, partSeconds: 20 }), [20, 20]);
  deepStrictEqual(loads(timed(10, 10, 10, 10), { parts: 2, partSeconds: 1 }), [20, 20]);
  deepStrictEqual(loads(timed(0, 0), { parts: 2, partSeconds: 60 }), [0]);
  deepStrictEqual(loads([], { parts: 2, partSeconds: 60 }), []);
});

Deno.test("parts are disjoint, whole, never empty, and differ by no more than the longest batch", () => {
  const random = seededRandom(8);
  for (let round = 0; round < 300; round++) {
    const work = timed(...Array.from({ length: 1 + random(30) }, () => random(3) * random(50)));
    const wanted = 1 + random(12);
    const parts = splitBatches(work, { parts: wanted });
    const dealt = parts.flatMap(({ batches }) => batches);
    strictEqual(parts.length, Math.min(wanted, work.length));
    deepStrictEqual([dealt.length, new Set(dealt).size], [work.length, work.length]);
    ok(parts.every(({ batches }) => batches.length > 0));
    const seconds = parts.map(({ seconds }) => seconds!);
    ok(Math.max(...seconds) - Math.min(...seconds) <= Math.max(...work.map(({ seconds }) => seconds)));
  }
});

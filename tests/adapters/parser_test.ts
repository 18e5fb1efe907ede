import { deepStrictEqual, equal, ok, rejects } from "node:assert/strict";
import { parseBatch } from "../../src/adapters/parser/parse_batch.ts";
import { PooledParser, type PoolOptions } from "../../src/adapters/parser/pooled_parser.ts";
import { dialectOf } from "../../src/languages/registry.ts";
import { bytes } from "./support.ts";

const { language, name: dialect } = dialectOf("a.go")!;
const job = (source: string) => ({ language: language.name, dialect, content: bytes(source) });
const JOBS = Array.from({ length: 40 }, (_, at) => job(`package p\nfunc f${at}() {}\n//${"-".repeat(20_000)}\n`));

function pool(options: PoolOptions = {}) {
  const parser = new PooledParser({ maxWorkers: 1, bytesPerWorker: 1, ...options });
  return Object.assign(parser, { [Symbol.dispose]: () => parser.close() });
}

/** A worker whose answers can be told from the main thread's. */
function workerThat(answer: string): URL {
  const source = `self.onmessage = ({ data }) => { ${answer} }; self.postMessage("ready");`;
  return new URL(`data:text/javascript,${encodeURIComponent(source)}`);
}

/** Parses until a worker has started and taken part. */
async function parseUntil(parser: PooledParser, isDone: (facts: string[]) => boolean): Promise<string[]> {
  for (;;) {
    const facts = await parser.parse(JOBS);
    if (isDone(facts)) return facts;
  }
}

Deno.test("overlapping calls each get their own facts in order, and count every job", async () => {
  using parser = pool();
  let count = 0;
  const [all, reversed] = await Promise.all([
    parser.parse(JOBS, (more) => count += more),
    parser.parse(JOBS.toReversed()),
  ]);
  deepStrictEqual(all, await parseBatch(JOBS));
  deepStrictEqual(reversed, all.toReversed());
  equal(count, JOBS.length);
});

Deno.test("a real worker gives what the main thread gives", async () => {
  const worker = new Worker(import.meta.resolve("../../src/adapters/parser/parse_worker.ts"), { type: "module" });
  const answer = await new Promise((resolve) => {
    worker.onmessage = ({ data }) => data === "ready" ? worker.postMessage(JOBS) : resolve(data);
  });
  worker.terminate();
  deepStrictEqual(answer, await parseBatch(JOBS));
});

Deno.test("workers share the jobs with the main thread", async () => {
  using parser = pool({ workerUrl: workerThat(`self.postMessage(data.map(() => "worker"))`) });
  const facts = await parseUntil(parser, (facts) => facts.includes("worker"));
  const expected = await parseBatch(JOBS);
  deepStrictEqual(expected.map((json, at) => facts[at] === "worker" ? "worker" : json), facts);
  ok(facts.some((json) => json !== "worker"));
});

Deno.test("the main thread does the work of a worker that dies or cannot start", async () => {
  const expected = await parseBatch(JOBS);
  for (const workerUrl of [workerThat("throw new Error()"), new URL("data:text/javascript,throw 1")]) {
    using parser = pool({ workerUrl });
    for (let round = 0; round < 10; round++) deepStrictEqual(await parser.parse(JOBS), expected);
  }
});

Deno.test("a call that is cancelled or fails leaves the others alone", async () => {
  using parser = pool({ maxWorkers: 0 });
  const cancelled = parser.parse(JOBS, () => {
    throw new Error("cancelled");
  });
  const failed = parser.parse([{ ...job(""), language: "none", dialect: "none" }]);
  const other = parser.parse(JOBS);
  await Promise.all([rejects(cancelled, /cancelled/), rejects(failed, /No language/)]);
  equal((await other).length, JOBS.length);
});

Deno.test("source that crashes a parser is known by its words, and spoils no file after it", async () => {
  using parser = pool({ maxWorkers: 0 });
  const java = dialectOf("A.java")!;
  // The grammar keeps every reading of this, until it runs out of memory.
  const ambiguous = { language: java.language.name, dialect: java.name, content: bytes("a<".repeat(20_000)) };
  const [before, crash, after] = await parser.parse([JOBS[0], ambiguous, JOBS[0]]);
  equal(JSON.parse(crash).broken, true);
  equal(JSON.parse(after).opaque, undefined);
  equal(after, before);
});

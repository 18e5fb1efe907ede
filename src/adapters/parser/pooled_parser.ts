import { setImmediate } from "node:timers";
import type { ParseJob, Parser } from "../../app/ports.ts";
import { parseBatch } from "./parse_batch.ts";

/** About what the main thread parses while one worker starts and warms up. */
const BYTES_PER_WORKER = 600_000;
const BATCH_BYTES = 48_000;
/** What a file costs beyond its size, in bytes of source. */
const JOB_OVERHEAD = 300;
/** A worker must not run dry while the main thread, which feeds it, is parsing. */
const BATCHES_IN_FLIGHT = 4;
/** Each worker holds its own parsers, about 60 MB. */
const MAX_WORKERS = 7;
const IDLE_MS = 1000;

// It is never called. It puts the worker in the module graph, so that installing the package fetches that too.
const _fetchedOnInstall = () => import("./parse_worker.ts");

export interface PoolOptions {
  readonly maxWorkers?: number;
  readonly bytesPerWorker?: number;
  readonly workerUrl?: URL;
}

/** One call of `parse`. */
interface Request {
  readonly jobs: readonly ParseJob[];
  readonly facts: string[];
  readonly onParsed?: (count: number) => void;
  readonly outcome: PromiseWithResolvers<string[]>;
  remaining: number;
  failed: boolean;
}

/** The jobs of a request from `start` up to `end`. */
interface Batch {
  readonly request: Request;
  readonly start: number;
  readonly end: number;
}

interface Thread {
  readonly worker: Worker;
  readonly batches: Batch[];
  isReady: boolean;
}

/** Parses on the main thread, and on as many workers as the work pays for. */
export class PooledParser implements Parser {
  readonly #queue: Batch[] = [];
  readonly #threads = new Set<Thread>();
  readonly #bytesPerWorker: number;
  readonly #workerUrl: URL;
  #maxWorkers: number;
  /** Since the pool was last idle, as a cold index sends its work in several calls. */
  #recentBytes = 0;
  #isMainBusy = false;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(options: PoolOptions = {}) {
    this.#workerUrl = options.workerUrl ?? new URL("./parse_worker.ts", import.meta.url);
    this.#bytesPerWorker = options.bytesPerWorker ?? BYTES_PER_WORKER;
    const wanted = options.maxWorkers ?? Math.min(navigator.hardwareConcurrency - 1, MAX_WORKERS);
    this.#maxWorkers = mayLoad(this.#workerUrl) ? wanted : 0;
  }

  parse(jobs: readonly ParseJob[], onParsed?: (count: number) => void): Promise<string[]> {
    if (jobs.length === 0) return Promise.resolve([]);
    const outcome = Promise.withResolvers<string[]>();
    const request = { jobs, facts: new Array(jobs.length), onParsed, outcome, remaining: jobs.length, failed: false };
    for (let start = 0, end = 0; end < jobs.length; start = end) {
      let size = 0;
      while (end < jobs.length && size < BATCH_BYTES) size += jobs[end++].content.length + JOB_OVERHEAD;
      this.#queue.push({ request, start, end });
      this.#recentBytes += size;
    }
    this.#dispatch();
    return outcome.promise;
  }

  close(): void {
    clearTimeout(this.#idleTimer);
    this.#recentBytes = 0;
    for (const thread of this.#threads) this.#retire(thread);
  }

  #dispatch(): void {
    clearTimeout(this.#idleTimer);
    const paidFor = Math.floor(this.#recentBytes / this.#bytesPerWorker);
    while (this.#queue.length > 0 && this.#threads.size < Math.min(paidFor, this.#maxWorkers)) this.#startWorker();
    for (const { worker, batches, isReady } of this.#threads) {
      // Near the end, a worker takes no more than its share.
      while (isReady && batches.length < Math.min(BATCHES_IN_FLIGHT, this.#queue.length)) {
        batches.push(this.#queue.shift()!);
        worker.postMessage(jobsOf(batches.at(-1)!));
      }
    }
    if (this.#isMainBusy) return;
    if (this.#queue.length > 0) {
      this.#parseOnMain(this.#queue.shift()!);
    } else if (this.#threads.size > 0 && this.#threads.values().every(({ batches }) => batches.length === 0)) {
      this.#idleTimer = setTimeout(() => this.close(), IDLE_MS);
    }
  }

  async #parseOnMain(batch: Batch): Promise<void> {
    this.#isMainBusy = true;
    try {
      this.#accept(batch, await parseBatch(jobsOf(batch)));
    } catch (error) {
      this.#fail(batch.request, error);
    }
    // Lets in the workers' answers, git's output, signals and a server's other requests.
    if (this.#queue.length > 0) await new Promise((resume) => setImmediate(resume));
    this.#isMainBusy = false;
    this.#dispatch();
  }

  #startWorker(): void {
    const thread: Thread = { worker: new Worker(this.#workerUrl, { type: "module" }), batches: [], isReady: false };
    this.#threads.add(thread);
    thread.worker.onmessage = ({ data }: MessageEvent<string[] | "ready">) => {
      if (!this.#threads.has(thread)) return;
      if (data === "ready") thread.isReady = true;
      else this.#accept(thread.batches.shift()!, data);
      this.#dispatch();
    };
    thread.worker.onerror = (event) => {
      event.preventDefault();
      // If the fault lies in the work, the main thread meets it too, and can report it.
      this.#maxWorkers = 0;
      this.#retire(thread);
      this.#dispatch();
    };
  }

  #retire(thread: Thread): void {
    thread.worker.terminate();
    this.#threads.delete(thread);
    this.#queue.unshift(...thread.batches.splice(0).filter(({ request }) => !request.failed));
  }

  #accept({ request, start }: Batch, facts: readonly string[]): void {
    if (request.failed) return;
    facts.forEach((json, at) => request.facts[start + at] = json);
    try {
      request.onParsed?.(facts.length);
      if ((request.remaining -= facts.length) === 0) request.outcome.resolve(request.facts);
    } catch (error) {
      this.#fail(request, error);
    }
  }

  #fail(request: Request, error: unknown): void {
    request.failed = true;
    const others = this.#queue.splice(0).filter((batch) => batch.request !== request);
    for (const batch of others) this.#queue.push(batch);
    request.outcome.reject(error);
  }
}

function jobsOf({ request, start, end }: Batch): ParseJob[] {
  return request.jobs.slice(start, end).map(({ language, dialect, content }) => ({ language, dialect, content }));
}

/** From a checkout a worker needs leave to read its source. Asking first spares the user a prompt. */
function mayLoad(url: URL): boolean {
  if (url.protocol !== "file:" || Deno.build.standalone) return true;
  return Deno.permissions.querySync({ name: "read", path: new URL("../../", url) }).state === "granted";
}

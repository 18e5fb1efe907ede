import { UserError } from "../../../model/user_error.ts";
import type { Progress } from "../../ports.ts";
import { addJob, findJob, type Job, type JobEvent, runningJob, updateJob } from "../../records/jobs.ts";
import type { Checkout } from "../checkout.ts";
import type { Failure, Handler, ToolContext } from "../tool.ts";
import type { IndexingArguments } from "./indexing.ts";

/** The process that runs a job holds this. The system frees it when that process dies, however it does. */
const JOB_LOCK = "job.lock";
/** Long enough to outlast another process that only looks at the lock. */
const LOCK_WAIT_MS = 200;
const REPORT_EVERY_MS = 100;
const EVENTS_KEPT = 20;

/** The percentages at which each phase starts and ends. */
const PHASES = { scan: [0, 5], parse: [5, 55], history: [55, 80], edges: [80, 95], cleanup: [95, 99] };

export const startJob: Handler<IndexingArguments & { kind: "analyze" | "update" }> = async (args, context) => {
  const { checkout } = context;
  const indexing = await import("./indexing.ts");
  // A mistake is the caller's to hear now, and no failed job.
  await indexing.checkScope(args, context);
  const release = await checkout.workspace.store.lock(JOB_LOCK, LOCK_WAIT_MS);
  if (!release) {
    const job_id = checkout.records.read(runningJob)?.job_id ?? null;
    return { status: "busy", job_id, message: "Another job is running", hint: "Poll it with job_status, or cancel it" };
  }
  let job: Job;
  try {
    failAbandonedJob(checkout);
    job = newJob(args.kind, checkout);
  } catch (error) {
    release();
    throw error;
  }
  context.announce(`Started the job ${job.job_id}`);
  // A server's caller has its answer before the work begins, and can be told of nothing later.
  const inForeground = context.caller === "cli";
  const watcher = inForeground ? context.progress : () => {};
  const ended = run(job, checkout, watcher, (progress) => indexing[args.kind](args, { ...context, progress }))
    .finally(release);
  if (inForeground) return ended;
  // If even its end cannot be recorded, the freed lock shows that it is over.
  ended.catch(() => {});
  return { job_id: job.job_id, status: job.status, kind: job.kind };
};

export const jobStatus: Handler<{ job_id: string }> = ({ job_id }, context) => currentJob(job_id, context);

export const cancelJob: Handler<{ job_id: string }> = async ({ job_id }, context) => {
  const { records, workspace } = context.checkout;
  const found = await currentJob(job_id, context);
  if (found.status === "not_found") return found;
  return records.write((database) => {
    const job = findJob(database, job_id)!;
    if (job.status !== "running") {
      return { status: "error", job_id, message: `Cannot cancel the job: it has already ${job.status}` };
    }
    updateJob(database, job, { cancel_requested: true }, workspace.now());
    return { status: "ok", job_id, message: "The job will stop shortly" };
  });
};

async function currentJob(id: string, { checkout }: ToolContext): Promise<Job | Failure & { job_id: string }> {
  const read = () => checkout.records.read((database) => findJob(database, id));
  if (read()?.status === "running") {
    const release = await checkout.workspace.store.lock(JOB_LOCK);
    try {
      if (release) failAbandonedJob(checkout);
    } finally {
      release?.();
    }
  }
  return read() ?? { status: "not_found", job_id: id, message: `No job has the id ${JSON.stringify(id)}` };
}

/** Only for whoever holds the lock, and so knows that no job is alive. */
function failAbandonedJob({ records, workspace }: Checkout): void {
  records.write((database) => {
    const job = runningJob(database);
    if (job) updateJob(database, job, { status: "failed", error: "Its process ended before it did" }, workspace.now());
  });
}

function newJob(kind: string, { records, workspace }: Checkout): Job {
  const time = new Date(workspace.now()).toISOString();
  const job: Job = {
    job_id: crypto.randomUUID().replaceAll("-", ""),
    kind,
    status: "running",
    created_at: time,
    updated_at: time,
    cancel_requested: false,
    progress_pct: 0,
    events: [],
  };
  records.write((database) => addJob(database, job));
  return job;
}

async function run(job: Job, checkout: Checkout, watcher: Progress, work: (progress: Progress) => unknown) {
  const { records, workspace } = checkout;
  const save = (changes: Partial<Job>) =>
    job = records.write((database) => updateJob(database, job, changes, workspace.now()));
  let phase: string | undefined;
  let nextReport = 0;

  const eventsOnEntering = (next: string | undefined) => {
    const created_at = new Date(workspace.now()).toISOString();
    const events: JobEvent[] = [...job.events];
    if (phase !== next && phase) events.push({ event_type: "phase_end", created_at, payload: { phase } });
    if (phase !== next && next) events.push({ event_type: "phase_start", created_at, payload: { phase: next } });
    phase = next;
    return events.slice(-EVENTS_KEPT);
  };
  const progress: Progress = (current, done, total) => {
    watcher(current, done, total);
    if (!job.cancel_requested && (current !== phase || workspace.now() >= nextReport)) {
      const [start, end] = PHASES[current as keyof typeof PHASES];
      const percent = Math.floor(start + (end - start) * Math.min(1, done / Math.max(1, total)));
      save({ progress_pct: Math.max(job.progress_pct, percent), events: eventsOnEntering(current) });
      nextReport = workspace.now() + REPORT_EVERY_MS;
    }
    if (job.cancel_requested) throw new UserError("It was cancelled");
  };

  try {
    const result = await checkout.inTurn(() => work(progress));
    return save({ status: "completed", progress_pct: 100, events: eventsOnEntering(undefined), result });
  } catch (error) {
    return save({ status: "failed", error: (error as Error).message });
  }
}

import type { DatabaseSync } from "node:sqlite";

const JOBS_KEPT = 200;

/** A job as `job_status` shows it. Times are ISO 8601. */
export interface Job {
  readonly job_id: string;
  readonly kind: string;
  readonly status: "running" | "completed" | "failed";
  readonly created_at: string;
  readonly updated_at: string;
  readonly cancel_requested: boolean;
  readonly progress_pct: number;
  readonly events: readonly JobEvent[];
  readonly result?: unknown;
  readonly error?: string;
}

export interface JobEvent {
  readonly event_type: "phase_start" | "phase_end";
  readonly created_at: string;
  readonly payload: { readonly phase: string };
}

export function addJob(database: DatabaseSync, job: Job): void {
  database.prepare("INSERT INTO jobs (job_id, details) VALUES (?, ?)").run(job.job_id, JSON.stringify(job));
  database.exec(`DELETE FROM jobs WHERE id <= (SELECT max(id) FROM jobs) - ${JOBS_KEPT}`);
}

export function findJob(database: DatabaseSync, id: string): Job | undefined {
  const row = database.prepare("SELECT details FROM jobs WHERE job_id = ?").get(id);
  return row && JSON.parse(row.details as string);
}

/** Only the latest job can be running. */
export function runningJob(database: DatabaseSync): Job | undefined {
  const row = database.prepare("SELECT details FROM jobs ORDER BY id DESC LIMIT 1").get();
  const job: Job | undefined = row && JSON.parse(row.details as string);
  return job?.status === "running" ? job : undefined;
}

/** Changes some fields of a job, and gives all of it. Another process may have asked to cancel it meanwhile. */
export function updateJob(database: DatabaseSync, job: Job, changes: Partial<Job>, now: number): Job {
  const updated = { ...findJob(database, job.job_id) ?? job, ...changes, updated_at: new Date(now).toISOString() };
  database.prepare("UPDATE jobs SET details = ? WHERE job_id = ?").run(JSON.stringify(updated), job.job_id);
  return updated;
}

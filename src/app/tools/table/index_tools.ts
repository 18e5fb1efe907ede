import type { Parameter, Tool } from "../tool.ts";
import { AUTO_UPDATE, DIRECTORY } from "./parameters.ts";

const SHARD: Parameter = { type: "string", description: "Only this shard's files" };
const ANALYZE = {
  directory: { ...DIRECTORY, positional: true, description: "Count only the files under this folder" },
  force: { type: "boolean", default: false, description: "Ignore what is cached" },
  shard: SHARD,
} as const;
const JOB_ID: Parameter = { type: "string", positional: true, required: true, description: "What start_job gave" };
const indexing = () => import("../handlers/indexing.ts");
const jobs = () => import("../handlers/jobs.ts");

/** The tools that look after the index. */
export const INDEX_TOOLS: readonly Tool[] = [
  {
    name: "analyze",
    summary: "Index the code and its history now",
    guidance: "Queries index what they need by themselves, so call it only to pay that cost ahead of time.",
    parameters: ANALYZE,
    effect: "sets",
    load: async () => (await indexing()).analyze,
  },
  {
    name: "update",
    summary: "Index what changed since the last analyze or update",
    guidance: "Queries do this by themselves unless auto_update is false.",
    parameters: { shard: SHARD },
    effect: "sets",
    load: async () => (await indexing()).update,
  },
  {
    name: "stats",
    summary: "Count what the index and the records hold",
    guidance: "Call it when an answer is emptier than you expect, to see whether tests and history were found.",
    parameters: { auto_update: AUTO_UPDATE },
    effect: "reads",
    load: async () => (await import("../handlers/stats.ts")).stats,
  },
  {
    name: "optimize_storage",
    summary: "Drop long unused cache entries and give their space back",
    guidance: "Call it if .impactweave has grown large. It changes no answer and no record.",
    parameters: {},
    effect: "sets",
    load: async () => (await indexing()).optimizeStorage,
  },
  {
    name: "start_job",
    summary: "Run analyze or update as a job that can be watched and cancelled",
    guidance: "Call it to index a very large repository without a timeout, then poll job_status. One job runs at a " +
      "time; another is answered with `busy`.",
    example: "analyze --force",
    parameters: {
      kind: {
        type: "string",
        choices: ["analyze", "update"],
        positional: true,
        required: true,
        description: "What to run",
      },
      ...ANALYZE,
    },
    effect: "adds",
    immediate: true,
    refuses: (result) => result.status === "busy",
    load: async () => (await jobs()).startJob,
  },
  {
    name: "job_status",
    summary: "Show a job's progress, and its result once it has ended",
    guidance: "Poll it after start_job until `status` is `completed` or `failed`.",
    example: "JOB-ID",
    parameters: { job_id: JOB_ID },
    effect: "reads",
    immediate: true,
    load: async () => (await jobs()).jobStatus,
  },
  {
    name: "cancel_job",
    summary: "Stop a running job, from any process",
    guidance: "The job ends as `failed`, and the index stays as it was.",
    example: "JOB-ID",
    parameters: { job_id: JOB_ID },
    effect: "removes",
    immediate: true,
    load: async () => (await jobs()).cancelJob,
  },
];

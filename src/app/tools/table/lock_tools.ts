import type { Parameter, Tool } from "../tool.ts";
import { FILE_PATH } from "./parameters.ts";

const FILE_PATHS: Parameter = { ...FILE_PATH, type: "list", description: "Files in the repository" };
const AGENT_ID: Parameter = {
  type: "string",
  positional: true,
  required: true,
  description: "A name that only you use",
};
const TTL: Parameter = {
  type: "integer",
  minimum: 1,
  maximum: 365 * 24 * 3600,
  default: 300,
  description: "Seconds until the lock expires",
};
const PURPOSE: Parameter = { type: "string", description: "What you are doing, for others to read" };
const handlers = () => import("../handlers/locks.ts");

/** Advisory locks, for those who share a checkout. */
export const LOCK_TOOLS: readonly Tool[] = [
  {
    name: "acquire_file_lock",
    aliases: ["acquire-lock"],
    summary: "Claim a file",
    guidance: "Call it before editing in a checkout that others share. If `acquired` is false, `holder` is in the " +
      "file: work on another. Locks are advisory, and the file need not exist.",
    example: "shop/price.py agent-1 --ttl 600",
    parameters: { file_path: FILE_PATH, agent_id: AGENT_ID, ttl: TTL, purpose: PURPOSE },
    effect: "sets",
    immediate: true,
    refuses: (result) => !result.acquired,
    load: async () => (await handlers()).acquireFileLock,
  },
  {
    name: "acquire_file_locks",
    summary: "Claim several files, all or none",
    guidance: "Call it before an edit that spans files, so that two agents cannot each hold half of them.",
    example: "shop/price.py shop/cart.py agent-1",
    parameters: { file_paths: FILE_PATHS, agent_id: AGENT_ID, ttl: TTL, purpose: PURPOSE },
    effect: "sets",
    immediate: true,
    refuses: (result) => !result.acquired,
    load: async () => (await handlers()).acquireFileLocks,
  },
  {
    name: "release_file_lock",
    aliases: ["release-lock"],
    summary: "Give up your lock on a file",
    guidance: "Call it when you are done with the file. Only the holder can release a lock.",
    example: "shop/price.py agent-1",
    parameters: { file_path: FILE_PATH, agent_id: AGENT_ID },
    effect: "sets",
    immediate: true,
    refuses: (result) => !result.released,
    load: async () => (await handlers()).releaseFileLock,
  },
  {
    name: "refresh_file_lock",
    aliases: ["refresh-lock"],
    summary: "Extend your lock on a file",
    guidance: "Call it during a long edit. An expired lock is gone, and must be acquired again.",
    example: "shop/price.py agent-1",
    parameters: { file_path: FILE_PATH, agent_id: AGENT_ID, ttl: TTL },
    effect: "sets",
    immediate: true,
    refuses: (result) => !result.refreshed,
    load: async () => (await handlers()).refreshFileLock,
  },
  {
    name: "check_file_lock",
    aliases: ["check-lock"],
    summary: "Show who holds a file",
    guidance: "Call it to look without claiming. `stale` means that the lock has under a minute left.",
    example: "shop/price.py",
    parameters: { file_path: FILE_PATH },
    effect: "reads",
    immediate: true,
    load: async () => (await handlers()).checkFileLock,
  },
  {
    name: "check_locks",
    summary: "Show which of these files are held",
    guidance: "Call it while planning an edit, to choose files that are free.",
    example: "shop/price.py shop/cart.py",
    parameters: { file_paths: FILE_PATHS },
    effect: "reads",
    immediate: true,
    load: async () => (await handlers()).checkLocks,
  },
  {
    name: "list_file_locks",
    aliases: ["list-locks"],
    summary: "List the locks that are held",
    guidance: "Call it to see what others are working on, or with your agent_id to find locks to release.",
    parameters: { agent_id: { type: "string", description: "Only this holder's" } },
    effect: "reads",
    immediate: true,
    load: async () => (await handlers()).listFileLocks,
  },
];

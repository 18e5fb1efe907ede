import { UserError } from "../../../model/user_error.ts";
import { type FileLock, heldLocks, putLocks, removeLock } from "../../records/locks.ts";
import type { Checkout } from "../checkout.ts";
import type { Handler, ToolContext } from "../tool.ts";

/** A lock with fewer seconds left is `stale`. */
const STALE_SECONDS = 60;

interface Claim {
  agent_id: string;
  ttl: number;
  purpose?: string;
}

export const acquireFileLock: Handler<Claim & { file_path: string }> = ({ file_path, ...claim }, { checkout }) => {
  const { acquired, expires_at, conflicts: [conflict] } = acquire([file_path], claim, checkout);
  return { acquired, holder: conflict?.holder ?? null, expires_at: conflict?.expires_at ?? expires_at };
};

export const acquireFileLocks: Handler<Claim & { file_paths: string[] }> = ({ file_paths, ...claim }, { checkout }) =>
  acquire(file_paths, claim, checkout);

export const releaseFileLock: Handler<{ file_path: string; agent_id: string }> = (args, { checkout }) =>
  checkout.records.write((database) => {
    const [lock] = heldLocks(database, secondsNow(checkout), [args.file_path]);
    const released = lock?.agent_id === args.agent_id;
    if (released) removeLock(database, args.file_path);
    return { released };
  });

export const refreshFileLock: Handler<Claim & { file_path: string }> = (args, { checkout }) =>
  checkout.records.write((database) => {
    const now = secondsNow(checkout);
    const [lock] = heldLocks(database, now, [args.file_path]);
    if (lock?.agent_id !== args.agent_id) return { refreshed: false, expires_at: null };
    putLocks(database, now, [{ ...lock, expires_at: now + args.ttl }]);
    return { refreshed: true, expires_at: now + args.ttl };
  });

export const checkFileLock: Handler<{ file_path: string }> = ({ file_path }, { checkout }) => {
  const { now, locks: [lock] } = readLocks(checkout, [file_path]);
  const conflict = lock && conflictOf(lock, now);
  return {
    locked: lock !== undefined,
    holder: lock?.agent_id ?? null,
    acquired_at: lock?.acquired_at ?? null,
    expires_at: lock?.expires_at ?? null,
    ttl_remaining: conflict?.ttl_remaining ?? null,
    stale: conflict?.stale ?? null,
    purpose: lock?.purpose ?? null,
  };
};

export const checkLocks: Handler<{ file_paths: string[] }> = ({ file_paths }, { checkout }) => {
  const { now, locks } = readLocks(checkout, file_paths);
  return { conflicts: locks.map((lock) => conflictOf(lock, now)), checked: file_paths.length };
};

export const listFileLocks: Handler<{ agent_id?: string }> = ({ agent_id }, { checkout }) => {
  const { now, locks: all } = readLocks(checkout);
  const locks = all.filter((lock) => agent_id === undefined || lock.agent_id === agent_id)
    .map((lock) => ({ ...lock, ttl_remaining: conflictOf(lock, now).ttl_remaining }));
  return { locks, total: locks.length };
};

/** Who holds each locked file, for answers that can do without. */
export function lockHolders({ checkout, warn }: ToolContext): Map<string, string> {
  const locks = checkout.records.readOrWarn((database) => heldLocks(database, secondsNow(checkout)), warn) ?? [];
  return new Map(locks.map((lock) => [lock.file_path, lock.agent_id]));
}

function acquire(paths: readonly string[], { agent_id, ttl, purpose }: Claim, checkout: Checkout) {
  return checkout.records.write((database) => {
    const now = secondsNow(checkout);
    const conflicts = heldLocks(database, now, paths).filter((lock) => lock.agent_id !== agent_id)
      .map((lock) => conflictOf(lock, now));
    if (conflicts.length > 0) return { acquired: false, expires_at: null, conflicts };
    const lock = { agent_id, acquired_at: now, expires_at: now + ttl, purpose: purpose ?? null };
    putLocks(database, now, paths.map((file_path) => ({ file_path, ...lock })));
    return { acquired: true, expires_at: lock.expires_at, conflicts };
  });
}

function readLocks(checkout: Checkout, paths?: readonly string[]): { now: number; locks: FileLock[] } {
  // "Free" would be a guess where others' locks are out of sight.
  const obstacle = checkout.workspace.store.whyUnavailable();
  if (obstacle) throw new UserError(`Cannot read the locks: ${obstacle}`);
  const now = secondsNow(checkout);
  return { now, locks: checkout.records.read((database) => heldLocks(database, now, paths)) ?? [] };
}

function conflictOf({ file_path, agent_id, expires_at }: FileLock, now: number) {
  const left = expires_at - now;
  return {
    file_path,
    holder: agent_id,
    expires_at,
    ttl_remaining: Math.round(left * 10) / 10,
    stale: left < STALE_SECONDS,
  };
}

/** Locks follow the clock, never the `now` argument: one caller's idea of the time must not end another's lock. */
function secondsNow({ workspace }: Checkout): number {
  return workspace.now() / 1000;
}

import { createHash } from "node:crypto";
import { canonicalJson } from "./canonical_json.ts";

/** The SHA-256 of a value's canonical JSON, in hexadecimal. */
export function digestOf(value: unknown): string {
  return createHash("sha256").update(canonicalJson(value)).digest("hex");
}

/** A report with the digest of all its other fields. */
export function withDigest<T extends object>(report: T): T & { artifact_digest: string } {
  return { ...report, artifact_digest: digestOf({ ...report, artifact_digest: undefined }) };
}

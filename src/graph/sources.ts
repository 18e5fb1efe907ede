import type { Facts } from "../model/facts.ts";
import type { FileVersion } from "../model/snapshot.ts";
import { UserError } from "../model/user_error.ts";

/** The content that the graph is made from. `app/` supplies it; the graph asks in batches and does no I/O itself. */
export interface Sources {
  /** Makes the facts of these source files ready for `factsOf`, and gives the blobs that cannot be had. */
  prepare(files: Iterable<readonly [path: string, version: FileVersion]>): Promise<string[]>;
  /** Throws `FactsNotReady` for facts that were never prepared and that no cache holds. */
  factsOf(path: string, version: FileVersion): Facts;
  /** A blob that cannot be had is left out. */
  read(blobs: Iterable<string>): Promise<Map<string, Uint8Array>>;
  /** Told how far linking has come. It may throw to cancel. */
  onLinked?(done: number, total: number): void;
}

/** The index answers it by parsing again, so a user only sees it if the cache is lost again in the same run. */
export class FactsNotReady extends UserError {
  constructor(path: string) {
    super(`Cannot read the facts of "${path}": the cache lost them during this run`, { hint: "Run the command again" });
  }
}

import { remember } from "../../model/collections.ts";
import { Records } from "../records/records.ts";
import type { Workspace } from "../workspace.ts";

/** A workspace with what stays warm between calls. A server keeps one for its life. */
export class Checkout {
  readonly workspace: Workspace;
  readonly records: Records;
  /** Patterns that the user gave, which come before the manifest's. */
  readonly shards: readonly string[] | undefined;
  readonly #parts = new Map<unknown, unknown>();
  #lastTurn: Promise<unknown> = Promise.resolve();

  constructor(workspace: Workspace, options: { shards?: readonly string[] } = {}) {
    this.workspace = workspace;
    this.shards = options.shards;
    this.records = new Records(workspace.store);
  }

  /** The one instance of a class that keeps something in memory, made on first use. */
  warm<T>(part: new (workspace: Workspace) => T): T {
    return remember(this.#parts, part, () => new part(this.workspace)) as T;
  }

  /** Runs `work` once all that was queued earlier has ended. Warm parts are updated in place, so calls take turns. */
  inTurn<T>(work: () => T | Promise<T>): Promise<T> {
    const turn = this.#lastTurn.then(work);
    this.#lastTurn = turn.catch(() => {});
    return turn;
  }
}

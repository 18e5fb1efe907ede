import { remember } from "../../model/collections.ts";
import { Records } from "../records/records.ts";
import type { Workspace } from "../workspace.ts";

/** A workspace with what stays warm between calls. A server keeps one for its life. */
export class Checkout {
  readonly workspace: Workspace;
  readonly records: Records;
  readonly #parts = new Map<unknown, unknown>();
  #lastTurn: Promise<unknown> = Promise.resolve();

  constructor(workspace: Workspace) {
    this.workspace = workspace;
    this.records = new Records(workspace.store);
  }

  /** The one instance of a class that keeps something in memory, made on first use: `checkout.warm(CodeIndex)`. */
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

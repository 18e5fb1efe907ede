import type { DatabaseSync } from "node:sqlite";
import { UserError } from "../../model/user_error.ts";
import type { Store } from "../workspace.ts";
import { MIGRATIONS } from "./migrations.ts";

export const RECORDS_FILE = "records.db";

/**
 * What users record: results, coverage, locks and jobs. Unlike the cache it cannot be made again, so a file that is
 * unreadable or from a newer version is a `UserError`, and is left as it is.
 */
export class Records {
  readonly #store: Store;
  readonly #migrations: readonly string[];

  constructor(store: Store, migrations: readonly string[] = MIGRATIONS) {
    this.#store = store;
    this.#migrations = migrations;
  }

  /** Runs `query` on one consistent state. It is `undefined`, and makes no file, where nothing was ever recorded. */
  read<T>(query: (database: DatabaseSync) => T): T | undefined {
    return this.#store.has(RECORDS_FILE) ? this.#transact("BEGIN", query) : undefined;
  }

  /** As `read`, for answers that can do without records: a failure is told to `warn`, and gives `undefined`. */
  readOrWarn<T>(query: (database: DatabaseSync) => T, warn: (message: string) => void): T | undefined {
    try {
      return this.read(query);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      warn(error.message);
    }
  }

  /** Runs `change` while no other process writes. All of it is stored, or none if it throws. */
  write<T>(change: (database: DatabaseSync) => T): T {
    return this.#transact("BEGIN IMMEDIATE", change);
  }

  // A connection lasts one transaction, so a server notices when the file is deleted, restored or upgraded under it.
  #transact<T>(begin: string, use: (database: DatabaseSync) => T): T {
    let database: DatabaseSync | undefined;
    try {
      database = this.#store.openDatabase(RECORDS_FILE);
      if (this.#versionOf(database) < this.#migrations.length) this.#migrate(database);
      database.exec(begin);
      const result = use(database);
      database.exec("COMMIT");
      return result;
    } catch (error) {
      if ((error as { code?: string }).code !== "ERR_SQLITE_ERROR") throw error;
      throw new UserError(`Cannot use the records in .impactweave/${RECORDS_FILE}: ${(error as Error).message}`, {
        hint: "The file was left as it is. If it is damaged, restore it, or move it away to start with no records",
        cause: error,
      });
    } finally {
      // Closing rolls back whatever was not committed.
      database?.close();
    }
  }

  #migrate(database: DatabaseSync): void {
    database.exec("BEGIN IMMEDIATE");
    // Read again under the write lock: another process may have been first.
    for (const step of this.#migrations.slice(this.#versionOf(database))) database.exec(step);
    database.exec(`PRAGMA user_version = ${this.#migrations.length}; COMMIT`);
  }

  #versionOf(database: DatabaseSync): number {
    const version = database.prepare("PRAGMA user_version").get()!.user_version as number;
    if (version <= this.#migrations.length) return version;
    throw new UserError(
      `Cannot use the records in .impactweave/${RECORDS_FILE}: their format ${version} is from a newer ImpactWeave`,
      { hint: "The file was left as it is. Upgrade ImpactWeave" },
    );
  }
}

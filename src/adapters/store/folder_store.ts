import { basename, join, relative, sep } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { Store } from "../../app/workspace.ts";
import { UserError } from "../../model/user_error.ts";
import { openSqlite } from "./sqlite.ts";
import { STORE_NAME } from "./store_name.ts";

const IGNORE_EVERYTHING = "*\n";
const BUSY_TIMEOUT_MS = 30_000;
const LOCK_POLL_MS = 20;

/** A store in a folder of its own: the root's `.impactweave`, unless the user names another. */
export class FolderStore implements Store {
  readonly #name: string;
  #databases: DatabaseSync[] = [];

  /** `refusal` is a reason, known to the caller, not to use it. */
  constructor(readonly folder: string, readonly refusal?: string) {
    this.#name = basename(folder);
  }

  whyUnavailable(): string | undefined {
    return this.#whyRefused() ?? this.create();
  }

  has(name: string): boolean {
    return this.#whyRefused() === undefined && statOf(this.pathOf(name)) !== undefined;
  }

  readText(name: string): string | undefined {
    return this.has(name) ? Deno.readTextFileSync(this.pathOf(name)) : undefined;
  }

  openDatabase(name: string): DatabaseSync {
    const database = openSqlite(this.#usablePath(name), BUSY_TIMEOUT_MS, true);
    this.#databases = [...this.#databases.filter(({ isOpen }) => isOpen), database];
    return database;
  }

  withDatabaseCopy<T>(bytes: Uint8Array, use: (database: DatabaseSync) => T): T {
    using database = new DatabaseSync(":memory:") as DatabaseSync & { deserialize(bytes: Uint8Array): void };
    // These two bytes of the header choose the journal, and a database in memory cannot use WAL.
    database.deserialize(new Uint8Array(bytes).fill(1, 18, 20));
    database.exec("PRAGMA trusted_schema = OFF");
    return use(database);
  }

  async lock(name: string, waitMs = 0): Promise<(() => void) | undefined> {
    if (this.whyUnavailable() !== undefined) return () => {};
    const file = Deno.openSync(this.pathOf(name), { create: true, write: true });
    for (const deadline = Date.now() + waitMs; !file.tryLockSync(true);) {
      if (Date.now() >= deadline) return void file.close();
      await new Promise((resume) => setTimeout(resume, LOCK_POLL_MS));
    }
    return () => file[Symbol.dispose]();
  }

  pathOf(name: string): string {
    if (/[\\/]|^\.*$/.test(name)) throw new Error(`"${name}" is not a plain file name`);
    return join(this.folder, name);
  }

  /** Why a write could not reach `target`, which is the store or a folder in it, or could leave the store. */
  whyUnsafe(target: string = this.folder): string | undefined {
    let path = this.folder;
    if ((["read", "write"] as const).some((name) => Deno.permissions.querySync({ name, path }).state !== "granted")) {
      return `${this.#name} is out of the program's reach from this folder (--allow-read, --allow-write)`;
    }
    try {
      for (const step of ["", ...relative(path, target).split(sep).filter(Boolean)]) {
        const stat = statOf(path = join(path, step));
        if (!stat) return undefined;
        if (!stat.isDirectory) return `${basename(path)} is ${stat.isSymlink ? "a symlink" : "not a folder"}`;
        if ([...Deno.readDirSync(path)].some((entry) => entry.isSymlink)) return `${this.#name} holds a symlink`;
      }
    } catch (error) {
      return `${this.#name} cannot be read: ${causeOf(error)}`;
    }
  }

  /** Makes the folder, which ignores itself in git, or says why it cannot. */
  create(): string | undefined {
    try {
      Deno.mkdirSync(this.folder, { recursive: true });
      // Opening it also shows whether a folder that was there already can be written.
      using file = Deno.openSync(this.pathOf(".gitignore"), { create: true, write: true });
      if (file.statSync().size === 0) file.writeSync(new TextEncoder().encode(IGNORE_EVERYTHING));
    } catch (error) {
      return `${this.#name} cannot be written: ${causeOf(error)}`;
    }
  }

  close(): void {
    for (const database of this.#databases) if (database.isOpen) database.close();
  }

  #whyRefused(): string | undefined {
    return this.refusal ?? this.whyUnsafe();
  }

  #usablePath(name: string): string {
    const reason = this.whyUnavailable();
    if (reason === undefined) return this.pathOf(name);
    throw new UserError(`Cannot use the store: ${reason}`, {
      hint: `Run at the root of a writable checkout, where ${STORE_NAME} is an untracked folder`,
    });
  }
}

/** The system's words for a failure, without the absolute path that Deno adds. */
export function causeOf(error: unknown): string {
  return (error as Error).message.replace(/ \(os error [^]*/, "").toLowerCase();
}

function statOf(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.lstatSync(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}

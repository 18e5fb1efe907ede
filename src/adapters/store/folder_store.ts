import { DatabaseSync } from "node:sqlite";
import type { Store } from "../../app/workspace.ts";
import { UserError } from "../../model/user_error.ts";
import { openSqlite } from "./sqlite.ts";
import { STORE_NAME } from "./store_name.ts";

const IGNORE_EVERYTHING = "*\n";
const BUSY_TIMEOUT_MS = 30_000;
const LOCK_POLL_MS = 20;

/** The `.impactweave` folder at a root. */
export class FolderStore implements Store {
  readonly folder: string;
  readonly #databases = new Set<DatabaseSync>();

  /** `refusal` is a reason, known to the caller, not to use it. */
  constructor(root: string, readonly refusal?: string) {
    this.folder = `${root}/${STORE_NAME}`;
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
    this.#databases.add(database);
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
    return `${this.folder}/${name}`;
  }

  /** Why a write could not reach the folder, or could leave it. */
  whyUnsafe(): string | undefined {
    const path = this.folder;
    if ((["read", "write"] as const).some((name) => Deno.permissions.querySync({ name, path }).state !== "granted")) {
      return `the program may not read and write the root's ${STORE_NAME} from this folder`;
    }
    try {
      const stat = statOf(path);
      if (stat && !stat.isDirectory) return `${STORE_NAME} is ${stat.isSymlink ? "a symlink" : "not a folder"}`;
      if (stat && holdsSymlink(path)) return `${STORE_NAME} holds a symlink`;
    } catch (error) {
      return `${STORE_NAME} cannot be read: ${causeOf(error)}`;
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
      return `${STORE_NAME} cannot be written: ${causeOf(error)}`;
    }
  }

  close(): void {
    for (const database of this.#databases) if (database.isOpen) database.close();
    this.#databases.clear();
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

function holdsSymlink(folder: string): boolean {
  return [...Deno.readDirSync(folder)].some((entry) =>
    entry.isSymlink || (entry.isDirectory && holdsSymlink(`${folder}/${entry.name}`))
  );
}

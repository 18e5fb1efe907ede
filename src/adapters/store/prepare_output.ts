import { dirname, join, resolve, sep } from "node:path";
import { UserError } from "../../model/user_error.ts";
import { causeOf, type FolderStore } from "./folder_store.ts";
import { STORE_NAME } from "./store_name.ts";

/** Fails now if `typed` cannot be written, and gives the function that replaces it. */
export async function prepareOutput(typed: string, store: FolderStore): Promise<(text: string) => Promise<void>> {
  const refuse = (cause: string) =>
    new UserError(`Cannot write ${JSON.stringify(typed)}: ${cause}`, {
      hint: `Redirect the output with \`> FILE\`, or give a path in ${STORE_NAME}/`,
    });
  const attempt = async (write: () => Promise<void>) => {
    await write().catch((error) => {
      throw refuse(causeOf(error));
    });
  };
  const path = resolve(Deno.cwd(), typed);
  const folder = dirname(path);
  if (typed === "" || /[\\/]$/.test(typed) || isFolder(path)) throw refuse("it is not the name of a file");
  if (/^\/(dev|proc)\//.test(path) && !path.startsWith("/dev/shm/")) throw refuse("it is not a regular file");

  if (path.startsWith(store.folder + sep)) {
    const problem = store.whyUnsafe(folder) ?? store.create();
    if (problem) throw refuse(problem);
    if (folder === store.folder && /\.db(-wal|-shm)?$|[\\/]\.gitignore$/.test(path)) {
      throw refuse("the store keeps its own data under that name");
    }
    await attempt(() => Deno.mkdir(folder, { recursive: true }));
  } else if (!mayWrite(folder) && mayWrite(path)) {
    // With leave to write this file alone, there can be no temporary one beside it.
    return (text) => attempt(() => Deno.writeTextFile(path, text));
  } else if ((await Deno.permissions.request({ name: "write", path: folder })).state !== "granted") {
    throw refuse(`the program may write only in ${STORE_NAME}`);
  }

  const temporary = join(folder, `.${crypto.randomUUID()}.tmp`);
  const withTemporary = (text: string, finish: () => Promise<void>) =>
    attempt(async () => {
      try {
        await Deno.writeTextFile(temporary, text, { createNew: true });
        await finish();
      } finally {
        await Deno.remove(temporary).catch(() => {});
      }
    });
  await withTemporary("", () => Promise.resolve());
  return (text) => withTemporary(text, () => Deno.rename(temporary, path));
}

function mayWrite(path: string): boolean {
  return Deno.permissions.querySync({ name: "write", path }).state === "granted";
}

function isFolder(path: string): boolean {
  try {
    return Deno.permissions.querySync({ name: "read", path }).state === "granted" && Deno.statSync(path).isDirectory;
  } catch {
    return false;
  }
}

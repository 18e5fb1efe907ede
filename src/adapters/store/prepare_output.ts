import { dirname, join, resolve } from "node:path";
import { pathInside } from "../../app/path_inside.ts";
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

  const inStore = pathInside(store.folder, path);
  if (inStore) {
    const problem = store.whyUnsafe(folder) ?? store.create();
    if (problem) throw refuse(problem);
    if (/^([^/]*\.db(-wal|-shm)?|\.gitignore)$/i.test(inStore)) {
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

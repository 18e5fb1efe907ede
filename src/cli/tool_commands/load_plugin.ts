import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { UserError } from "../../model/user_error.ts";

/** Runs a module that the user named, with the program's own permissions. */
export async function loadPlugin(file: string): Promise<void> {
  const path = resolve(Deno.cwd(), file);
  try {
    await import(pathToFileURL(path).href);
  } catch (cause) {
    const mayRead = Deno.permissions.querySync({ name: "read", path }).state === "granted";
    throw new UserError(`Cannot load the plug-in ${JSON.stringify(file)}: ${(cause as Error).message}`, {
      hint: mayRead ? undefined : `Add it to Deno's permissions: --allow-read=.impactweave,${file}`,
      cause,
    });
  }
}

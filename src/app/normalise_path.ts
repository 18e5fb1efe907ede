import { joinPaths } from "../model/paths.ts";
import { UserError } from "../model/user_error.ts";
import { isAbsolutePath } from "./path_inside.ts";

/** A path that a user typed in `folder`, as a repository path. The root itself is "". */
export function normalisePath(typed: string, folder = ""): string {
  const refuse = (cause: string) =>
    new UserError(`Cannot use the path ${JSON.stringify(typed)}: ${cause}`, {
      hint: "Give a path inside the repository, such as src/cart.py",
    });
  if (typed === "") throw refuse("it is empty");
  if (typed.includes("\0")) throw refuse("it holds a NUL byte");
  const slashed = typed.replaceAll("\\", "/");
  if (isAbsolutePath(typed)) throw refuse("it is absolute");
  const path = joinPaths(folder, slashed);
  if (path === ".." || path.startsWith("../")) throw refuse("it leaves the repository");
  return path;
}

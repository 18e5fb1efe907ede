import { UserError } from "../model/user_error.ts";

/** Git is missing, hung or failed, or the folder is no repository. */
export class GitError extends UserError {
  override readonly name: string = "GitError";
}

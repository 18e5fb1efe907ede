import { UserError } from "../../model/user_error.ts";
import { GitError } from "../git_error.ts";
import type { Failure } from "./tool.ts";

/** A sound call that has no answer. It becomes a result with this status. */
export class ToolFailure extends UserError {
  override readonly name: string = "ToolFailure";

  constructor(readonly status: Failure["status"], message: string, hint?: string) {
    super(message, { hint });
  }

  static noData(): ToolFailure {
    return new ToolFailure("no_data", "Nothing has been indexed yet", "Run analyze, or leave auto_update on");
  }

  static noSuchPath(path: string, kind: "file" | "folder"): ToolFailure {
    return new ToolFailure("not_found", `The repository has no ${kind} ${JSON.stringify(path)}`);
  }
}

/** Whatever was thrown, as a result. */
export function failureOf(error: unknown): Failure {
  const status = error instanceof ToolFailure ? error.status : error instanceof GitError ? "git_error" : "error";
  if (error instanceof UserError) return { status, message: error.message, ...error.hint ? { hint: error.hint } : {} };
  return { status, message: `Unexpected failure: ${error instanceof Error ? error.message : error}` };
}

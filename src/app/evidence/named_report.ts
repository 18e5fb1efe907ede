import { createHash } from "node:crypto";
import { dirname, relative, resolve } from "node:path";
import type { Origin } from "../../evidence/path_matcher.ts";
import { readReport } from "../../evidence/read_report.ts";
import { type Report, ReportFault } from "../../evidence/report.ts";
import { joinPaths } from "../../model/paths.ts";
import { UserError } from "../../model/user_error.ts";
import type { Workspace } from "../workspace.ts";

export interface NamedReport<R extends Report = Report> {
  /** As the user typed it. */
  readonly name: string;
  readonly report: R;
  /** The SHA-256 of the file. */
  readonly digest: string;
  readonly origin: Origin;
}

/** Reads a whole report, or refuses it with the cause. */
export async function readNamedReport(workspace: Workspace, name: string): Promise<NamedReport> {
  const hash = createHash("sha256");
  async function* hashed() {
    for await (const piece of workspace.streamFile(name)) {
      hash.update(piece);
      yield piece;
    }
  }
  try {
    const report = await readReport(hashed(), (bytes, use) => workspace.store.withDatabaseCopy(bytes, use));
    return { name, report, digest: hash.digest("hex"), origin: originOf(workspace, name) };
  } catch (error) {
    if (!(error instanceof ReportFault)) throw error;
    const hint = error.message.includes("cut short")
      ? "Check that the run which wrote it had ended"
      : "Give the file as the runner or the coverage tool wrote it";
    throw new UserError(`Cannot read the report ${JSON.stringify(name)}: ${error.message}`, { hint });
  }
}

/** The same, where only one kind of report makes sense. */
export async function readReportOfKind<K extends Report["kind"]>(
  workspace: Workspace,
  name: string,
  kind: K,
): Promise<NamedReport<Extract<Report, { kind: K }>>> {
  const named = await readNamedReport(workspace, name);
  if (named.report.kind === kind) return named as NamedReport<Extract<Report, { kind: K }>>;
  throw new UserError(`Cannot use ${JSON.stringify(name)} here: it holds ${named.report.kind}, not ${kind}`, {
    hint: kind === "results" ? "Give a JUnit XML report" : "Give LCOV, Cobertura, a Go profile or coverage.py's data",
  });
}

export function originOf({ root, prefix }: Workspace, name: string): Origin {
  const folder = joinPaths(relative(root, dirname(resolve(name))).replaceAll("\\", "/"));
  return { root, near: folder === "" || folder.startsWith("..") ? prefix : folder };
}

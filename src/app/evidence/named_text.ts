import { parseJson } from "../../evidence/readers/parse_json.ts";
import { ReportFault } from "../../evidence/report.ts";
import { UserError } from "../../model/user_error.ts";
import type { Workspace } from "../workspace.ts";

const LARGEST_BYTES = 256 * 2 ** 20;

/** A file that the user names. `what` it is goes into messages: `the plan`. */
export async function readTextFile(workspace: Workspace, name: string, what: string): Promise<string> {
  const bytes = await workspace.readFile(name, { maxBytes: LARGEST_BYTES });
  if (bytes && !bytes.includes(0)) return new TextDecoder().decode(bytes);
  const cause = bytes ? "it is not UTF-8 text, and may be UTF-16" : "no such file";
  throw new UserError(`Cannot read ${what} in ${JSON.stringify(name)}: ${cause}`);
}

export async function readJsonFile(workspace: Workspace, name: string, what: string, hint: string): Promise<unknown> {
  const text = await readTextFile(workspace, name, what);
  try {
    return parseJson(text);
  } catch (error) {
    if (!(error instanceof ReportFault)) throw error;
    throw new UserError(`Cannot read ${what} in ${JSON.stringify(name)}: ${error.message}`, { hint });
  }
}

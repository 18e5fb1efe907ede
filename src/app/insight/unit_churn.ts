import type { CodeUnit } from "../../insight/code_file.ts";
import { LineHistory, type LineRange, type RangeLog } from "../history/line_history.ts";
import type { KnownHistory } from "../history/history_reader.ts";
import type { ToolContext } from "../tools/tool.ts";
import { warmIndex } from "../tools/warm_index.ts";
import { CodeFiles } from "./code_files.ts";
import { snapshotToQuery } from "./indexed_state.ts";
import { wholeVersions } from "./whole_versions.ts";

/** For each file, its units as HEAD has them, with the commits that changed each. Later edits move no line here. */
export async function unitLogs(
  context: ToolContext,
  known: KnownHistory,
  paths: readonly string[],
): Promise<Map<string, { unit: CodeUnit; log: RangeLog }[]>> {
  const { checkout, checkout: { workspace } } = context;
  const versions = await wholeVersions(context, paths.map((path) => [path, known.history.headBlob(path)]));
  const files = await checkout.warm(CodeFiles).of(warmIndex(context), versions, { remembers: false });
  const ranges = [...files].map(([path, { units }]) =>
    [path, units.map(({ line, endLine }): LineRange => [line, endLine])] as const
  );
  const logs = await new LineHistory(workspace, known, context).logsOf(new Map(ranges));
  return new Map(
    [...files].map(([path, { units }]) => [path, units.map((unit, at) => ({ unit, log: logs.get(path)![at] }))]),
  );
}

/** The units that a file has now. */
export async function currentUnits(
  context: ToolContext,
  args: { file_path: string; auto_update: boolean },
): Promise<readonly CodeUnit[]> {
  const { checkout } = context;
  const { tree, edits } = await snapshotToQuery(context, args);
  const version = edits.has(args.file_path)
    ? edits.get(args.file_path)
    : (await checkout.workspace.objects.listTree(tree)).get(args.file_path);
  const files = await checkout.warm(CodeFiles).of(warmIndex(context), version ? [[args.file_path, version]] : []);
  return files.get(args.file_path)?.units ?? [];
}

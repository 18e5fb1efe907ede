import type { ShortBlob } from "../../insight/history/commit.ts";
import type { FileVersion } from "../../model/snapshot.ts";
import { gitLines } from "../history/git_output.ts";
import type { ToolContext } from "../tools/tool.ts";

/** The whole id of each short one, or nothing where the clone lacks it. */
class WholeIds extends Map<ShortBlob, string | undefined> {
  constructor() {
    super();
  }
}

/** History's versions of files, as the index names them. Those that the clone lacks are left out. */
export async function wholeVersions(
  { checkout }: ToolContext,
  versions: readonly (readonly [path: string, blob: ShortBlob])[],
): Promise<[string, FileVersion][]> {
  const ids = checkout.warm(WholeIds);
  const unknown = [...new Set(versions.map(([, blob]) => blob))].filter((blob) => blob !== "" && !ids.has(blob));
  if (unknown.length > 0) {
    const input = `${unknown.join("\n")}\n`;
    const lines = await gitLines(checkout.workspace.git, ["cat-file", "--batch-check=%(objectname)"], { input });
    unknown.forEach((blob, at) => ids.set(blob, lines[at].includes(" ") ? undefined : lines[at]));
  }
  return versions.flatMap(([path, short]) => {
    const blob = ids.get(short);
    return blob ? [[path, { blob, mode: "100644" }]] : [];
  });
}

import type { Graph } from "../../graph/graph.ts";
import { type CodeFile, codeFile, type CodeUnit } from "../../insight/code_file.ts";
import type { FileVersion } from "../../model/snapshot.ts";
import { UserError } from "../../model/user_error.ts";
import type { CodeIndex } from "../code_index.ts";
import { extractorFor, type UnitExtractor } from "../extractor_plugins.ts";
import type { Workspace } from "../workspace.ts";

type SourceVersion = readonly [path: string, version: FileVersion];

/** The units and tests of versions of source files. It remembers each path's latest. */
export class CodeFiles {
  readonly #known = new Map<string, { blob: string; extractor: UnitExtractor | undefined; file: CodeFile }>();

  constructor(readonly workspace: Workspace) {}

  /** By path. A version that cannot be had is left out. */
  async of(
    index: CodeIndex,
    versions: readonly SourceVersion[],
    { remembers = true } = {},
  ): Promise<Map<string, CodeFile>> {
    const files = new Map<string, CodeFile>();
    const unknown = versions.filter(([path, { blob }]) => {
      const known = this.#known.get(path);
      if (known?.blob !== blob || known.extractor !== extractorFor(path)) return true;
      files.set(path, known.file);
    });
    const forPlugins = unknown.filter(([path]) => extractorFor(path)).map(([, { blob }]) => blob);
    const contents = forPlugins.length === 0 ? undefined : await this.workspace.objects.readBlobs(forPlugins);
    (await index.factsOfVersions(unknown)).forEach((facts, at) => {
      const [path, { blob }] = unknown[at];
      if (!facts) return;
      const [extractor, content] = [extractorFor(path), contents?.get(blob)];
      const file = codeFile(path, facts, extractor && content && extract(extractor, path, content));
      files.set(path, file);
      if (remembers) this.#known.set(path, { blob, extractor, file });
    });
    return files;
  }
}

export function sourceVersionsOf(graph: Graph): SourceVersion[] {
  return [...graph.ledger().files].filter(([, entry]) => entry.source);
}

function extract(extractor: UnitExtractor, path: string, content: Uint8Array): CodeUnit[] {
  try {
    return extractor(path, new TextDecoder().decode(content)).map(({ name, unit_type, line_start, line_end }) => {
      const hasLines = Number.isInteger(line_start) && Number.isInteger(line_end) && 1 <= line_start &&
        line_start <= line_end;
      if (typeof name === "string" && typeof unit_type === "string" && hasLines) {
        return { name, type: unit_type, line: line_start, endLine: line_end };
      }
      throw new Error("a unit needs a name, a unit_type, and a line_start and line_end from 1");
    });
  } catch (cause) {
    throw new UserError(`The plug-in failed on ${JSON.stringify(path)}: ${(cause as Error).message}`, { cause });
  }
}

import { type GoModules, modulePathIn } from "../../evidence/go_modules.ts";
import { CaseLocator } from "../../evidence/locate_cases.ts";
import type { Source } from "../../evidence/measurement.ts";
import { folderOf, nameOf } from "../../model/paths.ts";
import { type FileVersion, isRegularFile, type Snapshot } from "../../model/snapshot.ts";
import type { CodeIndex } from "../code_index.ts";
import type { Workspace } from "../workspace.ts";

/** What working with evidence needs from its caller. */
export interface EvidenceContext {
  readonly workspace: Workspace;
  readonly index: CodeIndex;
  /** Told of trouble that does not stop the answer, such as records that cannot be read. */
  readonly warn?: (message: string) => void;
}

/** The files of one snapshot, for matching reports against. */
export class SnapshotSources {
  private constructor(
    readonly context: EvidenceContext,
    readonly snapshot: Snapshot,
    readonly files: ReadonlyMap<string, FileVersion>,
  ) {}

  static async open(context: EvidenceContext, snapshot: Snapshot): Promise<SnapshotSources> {
    const { isRepository, objects } = context.workspace;
    const files = new Map(isRepository ? await objects.listTree(snapshot.tree) : []);
    for (const [path, version] of snapshot.edits) version ? files.set(path, version) : files.delete(path);
    return new SnapshotSources(context, snapshot, files);
  }

  async testFiles(): Promise<readonly string[]> {
    if (!this.context.workspace.isRepository) return [];
    return (await this.context.index.analyse({ base: this.snapshot, head: this.snapshot, files: [] })).impact.tests;
  }

  read(paths: Iterable<string>): Promise<Map<string, Source>> {
    return readSources(this.context, [...paths].map((path) => [path, this.files.get(path)]));
  }

  async goModules(): Promise<GoModules> {
    const modules = await this.read([...this.files.keys()].filter((path) => nameOf(path) === "go.mod"));
    return new Map([...modules].map(([path, { lines }]) => [modulePathIn(lines.join("\n")) ?? "", folderOf(path)]));
  }

  async locatorOf(tests: readonly string[]): Promise<CaseLocator> {
    return new CaseLocator({
      files: tests,
      goModules: await this.goModules(),
      factsOf: async (paths) =>
        new Map([...await this.read(paths)].flatMap(([path, { facts }]) => facts ? [[path, facts]] : [])),
    });
  }
}

/** The text and facts of each version that has content here, in one batch. */
export async function readSources(
  { workspace, index }: EvidenceContext,
  versions: readonly (readonly [path: string, version: FileVersion | undefined])[],
): Promise<Map<string, Source>> {
  const wanted = versions.flatMap(([path, version]) => version && isRegularFile(version) ? [{ path, ...version }] : []);
  if (wanted.length === 0) return new Map();
  const contents = await workspace.objects.readBlobs(wanted.map(({ blob }) => blob));
  const present = wanted.filter(({ blob }) => contents.has(blob));
  const facts = await index.factsOfVersions(present.map(({ path, ...version }) => [path, version]));
  const decoder = new TextDecoder();
  return new Map(
    present.map((
      { path, blob },
      at,
    ) => [path, { blob, lines: decoder.decode(contents.get(blob)).split(/\r?\n/), facts: facts[at] }]),
  );
}

import type { FileEdit, JudgeContext } from "../../languages/language.ts";
import { dialectOf } from "../../languages/registry.ts";
import type { ChangedUnit } from "../../model/impact.ts";
import { type FileChange, isRegularFile, SUBMODULE } from "../../model/snapshot.ts";
import type { Comparison } from "../comparison.ts";
import { projectReadsOf, runnersOf, testsOf } from "../graph.ts";
import { Projects } from "../link/open_projects.ts";
import { isSource } from "../link/update_ledger.ts";
import { Kind } from "../node_table.ts";
import { diffImports } from "./diff_imports.ts";
import { isImage, isToolSettings } from "./file_kinds.ts";
import { type Judgement, seedData, seedOther } from "./seed_other.ts";
import { seedSource } from "./seed_source.ts";
import { fileStep, type Seed, Seeds } from "./seeds.ts";

export interface SeededChange {
  readonly seeds: Seed[];
  readonly judgements: Map<string, Judgement>;
  readonly units: ChangedUnit[];
}

/** Finds every node that the changed files touch. */
export async function seedChange(files: readonly FileChange[], comparison: Comparison): Promise<SeededChange> {
  const seeded: SeededChange = { seeds: [], judgements: new Map(), units: [] };
  const others = files.filter((file) => !isSourceChange(file));
  const edits = await editsOf(others, comparison);
  const context = judgeContext(comparison, files);
  for (const file of files) {
    const { path, before, after } = file;
    const seeds = new Seeds(comparison.nodes, path);
    let judgement: Judgement;
    if ([before, after].some((version) => version && !isRegularFile(version))) {
      const what = (before ?? after)!.mode === SUBMODULE ? "a submodule" : "a symlink";
      judgement = isToolSettings(path)
        ? seedData(path, comparison, seeds)
        : { finding: { kind: "unknown", reason: `${what}, behind which anything may have changed` } };
    } else if (isSourceChange(file)) {
      const units = seedSource(file, comparison, seeds);
      for (const unit of units) seeded.units.push(unit);
      const { runners } = comparison.head.projects[dialectOf(path)!.language.name] ?? { runners: [] };
      const reason = units.length === 0 ? "only comments or layout changed" : "followed through the code";
      // Source that no runner of its own language tests may still be served, built or run by another's.
      const isUntested = units.length > 0 && runners.every(({ tests }) => tests.length === 0);
      judgement = isUntested ? seedData(path, comparison, seeds) : { finding: { kind: "code", reason } };
    } else judgement = await seedOther(edits.get(path)!, comparison, context, seeds);
    seeded.judgements.set(path, judgement);
    for (const seed of seeds.list) seeded.seeds.push(seed);
  }
  seedConsequences(files, comparison, seeded.seeds);
  return seeded;
}

function isSourceChange({ path, before, after }: FileChange): boolean {
  return isSource(path, before) || isSource(path, after);
}

/** Seeds what the change does to files that it does not edit: imports that resolve anew, and files that become tests. */
function seedConsequences(files: readonly FileChange[], { update, nodes, base, head }: Comparison, list: Seed[]): void {
  if (!update) return;
  const reads = projectReadsOf(head);
  const structural = files.filter(({ path, before, after }) => !before || !after || reads.has(path));
  const changed = new Set(files.map(({ path }) => path));
  const fallback = (structural.find(({ path }) => reads.has(path)) ?? structural[0] ?? files[0])?.path;
  if (fallback === undefined) return;
  for (const path of update.resolvedAnew) {
    const targets = [update.before, update.after].flatMap(({ ledger }) =>
      ledger.files.get(path)!.source!.targets.flat()
    );
    const paths = new Set(targets.flatMap((target) => "path" in target ? target.path : []));
    const cause = structural.find((file) => paths.has(file.path))?.path ?? fallback;
    const seeds = new Seeds(nodes, cause);
    diffImports(path, update.before, update.after, seeds);
    for (const seed of seeds.list) list.push({ ...seed, tail: [...seed.tail, fileStep(cause)] });
  }
  const known = new Set(testsOf(base));
  for (const path of testsOf(head).filter((path) => !known.has(path))) {
    new Seeds(nodes, changed.has(path) ? path : fallback, list).addIn(Kind.Test, path, "", "is new");
  }
}

async function editsOf(files: readonly FileChange[], { sources }: Comparison): Promise<Map<string, FileEdit>> {
  const readable = files.filter(({ path }) => !isImage(path)).flatMap(({ before, after }) => [before, after])
    .flatMap((version) => version && isRegularFile(version) ? version.blob : []);
  const contents = readable.length === 0 ? new Map<string, Uint8Array>() : await sources.read(readable);
  const decoder = new TextDecoder();
  return new Map(files.map(({ path, before, after, whole }) => [path, {
    path,
    // Most of these files are never looked into.
    get before(): string | undefined {
      return before && decoder.decode(contents.get(before.blob));
    },
    get after(): string | undefined {
      return after && decoder.decode(contents.get(after.blob));
    },
    whole: !!whole || [before, after].some((version) => version && !contents.has(version.blob)),
  }]));
}

function judgeContext(comparison: Comparison, files: readonly FileChange[]): JudgeContext {
  const { nodes, base, head, sources } = comparison;
  let packages: Set<string> | undefined;
  return {
    runners: runnersOf(head),
    importedPackages: () =>
      packages ??= new Set(
        nodes.ofKind(Kind.Package).filter((node) => comparison.sourcesOf(node).length > 0).map((node) =>
          nodes.label(node)
        ),
      ),
    read(side: "base" | "head", paths: Iterable<string>): Promise<Map<string, string>> {
      const entries = new Map((side === "base" ? base : head).ledger().files);
      // Where the base's graph serves for both sides, it has the old versions of edited files.
      for (const { path, after } of side === "head" ? files : []) if (after) entries.set(path, after);
      return new Projects(entries, sources).read(paths);
    },
  };
}

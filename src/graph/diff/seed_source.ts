import { dialectOf } from "../../languages/registry.ts";
import type { ChangedUnit } from "../../model/impact.ts";
import { extensionOf } from "../../model/paths.ts";
import type { FileChange } from "../../model/snapshot.ts";
import type { Comparison } from "../comparison.ts";
import { FileScope } from "../link/file_scope.ts";
import { isSource } from "../link/update_ledger.ts";
import { Kind } from "../node_table.ts";
import { diffImports } from "./diff_imports.ts";
import { diffUnits, seedMissing } from "./diff_units.ts";
import { isInTestFolder } from "./file_kinds.ts";
import { runsOtherCode } from "./load_steps.ts";
import { fileStep, type Seeds } from "./seeds.ts";

/** Seeds what a change to a source file touches, and lists its changed units. */
export function seedSource(change: FileChange, comparison: Comparison, seeds: Seeds): ChangedUnit[] {
  const { path } = change;
  const { update, sources } = comparison;
  const [before, after] = [change.before, change.after].map((version) =>
    isSource(path, version) ? new FileScope(path, sources.factsOf(path, version)) : undefined
  );
  const isWhole = !!change.whole || (!!before && !!after && change.before!.mode !== change.after!.mode);
  // The importers of a deleted file find that out as their imports resolve anew. Roots and hooks have no import.
  const isLoadNoticed = !update || runsOtherCode(path, update.before, update.after) ||
    (!after && isRoot(path, comparison));
  const units = diffUnits(before, after, { isWhole, isLoadNoticed }, seeds);
  if (
    update && diffImports(path, update.before, update.after, seeds, (node) => comparison.sourcesOf(node)) &&
    !units.some(({ kind }) => kind === "module")
  ) {
    units.unshift({ path, name: "", kind: "module", change: !before ? "added" : "edited", line: 1 });
  }
  if (!before || !after) {
    seeds.addIn(Kind.Whole, path, "", `may use anything in ${path}, which ${after ? "is new" : "was deleted"}`);
    // A file or its folder may be a name in the module above, as in `from shop import tax`.
    for (const name of path.slice(0, -extensionOf(path).length).split("/").slice(-2)) seedMissing(path, name, 1, seeds);
  }
  if (seeds.list.some(({ node }) => comparison.nodes.kind(node) !== Kind.Types) && comparison.tests.has(path)) {
    seeds.addIn(Kind.Test, path, "", before ? "was edited" : "is new");
  }
  seedSourceAsData(path, comparison, seeds);
  return units;
}

/** Whether a runner or a framework loads the file, and not only other code. */
function isRoot(path: string, comparison: Comparison): boolean {
  const { nodes } = comparison;
  return comparison.sourcesOf(nodes.findIn(Kind.Load, path)).some((node) =>
    nodes.kind(node) === Kind.Test || nodes.path(node) === ""
  );
}

/** Source is also data to a test that reads it: a linter's sample, or a check of the code's own text. */
function seedSourceAsData(path: string, comparison: Comparison, seeds: Seeds): void {
  const { nodes, tests } = comparison;
  const reason = `reads ${path}`;
  seeds.addGlobal(Kind.File, path, reason);
  const importers = comparison.sourcesOf(nodes.findIn(Kind.Load, path));
  const isCode = tests.has(path) ||
    importers.some((node) => nodes.path(node) !== path && nodes.kind(node) !== Kind.GroupLoad);
  const language = dialectOf(path)?.language;
  for (const { node, text, kind, isPlaced } of comparison.strings.matching(path)) {
    const hasExtension = text.endsWith(extensionOf(path));
    const namesIt = kind === "file" && hasExtension && (text.includes("/") || !isCode);
    if (!namesIt && (isCode ? kind !== "pattern" || !hasExtension : !isPlaced)) continue;
    // Folders and patterns in other code, such as a runner's own globs, say where source is and do not read it.
    for (const holder of comparison.sourcesOf(node)) {
      const holderPath = nodes.path(holder);
      const isTestCode = tests.has(holderPath) || isInTestFolder(holderPath);
      const isForeign = dialectOf(holderPath)?.language !== language && isPlaced;
      if (
        holderPath !== path &&
        (namesIt || isTestCode || (!isCode && (isForeign || isInTestFolder(path))))
      ) {
        seeds.add(holder, reason, [fileStep(path)]);
      }
    }
  }
}

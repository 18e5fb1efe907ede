import { folderOf, foldersAbove, joinPaths } from "../../model/paths.ts";
import type { Runner } from "../../model/runner.ts";
import type { FileEdit, FileRuling, JudgeContext } from "../language.ts";
import { changedPackages, type DependencyGraph, type LockfileReader } from "./dependency_graph.ts";
import { anyPackageUnder, packagesRuling } from "./dependency_ruling.ts";
import type { LockfileKind } from "./judge_lockfile.ts";
import { testsUnder } from "./tests_under.ts";

const SAMPLE_FOLDER = /(^|\/)(_*fixtures?_*|testdata|test_data|_*snapshots_*)\//;
const TEST_FOLDER = /(^|\/)(_*tests?_*|spec)\//;
const DOCS_FOLDER = /(^|\/)(docs?|documentation)\//;

export async function lockfileRuling(
  edit: FileEdit,
  kind: LockfileKind,
  context: JudgeContext,
): Promise<FileRuling | undefined> {
  const runners = context.runners.filter((runner) => runner.language === kind.language);
  const folder = kind.roams ? servedFolder(edit.path, runners) : folderOf(edit.path);
  // A sample project's lockfile is data to the tests around it, which may be in any language.
  if (SAMPLE_FOLDER.test(edit.path) || TEST_FOLDER.test(edit.path)) {
    if (testsUnder(folderOf(edit.path), runners).length === 0) return undefined;
  }
  const everything = (reason: string): FileRuling => ({
    reason,
    // Tests outside the folder get its packages too, through its source.
    affects: [...testsUnder(folder, runners), ...folder === "" ? [] : anyPackageUnder(folder, kind.language, context)],
  });

  if (!kind.format) return everything("is a lockfile whose packages we do not follow");
  if (edit.whole || edit.before === undefined || edit.after === undefined) {
    return everything("is a lockfile with no other version to compare");
  }
  const read = await kind.format.load();
  const before = await readSide(read, edit.before, "base", edit.path, context);
  const after = await readSide(read, edit.after, "head", edit.path, context);
  if (!before || !after) return everything("is a lockfile that cannot be read");
  if (before.settings !== after.settings) return everything("changes how every dependency is installed");

  const scope = { folder, loadedUnder: before.reachesOut || after.reachesOut ? "" : folder };
  const ruling = packagesRuling(kind.format.ecosystem, changedPackages(before, after), scope, context);
  if (String(before.ownVersions) === String(after.ownVersions)) return ruling;
  return {
    reason: ruling.affects.length > 0 ? ruling.reason : "changes the project's own version",
    affects: [...ruling.affects, { signal: "own-version" }],
  };
}

/** `ci/requirements.txt` serves the nearest folder above it that has tests. What the docs need serves none. */
function servedFolder(path: string, runners: readonly Runner[]): string {
  if (DOCS_FOLDER.test(path)) return folderOf(path);
  return foldersAbove(path).find((folder) => testsUnder(folder, runners).length > 0) ?? folderOf(path);
}

async function readSide(
  read: LockfileReader,
  text: string,
  side: "base" | "head",
  path: string,
  context: JudgeContext,
): Promise<DependencyGraph | undefined> {
  const beside = async (name: string) => {
    const wanted = joinPaths(folderOf(path), name);
    return (await context.read(side, [wanted])).get(wanted);
  };
  try {
    return await read(text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"), beside);
  } catch {
    // A merge conflict, or a newer format. Either way the caller widens.
    return undefined;
  }
}

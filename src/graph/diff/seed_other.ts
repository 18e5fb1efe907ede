import type { FileEdit, FileRuling, JudgeContext } from "../../languages/language.ts";
import { judgeLockfile } from "../../languages/lockfiles/judge_lockfile.ts";
import type { PathFinding } from "../../model/impact.ts";
import { foldersAbove, isUnder } from "../../model/paths.ts";
import { startingWith } from "../../model/sorted.ts";
import type { Comparison } from "../comparison.ts";
import { anchorKey } from "../link/link_project.ts";
import { Kind, NONE } from "../node_table.ts";
import {
  isAboutTheProject,
  isBesideTheProduct,
  isInTestFolder,
  isProse,
  isToolSettings,
  isUnreadableSource,
} from "./file_kinds.ts";
import { fileStep, type Seeds } from "./seeds.ts";

/** What a path was taken for. With `unlessUnreached`, that is the finding instead if no test reaches its seeds. */
export interface Judgement {
  readonly finding: PathFinding;
  readonly unlessUnreached?: PathFinding;
}

const UNKNOWN: PathFinding = { kind: "unknown", reason: "no code, runner or rule names this file" };

/** Seeds what a change to a file that is not source touches: by configuration, by strings, or else by its place. */
export async function seedOther(
  edit: FileEdit,
  comparison: Comparison,
  context: JudgeContext,
  seeds: Seeds,
): Promise<Judgement> {
  const rulings = await rulingsOn(edit, comparison, context);
  if (rulings.length === 0) return seedData(edit.path, comparison, seeds);
  // A ruling with a fallback is about data, which code may also read by a pattern or with its folder.
  const isData = rulings.some(({ otherwise }) => otherwise !== undefined);
  const isNamed = seedNamers(edit.path, comparison, seeds, isData) === "file";
  for (const { reason, affects, otherwise } of rulings) {
    for (const anchor of [...affects, ...isNamed ? [] : otherwise ?? []]) {
      seedAnchor(anchor, `depends on ${edit.path}, which ${reason}`, comparison, seeds);
    }
  }
  return { finding: { kind: "configuration", reason: rulings.map(({ reason }) => reason).join("; ") } };
}

/** The ladder for a file that no language has a rule for. */
export function seedData(path: string, comparison: Comparison, seeds: Seeds): Judgement {
  const isSettings = isToolSettings(path) && !isInTestFolder(path);
  const named = seedNamers(path, comparison, seeds, true);
  if (isUnreadableSource(path) && !isSettings && !isInTestFolder(path)) {
    return { finding: { kind: "unknown", reason: "source in a language that cannot be read" } };
  }
  const data: PathFinding = { kind: "data", reason: "code names it" };
  const isHarmless = isProse(path) || isSettings || isBesideTheProduct(path);
  const inert: PathFinding = {
    kind: "inert",
    reason: isSettings ? "settings of a tool that is not a test runner" : "documentation that no test reads",
  };
  const fallback = isHarmless ? inert : UNKNOWN;
  if (named === "file" && (isHarmless || !isInTestFolder(path))) {
    seedFolders(path, seeds, isHarmless);
    return { finding: data };
  }
  const home = isSettings || (isAboutTheProject(path) && !isInTestFolder(path)) ? undefined : homeOf(path, comparison);
  seedFolders(path, seeds, isHarmless && home === undefined);
  if (home === undefined || named === "file" || isInNamedFolder(path, home, comparison)) {
    return named ? { finding: data, unlessUnreached: named === "file" ? undefined : fallback } : { finding: fallback };
  }
  for (const source of sourcesUnder(home, comparison)) {
    seeds.addIn(Kind.Load, source, "", `loads ${source}, which may read ${path}`, [fileStep(path)]);
  }
  return { finding: { kind: "data", reason: `lies among the source in ${home}` }, unlessUnreached: fallback };
}

/** Whether code spells out the way to a folder of data, below `home`, that holds the file. */
function isInNamedFolder(path: string, home: string, comparison: Comparison): boolean {
  const folder = foldersAbove(path).findLast((each) => each.length > home.length);
  return folder !== undefined &&
    comparison.strings.matching(path).some(({ node, text }) =>
      `/${text}/`.includes(`/${folder}/`) && isUsedString(node, comparison)
    );
}

function isUsedString(node: number, comparison: Comparison): boolean {
  return comparison.sourcesOf(node).some((source) => comparison.nodes.kind(source) !== Kind.Path);
}

async function rulingsOn(edit: FileEdit, comparison: Comparison, context: JudgeContext): Promise<FileRuling[]> {
  const lockfile = await judgeLockfile(edit, context);
  if (lockfile) return [lockfile];
  const rulings: FileRuling[] = [];
  for (const language of comparison.projects.byLanguage.keys()) {
    const ruling = await (await comparison.projects.open(language)).project.judge?.(edit, context);
    if (ruling) rulings.push(ruling);
  }
  return rulings;
}

function seedAnchor(anchor: FileRuling["affects"][number], reason: string, comparison: Comparison, seeds: Seeds): void {
  const { nodes } = comparison;
  const tail = [fileStep(seeds.path)];
  if ("package" in anchor) {
    const node = nodes.find(Kind.Package, NONE, anchor.package);
    const under = "under" in anchor ? anchor.under : undefined;
    seeds.add(node, reason, tail, under);
    for (const importer of under ? comparison.sourcesOf(node) : []) {
      if (isUnder(nodes.path(importer), under!)) seeds.add(importer, reason, tail);
    }
  } else if ("member" in anchor) {
    for (const language of nodes.ofKind(Kind.Owner)) {
      seeds.add(nodes.find(Kind.Touched, language, anchor.member), reason, tail);
    }
  } else if ("under" in anchor) {
    seeds.addGlobal(Kind.Under, anchor.under, reason, tail);
    for (const source of sourcesUnder(anchor.under, comparison)) seeds.addIn(Kind.Load, source, "", reason, tail);
  } else seeds.add(nodes.find(...anchorKey(anchor, (path) => nodes.find(Kind.File, NONE, path))), reason, tail);
}

/** Seeds the imports and strings that name the file, and says how closely the best of them does. */
function seedNamers(
  path: string,
  comparison: Comparison,
  seeds: Seeds,
  loosely: boolean,
): "file" | "place" | undefined {
  const { nodes, strings } = comparison;
  const reason = `reads ${path}`;
  const isUsed = (node: number): boolean => isUsedString(node, comparison);
  let best: "file" | "place" | undefined;
  for (const alias of aliasesOf(path, comparison)) {
    const file = nodes.find(Kind.File, NONE, alias);
    const tail = alias === path ? [] : [fileStep(path)];
    seeds.add(file, reason, tail);
    for (const node of strings.absentAt(alias)) seeds.add(node, reason, [fileStep(path)]);
    // Every file has edges from the nodes for loading it and using it whole, if those exist at all.
    const users = comparison.sourcesOf(file).filter((node) => nodes.path(node) !== alias || isUsed(node));
    if (users.some((node) => nodes.kind(node) !== Kind.Path)) best = "file";
    for (const { node, kind, isPlaced, text } of strings.matching(alias)) {
      if (!isUsed(node) || (kind !== "file" && !loosely)) continue;
      // `*.md` in a formatter's code is no sign that a test reads the changelog, nor is `docs` in a list of folders.
      if (!isPlaced && (isAboutTheProject(path) || isToolSettings(path)) && !holdsTestCode(node, comparison)) continue;
      // A route or a key that is spelled like a folder does not lead into the settings of other tools.
      if (kind === "folder" && isToolSettings(path) && !text.includes(path.split("/")[0])) continue;
      seeds.add(node, reason, [fileStep(path)]);
      if (kind === "file") best = "file";
      else if (isPlaced) best ??= "place";
    }
  }
  return best;
}

function holdsTestCode(node: number, comparison: Comparison): boolean {
  return comparison.sourcesOf(node).some((holder) => comparison.tests.has(comparison.nodes.path(holder)));
}

/** Seeds those who may use any file in a folder above. */
function seedFolders(path: string, seeds: Seeds, isHarmless: boolean): void {
  for (const folder of foldersAbove(path)) {
    if (isHarmless && (folder === "" || isAboutTheProject(path) || isToolSettings(path))) continue;
    seeds.addGlobal(Kind.Under, folder, `may use any file in ${folder || "the repository"}`, [fileStep(path)]);
  }
}

/** The path, and what it is also called through symlinks. */
function aliasesOf(path: string, comparison: Comparison): string[] {
  const links = comparison.head.symlinks.filter(([, target]) =>
    path === target || (target !== "" && isUnder(path, target))
  );
  return [path, ...links.map(([link, target]) => link + path.slice(target.length))];
}

/** The nearest folder above the path, short of the root, that has source in it or below it. */
function homeOf(path: string, comparison: Comparison): string | undefined {
  const tested = [...comparison.projects.byLanguage]
    .filter(([{ name }]) => comparison.head.projects[name]?.runners.some(({ tests }) => tests.length > 0));
  return foldersAbove(path).slice(0, -1).find((folder) =>
    tested.some(([, paths]) => folder === "" ? paths : startingWith(paths, `${folder}/`).length > 0)
  );
}

function sourcesUnder(folder: string, comparison: Comparison): string[] {
  return [...comparison.projects.byLanguage.values()].flatMap((paths) =>
    folder === "" ? paths : startingWith(paths, `${folder}/`)
  );
}

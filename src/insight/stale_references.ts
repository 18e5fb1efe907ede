import { dialectOf } from "../languages/registry.ts";
import { compareText } from "../model/collections.ts";
import { extensionOf, folderOf, joinPaths, nameOf } from "../model/paths.ts";
import { testIdOf } from "../model/test_id.ts";
import { type CodeUnit, unitIdOf } from "./code_file.ts";
import type { LooseEnd, Survey } from "./edges/survey.ts";

/** A unit that a file had not long ago, and has no more. */
export interface RemovedUnit extends Pick<CodeUnit, "name" | "type"> {
  readonly path: string;
}

/** What is known to be gone. */
export interface Removals {
  readonly units: readonly RemovedUnit[];
  /** Every source file that git has known and the checkout lacks. */
  readonly files: readonly string[];
  /** Those of them that went lately. */
  readonly recentFiles: ReadonlySet<string>;
}

export interface StaleTest {
  readonly test_id: string;
  readonly test_name: string;
  readonly missing_code_id: string;
  readonly edge_type: string;
}

/**
 * The tests that refer to code that is gone. A name that resolves to nothing is mostly the language's own, or made at
 * run time, so it counts only if an import must fail for it or if git shows that it was there.
 */
export function staleReferences(surveys: Iterable<readonly [string, Survey]>, removals: Removals): StaleTest[] {
  const units = Map.groupBy(removals.units, ({ name }) => name.slice(name.lastIndexOf(".") + 1));
  const files = Map.groupBy(removals.files, modulePathOf);

  const goneCode = (testFile: string, { edges }: Survey, { name, from }: LooseEnd): RemovedUnit | undefined => {
    const ofLanguage = (path: string) => dialectOf(path)?.language === dialectOf(testFile)?.language;
    const namesakes = units.get(name)?.filter((unit) => unit.name === name && ofLanguage(unit.path)) ?? [];
    const inFile = (path: string | undefined) =>
      path === undefined
        ? undefined
        : namesakes.find((unit) => unit.path === path) ?? { path, name, type: likelyType(name) };
    const fileAt = (path: string) =>
      files.get(modulePathOf(path))?.find(ofLanguage) ?? files.get(path)?.find(ofLanguage);
    switch (from?.kind) {
      case undefined:
        // A member counts where the test file uses the class that lost it.
        return units.get(name)?.find((unit) => edges.get(unit.path)?.units.has(unit.name.slice(0, -name.length - 1)));
      case "package":
        return namesakes.find(({ path }) => from.folders.includes(nameOf(folderOf(path))));
      case "module": {
        const submodule = fileAt(joinPaths(modulePathOf(from.path), name));
        if (submodule) return { path: submodule, name, type: "module" };
        return namesakes.find(({ path }) => path === from.path) ?? namesakes[0] ??
          inFile(from.isCertain ? from.path : undefined);
      }
      case "missing":
        return inFile(fileAt(from.path)) ?? namesakes.find(({ path }) => folderOf(path) === from.path);
      case "outside": {
        // A library that was once copied in is no loss, so only a recent deletion counts.
        const found = ["", "src", "lib", folderOf(testFile)].map((folder) => fileAt(joinPaths(folder, from.module)));
        return inFile(found.find((path) => path && removals.recentFiles.has(path)));
      }
    }
  };

  const rows = new Map<string, StaleTest>();
  for (const [path, survey] of surveys) {
    const { tests, looseEnds } = survey;
    for (const end of looseEnds) {
      const gone = (end.from || units.has(end.name)) && goneCode(path, survey, end);
      if (!gone) continue;
      // An import that no test uses still fails, and takes them all with it.
      for (const at of end.tests.length > 0 ? end.tests : tests.keys()) {
        const [test_id, missing_code_id] = [testIdOf(path, tests[at]), unitIdOf(gone.path, gone)];
        const row = { test_id, test_name: tests[at] ?? path, missing_code_id, edge_type: end.type };
        rows.set(`${test_id}\0${missing_code_id}`, row);
      }
    }
  }
  return [...rows].sort(([a], [b]) => compareText(a, b)).map(([, row]) => row);
}

/** A path as an import may spell it: without its extension, and a folder for the file that stands for one. */
function modulePathOf(path: string): string {
  const stem = dialectOf(path) ? path.slice(0, -extensionOf(path).length) : path;
  return stem.replace(/\/(__init__|index|mod)$/, "");
}

function likelyType(name: string): string {
  return /^[A-Z][a-z]/.test(name) ? "class" : "function";
}

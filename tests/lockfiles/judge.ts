import { judgeLockfile } from "../../src/languages/lockfiles/judge_lockfile.ts";
import type { FileRuling, JudgeContext } from "../../src/languages/language.ts";
import type { Runner } from "../../src/model/runner.ts";

export function runner(language: string, cwd = "", extra: Partial<Runner> = {}): Runner {
  const folder = cwd === "" ? "" : `${cwd}/`;
  return { id: `${language}:${cwd}`, name: language, language, cwd, tests: [`${folder}tests/one`], ...extra };
}

export interface Setting {
  imported?: string[];
  files?: Record<string, string>;
  runners?: Runner[];
}

export function contextOf({ imported = [], files = {}, runners }: Setting): JudgeContext {
  return {
    runners: runners ?? ["javascript", "python", "go", "rust", "ruby"].map((language) => runner(language)),
    importedPackages: () => new Set(imported),
    read: (_side, paths) => Promise.resolve(new Map([...paths].filter((p) => p in files).map((p) => [p, files[p]]))),
  };
}

/** What a ruling affects, as words: a package, `runner ID`, `test PATH` or `signal NAME`. */
export function affected(ruling: FileRuling | undefined): string[] | undefined {
  return ruling?.affects.map((anchor) => "package" in anchor ? anchor.package : Object.entries(anchor)[0].join(" "));
}

export async function judge(
  path: string,
  before: string | undefined,
  after: string | undefined,
  setting: Setting = {},
) {
  return affected(await judgeLockfile({ path, before, after, whole: false }, contextOf(setting)));
}

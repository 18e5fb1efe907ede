import { discoversTests, EMPTY_MANIFEST, type PlannerManifest } from "../manifest/manifest.ts";
import { extensionOf, folderOf, isUnder } from "../model/paths.ts";
import type { Settlement } from "../model/plan.ts";

/** A longer list is no longer something to paste. */
const MAX_GLOBS = 12;

/** The manifest lines that would justify these unknown paths, for each thing that may be true of them. */
export function settle(paths: readonly string[], manifest: PlannerManifest = EMPTY_MANIFEST): Settlement {
  const globs = globList(paths);
  const them = paths.length === 1 ? "it" : "them";
  const ignore = { when: `no test depends on ${them}`, yaml: `test_policy:\n  ignored_paths: ${globs}` };
  const link = {
    when: `some code or tests depend on ${them}`,
    yaml: `links:\n  - when: ${globs}\n    affects: [THEIR_PATHS]`,
  };
  const declare = { when: `a target depends on ${them}`, yaml: `tests:\n  - id: ITS_ID\n    paths: ${globs}` };
  return { paths, choices: [ignore, discoversTests(manifest) ? link : declare, ...suiteChoices(paths, manifest)] };
}

/** The lines that would keep these tracked paths to one suite, if there are suites. */
export function settleTracked(paths: readonly string[], manifest: PlannerManifest): Settlement[] {
  const choices = suiteChoices(paths, manifest);
  return paths.length > 0 && choices.length > 0 ? [{ paths, choices }] : [];
}

function suiteChoices(paths: readonly string[], { suites }: PlannerManifest): Settlement["choices"] {
  const top = paths[0]?.split("/")[0];
  const entries = Object.entries(suites);
  if (entries.length === 0) return [];
  const near = entries.find(([, { cwd, tests }]) => [`${cwd}/`, ...tests].some((place) => isUnder(place, top)));
  const name = near ? yamlText(near[0]) : "ITS_NAME";
  return [{
    when: `only ${near ? `suite ${near[0]}` : "one suite"} depends on ${paths.length === 1 ? "it" : "them"}`,
    yaml: `suites:\n  ${name}:\n    inputs: ${globList(paths)}`,
  }];
}

/** The paths themselves, or for several of a kind in one folder, a glob. */
function globList(paths: readonly string[]): string {
  const kinds = Map.groupBy(paths, (path) => {
    const [folder, extension] = [folderOf(path), extensionOf(path)];
    return folder === "" || extension === "" ? escapeGlob(path) : `${escapeGlob(folder)}/*${escapeGlob(extension)}`;
  });
  const globs = [...kinds].flatMap(([glob, alike]) => alike.length > 2 ? [glob] : alike.map(escapeGlob));
  const list = `[${globs.slice(0, MAX_GLOBS).map(yamlText).join(", ")}]`;
  return globs.length > MAX_GLOBS ? `${list} # and ${globs.length - MAX_GLOBS} more` : list;
}

export function escapeGlob(path: string): string {
  return path.replace(/[[\]{}()?]|^!/g, "\\$&").replace(/[*]/g, "[*]");
}

export function yamlText(text: string): string {
  const isPlain = /^\.?[A-Za-z_][\w./*-]*$/.test(text) && !/^\.?(true|false|null|inf|nan)$/i.test(text);
  return isPlain ? text : JSON.stringify(text);
}

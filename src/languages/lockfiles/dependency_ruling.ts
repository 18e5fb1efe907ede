import { sortedUnique } from "../../model/collections.ts";
import { someOf } from "../../model/wording.ts";
import type { FileRuling, JudgeContext } from "../language.ts";
import { pypiMayNeed } from "./assumed_needs.ts";
import type { ChangedPackages } from "./dependency_graph.ts";
import type { Ecosystem, EcosystemName } from "./ecosystem.ts";
import { cargo } from "./ecosystems/cargo.ts";
import { go } from "./ecosystems/go.ts";
import { npm } from "./ecosystems/npm.ts";
import { distributionOf, pypi } from "./ecosystems/pypi.ts";
import { testsUnder } from "./tests_under.ts";

const ECOSYSTEMS: Readonly<Record<EcosystemName, Ecosystem>> = { npm, pypi, go, cargo };

/**
 * What it means that the project in `folder` now declares these dependencies differently. `names` are spelled as the
 * manifest spells them.
 */
export function dependencyRuling(
  ecosystem: EcosystemName,
  names: Iterable<string>,
  folder: string,
  context: JudgeContext,
): FileRuling {
  const direct = sortedUnique(names);
  // Python installs one version of each package, so asking for another also changes it for the libraries that need it.
  const suspects = ecosystem !== "pypi" ? [] : [...importedFrom("pypi", context)].map(distributionOf)
    .filter((dependent) => direct.some((name) => pypiMayNeed(dependent, pypi.normalise(name))));
  return packagesRuling(ecosystem, { direct, indirect: [], suspects }, { folder, loadedUnder: folder }, context);
}

export interface Scope {
  /** A change that cannot be followed selects every test under this folder. */
  readonly folder: string;
  /** The folder whose files and tests get these packages, and not another lockfile's. */
  readonly loadedUnder: string;
}

/** The tests that load the changed packages, or all of the ecosystem's if one of them acts without being imported. */
export function packagesRuling(
  ecosystemName: EcosystemName,
  changed: ChangedPackages,
  scope: Scope,
  context: JudgeContext,
): FileRuling {
  const ecosystem = ECOSYSTEMS[ecosystemName];
  const imported = importedFrom(ecosystemName, context);
  const runners = context.runners.filter((runner) => runner.language === ecosystem.language);
  const direct = changed.direct.map(ecosystem.normalise);
  const all = [...direct, ...changed.indirect.map(ecosystem.normalise)];

  const loaded = sortedUnique(
    [...all, ...changed.suspects].flatMap((
      name,
    ) => [...ecosystem.importsOf(name, imported), ...ecosystem.alsoLoadedAs?.(name, imported) ?? []]),
  ).map((name) => ({ package: `${ecosystemName}:${name}`, under: scope.loadedUnder }));

  const tool = (ecosystem.findsIndirectTools ? all : direct).find(ecosystem.isTool);
  const unknown = direct.find((name) =>
    !ecosystem.isIdle?.(name) && !ecosystem.isTypesOnly?.(name) && ecosystem.importsOf(name, imported).length === 0
  );
  if (tool !== undefined || unknown !== undefined) {
    const reason = tool !== undefined
      ? `changes ${tool}, which runs or builds the tests`
      : `changes ${unknown}, which no source imports by a name that we know`;
    return { reason, affects: [...testsUnder(scope.folder, runners), ...loaded] };
  }

  const checking = all.some((name) => ecosystem.isTypesOnly?.(name)) ? runners.filter((r) => r.checksTypes) : [];
  return {
    reason: all.length === 0 ? "changes no dependency" : `changes ${someOf(direct.length > 0 ? direct : all)}`,
    affects: [...testsUnder(scope.folder, checking), ...loaded],
  };
}

/** The loading of any of a language's packages by the files under `folder`, whichever tests load those. */
export function anyPackageUnder(folder: string, language: string, context: JudgeContext): FileRuling["affects"] {
  const isOwn = (name: string) => ECOSYSTEMS[name.split(":")[0] as EcosystemName]?.language === language;
  return sortedUnique(context.importedPackages()).filter(isOwn).map((name) => ({ package: name, under: folder }));
}

function importedFrom(ecosystem: EcosystemName, context: JudgeContext): Set<string> {
  const prefix = `${ecosystem}:`;
  const names = [...context.importedPackages()].filter((name) => name.startsWith(prefix));
  return new Set(names.map((name) => name.slice(prefix.length)));
}

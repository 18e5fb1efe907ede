import { append } from "../../model/collections.ts";
import { type Table, tableOf } from "../../model/mapping.ts";
import { folderOf, foldersAbove, isUnder, joinPaths, relativePath } from "../../model/paths.ts";
import { globMatcher } from "../glob_matcher.ts";
import type { ProjectFiles } from "../language.ts";
import { parseToml } from "../parse_toml.ts";
import { type CargoTarget, findTargets, isFirstEdition } from "./find_targets.ts";
import { dependenciesIn, textOf, textsOf } from "./manifest.ts";

export interface CargoPackage {
  readonly name: string;
  readonly folder: string;
  /** The folder that Cargo is run in for it: its workspace's, or its own. */
  workspace: string;
  /** No workspace holds it, and it lies among another package's test data or vendored code. */
  isFixture: boolean;
  /** Its manifest is not TOML that we can read, so it may depend on anything. */
  readonly isUnreadable: boolean;
  readonly isFirstEdition: boolean;
  readonly isProcedural: boolean;
  readonly defaultFeatures: ReadonlySet<string>;
  /** Every feature that it has. Cargo refuses any other. */
  readonly features: ReadonlySet<string>;
  readonly targets: readonly CargoTarget[];
  readonly library?: CargoTarget;
  readonly dependencies: Dependency[];
}

export interface Dependency {
  /** As code spells it. */
  readonly name: string;
  readonly forTests: boolean;
  /** Absent for one from outside the repository. */
  readonly local?: CargoPackage;
}

/** A repository's Cargo packages, by folder. */
export async function readPackages(files: ProjectFiles): Promise<Map<string, CargoPackage>> {
  const manifests = new Map<string, Table>();
  for (const [path, text] of await files.read(files.named("Cargo.toml"))) {
    // A manifest that cannot be read still marks a package, whose tests must not vanish from the plan.
    const name = text.match(/^name\s*=\s*"([^"]+)"/m)?.[1] ?? "";
    manifests.set(folderOf(path), parseToml(text) ?? { package: { name }, [UNREADABLE]: true });
  }
  const sources = new Map<string, string[]>();
  for (const path of files.sources) {
    const folder = foldersAbove(path).find((folder) => manifests.get(folder)?.package);
    if (folder !== undefined) append(sources, folder, path);
  }
  const packages = new Map<string, CargoPackage>();
  for (const [folder, manifest] of manifests) {
    if (!manifest.package) continue;
    const targets = findTargets(manifest, folder, sources.get(folder) ?? [], (path) => files.has(path));
    packages.set(folder, packageOf(manifest, folder, targets));
  }

  const rootAbove = (folder: string) => {
    const stated = textOf(tableOf(manifests.get(folder)!.package).workspace);
    if (stated !== undefined) return joinPaths(folder, stated);
    return foldersAbove(`${folder}/Cargo.toml`).find((above) => manifests.get(above)?.workspace) ?? folder;
  };
  const roots = new Map([...packages.keys()].map((folder) => [folder, rootAbove(folder)]));
  for (const [folder, found] of packages) {
    const root = roots.get(folder)!;
    found.dependencies.push(...dependenciesOf(folder, root, manifests, packages));
  }
  for (const root of new Set(roots.values())) {
    const candidates = [...packages.values()].filter(({ folder }) => roots.get(folder) === root);
    for (const member of membersOf(root, tableOf(manifests.get(root)?.workspace), candidates)) member.workspace = root;
  }
  for (const found of packages.values()) {
    const holder = foldersAbove(found.workspace).find((folder) => folder !== found.workspace && manifests.has(folder));
    found.isFixture = holder !== undefined && FIXTURES.test(`/${relativePath(holder, found.workspace)}`);
  }
  return packages;
}

const UNREADABLE = "(unreadable)";
const FIXTURES = /\/(fixtures?|test[-_]?data|vendor|templates?)\//;

function packageOf(manifest: Table, folder: string, targets: CargoTarget[]): CargoPackage {
  const features = tableOf(manifest.features);
  const defaultFeatures = new Set(["default"]);
  for (const feature of defaultFeatures) for (const next of textsOf(features[feature])) defaultFeatures.add(next);
  const optional = dependenciesIn(manifest).filter(({ details }) => details.optional).map(({ name }) => name);
  const lib = tableOf(manifest.lib);
  return {
    name: textOf(tableOf(manifest.package).name) ?? "",
    folder,
    workspace: folder,
    isFixture: false,
    isUnreadable: UNREADABLE in manifest,
    isFirstEdition: isFirstEdition(manifest),
    isProcedural: (lib["proc-macro"] ?? lib.proc_macro) === true,
    defaultFeatures,
    features: new Set([...Object.keys(features), ...optional]),
    targets,
    library: targets.find(({ kind }) => kind === "lib"),
    dependencies: [],
  };
}

function dependenciesOf(
  folder: string,
  root: string,
  manifests: ReadonlyMap<string, Table>,
  packages: ReadonlyMap<string, CargoPackage>,
): Dependency[] {
  const workspace = manifests.get(root) ?? {};
  const shared = tableOf(tableOf(workspace.workspace).dependencies);
  const patches = Object.values(tableOf(workspace.patch)).map(tableOf);
  const packageAt = (base: string, { path }: Table) =>
    typeof path === "string" ? packages.get(joinPaths(base, path.replaceAll("\\", "/"))) : undefined;

  return dependenciesIn(manifests.get(folder)!).map(({ table, name, details: own }) => {
    const details = own.workspace ? tableOf(shared[name]) : own;
    const local = packageAt(own.workspace ? root : folder, details) ??
      patches.map((patch) => packageAt(root, tableOf(patch[textOf(details.package) ?? name]))).find(Boolean);
    const library = details.package ? undefined : local?.library?.name;
    return { name: library ?? name.replaceAll("-", "_"), forTests: table.startsWith("dev"), local };
  });
}

/** Those that `members` lists, the root's own package, and their path dependencies, less `exclude`. */
function membersOf(root: string, workspace: Table, candidates: readonly CargoPackage[]): Set<CargoPackage> {
  const patterns = textsOf(workspace.members).map((member) => joinPaths(member)).filter(Boolean);
  const isListed = globMatcher(patterns);
  const excluded = textsOf(workspace.exclude).map((path) => joinPaths(root, path));
  const allowed = new Set(
    candidates.filter(({ folder }) =>
      patterns.includes(relativePath(root, folder)) || !excluded.some((path) => isUnder(`${folder}/`, path))
    ),
  );
  const members = new Set([...allowed].filter(({ folder }) => folder === root || isListed(relativePath(root, folder))));
  for (const member of members) {
    for (const { local } of member.dependencies) if (local && allowed.has(local)) members.add(local);
  }
  return members;
}

import { folderOf, foldersAbove, isUnder, nameOf } from "../../model/paths.ts";
import type { Runner } from "../../model/runner.ts";
import type { Anchor, FileEdit, FileRuling, JudgeContext, Project, ProjectFiles } from "../language.ts";
import { type CargoPackage, readPackages } from "./cargo_packages.ts";
import { describing, fileEdges, linking, packageEdges } from "./crate_edges.ts";
import { docExamples } from "./doc_examples.ts";
import { findRunners, includedDocuments } from "./find_runners.ts";
import { MacroIndex } from "./macro_index.ts";
import { ModuleTree } from "./module_tree.ts";
import { Resolver } from "./resolver.ts";

const TOOLCHAIN_FILE = /(^|\/)(\.cargo\/config(\.toml)?|\.config\/nextest\.toml|rust-toolchain(\.toml)?)$/;
const OTHER_TOOLS = /^\.?(rustfmt|clippy|deny|release|release-plz|cliff|dist-workspace)\.toml$/;

export async function openProject(files: ProjectFiles): Promise<Project> {
  const packages = await readPackages(files);
  const tree = new ModuleTree(files, packages.values());
  const macros = new MacroIndex(tree);
  const documents = await files.read([...tree.byFile.keys()].flatMap((file) => includedDocuments(tree, file)));
  const withExamples = new Set([...documents].filter(([, text]) => docExamples(text).length > 0).map(([path]) => path));
  const runners = findRunners(tree, macros, withExamples);
  const tests = new Set(runners.flatMap((runner) => runner.tests));
  const resolver = new Resolver(tree, packages);
  const hasLooseTests = packages.size === 0 && files.sources.some((file) => tree.declared(file, "tests").length > 0);
  return {
    runners,
    ...hasLooseTests && { unplannedRunners: ["Rust tests outside Cargo"] },
    edges: [...packageEdges([...packages.values()]), ...fileEdges(tree, macros, tests, withExamples)],
    resolve: (specifier, from) => resolver.resolve(specifier, from),
    child: (path, name) => resolver.child(path, name),
    judge: (edit, context) =>
      nameOf(edit.path) === "Cargo.toml"
        ? manifestRuling(edit, packages, context)
        : conventionRuling(edit.path, runners, packages),
  };
}

async function manifestRuling(
  edit: FileEdit,
  packages: ReadonlyMap<string, CargoPackage>,
  context: JudgeContext,
): Promise<FileRuling | undefined> {
  const folder = folderOf(edit.path);
  const owner = packages.get(folder);
  if (owner?.isFixture) return undefined;
  const workspace = owner?.workspace ?? folder;
  const members = [...packages.values()].filter((member) => member.workspace === workspace);
  const { judgeManifest } = await import("./judge_manifest.ts");
  return judgeManifest(edit, {
    workspace,
    packageTests: owner?.targets.map(linking) ?? [],
    workspaceTests: members.flatMap(({ targets }) => targets.map(linking)),
    packageReaders: owner ? [describing(owner)] : [],
    workspaceReaders: members.map(describing),
    targetTests: (kind, name) => owner?.targets.filter((t) => t.kind === kind && t.name === name).map(linking) ?? [],
  }, context);
}

function conventionRuling(
  path: string,
  runners: readonly Runner[],
  packages: ReadonlyMap<string, CargoPackage>,
): FileRuling | undefined {
  if (OTHER_TOOLS.test(nameOf(path))) return { reason: "configures a tool that runs no tests", affects: [] };
  if (TOOLCHAIN_FILE.test(path)) {
    const folder = path.replace(TOOLCHAIN_FILE, "");
    const configured = runners.filter(({ cwd }) => isUnder(`${cwd}/`, folder));
    return { reason: "configures Cargo", affects: configured.map(({ id }) => ({ runner: id })) };
  }
  // insta and proptest find these by the name of the test's file, so no string names them.
  const beside = path.match(/^(.*)\/snapshots\/[^/]+\.snap$/)?.[1];
  if (beside === undefined && !path.includes("proptest-regressions")) return undefined;
  const owner = foldersAbove(path).find((folder) => packages.has(folder));
  if (owner === undefined) return undefined;
  const inPackage = runners.flatMap(({ tests }) => tests).filter((test) => isUnder(test, owner));
  const nearby = inPackage.filter((test) => folderOf(test) === beside);
  const affects = (nearby.length > 0 ? nearby : inPackage).map((test): Anchor => ({ test }));
  return { reason: "holds what Rust tests recorded", affects: [...affects, ...nearby.map((load) => ({ load }))] };
}

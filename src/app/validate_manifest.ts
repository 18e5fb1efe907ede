import { locate, ManifestError, type ManifestFault, type Problem } from "../manifest/faults.ts";
import type { Manifest } from "../manifest/manifest.ts";
import { manifestGlobs } from "../manifest/manifest_globs.ts";
import { likelyChoice } from "../model/nearest.ts";
import { foldersAbove } from "../model/paths.ts";
import { UserError } from "../model/user_error.ts";
import { compileGlob } from "../plan/compile_glob.ts";
import { alternativesOf } from "../plan/glob_index.ts";
import { Globs } from "../plan/globs.ts";
import { loadManifest } from "./load_manifest.ts";
import type { Workspace } from "./workspace.ts";

/** A manifest that has no fault. */
export interface Validation {
  readonly name: string;
  readonly manifest: Manifest;
  /** What is allowed but probably not meant. Outside a repository there are no files to tell that by. */
  readonly warnings: readonly ManifestFault[];
}

/** A suggestion compares with every path, so only the first few get one. */
const SUGGESTED = 10;

/** Checks a manifest against the schema, which throws a `ManifestError`, and then against the working tree. */
export async function validateManifest(
  workspace: Workspace,
  source?: string | { readonly text: string },
): Promise<Validation> {
  const loaded = await loadManifest(workspace, source);
  if (!loaded) {
    throw new UserError("Cannot validate: there is no impactweave.yaml at the root", {
      hint: "Name the manifest's file",
    });
  }
  const { name, manifest, lineOf } = loaded;
  if (manifest.contracts.some((contract) => contract.file !== undefined)) {
    const { contractFileProblems } = await import("./contracts/contract_file_problems.ts");
    const faults = await contractFileProblems(workspace, loaded);
    if (faults.length > 0) throw new ManifestError(faults);
  }
  const problems = workspace.isRepository ? await deadGlobs(workspace, manifest) : [];
  return { name, manifest, warnings: locate(problems, name, lineOf) };
}

async function deadGlobs(workspace: Workspace, manifest: Manifest): Promise<Problem[]> {
  const entries = manifestGlobs(manifest).map(({ glob, path }) => ({ glob: glob.replace(/^!(?!\()/, ""), path }));
  if (entries.length === 0) return [];
  const { tree, edits } = await workspace.workingTree();
  const listed = new Set([...(await workspace.objects.listTree(tree)).keys(), ...edits.keys()]);
  const files = [...listed].filter((file) => edits.get(file) !== null);

  const matches = new Globs(compileGlob).among(entries.map(({ glob }) => [glob]), files);
  const unmatched = entries.filter(({ glob }) => matches.of([glob], 1).length === 0);
  const ignored = await ignoredByGit(workspace, unmatched.flatMap(({ glob }) => samplesOf(glob)));
  const places = new Set(files.flatMap((file) => [file, ...foldersAbove(file)]));

  return unmatched.filter(({ glob }) => !samplesOf(glob).some((sample) => ignored.has(sample))).map((entry, at) => {
    const stem = entry.glob.replace(/\/?[^/]*[*?[{(].*/s, "");
    const likely = at < SUGGESTED && !places.has(stem) ? likelyChoice(stem, places) : undefined;
    const hint = likely ? ` (did you mean ${JSON.stringify(likely + entry.glob.slice(stem.length))}?)` : "";
    return { path: entry.path, message: `${JSON.stringify(entry.glob)} matches no file${hint}` };
  });
}

/** Paths that a glob matches. Generated files need not exist yet, so git is asked about these in their place. */
function samplesOf(glob: string): string[] {
  return alternativesOf(glob).map((one) => `./${one.replace(/[*?]+/g, "x")}`).flatMap((path) => [path, `${path}/x`]);
}

async function ignoredByGit({ git }: Workspace, paths: readonly string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const output = await git.run(["--no-literal-pathspecs", "check-ignore", "--no-index", "--stdin", "-z"], {
    input: paths.map((path) => `${path}\0`).join(""),
    // 1 is for none ignored, and 128 for a path beyond a symlink. Either costs at most a needless warning.
    okCodes: [0, 1, 128],
  });
  return new Set(new TextDecoder().decode(output).split("\0"));
}

import { folderOf, nameOf } from "../../model/paths.ts";
import type { FileEdit, FileRuling, JudgeContext } from "../language.ts";
import type { LockfileReader } from "./dependency_graph.ts";
import type { EcosystemName } from "./ecosystem.ts";

export interface LockfileKind {
  /** The `language` of the runners that it can affect. */
  readonly language: string;
  /** Absent for a format that we do not read. */
  readonly format?: { readonly ecosystem: EcosystemName; load(): Promise<LockfileReader> };
  /** It is installed by name from anywhere, so its folder does not say which project it serves. */
  readonly roams?: boolean;
}

function readable(language: string, ecosystem: EcosystemName, load: () => Promise<LockfileReader>): LockfileKind {
  return { language, format: { ecosystem, load } };
}

const NPM = readable("javascript", "npm", async () => (await import("./readers/read_npm_lock.ts")).readNpmLock);

const REQUIREMENTS: LockfileKind = {
  ...readable("python", "pypi", async () => (await import("./readers/read_requirements.ts")).readRequirements),
  roams: true,
};

const UNREAD: Readonly<Record<string, readonly string[]>> = {
  javascript: ["deno.lock", "bun.lock", "bun.lockb"],
  python: ["Pipfile.lock", "pdm.lock", "pixi.lock", "pylock.toml", "conda-lock.yml"],
  go: ["go.work.sum"],
  jvm: ["gradle.lockfile", "buildscript-gradle.lockfile", "settings-gradle.lockfile"],
  csharp: ["packages.lock.json", "paket.lock"],
  cpp: ["conan.lock"],
  swift: ["Package.resolved", "Podfile.lock", "Cartfile.resolved"],
  php: ["composer.lock"],
  ruby: ["Gemfile.lock", "gems.locked"],
  dart: ["pubspec.lock"],
};

const KINDS = new Map<string, LockfileKind>([
  ...Object.entries(UNREAD).flatMap(([language, names]) => names.map((name) => [name, { language }] as const)),
  ...Object.entries({
    "package-lock.json": NPM,
    "npm-shrinkwrap.json": NPM,
    "pnpm-lock.yaml": readable(
      "javascript",
      "npm",
      async () => (await import("./readers/read_pnpm_lock.ts")).readPnpmLock,
    ),
    "yarn.lock": readable("javascript", "npm", async () => (await import("./readers/read_yarn_lock.ts")).readYarnLock),
    "uv.lock": readable("python", "pypi", async () => (await import("./readers/read_uv_lock.ts")).readUvLock),
    "poetry.lock": readable(
      "python",
      "pypi",
      async () => (await import("./readers/read_poetry_lock.ts")).readPoetryLock,
    ),
    "go.mod": readable("go", "go", async () => (await import("./readers/read_go_module.ts")).readGoMod),
    "go.sum": readable("go", "go", async () => (await import("./readers/read_go_module.ts")).readGoSum),
    "Cargo.lock": readable("rust", "cargo", async () => (await import("./readers/read_cargo_lock.ts")).readCargoLock),
  }),
]);

/** What a change to a lockfile means, or `undefined` for any other file. */
export async function judgeLockfile(edit: FileEdit, context: JudgeContext): Promise<FileRuling | undefined> {
  const kind = KINDS.get(nameOf(edit.path)) ?? (isRequirements(edit.path) ? REQUIREMENTS : undefined);
  return kind && (await import("./lockfile_ruling.ts")).lockfileRuling(edit, kind, context);
}

function isRequirements(path: string): boolean {
  return /^(.*[-_.])?(requirements|constraints)([-_.].*)?\.(txt|in|lock)$/.test(nameOf(path)) ||
    (/^requirements([-_.]|$)/.test(nameOf(folderOf(path))) && /\.(txt|in)$/.test(path));
}

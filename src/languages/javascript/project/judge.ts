// What a change to a JavaScript project's configuration means for its tests.

import { folderOf, joinPaths, nameOf } from "../../../model/paths.ts";
import { someOf } from "../../../model/wording.ts";
import type { Anchor, FileEdit, FileRuling, JudgeContext } from "../../language.ts";
import { dependencyRuling } from "../../lockfiles/dependency_ruling.ts";
import { testsUnder } from "../../lockfiles/tests_under.ts";
import { at, entriesOf, isObject } from "../config/config_value.ts";
import { parseJson, parseYaml } from "../config/parse_data.ts";
import { FIXTURE_FOLDER } from "./file_tree.ts";
import type { Layout } from "./layout.ts";
import { DEPENDENCY_KEYS, leavesOf, packageFrom } from "./packages.ts";
import { invocationsOf } from "./shell_words.ts";
import { TSCONFIG_NAME } from "./tsconfigs.ts";

/** Keys of a `package.json` or `deno.json` that only people, registries and linters read. */
const IDLE_KEYS =
  /^(?:\$schema|description|keywords|author|contributors|maintainers|license|licenses|homepage|repository|bugs|funding|private|files|directories|man|publishConfig|publish|engines|sideEffects|unpkg|jsdelivr|prettier|eslintConfig|eslintIgnore|stylelint|xo|standard|lint|fmt|lint-staged|husky|simple-git-hooks|commitlint|release|release-it|np|renovate|size-limit)$/;
const ENTRY_KEYS = /^(?:main|module|source|exports|imports|bin)$/;
const TYPE_KEYS = /^(?:types|typings|typesVersions)$/;
const RUNNER_PROGRAMS = /^(?:vitest|jest|(?:_|ts-)?mocha|playwright|react-scripts|craco|react-app-rewired)$/;
/** Compiler options that change what is reported or written beside the code, and not the code. */
const CHECKING_OPTIONS =
  /^(?:strict\w*|no(?:Unused|Implicit|Unchecked|Fallthrough|Property|Error)\w*|noEmit\w*|allowUn\w+|exactOptional\w+|useUnknown\w+|skip\w*LibCheck|forceConsistent\w+|declaration\w*|isolatedDeclarations|composite|incremental|tsBuildInfoFile|types|typeRoots|lib|checkJs|pretty|plugins|sourceMap|removeComments|erasableSyntaxOnly)$/;
const TOOL_FILES =
  /^(?:\.babelrc(?:\.json)?|babel\.config\.json|\.swcrc|\.browserslistrc|\.postcssrc.*|\.npmrc|\.nvmrc|\.node-version|\.yarnrc(?:\.yml)?|bunfig\.toml|mocha\.opts|\.env(?:\.(?!example|sample|template|dist).*)?)$/;
const LINTER_FILES =
  /^(?:\.(?:eslint|prettier|stylelint|oxlint|oxfmt|commitlint|lintstaged|jshint|release)(?:rc|ignore)(?:\..*)?|\.npmignore|biome\.jsonc?|jsr\.json|typedoc\.json|knip\.jsonc?|renovate\.json5?)$/;

export class Judge {
  readonly #layout: Layout;
  readonly #context: JudgeContext;
  readonly #runners: JudgeContext["runners"];

  constructor(layout: Layout, context: JudgeContext) {
    this.#layout = layout;
    this.#context = context;
    this.#runners = context.runners.filter(({ language }) => language === "javascript");
  }

  rule(edit: FileEdit): FileRuling | Promise<FileRuling> | undefined {
    const { path } = edit;
    const name = nameOf(path);
    const owner = snapshotOwner(path);
    if (owner !== undefined && this.#runners.some(({ tests }) => tests.includes(owner))) {
      return { reason: "is a test's snapshot", affects: [{ test: owner }] };
    }
    if (FIXTURE_FOLDER.test(path)) return undefined;
    if (/^(?:package\.json|deno\.jsonc?)$/.test(name)) return this.#manifest(edit);
    if (name === "pnpm-workspace.yaml") return this.#pnpmWorkspace(edit);
    const projects = this.#layout.tsconfigs.all.filter(({ chain }) => chain.some((link) => link.path === path));
    if (projects.length > 0 || TSCONFIG_NAME.test(name)) {
      return this.#tsconfig(edit, [
        folderOf(path),
        ...projects.map(({ folder }) => folder),
      ]);
    }
    if (LINTER_FILES.test(name)) return { reason: "configures a tool that no test runs", affects: [] };
    // Other languages read `.env` too, so all tests count.
    if (name.startsWith(".env") && TOOL_FILES.test(name) && this.#runners.length > 0) {
      return {
        reason: "sets the environment",
        affects: [...testsUnder(folderOf(path), this.#context.runners), ...this.#codeUnder(folderOf(path))],
      };
    }
    if (!TOOL_FILES.test(name) || this.#runners.length === 0) return undefined;
    return { reason: "configures how JavaScript is built or run", affects: this.#codeUnder(folderOf(path)) };
  }

  /** The tests under a folder, and all others that load its source. */
  #codeUnder(folder: string): Anchor[] {
    const loads = folder === "" ? [] : this.#layout.tree.scriptsUnder(folder).map((load) => ({ load }));
    return [...testsUnder(folder, this.#runners), ...loads];
  }

  #typeChecks(): Anchor[] {
    return this.#runners.filter(({ checksTypes }) => checksTypes).map(({ id }) => ({ runner: id }));
  }

  #tsconfig(edit: FileEdit, folders: readonly string[]): FileRuling {
    const [before, after] = versionsOf(edit) ?? [];
    const options = changedKeys(at(before, "compilerOptions"), at(after, "compilerOptions"));
    const keys = changedKeys(before, after).filter((key) => key !== "compilerOptions" && key !== "$schema");
    // Which files a project includes decides whose options they are compiled with.
    if (!before || keys.length > 0 || options.some((option) => !CHECKING_OPTIONS.test(option))) {
      return {
        reason: "configures how TypeScript is compiled",
        affects: [...new Set(folders)].flatMap((folder) => this.#codeUnder(folder)),
      };
    }
    if (options.length === 0) return { reason: "changes no setting", affects: [] };
    return { reason: `changes ${someOf(options)}, which only the type checker reads`, affects: this.#typeChecks() };
  }

  /** Its catalogs hold the versions of dependencies, and some of its settings only vet what may be installed. */
  async #pnpmWorkspace({ path, before, after, whole }: FileEdit): Promise<FileRuling> {
    const [was, is] = [await parseYaml(before ?? ""), await parseYaml(after ?? "")];
    const keys = changedKeys(was, is).filter((key) => !/^(?:catalogs?|minimumReleaseAge\w*|trustPolicy\w*)$/.test(key));
    if (whole || !isObject(was) || !isObject(is) || keys.length > 0) {
      return { reason: "configures how packages are installed", affects: this.#codeUnder(folderOf(path)) };
    }
    const named = changedKeys(was.catalogs, is.catalogs).map((name) => ["catalogs", name]);
    const moved = [["catalog"], ...named].flatMap((place) => changedKeys(at(was, ...place), at(is, ...place)));
    return dependencyRuling("npm", moved, folderOf(path), this.#context);
  }

  #manifest(edit: FileEdit): FileRuling {
    const folder = folderOf(edit.path);
    const versions = versionsOf(edit);
    if (!versions) return { reason: "defines a package", affects: this.#codeUnder(folder) };
    const [before, after] = versions;
    const keys = changedKeys(before, after).filter((key) => !IDLE_KEYS.test(key));
    const rulings = keys.filter((key) => !DEPENDENCY_KEYS.includes(key)).map((key): FileRuling => {
      const reason = `changes ${key}`;
      if (key === "version") return { reason, affects: [{ signal: "own-version" }] };
      if (key === "scripts" || key === "tasks") return this.#scripts(edit);
      if (TYPE_KEYS.test(key)) return { reason, affects: this.#typeChecks() };
      if (!ENTRY_KEYS.test(key)) return { reason, affects: this.#codeUnder(folder) };
      return this.#entries(key, at(before, key), at(after, key), folder);
    });
    const [was, is] = [packageFrom(edit.path, edit.before), packageFrom(edit.path, edit.after)];
    const moved = DEPENDENCY_KEYS.flatMap((key) => changedKeys(at(was.manifest, key), at(is.manifest, key)));
    if (moved.length > 0) rulings.push(dependencyRuling("npm", moved, folder, this.#context));
    if (rulings.length === 0) return { reason: "changes nothing that tests depend on", affects: [] };
    return {
      reason: rulings.map(({ reason }) => reason).join(", and "),
      affects: rulings.flatMap(({ affects }) => affects),
    };
  }

  /** A changed entry point matters to those that load what it named or now names. */
  #entries(key: string, before: unknown, after: unknown, folder: string): FileRuling {
    const isMap = [before, after].every((map) =>
      isObject(map) && (key !== "exports" || Object.keys(map).every((name) => name[0] === "."))
    );
    const values = isMap
      ? changedKeys(before, after).flatMap((name) => [at(before, name), at(after, name)])
      : [before, after];
    const affects = values.flatMap(leavesOf).flatMap((leaf): FileRuling["affects"] => {
      const dependency = /^npm:(@?[^@]+)/.exec(leaf)?.[1];
      if (dependency) return dependencyRuling("npm", [dependency], folder, this.#context).affects;
      const path = joinPaths(folder, leaf);
      const files = /\*|\/$/.test(leaf)
        ? this.#layout.tree.fitting(leaf.endsWith("/") ? `${path}/*` : path)
        : this.#layout.sourcesAt(path);
      return files.length > 0 ? files.map((load) => ({ load })) : this.#codeUnder(folder);
    });
    // Giving a package `exports` hides every file that they do not list.
    return { reason: `changes ${key}`, affects: key === "exports" && !isMap ? this.#codeUnder(folder) : affects };
  }

  #scripts({ path, before, after }: FileEdit): FileRuling {
    const [was, is] = [packageFrom(path, before).scripts, packageFrom(path, after).scripts];
    const names = changedKeys(Object.fromEntries(was), Object.fromEntries(is));
    const matters = names.some((name) =>
      /^(?:(?:pre|post)?(?:test|install|build|prepare)$|(?:pre)?build:|pretest:)/.test(name) ||
      // A script that is only added runs nothing that ran before.
      (was.has(name) && [was.get(name), is.get(name)].flatMap((line) => invocationsOf(line ?? ""))
        .some(({ program, args }) => RUNNER_PROGRAMS.test(program) || args.includes("--test") || args[0] === "test"))
    );
    return { reason: `changes the script ${someOf(names)}`, affects: matters ? this.#codeUnder(folderOf(path)) : [] };
  }
}

/** The test file that a snapshot at `path` would belong to. */
function snapshotOwner(path: string): string | undefined {
  const match = /^(.*?)__snapshots__\/(.*)\.snap$|^(.*?)(?:-snapshots\/.*|\.snapshot|\.snap)$/.exec(path);
  return match ? match[3] ?? match[1] + match[2] : undefined;
}

/** Both sides as JSON objects, if they can be compared. */
function versionsOf({ before, after, whole }: FileEdit): unknown[] | undefined {
  const versions = [parseJson(before), parseJson(after)];
  return !whole && versions.every(isObject) ? versions : undefined;
}

function changedKeys(before: unknown, after: unknown): string[] {
  const keys = new Set([...entriesOf(before), ...entriesOf(after)].map(([key]) => key));
  return [...keys].filter((key) => JSON.stringify(at(before, key)) !== JSON.stringify(at(after, key)));
}

import { GitError } from "../../app/git_error.ts";
import type { Git, GitOptions } from "../../app/workspace.ts";
import { bytesOf, collectBytes, concatBytes, hexDigest, textOf } from "../bytes.ts";
import { STORE_NAME } from "../store/store_name.ts";
import { type GitContext, runGit, streamGit } from "./git_process.ts";

export const EMPTY_TREES = {
  sha1: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
  sha256: "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
};

/** What `git rev-parse` is asked as a repository is opened. It answers a line each. */
const QUESTIONS = [
  "--show-toplevel",
  "--absolute-git-dir",
  "--git-common-dir",
  "--show-object-format",
  "--is-shallow-repository",
  "--show-prefix",
];

/** One checkout, and safe calls of git in it. */
export class Repository implements Git {
  readonly root: string;
  readonly prefix: string;
  readonly objectFolder: string;
  readonly isShallow: boolean;
  readonly emptyTree: string;
  readonly #context: GitContext;
  #withoutFilters: Promise<GitContext> | undefined;

  private constructor(answers: string[], readonly tracksStore: boolean, timeoutMs: number | undefined) {
    const [root, gitFolder, commonFolder, objectFormat, isShallow, prefix] = answers;
    this.root = root;
    this.prefix = prefix.replace(/\/$/, "");
    this.objectFolder = `${commonFolder}/objects`;
    this.isShallow = isShallow === "true";
    this.emptyTree = objectFormat === "sha256" ? EMPTY_TREES.sha256 : EMPTY_TREES.sha1;
    // A hook inherits these for its own repository, index or quarantine. We cannot unset them, only set them right.
    const env = {
      GIT_DIR: gitFolder,
      GIT_COMMON_DIR: commonFolder,
      GIT_WORK_TREE: root,
      GIT_INDEX_FILE: `${gitFolder}/index`,
      GIT_OBJECT_DIRECTORY: this.objectFolder,
    };
    this.#context = { options: ["-C", root], env, timeoutMs };
  }

  /** The repository that holds `folder`, if any. */
  static async find(folder: string, timeoutMs?: number): Promise<Repository | undefined> {
    const ask = async (clearEnv: boolean) => {
      const context = { options: ["-C", folder], clearEnv, timeoutMs, env: { GIT_LITERAL_PATHSPECS: "0" } };
      const [output, tracksStore] = await Promise.all([
        runGit(context, ["rev-parse", "--path-format=absolute", ...QUESTIONS]),
        // On macOS and Windows, `.ImpactWeave` is the same folder.
        runGit(context, ["ls-files", "--", `:(top,icase)${STORE_NAME}`]).then((paths) => paths.length > 0, () => true),
      ]);
      const answers = textOf(output).split("\n").slice(0, -1);
      if (answers.length === QUESTIONS.length) return new Repository(answers, tracksStore, timeoutMs);
      throw new GitError("Cannot open the repository: git is older than 2.31, or the path holds a line break");
    };
    try {
      // An empty environment has no GIT_DIR of a hook's. It also has no HOME, where `safe.directory` may be set.
      return await ask(true).catch((error) => {
        if (/not a git repository|gave no answer/.test(error.message)) throw error;
        return ask(false);
      });
    } catch (error) {
      if (error instanceof GitError && error.message.includes("not a git repository")) return undefined;
      throw explain(error, folder);
    }
  }

  run(args: readonly string[], options?: GitOptions): Promise<Uint8Array> {
    return collectBytes(this.stream(args, options));
  }

  async *stream(args: readonly string[], options?: GitOptions): AsyncGenerator<Uint8Array> {
    yield* streamGit(await (this.#withoutFilters ??= this.#blankFilters()), args, options);
  }

  /** For commands that convert no file of the working tree, and so need not wait to learn the filters' names. */
  contextWith(env: Readonly<Record<string, string>> = {}): GitContext {
    return { ...this.#context, env: { ...this.#context.env, ...env } };
  }

  /** What git found out about the file system as it made the repository. */
  async ignoresCase(): Promise<boolean> {
    const args = ["config", "--type=bool", "core.ignoreCase"];
    return textOf(await runGit(this.#context, args, { okCodes: [0, 1] })).trim() === "true";
  }

  /** The id that git gives this content. */
  blobId(content: Uint8Array): Promise<string> {
    const object = concatBytes([bytesOf(`blob ${content.length}\0`), content]);
    return hexDigest(this.emptyTree === EMPTY_TREES.sha1 ? "SHA-1" : "SHA-256", object);
  }

  /** Clean filters run even in `git status`, and no one setting turns them all off. */
  async #blankFilters(): Promise<GitContext> {
    try {
      const args = ["config", "-z", "--name-only", "--get-regexp", "^filter\\."];
      const keys = textOf(await runGit(this.#context, args, { okCodes: [0, 1] })).split("\0").slice(0, -1);
      const filters = new Set(keys.map((key) => key.slice(0, key.lastIndexOf("."))));
      if (keys.some((key) => key.includes("\ufffd"))) {
        throw new GitError("Cannot turn off a filter in git's configuration: its name is not UTF-8");
      }
      // Unlike `-c`, this option takes a name that holds `=`. An empty value is also false.
      const blanks = [...filters].flatMap((filter) =>
        ["clean", "smudge", "process", "required"].map((key) => `--config-env=${filter}.${key}=IMPACTWEAVE_BLANK`)
      );
      return { ...this.contextWith({ IMPACTWEAVE_BLANK: "" }), options: [...this.#context.options, ...blanks] };
    } finally {
      // A server outlives edits to the configuration.
      Deno.unrefTimer(setTimeout(() => this.#withoutFilters = undefined, 1000));
    }
  }
}

function explain(error: unknown, folder: string): unknown {
  if (!(error instanceof GitError)) return error;
  const refuse = (cause: string, hint: string) =>
    new GitError(`Cannot open the repository at ${JSON.stringify(folder)}: ${cause}`, { hint, cause: error });
  if (error.message.includes("dubious ownership")) {
    return refuse("another user owns it", "If you trust it, run `git config --global --add safe.directory ROOT`");
  }
  if (error.message.includes("cannot change to")) return refuse("there is no such folder", "Check --repo");
  if (error.message.includes("must be run in a work tree")) {
    return refuse("it has no working tree", "Run in a checkout, or make one with `git worktree add`");
  }
  return error;
}

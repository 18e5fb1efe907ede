import { dirname, join } from "node:path";

/** Keeps the developer's own git settings, and a hook's `GIT_DIR`, out of every test. */
export function isolatedEnvironment(): Record<string, string> {
  const inherited = Object.entries(Deno.env.toObject()).filter(([name]) => !name.startsWith("GIT_"));
  return { ...Object.fromEntries(inherited), GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
}

/** Contents by path. `null` deletes the file. */
export type Files = Record<string, string | Uint8Array | null>;

/** A temporary folder, removed at the end of a `using` block. */
export class Folder {
  readonly root: string = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "impactweave-" }));

  path(...parts: string[]): string {
    return join(this.root, ...parts);
  }

  write(files: Files): this {
    for (const [name, content] of Object.entries(files)) {
      const path = this.path(name);
      if (content === null) Deno.removeSync(path, { recursive: true });
      else {
        Deno.mkdirSync(dirname(path), { recursive: true });
        Deno.writeFileSync(path, typeof content === "string" ? new TextEncoder().encode(content) : content);
      }
    }
    return this;
  }

  read(path: string): string {
    return Deno.readTextFileSync(this.path(path));
  }

  [Symbol.dispose](): void {
    Deno.removeSync(this.root, { recursive: true });
  }
}

export interface CommitOptions {
  message?: string;
  /** `Name <address>`. */
  author?: string;
  /** ISO 8601. */
  date?: string;
}

/** A real git repository on the branch `main`: `using repo = Repo.create({ "a.py": "" })`. */
export class Repo extends Folder {
  /** With `files`, they are its first commit. */
  static create(files?: Files, ...initOptions: string[]): Repo {
    const repo = new Repo();
    repo.git("init", "--quiet", "--template=", "--initial-branch=main", ...initOptions);
    if (files) repo.commit(files);
    return repo;
  }

  /** Clones through `file://`, so that `--depth` and `--filter` work. */
  clone(...options: string[]): Repo {
    this.git("config", "uploadpack.allowFilter", "true");
    const clone = new Repo();
    clone.git("clone", "--quiet", "--template=", ...options, `file://${this.root}`, ".");
    return clone;
  }

  /** Runs git, and gives its trimmed output. */
  git(...args: string[]): string {
    return this.#git(args, "2026-01-01T00:00:00Z");
  }

  /** Writes the files, commits the whole working tree, and gives the commit's id. */
  commit(files: Files = {}, options: CommitOptions = {}): string {
    const { message = "Change", author = "Test <test@example.com>", date = "2026-01-01T00:00:00Z" } = options;
    this.write(files).git("add", "--all");
    this.#git(["commit", "--quiet", "--allow-empty", `--message=${message}`, `--author=${author}`], date);
    return this.git("rev-parse", "HEAD");
  }

  #git(args: string[], date: string): string {
    const settings = ["user.name=Test", "user.email=test@example.com", "gc.auto=0", "maintenance.auto=false"];
    const { success, stdout, stderr } = new Deno.Command("git", {
      args: [...settings.flatMap((setting) => ["-c", setting]), ...args],
      cwd: this.root,
      clearEnv: true,
      env: { ...isolatedEnvironment(), GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
    }).outputSync();
    if (!success) throw new Error(`git ${args.join(" ")} failed: ${new TextDecoder().decode(stderr)}`);
    return new TextDecoder().decode(stdout).trim();
  }
}

/** How many more commits each try fetches. A merge commit's parents are one away. */
const DEEPENINGS = ["--deepen=1", "--deepen=50", "--deepen=500", "--unshallow"];

/** A checkout, and the fetches that a plan needs and ImpactWeave itself never makes. */
export class Clone {
  constructor(readonly folder: string, readonly log: (message: string) => void) {}

  async commitOf(ref: string): Promise<string | undefined> {
    return await this.#git(["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]);
  }

  /** A shallow clone hides them from `rev-parse`, but the commit still names them. */
  async parentsOfHead(): Promise<string[]> {
    const [header] = (await this.#git(["cat-file", "commit", "HEAD"]) ?? "").split("\n\n");
    return [...header.matchAll(/^parent (\w+)$/gm)].map(([, id]) => id);
  }

  /** The merge base of HEAD and a commit, branch or tag, fetching no more history than it takes to find it. */
  async mergeBaseWith(ref: string): Promise<string | undefined> {
    const [head, base] = [await this.commitOf("HEAD"), await this.#obtain(ref)];
    if (head === undefined || base === undefined) return undefined;
    const find = () => this.#git(["merge-base", base, head]);
    for (const deepening of DEEPENINGS) {
      if (await find() !== undefined || !await this.#isShallow()) break;
      await this.#fetch([deepening], [base, head]);
    }
    return await find();
  }

  /** In one request. It is what git itself runs for each missing object of a partial clone. */
  async fetchBlobs(ids: readonly string[]): Promise<void> {
    this.log(`Fetching ${ids.length} missing blobs`);
    await this.#git(
      [
        "-c",
        "fetch.negotiationAlgorithm=noop",
        "fetch",
        "--no-tags",
        "--no-recurse-submodules",
        "--filter=blob:none",
        "--stdin",
        "origin",
      ],
      { input: `${ids.join("\n")}\n`, isFetch: true },
    );
  }

  async #obtain(ref: string): Promise<string | undefined> {
    const name = ref.replace(/^origin\//, "");
    const known = await this.commitOf(`refs/remotes/origin/${name.replace(/^refs\/heads\//, "")}`) ??
      await this.commitOf(ref);
    if (known !== undefined) return known;
    // A colon would make a refspec, which writes a ref.
    if (name.includes(":")) return undefined;
    return await this.#fetch(await this.#isShallow() ? ["--depth=1"] : [], [name])
      ? this.commitOf("FETCH_HEAD")
      : undefined;
  }

  async #isShallow(): Promise<boolean> {
    return await this.#git(["rev-parse", "--is-shallow-repository"]) === "true";
  }

  async #fetch(options: readonly string[], refs: readonly string[]): Promise<boolean> {
    this.log(`Fetching ${[...options, ...refs].join(" ")}`);
    const args = [
      "fetch",
      "--quiet",
      "--no-tags",
      "--no-recurse-submodules",
      ...options,
      "--end-of-options",
      "origin",
      ...refs,
    ];
    return await this.#git(args, { isFetch: true }) !== undefined;
  }

  /** Its output, or `undefined` if it failed. A failed fetch only widens the plan, so it is told and passed over. */
  async #git(args: string[], { input = "", isFetch = false } = {}): Promise<string | undefined> {
    const env = { GIT_TERMINAL_PROMPT: "0", ...!isFetch && { GIT_NO_LAZY_FETCH: "1" } };
    const child = new Deno.Command("git", {
      args,
      cwd: this.folder,
      env,
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    const written = new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
    const [{ success, stdout, stderr }] = await Promise.all([child.output(), written]);
    if (!success && isFetch) this.log(`The fetch failed: ${new TextDecoder().decode(stderr).trim()}`);
    return success ? new TextDecoder().decode(stdout).trim() : undefined;
  }
}

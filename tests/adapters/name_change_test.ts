import { deepStrictEqual, equal, match, notEqual, ok, rejects } from "node:assert/strict";
import { Folder, Repo } from "../support/repo.ts";
import { changeIn, open, summarise, text } from "./support.ts";

/** `feature` has one commit of its own and an edit; `main` has moved on since they parted. */
function diverged() {
  const repo = Repo.create({ "a.py": "a\n", "b.py": "b\n", "pkg/c.py": "c\n" });
  repo.git("branch", "feature");
  repo.commit({ "main_only.py": "" });
  repo.git("checkout", "-q", "feature");
  repo.commit({ "a.py": "a2\n" });
  return repo.write({ "b.py": "b2\n" });
}

Deno.test("each option names its own change", async () => {
  using repo = diverged();
  deepStrictEqual(await changeIn(repo, { base: "main", head: "feature" }), ["M a.py"]);
  deepStrictEqual(await changeIn(repo, { base: "feature", head: "main" }), ["A main_only.py"]);
  deepStrictEqual(await changeIn(repo, { head: "feature" }), ["M a.py"]);
  deepStrictEqual(await changeIn(repo, { base: "main" }), ["M a.py", "M b.py"]);
  deepStrictEqual(await changeIn(repo, {}), ["M a.py", "M b.py"]);
  deepStrictEqual(await changeIn(repo, { workingTree: true }), ["M b.py"]);
  deepStrictEqual(await changeIn(repo, { base: "HEAD", head: "HEAD" }), []);
});

Deno.test("an edit that undoes a commit is no change from the merge base", async () => {
  using repo = diverged().write({ "a.py": "a\n" });
  deepStrictEqual(await changeIn(repo, { base: "main" }), ["M b.py"]);
});

Deno.test("only the default change says that HEAD adds no commit", async () => {
  using repo = diverged();
  using workspace = await open(repo);
  const addsNoCommit = async (options: object) => {
    const named = await workspace.nameChange(options);
    return named.kind === "known" && named.addsNoCommit;
  };
  equal(await addsNoCommit({}), undefined);
  repo.git("checkout", "-q", "--detach", "main~1");
  match(`${await addsNoCommit({})}`, /HEAD adds no commit to main/);
  equal(await addsNoCommit({ base: "main" }), undefined);
});

Deno.test("the default branch is origin's, and a branch that only origin has is found there", async () => {
  using origin = diverged();
  origin.git("checkout", "-q", "main");
  using clone = origin.clone();
  clone.commit({ "unpushed.py": "" });
  deepStrictEqual(await changeIn(clone, {}), ["A unpushed.py"]);
  deepStrictEqual(await changeIn(clone, { base: "main", head: "feature" }), ["M a.py"]);
  deepStrictEqual(await changeIn(clone, { base: "main", head: "refs/heads/feature" }), ["M a.py"]);
});

Deno.test("a base that CI passes and the clone lacks makes the change unknown", async () => {
  using origin = diverged();
  using shallow = origin.clone("--depth=1", "--no-single-branch");
  const cases: [Repo, object, RegExp][] = [
    [origin, { base: "0".repeat(40) }, /all zeros/],
    [origin, { base: "1234567890".repeat(4), head: "HEAD" }, /force push/],
    [origin, { base: "main", head: "1234567890".repeat(4) }, /lacks the commit/],
    [shallow, { base: "main" }, /lacks the merge base.*--unshallow/],
    [shallow, { base: "HEAD~1" }, /past the edge/],
    [shallow, { base: "main^^" }, /past the edge/],
  ];
  for (const [repo, options, reason] of cases) match(await changeIn(repo, options) as string, reason);
});

Deno.test("an unknown change still has the head, whose tests are then listed", async () => {
  using repo = diverged();
  repo.git("branch", "-m", "main", "trunk");
  using workspace = await open(repo);
  const named = await workspace.nameChange({});
  match(summarise(named) as string, /No default branch/);
  deepStrictEqual(named.change, { base: named.change.head, head: await workspace.workingTree(), files: [] });
});

Deno.test("any other name that does not resolve is an error", async () => {
  using repo = diverged();
  repo.git("branch", "unrelated", repo.git("commit-tree", "-m", "Root", "HEAD^{tree}"));
  const cases: [object, RegExp][] = [
    [{ base: "mian" }, /Cannot resolve "mian"/],
    [{ base: "0".repeat(40), head: "mian" }, /Cannot resolve "mian"/],
    [{ base: "HEAD~9" }, /Cannot resolve/],
    [{ base: "abc1234" }, /Cannot resolve/],
    [{ base: "@{upstream}" }, /Cannot resolve/],
    [{ base: "main..feature" }, /Cannot resolve/],
    [{ base: repo.git("rev-parse", "HEAD^{tree}") }, /Cannot resolve/],
    [{ base: "" }, /it is empty/],
    [{ head: "" }, /it is empty/],
    [{ base: "--output=x" }, /looks like an option/],
    [{ base: "main\nHEAD" }, /control character/],
    [{ base: "unrelated" }, /no common ancestor/],
    [{ base: "main", changed: ["a.py"] }, /Cannot combine/],
    [{ head: "main", workingTree: true }, /Cannot combine/],
    [{ head: "main", since: "1" }, /Cannot combine/],
  ];
  for (const [options, message] of cases) await rejects(changeIn(repo, options), { name: "UserError", message });
});

Deno.test("a repository with no commit has everything added", async () => {
  using repo = Repo.create().write({ "a.py": "", "b.py": "b" });
  repo.git("add", "a.py");
  deepStrictEqual(await changeIn(repo, { workingTree: true }), ["A a.py", "A b.py"]);
  match(await changeIn(repo, {}) as string, /no commit yet/);
  using workspace = await open(repo);
  equal(await workspace.headCommit(), undefined);
  equal((await workspace.objects.listTree((await workspace.workingTree()).tree)).size, 0);
});

Deno.test("named paths change whole, normalised, whether or not they exist", async () => {
  using repo = diverged();
  using workspace = await open(repo);
  const { change } = await workspace.nameChange({
    changed: ["./pkg//c.py", "pkg\\..\\gone.py", "pkg", ".impactweave/x"],
  });
  const version = { blob: repo.git("rev-parse", "HEAD:pkg/c.py"), mode: "100644" };
  deepStrictEqual(change.files, [
    { path: "gone.py", before: undefined, after: undefined, whole: true },
    { path: "pkg/c.py", before: version, after: version, whole: true },
  ]);
  deepStrictEqual(change.base, change.head, "an edit that is not named is on both sides");
  deepStrictEqual(await changeIn(repo, { changed: [] }), []);
  for (const path of ["/etc/passwd", "C:\\a.py", "../a.py", "a/../../b", "a\0b", ""]) {
    await rejects(changeIn(repo, { changed: [path] }), /Cannot use the path/);
  }
});

Deno.test("in a subfolder, a path may start there or at the root", async () => {
  using repo = diverged();
  const inPackage = (...changed: string[]) => changeIn(repo, { changed }, { repo: repo.path("pkg") });
  deepStrictEqual(await inPackage("c.py"), ["M pkg/c.py"]);
  deepStrictEqual(await inPackage("pkg/c.py", "../a.py"), ["M a.py", "M pkg/c.py"]);
  deepStrictEqual(await inPackage("."), ["M pkg/c.py"]);
  deepStrictEqual(await changeIn(repo, { workingTree: true }, { repo: repo.path("pkg") }), ["M b.py"]);
});

Deno.test("outside a repository, only paths name a change", async () => {
  using folder = new Folder();
  using workspace = await open(folder);
  equal(workspace.isRepository, false);
  deepStrictEqual(summarise(await workspace.nameChange({ changed: ["./a.py"] })), ["A a.py"]);
  await rejects(workspace.nameChange({}), { name: "GitError", message: /not in a git repository/ });
  await rejects(Array.fromAsync(workspace.git.stream(["log"])), /not in a git repository/);
  await rejects(open(folder, { repo: folder.path("missing") }), /no such folder/);
  deepStrictEqual([...Deno.readDirSync(folder.root)], []);
});

Deno.test("a bare repository is refused with the way out", async () => {
  using bare = Repo.create(undefined, "--bare");
  await rejects(open(bare), { message: /no working tree/, hint: /worktree add/ });
});

Deno.test("commits are compared directly, and refs resolved", async () => {
  using repo = diverged();
  using workspace = await open(repo);
  const paths = async (base?: string) => (await workspace.changeBetween(base, "feature")).files.map(({ path }) => path);
  deepStrictEqual(await paths("main"), ["a.py", "main_only.py"]);
  deepStrictEqual(await paths(), ["a.py", "b.py", "pkg/c.py"]);
  repo.git("tag", "--annotate", "--message=Release", "v1", "main");
  deepStrictEqual(await workspace.resolve("v1"), {
    commit: repo.git("rev-parse", "main"),
    snapshot: { tree: repo.git("rev-parse", "main^{tree}"), edits: new Map() },
  });
});

Deno.test("a later process plans from an earlier snapshot, across a commit", async () => {
  using repo = diverged().write({ "new.py": "new\n", "scratch.py": "s\n" });
  const snapshot = async () => {
    using workspace = await open(repo);
    return (await workspace.nameChange({ workingTree: true })).snapshot;
  };
  const since = await snapshot();
  equal(await snapshot(), since);
  repo.commit({ "b.py": "b3\n", "scratch.py": null });
  repo.write({ "pkg/c.py": "c2\n" });
  notEqual(await snapshot(), since);

  using workspace = await open(repo);
  const named = await workspace.nameChange({ since });
  deepStrictEqual(summarise(named), ["M b.py", "M pkg/c.py", "D scratch.py"]);
  const { blob } = named.change.files[0].before!;
  equal(text((await workspace.objects.readBlobs([blob])).get(blob)), "b2\n");

  const fallback = await workspace.nameChange({ since: "unheard-of" });
  deepStrictEqual(fallback.change, (await workspace.nameChange({})).change);
  ok(fallback.notes[0].includes("unheard-of"));
});

import { deepStrictEqual, equal, match, ok, throws } from "node:assert/strict";
import { Folder, Repo } from "../support/repo.ts";
import { changeIn, open, summarise, text } from "./support.ts";

const workingTree = { workingTree: true };

/** The working tree must be what `git add --all` would record, byte for byte. This stages everything. */
async function checkAgainstGit(repo: Repo) {
  using workspace = await open(repo);
  const { tree, edits } = await workspace.workingTree();
  const ours = await workspace.objects.listTree(tree);
  for (const [path, version] of edits) version ? ours.set(path, version) : ours.delete(path);
  const blobs = [...ours.values()].filter((version) => version!.mode !== "160000").map((version) => version!.blob);
  const contents = await workspace.objects.readBlobs(blobs);
  repo.git("add", "--all");
  deepStrictEqual(ours, await workspace.objects.listTree(repo.git("write-tree")));
  using fresh = await open(repo);
  deepStrictEqual(contents, await fresh.objects.readBlobs(blobs));
}

for (const format of ["sha1", "sha256"]) {
  Deno.test(`the working tree holds every kind of edit (${format})`, async () => {
    const names = [
      "edited",
      "staged",
      "both",
      "deleted",
      "moved",
      "touched",
      "mode",
      "uncached",
      "to_link",
      "to_folder",
    ];
    using repo = Repo.create(Object.fromEntries(names.map((name) => [name, `${name}\n`])), `--object-format=${format}`);
    repo.commit({ ".gitignore": "ignored\n" });
    repo.write({ staged: "2\n", both: "2\n", added_then_gone: "x" }).git("add", "--all");
    repo.git("mv", "moved", "renamed");
    repo.git("rm", "--cached", "uncached");
    repo.write({ intended: "i\n" }).git("add", "--intent-to-add", "intended");
    repo.write({ edited: "no line end", both: "3\r\n", deleted: null, touched: "touched\n", added_then_gone: null });
    repo.write({ to_link: null, to_folder: null, "to_folder/inner": "\n\n", ignored: "x", empty: "" });
    repo.write({ binary: new Uint8Array([0, 255, 10, 49, 0, 13]) });
    Deno.chmodSync(repo.path("mode"), 0o755);
    const links = { to_link: "edited", loop: "loop", folder_link: "to_folder", endless: "/dev/zero" };
    for (const [name, target] of Object.entries(links)) Deno.symlinkSync(target, repo.path(name));

    deepStrictEqual(await changeIn(repo, workingTree), [
      ...["A binary", "M both", "D deleted", "M edited", "A empty", "A endless", "A folder_link", "A intended"],
      ...["A loop", "M mode", "D moved", "A renamed", "M staged", "D to_folder", "A to_folder/inner", "M to_link"],
    ]);
    await checkAgainstGit(repo);
  });
}

Deno.test("odd file names are read as they are", async () => {
  const names = [
    "a b",
    "-rf",
    "*",
    "[a]",
    ":(top)x",
    "tab\t",
    "line\nbreak\n1",
    '"q"',
    "back\\slash",
    "é😀",
    "\ufeffbom",
    "1",
  ];
  using repo = Repo.create(Object.fromEntries(names.map((name) => [`old/${name}`, ""])));
  repo.write(Object.fromEntries(names.flatMap((name) => [[name, `${name}\n`], [`old/${name}`, name]])));
  const script = `printf 1 > "$(printf 'caf\\351')"; printf 2 > "$(printf 'caf\\350')"`;
  new Deno.Command("sh", { args: ["-c", script], cwd: repo.root }).outputSync();
  const changed = await changeIn(repo, workingTree);
  for (const name of names) ok(changed.includes(`A ${name}`) && changed.includes(`M old/${name}`), name);
  await checkAgainstGit(repo);
});

Deno.test("more edits than one read takes are read when they are needed", async () => {
  using repo = Repo.create({ "a": "" });
  repo.write(Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`${"long".repeat(50)}/${at}`, `${at}\n`])));
  repo.write({ "z": "first\n" });
  using workspace = await open(repo);
  const { blob } = (await workspace.workingTree()).edits.get("z")!;
  repo.write({ "z": "edited since it was hashed\n" });
  equal((await workspace.objects.readBlobs([blob])).size, 0);
  await checkAgainstGit(repo);
});

Deno.test("line ends are normalised as git would store them", async () => {
  using repo = Repo.create({ same: "a\nb\n", edited: "a\n" });
  repo.git("config", "core.autocrlf", "true");
  repo.git("config", "core.safecrlf", "true");
  repo.write({ same: "a\r\nb\r\n", edited: "a\r\nb", mixed: "a\r\nb\n" });
  deepStrictEqual(await changeIn(repo, workingTree), ["M edited", "A mixed"]);
  repo.git("config", "core.safecrlf", "false");
  await checkAgainstGit(repo);
});

Deno.test("a conflict counts from HEAD to what is on disk", async () => {
  using repo = Repo.create({ both: "0\n", kept: "0\n", gone: "0\n" });
  repo.git("checkout", "-q", "-b", "other");
  repo.commit({ both: "1\n", kept: null, gone: "1\n" });
  repo.git("checkout", "-q", "main");
  repo.commit({ both: "2\n", kept: "2\n", gone: null });
  throws(() => repo.git("merge", "other"));
  deepStrictEqual(await changeIn(repo, workingTree), ["M both", "A gone"]);
  await checkAgainstGit(repo);
});

Deno.test("a submodule's commit is a change, even where .gitmodules ignores it", async () => {
  using repo = Repo.create({ ".gitmodules": '[submodule "lib"]\npath = lib\nurl = ./lib\nignore = all\n' });
  const advance = () => repo.git("-C", "lib", "commit", "-q", "--allow-empty", "-m", "Next");
  repo.git("init", "-q", "lib");
  advance();
  deepStrictEqual(await changeIn(repo, workingTree), ["A lib"]);
  repo.commit();
  advance();
  deepStrictEqual(await changeIn(repo, workingTree), ["M lib"]);
  await checkAgainstGit(repo);
  repo.commit();
  deepStrictEqual(await changeIn(repo, { base: "HEAD~1", head: "HEAD" }), ["M lib"]);
});

Deno.test("a linked worktree has its own HEAD, index and store", async () => {
  using repo = Repo.create({ a: "a\n" });
  using linked = new Folder();
  repo.git("worktree", "add", "-q", "--detach", linked.root);
  repo.write({ elsewhere: "" });
  deepStrictEqual(await changeIn(linked.write({ a: "2\n" }), {}), ["M a"]);
  equal(linked.read(".impactweave/.gitignore"), "*\n");
});

Deno.test("files outside a sparse checkout are not deleted", async () => {
  using repo = Repo.create({ "in/a": "a\n", "out/b": "b\n" });
  repo.git("sparse-checkout", "set", "--cone", "--sparse-index", "in");
  deepStrictEqual(await changeIn(repo.write({ "in/a": "2\n" }), workingTree), ["M in/a"]);
  await checkAgainstGit(repo);
});

Deno.test("a partial clone leaves out what it lacks, and fetches nothing", async () => {
  using origin = Repo.create({ a: "old\n" });
  origin.commit({ a: "new\n" });
  using clone = origin.clone("--filter=blob:none");
  const objects = clone.git("count-objects", "-v");
  using workspace = await open(clone);
  const [{ before, after }] = (await workspace.nameChange({ base: "HEAD~1" })).change.files;
  const contents = await workspace.objects.readBlobs([before!.blob, after!.blob]);
  deepStrictEqual([...contents.values()].map(text), ["new\n"]);
  match(summarise(await workspace.nameChange({ base: "1234567890".repeat(4) })) as string, /lacks the commit/);
  equal(clone.git("count-objects", "-v"), objects);

  using treeless = origin.clone("--filter=tree:0");
  match(await changeIn(treeless, { base: "HEAD~1" }) as string, /lacks the trees/);
});

Deno.test("the store is no part of a change, even when it is committed", async () => {
  using repo = Repo.create({ a: "" });
  repo.commit({ ".impactweave/cache.db": "1", b: "" });
  repo.write({ ".impactweave/cache.db": "2", ".impactweave/other": "" });
  deepStrictEqual(await changeIn(repo, { base: "HEAD~1" }), ["A b"]);
});

Deno.test("the user's settings change nothing, and nothing of theirs is written", async () => {
  using repo = Repo.create({ "sub/a": "a\n", old: "content\n", touched: "" });
  repo.commit({ old: null, new: "content\n" });
  repo.git("replace", repo.git("rev-parse", "HEAD:new"), repo.git("rev-parse", "HEAD:sub/a"));
  repo.write({ "sub/a": "2\n", "sub/é": "e\n" });
  Deno.utimeSync(repo.path("touched"), 1, 1);
  const settings = ["status.showUntrackedFiles=no", "diff.renames=copies", "color.ui=always", "color.grep=always"];
  settings.push("grep.column=true", "grep.lineNumber=true", "grep.patternType=perl", "status.showStash=true");
  for (const setting of settings) repo.git("config", ...setting.split("="));
  const state = () => [Deno.readFileSync(repo.path(".git/index")), repo.git("count-objects")];
  const before = state();

  using workspace = await open(repo);
  const named = await workspace.nameChange({ base: "HEAD~1" });
  deepStrictEqual(summarise(named), ["A new", "D old", "M sub/a", "A sub/é"]);
  const blobs = named.change.files.flatMap(({ after }) => after?.blob ?? []);
  deepStrictEqual([...(await workspace.objects.readBlobs(blobs)).values()].map(text), ["content\n", "2\n", "e\n"]);
  deepStrictEqual(state(), before);
});

Deno.test("no program that git's configuration names is run", async () => {
  using repo = Repo.create({
    a: "1\n",
    b: "1\n",
    c: "1\n",
    ".gitattributes": "a filter=x diff=x\nb filter=y=z.w\nc filter=p\n",
  });
  using outside = new Folder();
  const program = `touch ${outside.path("ran")}; cat`;
  const keys = [
    "core.fsmonitor",
    "core.pager",
    "diff.external",
    "diff.x.textconv",
    "filter.x.clean",
    "filter.x.smudge",
  ];
  for (const key of [...keys, "filter.y=z.w.clean", "filter.p.process"]) repo.git("config", key, program);
  repo.git("config", "filter.x.required", "true");
  repo.write({ a: "2\n", b: "2\n", c: "2\n", empty: "" });

  using workspace = await open(repo);
  deepStrictEqual(summarise(await workspace.nameChange(workingTree)), ["M a", "M b", "M c", "A empty"]);
  await workspace.git.run(["blame", "--no-textconv", "--", "a"]);
  for (const name of ["a", "empty"]) await workspace.readFile(repo.path(name));
  deepStrictEqual([...Deno.readDirSync(outside.root)], []);

  repo.git("hash-object", "b");
  equal(outside.read("ran"), "", "plain git does run them");
});

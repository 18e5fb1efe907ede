import { deepStrictEqual, equal, rejects } from "node:assert/strict";
import { Folder, Repo } from "../support/repo.ts";
import { bytes, open, text } from "./support.ts";

Deno.test("a named file is read whether it is tracked, ignored or outside the repository", async () => {
  using repo = Repo.create({ tracked: "\ufeffa\r\nb\r\n", ".gitignore": "ignored\n" });
  repo.write({ ignored: "\0\xff\n", "[a]*": "glob\n", a1: "other\n", "-e": "no line end", empty: "" });
  using outside = new Folder().write({ "é.xml": "outside\n" });
  using workspace = await open(repo);
  const read = async (path: string) => text(await workspace.readFile(path));
  deepStrictEqual(await workspace.readFile(repo.path("tracked")), bytes("\ufeffa\r\nb\r\n"));
  equal(await read(repo.path("ignored")), "\0\xff\n");
  equal(await read(repo.path("[a]*")), "glob\n");
  equal(await read(repo.path("-e")), "no line end\n");
  equal(await read(repo.path("empty")), "");
  equal(await read(outside.path("é.xml")), "outside\n");
  equal(await read(repo.path("missing")), undefined);
  equal(await read(repo.path("missing/too")), undefined);
});

Deno.test("a file that cannot be read says why", async () => {
  using repo = Repo.create({ "folder/a": "a\n", large: "x".repeat(3 * 2 ** 20) });
  using workspace = await open(repo);
  await rejects(workspace.readFile(repo.path("folder")), /it is a folder/);
  await rejects(workspace.readFile(repo.path("large"), { maxBytes: 2 ** 20 }), /larger than 1 MiB/);
  await rejects(workspace.readFile(""), /not a path/);
  await rejects(Array.fromAsync(workspace.streamFile(repo.path("missing"))), /no such file/);
});

Deno.test("a symlink is followed, unless it leads out of the checkout", async () => {
  using repo = Repo.create({ "config/real.yaml": "real\n" });
  using outside = new Folder().write({ secret: "secret\n" });
  const links = { inside: "config/real.yaml", out: outside.path("secret"), git: ".git/config", loop: "loop" };
  for (const [name, target] of Object.entries(links)) Deno.symlinkSync(target, repo.path(name));
  Deno.symlinkSync(outside.root, repo.path("folder"));
  Deno.symlinkSync("folder/secret", repo.path("through"));
  using workspace = await open(repo);
  equal(text(await workspace.readFile(repo.path("inside"))), "real\n");
  for (const name of ["out", "git", "through"]) {
    await rejects(workspace.readFile(repo.path(name)), /symlink that leads to no file/);
  }
  await rejects(workspace.readFile(repo.path("loop")), /loop/);
});

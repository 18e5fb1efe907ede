import { deepStrictEqual, equal, match, ok, rejects, throws } from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { Folder, Repo } from "../support/repo.ts";
import { bytes, open, text } from "./support.ts";

const namesIn = (folder: string) => [...Deno.readDirSync(folder)].map(({ name }) => name).sort();

Deno.test("the store is made at the root on first use, and ignores itself", async () => {
  using repo = Repo.create({ "sub/a": "" });
  using workspace = await open(repo, { repo: repo.path("sub") });
  equal(workspace.prefix, "sub");
  equal(workspace.store.readText("notes"), undefined);
  deepStrictEqual(namesIn(repo.root), [".git", "sub"]);
  const database = workspace.store.openDatabase("records.db");
  deepStrictEqual({ ...database.prepare("SELECT * FROM pragma_journal_mode, pragma_auto_vacuum").get() }, {
    journal_mode: "wal",
    auto_vacuum: 2,
  });
  equal(workspace.store.readText(".gitignore"), "*\n");
  equal(repo.git("status", "--porcelain"), "");
});

const REFUSED: Record<string, [(repo: Repo, outside: Folder) => unknown, RegExp]> = {
  "is committed": [(repo) => repo.commit({ ".impactweave/cache.db": "planted" }), /git tracks/],
  "is committed in other letters": [(repo) => repo.commit({ ".ImpactWeave/cache.db": "" }), /git tracks/],
  "is a file": [(repo) => repo.write({ ".impactweave": "" }), /not a folder/],
  "is a symlink": [(repo, outside) => Deno.symlinkSync(outside.root, repo.path(".impactweave")), /is a symlink/],
  "holds a symlink": [(repo, outside) => {
    repo.write({ ".impactweave/.gitignore": "*\n" });
    Deno.symlinkSync(outside.path("victim"), repo.path(".impactweave/cache.db"));
  }, /holds a symlink/],
};

for (const [title, [arrange, reason]] of Object.entries(REFUSED)) {
  Deno.test(`a store that ${title} is refused, and the cache works in memory`, async () => {
    using repo = Repo.create({ a: "" });
    using outside = new Folder();
    arrange(repo, outside);
    const status = repo.git("status", "--porcelain", "--ignored");
    {
      using workspace = await open(repo);
      match(workspace.store.whyUnavailable()!, reason);
      throws(() => workspace.store.openDatabase("records.db"), { name: "UserError", message: reason });
      workspace.cache.put("graph", bytes("kept"));
      equal(text(workspace.cache.get("graph")), "kept");
      ok(await workspace.store.lock("write.lock"));
    }
    equal(repo.git("status", "--porcelain", "--ignored"), status);
    deepStrictEqual(namesIn(outside.root), []);
  });
}

Deno.test("the store may be any folder that holds none of the repository's files", async () => {
  using repo = Repo.create({ "src/a": "" }).write({ "draft/b": "" });
  using outside = new Folder();
  const whyNot = async (storageDir: string) => {
    using workspace = await open(repo, { storageDir });
    return workspace.store.whyUnavailable();
  };
  for (const folder of [outside.root, repo.path("cache"), repo.path("cache")]) equal(await whyNot(folder), undefined);
  for (const name of ["src", "draft", ""]) match((await whyNot(repo.path(name)))!, /holds files of the repository/);
  equal(repo.git("status", "--porcelain"), "?? draft/");
});

Deno.test("a lock has one holder, and a waiter gets it when it is released", async () => {
  using repo = Repo.create();
  using workspace = await open(repo);
  const release = (await workspace.store.lock("write.lock"))!;
  equal(await workspace.store.lock("write.lock"), undefined);
  const waiting = workspace.store.lock("write.lock", 60_000);
  release();
  (await waiting)!();
});

Deno.test("a database that the user names is read from a copy in memory", async () => {
  using repo = Repo.create();
  const original = new DatabaseSync(repo.path("coverage"));
  original.exec("PRAGMA journal_mode = WAL; CREATE TABLE lines (number); INSERT INTO lines VALUES (7)");
  original.close();
  using workspace = await open(repo);
  const content = (await workspace.readFile(repo.path("coverage")))!;
  equal(workspace.store.withDatabaseCopy(content, (copy) => copy.prepare("SELECT * FROM lines").get()!.number), 7);
});

Deno.test("output replaces its file whole, and leaves nothing else", async () => {
  using repo = Repo.create();
  using workspace = await open(repo);
  for (const plan of ["first", "second"]) {
    const write = await workspace.prepareOutput(repo.path(".impactweave/out/plan.json"));
    await write(plan);
    equal(repo.read(".impactweave/out/plan.json"), plan);
  }
  deepStrictEqual(namesIn(repo.path(".impactweave/out")), ["plan.json"]);
});

Deno.test("output that cannot be written is refused before any work", async () => {
  using repo = Repo.create({ "folder/a": "" });
  using workspace = await open(repo);
  await rejects(workspace.prepareOutput(repo.path("folder")), /not the name of a file/);
  await rejects(workspace.prepareOutput(repo.path("missing/plan.json")), /no such file or directory/);
  await rejects(workspace.prepareOutput(repo.path(".impactweave/records.db")), /its own data/);
  Deno.symlinkSync("../folder", repo.path(".impactweave/out"));
  await rejects(workspace.prepareOutput(repo.path(".impactweave/out/a")), /holds a symlink/);
});

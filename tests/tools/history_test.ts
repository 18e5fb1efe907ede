import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { HistoryReader } from "../../src/app/history/history_reader.ts";
import { LineHistory } from "../../src/app/history/line_history.ts";
import { Repo } from "../support/repo.ts";
import { callOnce, column, edit, type Json, openTools, removeStore, SHOP } from "./support.ts";

const ADA = "Ada <ada@example.com>";
const BOB = "Bob <bob@example.com>";
const day = (number: number) => `2026-01-${String(number).padStart(2, "0")}T00:00:00Z`;
const lines = (count: number, word = "line") => Array.from({ length: count }, (_, at) => `${word} ${at}\n`).join("");

Deno.test("history, churn, ownership and reviewers follow renames and the mailmap", async () => {
  using repo = Repo.create();
  repo.commit({ "old.txt": lines(8) }, { author: ADA, date: day(1), message: "Start" });
  repo.commit({ "old.txt": null, "größe\t2.txt": lines(8) + lines(2, "b") }, {
    author: "B <b@home>",
    date: day(7),
    message: "Move",
  });
  repo.commit({ "old.txt": "another file\n" }, { author: ADA, date: day(8) });
  edit(repo, "größe\t2.txt", "line 0", "first");
  const hash = repo.commit({}, { author: BOB, date: "2026-01-10T02:00:00+02:00", message: "/Reword\n\nBody" });
  repo.write({ ".mailmap": `${BOB} <b@home>\n` });
  using tools = await openTools(repo);
  const ask = (tool: string) => tools.call(tool, { file_path: "größe\t2.txt" });

  const history = await ask("history");
  const bob = { author: "Bob", author_email: "bob@example.com" };
  deepStrictEqual(history[0], {
    hash,
    ...bob,
    date: "2026-01-10T02:00:00+02:00",
    message: "/Reword",
    insertions: 1,
    deletions: 1,
  });
  deepStrictEqual(history.map((row: Json) => `${row.author} ${row.insertions}`), ["Bob 1", "Bob 2", "Ada 8"]);
  deepStrictEqual(await ask("churn"), [{
    file_path: "größe\t2.txt",
    unit_name: "",
    commit_count: 3,
    distinct_authors: 2,
    total_insertions: 11,
    total_deletions: 1,
    last_changed: "2026-01-10T02:00:00+02:00",
    // 1/2 + 1/5 + 1/11
    churn_score: 0.7909,
  }]);
  deepStrictEqual((await ask("ownership")).map((row: Json) => [row.author, row.line_count, row.percentage]), [[
    "Ada",
    7,
    70,
  ], ["Bob", 3, 30]]);
  deepStrictEqual((await ask("who_reviews"))[0], {
    ...bob,
    recent_commits: 2,
    last_commit_date: "2026-01-10T02:00:00+02:00",
    days_since_last_commit: 1,
    insertions: 3,
    deletions: 1,
    percentage: 88.51,
    role: "suggested_reviewer",
  });
  equal((await tools.call("history", { file_path: "old.txt" })).length, 1);
});

Deno.test("tabs, diff-like lines, binary files and a change of type leave history correct", async () => {
  using repo = Repo.create({ "a.txt": "1\t2\tb.txt\n", "logo.bin": new Uint8Array([0, 1, 2]), link: "text\n" });
  repo.write({ link: null });
  Deno.symlinkSync("a.txt", repo.path("link"));
  const trap = "3\t4\tlogo.bin\n@@ -1,9 +1,9 @@\ndiff --git a/x b/x\nindex 1234567..89abcde\n";
  repo.commit({ "a.txt": trap, "logo.bin": new Uint8Array([0, 9, 10, 9]) }, { date: day(2) });
  using tools = await openTools(repo);
  const counts = async (file_path: string) =>
    (await tools.call("history", { file_path })).map((row: Json) => `+${row.insertions} -${row.deletions}`);
  deepStrictEqual(await counts("a.txt"), ["+4 -1", "+1 -0"]);
  deepStrictEqual(await counts("logo.bin"), ["+0 -0", "+0 -0"]);
  deepStrictEqual(await counts("link"), ["+1 -1", "+1 -0"]);
});

Deno.test("a unit's churn counts the commits that changed it, wherever it has moved since", async () => {
  using repo = Repo.create(SHOP);
  edit(repo, "shop/price.py", "0.9", "0.8");
  repo.commit({}, { author: ADA, date: day(10) });
  repo.write({ "shop/price.py": `def added():\n    pass\n\n\n${repo.read("shop/price.py")}` });
  using tools = await openTools(repo);
  const churn = (unit_name: string, file_path = "shop/price.py") => tools.call("churn", { file_path, unit_name });
  const brief = (
    [row]: Json[],
  ) => [row.unit_name, row.commit_count, row.distinct_authors, row.total_insertions, row.churn_score];
  deepStrictEqual(brief(await churn("discount")), ["discount", 2, 2, 3, 0.5909]);
  deepStrictEqual(brief(await churn("gross")), ["gross", 1, 1, 2, 0.0909]);
  deepStrictEqual(brief(await churn("added")), ["added", 0, 0, 0, 0]);
  deepStrictEqual(brief(await churn("total", "shop/cart.py")), ["Cart.total", 1, 1, 2, 0.0909]);
  const unknown = await churn("gros");
  deepStrictEqual([unknown.status, unknown.hint], ["not_found", 'Did you mean "gross"?']);
});

Deno.test("after commits, a rename and a rebase, update equals a fresh analyze", async () => {
  using repo = Repo.create(SHOP);
  const answers = async (ask: (tool: string, args?: object) => Promise<Json>) => [
    await ask("risk_map"),
    await ask("test_gaps"),
    ...await Promise.all(
      ["history", "churn", "ownership", "coupling"].map((tool) => ask(tool, { file_path: "shop/post.py" })),
    ),
  ];
  let updated;
  {
    using tools = await openTools(repo);
    await tools.call("analyze");
    repo.git("switch", "--quiet", "--create", "topic");
    for (const at of [2, 3]) {
      repo.commit({ "shop/mail.py": `${SHOP["shop/mail.py"]}X = ${at}\n`, "notes.txt": `${at}` }, { date: day(at) });
    }
    repo.git("mv", "shop/mail.py", "shop/post.py");
    repo.commit({}, { author: ADA, date: day(4) });
    const { files_updated, new_commits } = await tools.call("update");
    deepStrictEqual([files_updated, new_commits], [2, 3]);
    await answers(tools.call);

    repo.git("switch", "--quiet", "main");
    repo.commit({ "shop/tax.py": "RATE = 1\n" }, { author: BOB, date: day(5) });
    repo.git("rebase", "--quiet", "main", "topic");
    repo.git("reflog", "expire", "--expire=now", "--all");
    repo.git("prune");
    equal((await tools.call("update")).new_commits, 4);
    equal((await tools.call("update")).new_commits, 0);
    updated = await answers(tools.call);
  }
  removeStore(repo);
  using fresh = await openTools(repo);
  equal((await fresh.call("analyze")).commits_parsed, 5);
  deepStrictEqual(updated, await answers(fresh.call));
  equal(updated[2].length, 4);
});

Deno.test("a shallow clone says that it is cut short, until it is deepened", async () => {
  using origin = Repo.create({ "a.txt": lines(3) });
  origin.commit({ "a.txt": lines(4) }, { author: ADA, date: day(2) });
  using clone = origin.clone("--depth=1");
  using tools = await openTools(clone);
  const short = await tools.answer("ownership", { file_path: "a.txt" });
  deepStrictEqual(column(short.result, "line_count"), [4]);
  match(short.warnings[0], /cut short.*shallow/);
  clone.git("fetch", "--quiet", "--unshallow");
  const whole = await tools.answer("ownership", { file_path: "a.txt" });
  deepStrictEqual([column(whole.result, "line_count"), whole.warnings], [[3, 1], undefined]);
});

for (const filter of ["blob:none", "tree:0"]) {
  Deno.test(`a clone with --filter=${filter} answers from what it has, fetches nothing, and says so`, async () => {
    using origin = Repo.create(SHOP);
    origin.commit({ "shop/price.py": `${SHOP["shop/price.py"]}X = 1\n`, "shop/mail.py": null, "b.py": "B = 1\n" }, {
      date: day(2),
    });
    using clone = origin.clone(`--filter=${filter}`);
    const objects = clone.git("count-objects", "-v");
    using tools = await openTools(clone);
    const { result, warnings } = await tools.answer("history", { file_path: "shop/price.py" });
    equal(result.length, filter === "blob:none" ? 2 : 0);
    match(warnings[0], /cut short.*partial clone/);
    equal((await tools.call("triage")).top_risk_files.length, 4);
    equal(clone.git("count-objects", "-v"), objects);
  });
}

Deno.test("a repository with no commit has no history, and is no error", async () => {
  using repo = Repo.create().write(SHOP);
  deepStrictEqual(await callOnce(repo, "history", { file_path: "shop/price.py" }), []);
  equal((await callOnce(repo, "risk_map", { working_tree: true })).files.length, 4);
});

/** Three branches that edit, revert, rename and merge one file, as a seed has it. */
function tangledHistory(seed: number): { repo: Repo; path: string } {
  const random = (below: number) => (seed = seed * 48271 % 2147483647) % below;
  const repo = Repo.create({ "f.txt": lines(60) });
  const pathNow = () => repo.git("ls-files");
  for (const branch of ["b", "c"]) repo.git("branch", branch);
  for (let step = 2; step < 26; step++) {
    repo.git("switch", "--quiet", step > 23 ? "main" : ["main", "b", "c"][random(3)]);
    const options = { author: `A${step} <a${step}@example.com>`, date: day(step) };
    if (step > 23 || step % 4 === 0) {
      repo.git(
        "merge",
        "--quiet",
        "--no-ff",
        "--no-commit",
        "-Xours",
        ["b", "c", "main"][step > 23 ? step - 24 : random(3)],
      );
    }
    if (step === 9) repo.git("mv", pathNow(), "g.txt");
    const text = repo.read(pathNow()).split("\n");
    if (step % 8 !== 0) {
      text.splice(random(text.length - 4), random(4), ...lines(random(4), `step ${step}`).split("\n").slice(0, -1));
    }
    repo.commit({ [pathNow()]: text.join("\n") }, options);
    if (step % 7 === 0 && step % 4 !== 0) {
      repo.git("revert", "--no-commit", "HEAD"), repo.commit({}, { ...options, author: ADA });
    }
  }
  return { repo, path: pathNow() };
}

Deno.test("blame and line logs equal git's own through merges, reverts and a rename", async () => {
  for (const seed of [7, 1234, 99991]) {
    const tangle = tangledHistory(seed);
    using repo = tangle.repo;
    using tools = await openTools(repo);
    const { path } = tangle;
    const blamed = repo.git("blame", "--line-porcelain", path).match(/^author .*/gm)!;
    const expected = [...Map.groupBy(blamed, (line) => line.slice(7))].map(([author, own]) =>
      `${author} ${own.length}`
    );
    const owners = await tools.call("ownership", { file_path: path });
    deepStrictEqual(
      owners.map((row: Json) => `${row.author} ${row.line_count}`).sort(),
      expected.sort(),
      `seed ${seed}`,
    );
    ok(owners.length > 5);

    const { workspace } = tools.checkout;
    const call = { progress() {}, warn() {} };
    const ranges = [1, 9, 17, 25, 33].map((line) => [line, line + 7] as const);
    const logs = await new LineHistory(workspace, await new HistoryReader(workspace).current(call.progress), call)
      .logsOf(new Map([[path, ranges]]));
    const listed = ranges.map((range) =>
      repo.git("log", "-s", "--format=%H", `-L${range}:${path}`).match(/^\w{40}$/gm)!.length
    );
    deepStrictEqual(logs.get(path)!.map(({ times }) => times.length), listed, `seed ${seed}`);
  }
});

import { deepStrictEqual, equal, match, ok, rejects } from "node:assert/strict";
import { callTool } from "../../src/app/tools/call_tool.ts";
import { toolNamed } from "../../src/app/tools/tool_table.ts";
import { isolatedEnvironment, Repo } from "../support/repo.ts";
import { callOnce, column, command, edit, type Json, openTools, removeStore, SHOP, until } from "./support.ts";

const PHASES = ["scan", "parse", "history", "edges", "cleanup"];

Deno.test("start-job runs in the foreground and ends completed, with every phase", async () => {
  using repo = Repo.create(SHOP);
  const { code, json: job, stderr } = await command(repo, "start-job", "analyze");
  deepStrictEqual([code, job.status, job.progress_pct, job.result], [
    0,
    "completed",
    100,
    await callOnce(repo, "analyze"),
  ]);
  deepStrictEqual(
    job.events.map((event: Json) => `${event.event_type} ${event.payload.phase}`),
    PHASES.flatMap((phase) => [`phase_start ${phase}`, `phase_end ${phase}`]),
  );
  match(stderr, new RegExp(job.job_id));
  deepStrictEqual((await command(repo, "job-status", job.job_id)).json, job);
  const late = await command(repo, "cancel-job", job.job_id);
  deepStrictEqual([late.code, late.json.status], [2, "error"]);
});

Deno.test("while a job runs another is busy, and cancelling it from elsewhere keeps the old index", async () => {
  using repo = Repo.create(SHOP);
  using server = await openTools(repo);
  const before = await server.call("test_gaps");
  repo.write({ "shop/mail.py": null });
  const gate = Promise.withResolvers<void>();
  server.checkout.inTurn(() => gate.promise);
  const { job_id, status } = await server.call("start_job", { kind: "analyze", force: true });
  equal(status, "running");

  const busy = await command(repo, "start-job", "update");
  deepStrictEqual([busy.code, busy.json.status, busy.json.job_id], [1, "busy", job_id]);
  equal((await command(repo, "job-status", job_id)).json.status, "running");
  equal((await command(repo, "cancel-job", job_id)).json.status, "ok");
  gate.resolve();
  const ended = await until(() => server.call("job_status", { job_id }).then((job) => job.status !== "running" && job));
  deepStrictEqual([ended.status, ended.cancel_requested, ended.error], ["failed", true, "It was cancelled"]);
  deepStrictEqual(await server.call("test_gaps", { auto_update: false }), before);
  equal((await server.call("test_gaps")).length, before.length - 1);
});

Deno.test("a call that is cancelled at any report leaves a warm checkout sound", async () => {
  using repo = Repo.create(SHOP);
  const expected = await callOnce(repo, "triage");
  for (const phase of ["parse", "history", "edges"]) {
    removeStore(repo);
    using tools = await openTools(repo);
    const progress = (current: string) => {
      if (current === phase) throw new Error("Cancelled");
    };
    await rejects(callTool(tools.checkout, toolNamed("triage")!, {}, { caller: "mcp", progress }), /Cancelled/);
    deepStrictEqual(await tools.call("triage"), expected, phase);
  }
});

Deno.test("after kill -9 in each phase, the job reads failed and the next answer equals a fresh one", async () => {
  using repo = Repo.create(SHOP);
  await callOnce(repo, "analyze");
  const answers = [];
  for (const phase of PHASES) {
    repo.commit({ [`shop/${phase}.py`]: `def ${phase}():\n    pass\n` });
    edit(repo, "shop/price.py", "net *", "1 * net *");
    const { signal, stdout } = await new Deno.Command(Deno.execPath(), {
      args: ["run", "-A", "--quiet", new URL("./killed_job.ts", import.meta.url).pathname, repo.root, phase],
      clearEnv: true,
      env: { ...isolatedEnvironment(), DENO_COVERAGE_DIR: "" },
    }).output();
    equal(signal, "SIGKILL", phase);
    const job = await callOnce(repo, "job_status", {
      job_id: new TextDecoder().decode(stdout).trim().split(" ").at(-1),
    });
    deepStrictEqual([job.status, job.events.at(-1).payload.phase], ["failed", phase]);

    const answer = await callOnce(repo, "triage");
    using fresh = await openTools(repo, { storageDir: repo.path(".git", phase) });
    deepStrictEqual(answer, await fresh.call("triage"), phase);
    answers.push(answer);
  }
  ok(column(answers.at(-1).top_risk_files, "file_path").includes("shop/cleanup.py"));
});

// Starts a job in the repository of the first argument, and dies by SIGKILL in the phase that the second names.
import { openWorkspace } from "../../src/adapters/open_workspace.ts";
import { callTool } from "../../src/app/tools/call_tool.ts";
import { Checkout } from "../../src/app/tools/checkout.ts";
import { toolNamed } from "../../src/app/tools/tool_table.ts";

const [repo, fatalPhase] = Deno.args;
await callTool(new Checkout(await openWorkspace({ repo })), toolNamed("start_job")!, { kind: "update" }, {
  caller: "cli",
  announce: console.log,
  progress(phase) {
    // It falls at the next turn of the event loop, so inside the phase's work.
    if (phase === fatalPhase) queueMicrotask(() => Deno.kill(Deno.pid, "SIGKILL"));
  },
});

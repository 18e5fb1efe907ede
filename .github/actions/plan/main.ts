// The action's one step. It may fetch and write, so the checkout is analysed in another process, which may not.

import { join } from "node:path";
import { permissionFlags } from "../../../scripts/ship/permissions.ts";
import { MAIN, PROJECT } from "../../../scripts/ship/project.ts";
import type { Plan } from "../../../src/model/plan.ts";
import { terminalText } from "../../../src/reports/escape.ts";
import { warnings } from "../../../src/reports/plan_wording.ts";
import { renderPlan } from "../../../src/reports/render_plan.ts";
import { Clone } from "./clone.ts";
import { findBase } from "./find_base.ts";
import { outputLines, outputsOf } from "./outputs.ts";

const variable = (name: string): string => Deno.env.get(name) ?? "";
const inputs: Readonly<Record<string, string | undefined>> = JSON.parse(variable("IMPACTWEAVE_INPUTS"));
/** An input that was left out is empty. */
const input = (name: string): string | undefined => inputs[name]?.trim() || undefined;

const log = (message: string) => console.log(terminalText(message));
const warn = (message: string) =>
  console.log(`::warning title=ImpactWeave::${terminalText(message).replaceAll("%", "%25")}`);
const append = (file: string, text: string) => Deno.writeTextFileSync(variable(file), text, { append: true });

const clone = new Clone(Deno.cwd(), log);
const event = JSON.parse(Deno.readTextFileSync(variable("GITHUB_EVENT_PATH")));
const full = input("full");
const base = full === undefined
  ? await findBase(clone, variable("GITHUB_EVENT_NAME"), event, input("base"))
  : { reason: full };

let plan = await testPlan();
if (plan.missing_blobs.length > 0) {
  await clone.fetchBlobs(plan.missing_blobs);
  plan = await testPlan();
}

const folder = Deno.makeTempDirSync({ dir: variable("RUNNER_TEMP"), prefix: "impactweave-" });
append("GITHUB_OUTPUT", outputLines({ ...outputsOf(plan, folder, warn), base: "commit" in base ? base.commit : "" }));
append("GITHUB_PATH", `${join(PROJECT, "scripts", "bin")}\n`);
if (input("summary") !== "false") append("GITHUB_STEP_SUMMARY", renderPlan(plan, "markdown", { explain: true }));
console.log(renderPlan(plan, "text"));
warnings(plan).forEach(warn);
Deno.exit(plan.verdict === "review" ? 1 : 0);

/** A bad manifest or input ends the step, with the planner's own message and code. */
async function testPlan(): Promise<Plan> {
  const options = [
    ..."commit" in base ? [`--base=${base.commit}`] : ["--base=HEAD", `--full=${base.reason}`],
    ...["suite", "split", "part", "part-seconds"].flatMap((name) => input(name) ? [`--${name}=${input(name)}`] : []),
    ...input("timings")?.split(/\s*\n\s*/).map((file) => `--timings=${file}`) ?? [],
    ...["--head=HEAD", "--on-error=full", "--format=json"],
    ...input("manifest") ? ["--", input("manifest")!] : [],
  ];
  const deno = ["run", "--quiet", `--config=${join(PROJECT, "deno.json")}`, ...permissionFlags(join(PROJECT, "src"))];
  const args = [...deno, join(PROJECT, MAIN), "test-plan", ...options];
  const { code, stdout } = await new Deno.Command(Deno.execPath(), { args, stderr: "inherit" }).output();
  if (code > 1 || stdout.length === 0) Deno.exit(2);
  return JSON.parse(new TextDecoder().decode(stdout));
}

import { join } from "node:path";
import { FunctionEdit } from "./function_edit.ts";
import { impactweave, race, succeeds, timeOnce } from "./measure.ts";
import { figure, type Subject, type Table } from "./table.ts";

const STORE = ".impactweave/bench";

/** A first index, a first triage and a warm `diff-impact`, beside Chisel's where `chisel` is on the PATH. */
export async function besideChisel({ root, runs }: Subject): Promise<Table> {
  using cleanup = new DisposableStack();
  const scratch = cleanup.adopt(Deno.makeTempDirSync(), (path) => Deno.removeSync(path, { recursive: true }));
  cleanup.defer(() => Deno.removeSync(join(root, STORE), { recursive: true }));
  const ours = (command: string) => impactweave(command, "--json", "--storage-dir", STORE);
  const theirs = (command: string) => ["chisel", command, "--json", `--storage-dir=${scratch}`];
  const [analyze, triage] = ["analyze", "triage"].map((command) => timeOnce(ours(command), root).ms);

  // Chisel is stopped once it is this far behind.
  const patience = Math.max(20 * analyze, 10 * (analyze + triage));
  const isInstalled = succeeds(["chisel", "--help"]);
  const started = performance.now();
  const hasIndex = isInstalled && succeeds(["timeout", String(Math.ceil(patience / 1000)), ...theirs("analyze")], root);
  const theirAnalyze = isInstalled ? performance.now() - started : undefined;
  const theirTriage = hasIndex ? timeOnce(theirs("triage"), root).ms : 0;

  using edit = await FunctionEdit.find(root);
  const contestants = [ours, ...hasIndex ? [theirs] : []]
    .map((program, at) => ({ name: String(at), argv: program("diff-impact"), prepare: () => edit.renew() }));
  const [diff, theirDiff] = [...(await race(contestants, root, runs)).values()].map(({ ms }) => ms);

  const row = (name: string, own: number, other: number | undefined) => {
    const bound = other !== undefined && !hasIndex ? "over " : "";
    return [name, figure(own), bound + figure(other), bound + figure(other && other / own)];
  };
  return {
    caption: "From no index, with all of history. A first run is timed once.",
    rows: [
      ["Work", "ms", "Chisel, ms", "Times as long"],
      row("`analyze`", analyze, theirAnalyze),
      row("`analyze` and a first `triage`", analyze + triage, theirAnalyze && theirAnalyze + theirTriage),
      row("`diff-impact`", diff, theirDiff),
    ],
  };
}

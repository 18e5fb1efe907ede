import { join } from "node:path";
import { FunctionEdit } from "./function_edit.ts";
import { type Contestant, denoProgram, impactweave, race, run, succeeds } from "./measure.ts";
import { installedPeers } from "./peers.ts";
import { figure, type Subject, type Table } from "./table.ts";

const COMMITS_BACK = 50;
const [EMPTY, FLOOR, WARM, COLD] = ["Empty Deno script", "Floor", "Warm plan", "Cold plan"];

/** Plans for an edit to one function, beside the floor and the peers. */
export async function plans({ root, runs }: Subject): Promise<Table> {
  using edit = await FunctionEdit.find(root);
  using cleanup = new DisposableStack();
  const scratch = cleanup.adopt(Deno.makeTempDirSync(), (path) => Deno.removeSync(path, { recursive: true }));
  const undo = () => {
    edit[Symbol.dispose]();
    Deno.exit(130);
  };
  Deno.addSignalListener("SIGINT", undo);
  cleanup.defer(() => Deno.removeSignalListener("SIGINT", undo));

  const plan = impactweave("test-plan", "--working-tree", "--format=json");
  const cache = join(root, ".impactweave", "cache.db");
  const oldCache = join(scratch, "cache.db");
  // Nothing else in the store is touched: it may hold what a user has recorded.
  const replaceCache = (source?: string) => {
    for (const suffix of ["", "-wal", "-shm"]) succeeds(["rm", cache + suffix]);
    if (source) Deno.copyFileSync(source, cache);
  };

  const contestants: Contestant[] = [
    { name: EMPTY, argv: denoProgram("scripts/bench/empty.ts") },
    { name: FLOOR, argv: denoProgram("scripts/bench/floor.ts") },
    { name: "`--version`", argv: impactweave("--version") },
    { name: COLD, argv: plan, prepare: () => (replaceCache(), edit.renew()) },
    // It follows the cold plan, which leaves a current index.
    { name: WARM, argv: plan, prepare: () => edit.renew() },
  ];
  if (succeeds(["git", "rev-parse", "--verify", `HEAD~${COMMITS_BACK + 1}`], root)) {
    replaceCache();
    run(impactweave("test-plan", `--base=HEAD~${COMMITS_BACK + 1}`, `--head=HEAD~${COMMITS_BACK}`), root);
    Deno.copyFileSync(cache, oldCache);
    const prepare = () => (replaceCache(oldCache), edit.renew());
    contestants.push({ name: `Plan with a cache from ${COMMITS_BACK} commits back`, argv: plan, prepare });
  }
  const peers = installedPeers(root, edit.path, scratch).map((peer) => ({ ...peer, prepare: () => edit.renew() }));

  // Deno's own caches, and the peers', are filled before anything is timed.
  await race([...contestants, ...peers], root, 1);
  const results = await race([...contestants, ...peers], root, runs);
  const { verdict, selected_tests: selected, skipped_tests: skipped } = JSON.parse(run(plan, root));
  const [empty, floor, warm, cold] = [EMPTY, FLOOR, WARM, COLD].map((name) => results.get(name)!.ms);
  return {
    caption: `An edit to \`${edit.unit}\` in \`${edit.path}\` gives ${verdict}, with ${selected.length} of ` +
      `${selected.length + skipped.length} test files. Twice the floor plus ten empty starts is ` +
      `${figure(2 * floor + 10 * empty)} ms.`,
    rows: [
      ["Work", "ms", "Peak MB", "Empty starts", "Warm plans", "Cold plans"],
      ...results.entries().map(([name, { ms, megabytes }]) => [
        name,
        ...[ms, megabytes, ms / empty, ms / warm, ms / cold].map(figure),
      ]),
    ],
  };
}

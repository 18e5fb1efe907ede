import { type Seed, Seeds } from "../graph/diff/seeds.ts";
import { type Graph, testsOf } from "../graph/graph.ts";
import { qualifiedNames } from "../graph/link/file_scope.ts";
import { Kind } from "../graph/node_table.ts";
import { findReached } from "../graph/reach/find_reached.ts";
import { type IncomingEdges, incomingEdges } from "../graph/reach/incoming_edges.ts";
import type { Facts } from "../model/facts.ts";
import { runsWhenCalled } from "./function_map.ts";
import type { MeasuredFile } from "./measurement.ts";
import { namesIn } from "./names_in.ts";

const PROCESS_MODULE =
  /^(node:)?(subprocess|multiprocessing|pexpect|sh|child_process|worker_threads|execa|tinyexec|cross-spawn|os\/exec|open3)\b(?!-)/;

const PROCESS_NAMES = new Set([
  ...["os.system", "popen", "fork", "posix_spawn", "create_subprocess_exec", "create_subprocess_shell"],
  ...["ProcessPoolExecutor", "runpytest_subprocess", "script_runner", "ProcessBuilder", "cargo_bin", "proc_open"],
]);

/** The code of one snapshot that starts another process, whose lines no trace of the test holds. */
export class ProcessStarters {
  readonly #graph: Graph;
  readonly #incoming: IncomingEdges;
  readonly #starters: readonly (readonly [path: string, name: string])[];

  constructor(graph: Graph, factsOf: (path: string) => Facts) {
    this.#graph = graph;
    this.#incoming = incomingEdges(graph.nodes.size, graph.edges);
    this.#starters = [...graph.ledger().files]
      .flatMap(([path, { source }]) => source ? startersIn(factsOf(path)).map((name) => [path, name] as const) : []);
  }

  /** The tests that may have run any of it. */
  testsAmong(measured: ReadonlyMap<string, MeasuredFile>): Set<string> {
    const { nodes } = this.#graph;
    const tests = new Set<string>();
    const seeds: Seed[] = [];
    for (const [path, name] of this.#starters) {
      const file = measured.get(path);
      // Where coverage knows who ran it, the graph's wider answer is not needed.
      if (file?.traced.has(name)) file.ran.get(name)?.forEach((test) => tests.add(test));
      else new Seeds(nodes, path, seeds).addIn(name === "" ? Kind.Load : Kind.Unit, path, name, "");
    }
    const roots = testsOf(this.#graph).map((path) => nodes.findIn(Kind.Test, path));
    for (const root of findReached(roots, seeds, nodes, this.#incoming).keys()) tests.add(nodes.path(root));
    return tests;
  }
}

function startersIn(facts: Facts): string[] {
  const { units, imports } = facts;
  const isProcessModule = (at: number) => PROCESS_MODULE.test(imports[at].specifier);
  const bound = new Set(
    imports.flatMap(({ bindings = [] }, at) => isProcessModule(at) ? bindings.map(([name]) => name) : []),
  );
  return qualifiedNames(facts).filter((_, at) =>
    (runsWhenCalled(units[at]) && units[at].loads?.some(isProcessModule)) ||
    [...units[at].uses ?? [], ...namesIn(units[at], units)].some((name) =>
      bound.has(name) || PROCESS_NAMES.has(name.replace("()", ""))
    )
  );
}

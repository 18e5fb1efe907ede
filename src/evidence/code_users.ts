import { type Seed, Seeds } from "../graph/diff/seeds.ts";
import { type Graph, type SourceEntry, testsOf } from "../graph/graph.ts";
import { qualifiedNames } from "../graph/link/file_scope.ts";
import { Kind } from "../graph/node_table.ts";
import { findReached } from "../graph/reach/find_reached.ts";
import { type IncomingEdges, incomingEdges } from "../graph/reach/incoming_edges.ts";
import { append } from "../model/collections.ts";
import type { Facts, Unit } from "../model/facts.ts";
import { runsWhenCalled } from "./function_map.ts";
import { chainsIn, namesIn } from "./names_in.ts";

/** A unit by its qualified name. `""` is the loading of the file. */
export interface Place {
  readonly path: string;
  readonly name: string;
}

const PROCESS_MODULE =
  /^(node:)?(subprocess|multiprocessing|pexpect|sh|child_process|worker_threads|execa|tinyexec|cross-spawn|os\/exec|open3)\b(?!-)/;

const PROCESS_NAMES = new Set([
  ...["os.system", "popen", "fork", "posix_spawn", "create_subprocess_exec", "create_subprocess_shell"],
  ...["ProcessPoolExecutor", "runpytest_subprocess", "script_runner", "ProcessBuilder", "cargo_bin", "proc_open"],
]);

/** What the source of one snapshot says where coverage is silent. */
export class CodeUsers {
  /** The units that start another process, whose lines no trace of the test holds. */
  readonly processStarters: Place[] = [];
  /** The files that name pytest's `fixture`. */
  readonly fixtureFiles = new Set<string>();
  readonly #byName = new Map<string, Place[]>();
  readonly #outside = new Map<string, Set<string>>();
  readonly #graph: Graph;
  readonly #incoming: IncomingEdges;
  readonly #roots: readonly number[];

  constructor(graph: Graph, factsOf: (path: string) => Facts) {
    this.#graph = graph;
    this.#incoming = incomingEdges(graph.nodes.size, graph.edges);
    this.#roots = testsOf(graph).map((path) => graph.nodes.findIn(Kind.Test, path));
    for (const [path, { source }] of graph.ledger().files) if (source) this.#add(path, factsOf(path), source);
  }

  /** The units that refer to anything of this name, under any alias. */
  naming(name: string): readonly Place[] {
    return this.#byName.get(name) ?? [];
  }

  /** The chains of a unit in this file, each without a start that lies outside the repository, as `os.environ.get` does. */
  ownChains(path: string, unit: Unit): string[][] {
    const outside = this.#outside.get(path);
    return chainsIn(unit).map((chain) => chain.split(".")).map((names) => {
      if (!outside?.has(names[0].replace("()", ""))) return names;
      // What an outside call returns may be ours again.
      const call = names.findIndex((name) => name.endsWith("()"));
      return call < 0 || call === names.length - 1 ? [] : ["", ...names.slice(call + 1)];
    });
  }

  /** The units that import a file, directly or through what other files import as they load, and the tests that do. */
  importing(path: string): Place[] {
    const { nodes } = this.#graph;
    const { starts, sources } = this.#incoming;
    const places: Place[] = [];
    const seen = new Set([nodes.findIn(Kind.Load, path)]);
    for (const node of seen) {
      const kind = nodes.kind(node);
      if (kind === Kind.Test) places.push({ path: nodes.path(node), name: "" });
      else if (kind === Kind.Unit || kind === Kind.Live || kind === Kind.Eager) {
        // Using a unit loads its file too, but only after something has imported that file.
        if (!seen.has(nodes.findIn(Kind.Load, nodes.path(node)))) {
          places.push({ path: nodes.path(node), name: nodes.label(node) });
        }
      } else for (const source of sources.subarray(starts[node], starts[node + 1])) seen.add(source);
    }
    return places;
  }

  /** The tests from which the graph leads to any of these. */
  testsReaching(places: readonly Place[]): string[] {
    const { nodes } = this.#graph;
    const seeds: Seed[] = [];
    for (const { path, name } of places) {
      new Seeds(nodes, path, seeds).addIn(name === "" ? Kind.Load : Kind.Unit, path, name, "");
    }
    return seeds.length === 0
      ? []
      : [...findReached(this.#roots, seeds, nodes, this.#incoming).keys()].map((root) => nodes.path(root));
  }

  #add(path: string, facts: Facts, { targets }: SourceEntry): void {
    const { units, imports } = facts;
    const isProcessModule = (at: number) => PROCESS_MODULE.test(imports[at].specifier);
    const boundBy = (accepts: (at: number) => boolean) =>
      new Set(imports.flatMap(({ bindings = [] }, at) => accepts(at) ? bindings.map(([name]) => name) : []));
    const bound = boundBy(isProcessModule);
    const isOutside = (at: number) => targets[at].length > 0 && targets[at].every(({ kind }) => kind === "outside");
    const outside = boundBy(isOutside);
    const builtOutside = units.filter((unit) =>
      unit.kind === "variable" && !unit.parent && chainsIn(unit).length > 0 &&
      chainsIn(unit).every((chain) => outside.has(chain.split(/[.(]/)[0]))
    );
    this.#outside.set(path, outside.union(new Set(builtOutside.map(({ name }) => name))));
    const aliases = new Map(imports.flatMap(({ bindings = [] }) => bindings));
    qualifiedNames(facts).forEach((name, at) => {
      const place = { path, name };
      const { members = [], own = [] } = units[at];
      const used = [...this.ownChains(path, units[at]).flat(), ...members, ...own].map((name) =>
        name.replace("()", "")
      );
      for (const name of new Set(used.flatMap((name) => [name, aliases.get(name) || name]))) {
        append(this.#byName, name, place);
      }
      const startsProcess = (runsWhenCalled(units[at]) && units[at].loads?.some(isProcessModule)) ||
        [...chainsIn(units[at]), ...namesIn(units[at])].some((used) =>
          bound.has(used) || PROCESS_NAMES.has(used.replace("()", ""))
        );
      if (namesIn(units[at]).includes("fixture")) this.fixtureFiles.add(path);
      if (startsProcess) this.processStarters.push(place);
    });
  }
}

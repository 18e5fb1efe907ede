import { foldersAbove, joinPaths, nameOf } from "../../../model/paths.ts";
import type { Target } from "../../language.ts";
import { entriesOf } from "../config/config_value.ts";
import { SCRIPT_EXTENSION } from "../specifiers.ts";
import { FIXTURE_FOLDER } from "./file_tree.ts";
import { type Layout, modules } from "./layout.ts";
import { leavesOf, type Package } from "./packages.ts";
import { type Invocation, invocationsOf } from "./shell_words.ts";

const PACKAGE_MANAGERS = /^(?:npm|pnpm|yarn|bun|deno|run-[sp]|npm-run-all|concurrently|start-server-and-test)$/;
const INTERPRETERS = /^(?:node|nodemon|tsx|ts-node(?:-\w+)?|babel-node|vite-node|jiti|deno|bun)$/;
/** Tools that find a package's source by themselves. */
const BUILD_TOOLS =
  /^(?:vite|next|nuxt|nuxi|astro|remix(?:-serve)?|react-router(?:-serve)?|svelte-kit|nest|ng|react-scripts|vue-cli-service|webpack(?:-dev-server)?|rollup|parcel|tsc|tsup|tsdown|esbuild|wrangler|storybook|gatsby|serve|http-server)$/;
/** Tools that run scripts all over a workspace, or that hide what they start. */
const ORCHESTRATORS = /^(?:turbo|nx|lerna|docker|docker-compose|make)$/;
const ELSEWHERE = /^(?:-r|--recursive|-F|--filter|-w|--workspaces?|-C|--prefix|--dir|workspaces?)(?:=|$)/;

/** What a command line may run. It has `*` for each computed part. */
export class CommandTargets {
  readonly #layout: Layout;

  readonly #executables: ReadonlyMap<string, unknown>;

  constructor(layout: Layout, executables: ReadonlyMap<string, unknown>) {
    this.#layout = layout;
    this.#executables = executables;
  }

  /** The targets of a line that is run from `folder` or from one above it. */
  of(line: string, folder: string, seen: Set<string> = new Set()): Target[] {
    const cwd = /(?:^cd |--cwd=)([^\s*;&]+)/.exec(line)?.[1];
    const folders = foldersAbove(joinPaths(folder, "_"));
    const moved = cwd === undefined
      ? undefined
      : folders.map((above) => joinPaths(above, cwd)).find((path) => this.#layout.tree.under(path).length > 0);
    const places = moved === undefined ? folders : [moved, ...folders];
    return invocationsOf(line).flatMap((invocation) => this.#invocation(invocation, places, seen));
  }

  #invocation({ program, args }: Invocation, places: string[], seen: Set<string>): Target[] {
    const { packages } = this.#layout;
    const root = packages.rootOf(places[0]);
    const words = args.filter((word) => !word.startsWith("--cwd=")).map((word) => word.replace(/^--?[\w-]+=/, ""));
    if (ORCHESTRATORS.test(program)) return [{ kind: "anything", under: "" }];
    const targets = BUILD_TOOLS.test(program) ? [{ kind: "anything", under: root } as Target] : [];
    const isRun = INTERPRETERS.test(program);
    for (const word of [program, ...words]) {
      if ((isRun && word !== program) || /[./]/.test(word)) targets.push(...this.#file(word, places, isRun));
    }
    if (PACKAGE_MANAGERS.test(program) || (program === "node" && args.includes("--run"))) {
      const owners = args.some((word) => ELSEWHERE.test(word)) ? packages.own : packages.around(places[0]);
      for (const word of words) targets.push(...this.#scripts(word.replace(/^npm:/, ""), owners, seen));
      if (program === "concurrently") {
        for (const word of words) targets.push(...this.of(word, places[0], seen));
      }
    }
    // A program that is not spelled out may be any that the package has, its samples included.
    const isComputed = program === "*" || (isRun && words.find((word) => !word.startsWith("-")) === "*");
    for (const path of isComputed ? this.#layout.tree.under(root) : []) {
      const isSample = FIXTURE_FOLDER.test(path) && SCRIPT_EXTENSION.test(path);
      if (isSample || (this.#executables.has(path) && !path.endsWith(".sh"))) targets.push({ kind: "module", path });
    }
    for (const owner of packages.own) {
      const { bin, name } = owner.manifest;
      for (const [command, path] of typeof bin === "string" ? [[nameOf(String(name)), bin]] : entriesOf(bin)) {
        const isRunHere = command === program || (PACKAGE_MANAGERS.test(program) && words[0] === command);
        if (isRunHere || (isComputed && owner.folder === root)) {
          targets.push(...leavesOf(path).flatMap((file) => this.#file(file, [owner.folder], true)));
        }
      }
    }
    return targets;
  }

  #file(word: string, places: readonly string[], isRun: boolean): Target[] {
    const { tree } = this.#layout;
    if (word.startsWith("-") || !/[^*/]/.test(word)) return [];
    const path = word.replace(/^\*\//, "");
    if (!isRun && /^[./]*$/.test(path)) return [];
    for (const place of places) {
      const at = joinPaths(place, path);
      const found = !path.includes("*") ? this.#layout.sourcesAt(at) : /^[^*]+\//.test(path) ? tree.fitting(at) : [];
      if (found.length > 0) return modules(found);
    }
    const builder = SCRIPT_EXTENSION.test(path) || isRun
      ? places.map((place) => this.#layout.builderOf(joinPaths(place, path))).find((root) => root !== undefined)
      : undefined;
    return builder === undefined ? [] : [{ kind: "anything", under: builder }];
  }

  #scripts(name: string, owners: readonly Package[], seen: Set<string>): Target[] {
    const stem = name.replace(/\*+$/, "");
    return owners.flatMap((owner) =>
      [...owner.scripts].flatMap(([script, line]): Target[] => {
        const fits = stem === name ? [name, `pre${name}`, `post${name}`].includes(script) : script.startsWith(stem);
        const key = `${owner.path}\0${script}`;
        if (!fits || seen.has(key)) return [];
        seen.add(key);
        return [{ kind: "module", path: owner.path }, ...this.of(line, owner.folder, seen)];
      })
    );
  }
}

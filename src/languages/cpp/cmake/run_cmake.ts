import { remember } from "../../../model/collections.ts";
import { folderOf, joinPaths, nameOf } from "../../../model/paths.ts";
import { assignVariables, type Frame, repositoryPath } from "./assign_variables.ts";
import { type CMakeCommand, parseCMake } from "./parse_cmake.ts";
import { type Branch, BUILD_ROOT, byKeyword, SOURCE_ROOT, splitList, UNKNOWN, Variables } from "./variables.ts";

/** A command that describes the build, with its arguments filled in. */
export interface Call {
  readonly name: string;
  readonly args: readonly string[];
  /** The folder that its relative paths start at. */
  readonly folder: string;
  readonly branch: Branch;
}

export interface CMakeRun {
  readonly calls: readonly Call[];
  /** The CMake files that were read. */
  readonly files: ReadonlySet<string>;
  /** False if it was stopped, so that some calls are missing. */
  readonly isComplete: boolean;
}

/** With every branch taken, a recursive function never ends by itself. */
const MAX_STEPS = 500_000;
const MAX_DEPTH = 60;

/** Follows a project's CMake files through every branch. `texts` has those of the whole repository. */
export function runCMake(root: string, texts: ReadonlyMap<string, string>, paths: readonly string[]): CMakeRun {
  const interpreter = new Interpreter(texts, paths);
  const variables = new Variables();
  variables.replace("CMAKE_SOURCE_DIR", [`${SOURCE_ROOT}/${root}`]);
  variables.replace("CMAKE_BINARY_DIR", [BUILD_ROOT]);
  interpreter.enterFolder(root, variables);
  return interpreter;
}

interface Routine {
  readonly parameters: readonly string[];
  readonly body: readonly CMakeCommand[];
  readonly isMacro: boolean;
}

class Interpreter implements CMakeRun {
  readonly calls: Call[] = [];
  readonly files = new Set<string>();
  isComplete = true;
  readonly #parsed = new Map<string, CMakeCommand[]>();
  readonly #routines = new Map<string, Routine>();
  readonly #running = new Set<readonly CMakeCommand[]>();
  #branch: Branch = [];
  #steps = 0;

  constructor(readonly texts: ReadonlyMap<string, string>, readonly paths: readonly string[]) {}

  enterFolder(folder: string, outer: Variables): void {
    const variables = new Variables(outer);
    variables.replace("CMAKE_CURRENT_SOURCE_DIR", [`${SOURCE_ROOT}/${folder}`]);
    variables.replace("CMAKE_CURRENT_BINARY_DIR", [`${BUILD_ROOT}/${folder}`]);
    this.#runFile(joinPaths(folder, "CMakeLists.txt"), { variables, folder });
  }

  #runFile(path: string, frame: Frame): void {
    const text = this.texts.get(path);
    if (text === undefined) return;
    this.files.add(path);
    const outer = frame.variables.list("CMAKE_CURRENT_LIST_DIR");
    frame.variables.replace("CMAKE_CURRENT_LIST_DIR", [`${SOURCE_ROOT}/${folderOf(path)}`]);
    this.#runOnce(remember(this.#parsed, path, () => parseCMake(text)), frame);
    frame.variables.replace("CMAKE_CURRENT_LIST_DIR", outer);
  }

  /** Runs a file or a routine, unless it is already running. */
  #runOnce(commands: readonly CMakeCommand[], frame: Frame): void {
    if (this.#running.has(commands)) return;
    if (this.#running.size >= MAX_DEPTH) return void (this.isComplete = false);
    this.#running.add(commands);
    const branch = this.#branch;
    this.#run(commands, frame);
    this.#branch = branch;
    this.#running.delete(commands);
  }

  #run(commands: readonly CMakeCommand[], frame: Frame): void {
    for (let at = 0; at < commands.length; at++) {
      if (++this.#steps > MAX_STEPS) return void (this.isComplete = false);
      const command = commands[at];
      const { name } = command;
      if (name === "if") this.#branch = [...this.#branch, command];
      else if (name === "elseif" || name === "else") this.#branch = [...this.#branch.slice(0, -1), command];
      else if (name === "endif") this.#branch = this.#branch.slice(0, -1);
      else if (name === "function" || name === "macro" || name === "foreach") {
        const end = endOfBlock(commands, at);
        const [first = "", ...rest] = frame.variables.expand(command.args);
        const body = commands.slice(at + 1, end);
        if (name === "foreach") this.#loop(first, rest, body, frame);
        else this.#routines.set(first.toLowerCase(), { parameters: rest, body, isMacro: name === "macro" });
        at = end;
      } else this.#call(command, frame);
    }
  }

  #loop(variable: string, args: readonly string[], body: readonly CMakeCommand[], frame: Frame): void {
    const { variables } = frame;
    const parts = byKeyword(args, ["IN", "LISTS", "ITEMS"]);
    const items = args[0] === "RANGE" || args.includes("ZIP_LISTS") ? [UNKNOWN] : args[0] !== "IN" ? args : [
      ...(parts.get("LISTS") ?? []).flatMap((name) => splitList(variables.get(name) ?? UNKNOWN)),
      ...parts.get("ITEMS") ?? [],
    ];
    for (const item of items) {
      if (++this.#steps > MAX_STEPS) return void (this.isComplete = false);
      variables.replace(variable, [item], this.#branch);
      this.#runOnce(body, frame);
    }
  }

  #call(command: CMakeCommand, frame: Frame): void {
    const { name } = command;
    const { variables, folder } = frame;
    const target = command.args[0]?.text;
    // `set(SOURCES ${SOURCES} a.c)` starts from nothing.
    if (name === "set" && target && variables.get(target) === undefined) variables.replace(target, [], this.#branch);
    const args = variables.expand(command.args);
    const routine = this.#routines.get(name);
    if (routine && !this.#running.has(routine.body)) return this.#callRoutine(routine, args, frame);
    if (assignVariables(name, args, frame, this.#branch, this.paths)) return;

    const path = repositoryPath(args[0] ?? "", folder);
    if (name === "add_subdirectory" && path !== undefined) this.enterFolder(path, variables);
    else if (name === "include" || name === "find_package") {
      const modules = name === "include" ? [`${args[0]}.cmake`] : [`Find${args[0]}.cmake`];
      const found = this.texts.has(path ?? "")
        ? [path!]
        : [...this.texts.keys()].filter((file) => modules.includes(nameOf(file)));
      for (const file of found) this.#runFile(file, frame);
    } else if (name === "project") {
      variables.replace("PROJECT_NAME", args.slice(0, 1));
      if (variables.get("CMAKE_PROJECT_NAME") === undefined) {
        variables.root.replace("CMAKE_PROJECT_NAME", args.slice(0, 1));
      }
      for (const [scope, prefix] of [[variables, "PROJECT"], [variables.root, args[0]]] as const) {
        scope.replace(`${prefix}_SOURCE_DIR`, [`${SOURCE_ROOT}/${folder}`]);
        scope.replace(`${prefix}_BINARY_DIR`, [`${BUILD_ROOT}/${folder}`]);
      }
    }
    // A project may wrap a built-in command, which is then known by its name with an underscore.
    this.calls.push({ name: name.replace(/^_/, ""), args, folder, branch: this.#branch });
  }

  #callRoutine({ parameters, body, isMacro }: Routine, args: readonly string[], frame: Frame): void {
    const variables = isMacro ? frame.variables : new Variables(frame.variables);
    const bindings: [string, readonly string[]][] = [
      ["ARGV", args],
      ["ARGN", args.slice(parameters.length)],
      ...parameters.map((name, at): [string, string[]] => [name, args.slice(at, at + 1)]),
      ...args.slice(0, 10).map((arg, at): [string, string[]] => [`ARGV${at}`, [arg]]),
    ];
    // A macro shares its caller's variables, but its arguments do not outlive it.
    const hidden = bindings.map(([name]) => [name, variables.get(name)] as const);
    for (const [name, values] of bindings) variables.replace(name, values, this.#branch);
    this.#runOnce(body, { ...frame, variables });
    for (const [name, text] of isMacro ? hidden : []) {
      if (text !== undefined) variables.replace(name, [text], this.#branch);
    }
  }
}

function endOfBlock(commands: readonly CMakeCommand[], start: number): number {
  const { name } = commands[start];
  let depth = 0;
  for (let at = start; at < commands.length; at++) {
    if (commands[at].name === name) depth++;
    else if (commands[at].name === `end${name}` && --depth === 0) return at;
  }
  return commands.length;
}

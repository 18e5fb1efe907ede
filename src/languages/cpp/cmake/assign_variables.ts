import { folderOf, isUnder, joinPaths, nameOf } from "../../../model/paths.ts";
import { globMatcher } from "../../glob_matcher.ts";
import { type Branch, byKeyword, SOURCE_ROOT, splitList, UNKNOWN, type Variables } from "./variables.ts";

export interface Frame {
  readonly variables: Variables;
  /** The folder of the `CMakeLists.txt` that is being read. */
  readonly folder: string;
}

/** The path in the repository that an argument means, if it is relative or starts at a source folder. */
export function repositoryPath(arg: string, folder: string): string | undefined {
  if (arg.startsWith(SOURCE_ROOT)) return joinPaths(arg.slice(SOURCE_ROOT.length));
  return arg.startsWith("/") || arg.includes(UNKNOWN) ? undefined : joinPaths(folder, arg);
}

/** Carries out a command that only sets variables, and says whether it is one. What is not modelled gives `UNKNOWN`. */
export function assignVariables(
  command: string,
  args: readonly string[],
  { variables, folder }: Frame,
  branch: Branch,
  paths: readonly string[],
): boolean {
  const set = (name: string | undefined, ...values: string[]): void => variables.set(name ?? "", values, branch);
  const glob = (name: string, patterns: readonly string[], isRecursive: boolean, base?: string): void => {
    const found = patterns.flatMap((pattern) => matching(repositoryPath(pattern, folder), isRecursive, paths));
    const shown = (path: string): string =>
      path === UNKNOWN ? path : base === undefined ? `${SOURCE_ROOT}/${path}` : joinPaths(path.slice(base.length));
    variables.set(name, found.map(shown), branch);
  };
  const [first, second, ...rest] = args;
  switch (command) {
    case "set": {
      const end = args.findIndex((arg) => arg === "CACHE" || arg === "PARENT_SCOPE");
      const scope = end < 0 ? variables : args[end] === "CACHE" ? variables.root : variables.parent;
      scope?.set(first, args.slice(1, end < 0 ? undefined : end), branch);
      return true;
    }
    case "unset":
      set(first);
      return true;
    case "list":
      assignList(first, second, rest.flatMap(splitList), variables, branch);
      return true;
    case "string":
      set(...stringResult(args, variables));
      return true;
    case "get_filename_component":
      set(first, pathPart(second ?? "", rest[0], folder));
      return true;
    case "cmake_path":
      if (first === "GET") {
        set(args.at(-1), pathPart(variables.get(second) ?? UNKNOWN, rest.slice(0, -1).join("_"), folder));
      } else for (const name of [second, args.at(-1)]) set(name, UNKNOWN);
      return true;
    case "aux_source_directory": {
      const earlier = variables.list(second);
      glob(second, [`${first}/*.{c,cc,cpp,cxx}`], false);
      variables.update(second, (found) => [...earlier, ...found], branch);
      return true;
    }
    case "file": {
      if (!first?.startsWith("GLOB")) return false;
      const relative = rest.indexOf("RELATIVE");
      const patterns = rest.filter((arg, at) => /[*?.[]/.test(arg) && (relative < 0 || at !== relative + 1));
      glob(
        second,
        patterns,
        first !== "GLOB",
        relative < 0 ? undefined : repositoryPath(rest[relative + 1] ?? "", folder),
      );
      return true;
    }
    case "cmake_parse_arguments":
      parseArguments(args, variables, branch);
      return true;
    case "math":
      set(second, UNKNOWN);
      return true;
    case "get_property":
    case "get_target_property":
      set(first, UNKNOWN);
      return true;
  }
  return false;
}

function matching(pattern: string | undefined, isRecursive: boolean, paths: readonly string[]): string[] {
  if (!pattern) return [UNKNOWN];
  const base = folderOf(pattern.replace(/[*?[{].*/s, "x"));
  const fits = globMatcher([isRecursive ? joinPaths(folderOf(pattern), "**", nameOf(pattern)) : pattern]);
  const below = paths.filter((path) => isUnder(path, base));
  // A plain glob also finds folders, which projects then add one by one.
  return [...new Set(isRecursive ? below : [...below, ...below.map(folderOf)])].filter((path) => fits(path));
}

function assignList(action: string, name: string, args: readonly string[], variables: Variables, branch: Branch): void {
  const update = (change: (values: string[]) => string[], into = name): void =>
    variables.update(into, () => change(variables.list(name)), branch);
  if (action === "APPEND" || action === "PREPEND") update((values) => [...values, ...args]);
  else if (action === "INSERT") update((values) => [...values, ...args.slice(1)]);
  else if (action === "REMOVE_ITEM") {
    if (variables.isSetIn(name, branch)) update((values) => values.filter((value) => !args.includes(value)));
  } else if (action === "TRANSFORM") {
    const output = args.indexOf("OUTPUT_VARIABLE");
    const isPlain = (output < 0 ? args.length : output) === 2;
    const transform = (value: string): string =>
      isPlain && args[0] === "PREPEND" ? args[1] + value : isPlain && args[0] === "APPEND" ? value + args[1] : UNKNOWN;
    update((values) => values.map(transform), output < 0 ? name : args[output + 1]);
  } else if (/^(GET|LENGTH|FIND|JOIN|SUBLIST|POP_\w+)$/.test(action)) {
    variables.set(args.at(-1) ?? "", [UNKNOWN], branch);
  }
  // Any other action only drops or reorders items, and a list that holds too many is safe.
}

/** The variable that a `string` command sets, and its value. A project's regular expressions are never run. */
function stringResult([action, ...args]: readonly string[], variables: Variables): [string | undefined, string] {
  switch (action) {
    case "REPLACE":
      return [args[2], args.slice(3).join("").split(args[0] || UNKNOWN).join(args[1])];
    case "APPEND":
      return [args[0], (variables.get(args[0]) ?? "") + args.slice(1).join("")];
    case "CONCAT":
      return [args[0], args.slice(1).join("")];
    case "TOLOWER":
      return [args[1], args[0]?.toLowerCase()];
    case "TOUPPER":
      return [args[1], args[0]?.toUpperCase()];
    case "REGEX":
      return [args[args[0] === "REPLACE" ? 3 : 2], UNKNOWN];
    default:
      return [action === "PREPEND" ? args[0] : action === "JOIN" ? args[1] : args.at(-1), UNKNOWN];
  }
}

function pathPart(path: string, part: string | undefined, folder: string): string {
  if (part === "NAME" || part === "FILENAME") return nameOf(path);
  if (part === "NAME_WE" || part === "STEM") return nameOf(path).replace(/\..*/s, "");
  if (part === "NAME_WLE" || part === "STEM_LAST_ONLY") return nameOf(path).replace(/\.[^.]*$/, "");
  if (part === "DIRECTORY" || part === "PATH" || part === "PARENT_PATH") return folderOf(path);
  const inside = part === "ABSOLUTE" || part === "REALPATH" ? repositoryPath(path, folder) : undefined;
  return inside === undefined ? UNKNOWN : `${SOURCE_ROOT}/${inside}`;
}

function parseArguments(args: readonly string[], variables: Variables, branch: Branch): void {
  const isFromCall = args[0] === "PARSE_ARGV";
  const [prefix, options = "", single = "", multiple = "", ...given] = args.slice(isFromCall ? 2 : 0);
  const keywords = [options, single, multiple].flatMap(splitList);
  const found = byKeyword(isFromCall ? variables.list("ARGV").slice(Number(args[1])) : given, keywords);
  const unparsed = found.get("")!;
  for (const keyword of keywords) {
    const values = found.get(keyword) ?? [];
    const taken = splitList(multiple).includes(keyword) ? values.length : splitList(single).includes(keyword) ? 1 : 0;
    unparsed.push(...values.splice(taken));
    variables.replace(`${prefix}_${keyword}`, values, branch);
  }
  variables.replace(`${prefix}_UNPARSED_ARGUMENTS`, unparsed, branch);
}

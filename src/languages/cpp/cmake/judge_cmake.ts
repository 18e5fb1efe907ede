import { extensionOf, folderOf, joinPaths, nameOf } from "../../../model/paths.ts";
import type { Anchor, FileEdit, JudgeContext } from "../../language.ts";
import { cpp } from "../cpp.ts";
import { type CMakeCommand, parseCMake } from "./parse_cmake.ts";

const LISTS_SOURCES = /^(add_library|add_executable|target_sources|set|list)$/;
const NO_EFFECT = /^(install|message|export|source_group|mark_as_advanced|end\w+)$/;

/**
 * What an edit to a CMake file affects, if it only lists or unlists sources and adds programs. `undefined`: it may change
 * how anything is built.
 */
export async function listedSourcesChanged(
  { path, before, after, whole }: FileEdit,
  sources: readonly string[],
  context: JudgeContext,
): Promise<Anchor[] | undefined> {
  if (whole || before === undefined || after === undefined) return undefined;
  const [old, all] = [before, after].map((text) =>
    parseCMake(text).filter(({ name }) => !NO_EFFECT.test(name) || name === "endif")
  );
  // A new program's test files are new tests, and nothing else can depend on it without an edit of its own.
  const known = new Set(old.flatMap(({ args }) => args.map(({ text }) => text)));
  const programs = new Set(
    all.filter(({ name }) => name === "add_executable").map(({ args }) => args[0]?.text).filter((name) =>
      !known.has(name)
    ),
  );
  const current = all.filter((command) => !programs.has(subjectOf(command)));
  const shape = (commands: CMakeCommand[]): string =>
    JSON.stringify(
      commands.map((command) => [command.name, command.args.filter(({ text }) => !isListed(command, text))]),
    );
  if (shape(old) !== shape(current)) return undefined;

  const listed = (command: CMakeCommand) =>
    new Set(command.args.map(({ text }) => text).filter((text) => isListed(command, text)));
  const moved = old.flatMap((command, at) => [...listed(command).symmetricDifference(listed(current[at]))]);
  const inPrograms = all.filter((command) => programs.has(subjectOf(command))).flatMap((
    command,
  ) => [...listed(command)]);
  const pathsOf = (text: string): string[] => sources.filter((source) => nameOf(source) === nameOf(text));
  // The loading of a file that came or went is followed through its own code.
  const existed = await context.read("base", [...moved, ...inPrograms].flatMap(pathsOf));
  const near = (text: string): string[] => {
    const exact = joinPaths(folderOf(path), text);
    return (sources.includes(exact) ? [exact] : pathsOf(text)).filter((source) => existed.has(source));
  };
  return [...moved.flatMap(near).map((load) => ({ load })), ...inPrograms.flatMap(near).map((test) => ({ test }))];
}

function isListed({ name }: CMakeCommand, text: string): boolean {
  return LISTS_SOURCES.test(name) && extensionOf(text) in cpp.dialects && !nameOf(text).includes("$");
}

/** The target that a command sets up or registers. */
function subjectOf({ name, args }: CMakeCommand): string {
  const texts = args.map(({ text }) => text);
  if (name === "add_test") return texts[texts.includes("COMMAND") ? texts.indexOf("COMMAND") + 1 : 1];
  return /^(add_executable|target_\w+|\w+_discover_tests)$/.test(name) ? texts[0] : "";
}

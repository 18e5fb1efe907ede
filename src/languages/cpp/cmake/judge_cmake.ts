import { extensionOf, folderOf, joinPaths, nameOf } from "../../../model/paths.ts";
import type { Anchor, FileEdit, JudgeContext } from "../../language.ts";
import { cpp } from "../cpp.ts";
import { targetSignal } from "../labels.ts";
import { type CMakeCommand, parseCMake } from "./parse_cmake.ts";

const LISTS_SOURCES = /^(add_library|add_executable|target_sources|set|list)$/;
const SETS_UP_TARGET = /^target_(compile|include|link)_\w+$/;
const NO_EFFECT = /^(install|message|export|source_group|mark_as_advanced)$/;

/**
 * What an edit to a CMake file affects, if it only lists or unlists sources, adds programs, or changes the settings of
 * `targets` that it names outright. `undefined`: it may change how anything is built.
 */
export async function judgeCMake(
  { path, before, after, whole }: FileEdit,
  { sources, targets }: { sources: readonly string[]; targets: ReadonlySet<string> },
  context: JudgeContext,
): Promise<Anchor[] | undefined> {
  if (whole || before === undefined || after === undefined) return undefined;
  const [old, all] = [before, after].map((text) => parseCMake(text).filter(({ name }) => !NO_EFFECT.test(name)));
  // A new program's test files are new tests, and nothing else can depend on it without an edit of its own.
  const known = new Set(old.flatMap(({ args }) => args.map(({ text }) => text)));
  const programs = new Set(
    all.filter(({ name }) => name === "add_executable").map(subjectOf).filter((name) =>
      !known.has(name) && targets.has(name)
    ),
  );
  const [was, is] = [old, all.filter((command) => !programs.has(subjectOf(command)))].map((list) =>
    partsOf(list, targets)
  );
  if (was.shape !== is.shape) return undefined;

  const resettled = [...was.settings.symmetricDifference(is.settings)].map((setting) => setting.split("\n", 1)[0]);
  const moved = was.sources.flatMap((listed, at) => [...listed.symmetricDifference(is.sources[at])]);
  const inPrograms = all.filter((command) => programs.has(subjectOf(command))).flatMap(sourcesIn);
  const pathsOf = (text: string): string[] => {
    const exact = joinPaths(folderOf(path), text);
    return sources.includes(exact) ? [exact] : sources.filter((source) => nameOf(source) === nameOf(text));
  };
  // A file that came or went is followed through its own code.
  const existed = await context.read("base", [...moved, ...inPrograms].flatMap(pathsOf));
  const kept = (texts: string[]): string[] => texts.flatMap(pathsOf).filter((source) => existed.has(source));
  return [
    ...[...new Set(resettled)].map((name) => ({ signal: targetSignal(name) })),
    ...kept(moved).map((load) => ({ load })),
    ...kept(inPrograms).map((test) => ({ test })),
  ];
}

/** Splits commands into the settings of single targets, the sources that each other command lists, and all the rest. */
function partsOf(
  commands: readonly CMakeCommand[],
  targets: ReadonlySet<string>,
): { settings: Set<string>; sources: Set<string>[]; shape: string } {
  const settings = new Map<string, string>();
  const rest: CMakeCommand[] = [];
  for (const command of commands) {
    const target = subjectOf(command);
    if (!SETS_UP_TARGET.test(command.name) || !targets.has(target)) rest.push(command);
    // Its place among the other commands decides its conditions and variables.
    else settings.set(target, `${settings.get(target) ?? target}\n${rest.length}${JSON.stringify(command)}`);
  }
  return {
    settings: new Set(settings.values()),
    sources: rest.map((command) => new Set(sourcesIn(command))),
    shape: JSON.stringify(rest.map(({ name, args }) => [name, args.filter(({ text }) => !isListed(name, text))])),
  };
}

function sourcesIn({ name, args }: CMakeCommand): string[] {
  return args.map(({ text }) => text).filter((text) => isListed(name, text));
}

function isListed(command: string, text: string): boolean {
  return LISTS_SOURCES.test(command) && extensionOf(text) in cpp.dialects && !/[$*]/.test(nameOf(text));
}

/** The target that a command sets up or registers. */
function subjectOf({ name, args }: CMakeCommand): string {
  const texts = args.map(({ text }) => text);
  if (name === "add_test") return texts[texts.includes("COMMAND") ? texts.indexOf("COMMAND") + 1 : 1];
  return /^(add_executable|target_\w+|\w+_discover_tests)$/.test(name) ? texts[0] : "";
}

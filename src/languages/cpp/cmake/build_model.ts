import { remember } from "../../../model/collections.ts";
import { nameOf } from "../../../model/paths.ts";
import type { ProjectFiles } from "../../language.ts";
import { repositoryPath } from "./assign_variables.ts";
import type { Call, CMakeRun } from "./run_cmake.ts";
import { type Branch, byKeyword, splitList, UNKNOWN } from "./variables.ts";

/** A library or a program. */
export interface BuildTarget {
  readonly name: string;
  isProgram: boolean;
  readonly files: Set<string>;
  /** Words that may name the targets that it links, waits for or runs. */
  readonly needs: Set<string>;
  /** Some of its sources or libraries are not known. */
  isOpen: boolean;
}

/** What one command tells CTest. */
export interface Registration {
  /** `add_test` gives one test a name. The others discover a program's tests, and may add text around their names. */
  readonly name?: string;
  readonly discovery?: { readonly prefix: string; readonly suffix: string };
  /** Words that may name the targets that it runs. */
  readonly words: readonly string[];
  /** The files of the repository among its arguments. */
  readonly files: readonly string[];
  /** The program is run with no arguments and by no script. */
  readonly isPlain: boolean;
  readonly folder: string;
  readonly branch: Branch;
}

const SOURCE_KEYWORDS =
  /^(STATIC|SHARED|MODULE|OBJECT|INTERFACE|UNKNOWN|IMPORTED|GLOBAL|WIN32|MACOSX_BUNDLE|EXCLUDE_FROM_ALL|PUBLIC|PRIVATE|FILE_SET|TYPE|HEADERS|CXX_MODULES|BASE_DIRS|FILES|REUSE_FROM|)$/;
const DISCOVERY =
  /^(gtest_discover_tests|gtest_add_tests|catch_discover_tests|doctest_discover_tests|parseandaddcatchtests)$/;

/** The targets and tests that a run of CMake files describes. */
export class BuildModel {
  readonly targets: Map<string, BuildTarget> = new Map();
  readonly registrations: Registration[] = [];
  /** The input of each `configure_file`, with the name of its output. */
  readonly templates: Map<string, string> = new Map();
  /** What every target may depend on: generators, their inputs, forced includes and `link_libraries`. */
  readonly common: BuildTarget = newTarget("");
  /** The options that are off unless they are asked for. */
  readonly optionsOff: Set<string> = new Set();
  enablesTesting = false;
  /** The words and file names given to commands that are not understood. */
  readonly #mentioned = new Set<string>();
  #hasUnknownSources: boolean;

  constructor(run: Omit<CMakeRun, "files">, readonly files: ProjectFiles) {
    this.#hasUnknownSources = this.common.isOpen = !run.isComplete;
    for (const call of run.calls) this.#read(call);
  }

  /** The targets that these words name, and all that those need. */
  closureOf(words: Iterable<string>): BuildTarget[] {
    const names = new Set(words);
    for (const name of names) for (const needed of this.targets.get(name)?.needs ?? []) names.add(needed);
    return [...names].flatMap((name) => this.targets.get(name) ?? []);
  }

  /**
   * Whether a source that no target is known to have may be built all the same: some target's sources are not known, or
   * a command that is not understood is given its name.
   */
  mayBuild(path: string): boolean {
    const name = nameOf(path);
    const stem = name.replace(/\.\w+$/, "");
    return this.#hasUnknownSources ||
      [name, stem, stem.replace(/^test_|_?(unit)?tests?$/i, "")].some((word) => this.#mentioned.has(word));
  }

  #read(call: Call): void {
    const { name, args: [first = "", ...rest], args, folder } = call;
    const target = () => first.includes(UNKNOWN) ? this.common : remember(this.targets, first, () => newTarget(first));
    if (/^(qt\d?_|cuda_)?add_(library|executable)$|^target_(sources|precompile_headers)$/.test(name)) {
      target().isProgram ||= name.endsWith("executable");
      if (rest[0] === "ALIAS") target().needs.add(rest[1]);
      else this.#addSources(target(), rest, folder);
    } else if (name === "target_link_libraries" || name === "add_dependencies" || name === "link_libraries") {
      const [user, needed] = name === "link_libraries" ? [this.common, args] : [target(), rest];
      user.isOpen ||= needed.some((arg) => arg.includes(UNKNOWN));
      for (const word of wordsIn(needed)) user.needs.add(word);
    } else if (name.startsWith("target_") || name === "set_target_properties") this.#addMentions(target(), call, rest);
    else if (name === "enable_testing" || (name === "include" && first === "CTest")) this.enablesTesting = true;
    else if (name === "add_test") this.#addTest(call);
    else if (DISCOVERY.test(name)) this.#addDiscovery(call);
    else if (name === "option" && !/^(ON|TRUE|YES|1)$/i.test(rest[1] ?? "")) this.optionsOff.add(first);
    else if (name === "configure_file") {
      for (const path of this.#filesIn([first], folder)) this.templates.set(path, nameOf(rest[0] ?? ""));
    } else if (name === "add_custom_target") this.#addMentions(target(), call, rest, true);
    else if (name === "add_custom_command") {
      const user = first === "TARGET" ? this.targets.get(rest[0]) : undefined;
      this.#addMentions(user ?? this.common, call, args, true);
    } else if (name === "add_subdirectory" || name === "include") {
      this.#hasUnknownSources ||= first.includes(UNKNOWN);
    } else if (/^(add_(compile_\w+|definitions)|set_(tests_properties|property)|execute_process)$/.test(name)) {
      this.#addMentions(this.common, call, args);
    } else for (const word of wordsIn(args)) this.#mentioned.add(word);
  }

  #addSources(target: BuildTarget, args: readonly string[], folder: string): void {
    for (const arg of args.flatMap(splitList)) {
      // What `configure_file` writes is read from its template. Any other generated source may be made of ours.
      if (SOURCE_KEYWORDS.test(arg) || this.templates.values().some((output) => output === nameOf(arg))) continue;
      if (arg.includes("$<")) {
        for (const word of wordsIn([arg])) target.needs.add(word);
      }
      const found = this.#filesIn([arg], folder);
      // Some files are listed only to be shown in an editor.
      for (const path of found) if (!/\.(md|rst|natvis)$/.test(path)) target.files.add(path);
      const isSource = arg.includes(UNKNOWN) || /\.(c|cc|cpp|cxx)>*$|^[\w-]+$/.test(arg);
      if (found.length === 0 && isSource) this.#hasUnknownSources = target.isOpen = true;
    }
  }

  /** A setting or a command may name a program to run (`$<TARGET_FILE:tool>`) or a file to read (`-include x.h`). */
  #addMentions(target: BuildTarget, { folder }: Call, args: readonly string[], runsWords = false): void {
    for (const word of wordsIn(args.filter((arg) => runsWords || arg.includes("$<")))) target.needs.add(word);
    for (const path of this.#filesIn(args, folder)) target.files.add(path);
  }

  #addTest({ args, folder, branch }: Call): void {
    const parts = byKeyword(args, ["NAME", "COMMAND", "CONFIGURATIONS", "WORKING_DIRECTORY", "COMMAND_EXPAND_LISTS"]);
    const names = parts.get("NAME") ?? args.slice(0, 1);
    const command = parts.get("COMMAND") ?? args.slice(1);
    const name = names.length === 1 && !/[;$]/.test(names[0]) ? names[0] : UNKNOWN;
    const isPlain = command.length === 1;
    this.registrations.push({
      name,
      words: wordsIn(command),
      files: this.#filesIn(command, folder),
      isPlain,
      folder,
      branch,
    });
  }

  #addDiscovery({ name, args, folder, branch }: Call): void {
    const after = (keyword: string): string => args.includes(keyword) ? args[args.indexOf(keyword) + 1] ?? "" : "";
    // The old script puts the target and the tags into each name.
    const prefix = name.startsWith("parse") ? UNKNOWN : after("TEST_PREFIX");
    const words = [after("TARGET") || args[0], ...wordsIn(args.filter((arg) => arg.includes("$<")))];
    const discovery = { prefix, suffix: after("TEST_SUFFIX") };
    this.registrations.push({ discovery, words, files: [], isPlain: true, folder, branch });
  }

  /** The files of the repository that arguments name, alone or inside a flag or a generator expression. */
  #filesIn(args: readonly string[], folder: string): string[] {
    return args.flatMap((arg) => [...new Set([arg, ...arg.split(/[\s;:,=<>"]|\\"/)])])
      .flatMap((part) => repositoryPath(part, folder) ?? []).filter((path) => this.files.has(path));
  }
}

function newTarget(name: string): BuildTarget {
  return { name, isProgram: false, files: new Set(), needs: new Set(), isOpen: false };
}

/** Each run of the characters that a target's name may have, also as the name of the file that it builds. */
function wordsIn(args: readonly string[]): string[] {
  return args.flatMap((arg) => arg.match(/[\w.+-]+(?:::[\w.+-]+)*/g) ?? [])
    .flatMap((word) => [...new Set([word, word.replace(/^(-l|lib)|\.(a|so|exe)$/g, "")])]);
}

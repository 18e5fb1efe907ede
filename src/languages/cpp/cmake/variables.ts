import type { Argument, CMakeCommand } from "./parse_cmake.ts";

/** Stands for text that only running CMake would give. */
export const UNKNOWN = "\0";
/** Starts an absolute path in the repository, and in the build folder. */
export const SOURCE_ROOT = "/\x01";
export const BUILD_ROOT = "/\x02";

/** What `find_package` and the toolchain set names nothing in the repository. */
const SET_OUTSIDE = /_(LIBRARIES|LIBRARY|LIBS|LIBS_INIT|\w*FLAGS|EXECUTABLE_SUFFIX)$|^ARGV\d+$/;
const MAX_LENGTH = 4_000_000;

/** The `if`, `elseif` and `else` commands that lead to some point, outermost first. */
export type Branch = readonly CMakeCommand[];

/** One scope of variables. No condition is evaluated, so a variable holds the values from every branch. */
export class Variables {
  readonly #values = new Map<string, { text: string; branch: Branch }>();

  constructor(readonly parent?: Variables) {}

  get root(): Variables {
    return this.parent?.root ?? this;
  }

  get(name: string): string | undefined {
    return this.#entry(name)?.text;
  }

  list(name: string): string[] {
    return splitList(this.get(name) ?? "");
  }

  /** Sets a variable whatever it held. */
  replace(name: string, values: readonly string[], branch: Branch = []): void {
    const text = values.join(";");
    this.#values.set(name, { text: text.length > MAX_LENGTH ? UNKNOWN : text, branch });
  }

  /** Sets a variable. What it held stays too, unless that can only have been set where this overwrites it. */
  set(name: string, values: readonly string[], branch: Branch): void {
    const old = this.#entry(name);
    if (!old || branch.every((step, at) => old.branch[at] === step)) this.replace(name, values, branch);
    else this.replace(name, [...new Set(splitList([old.text, ...values].join(";")))], old.branch);
  }

  /** Changes a list where it stands, so that later branches still see when it was set. */
  update(name: string, change: (values: string[]) => string[], branch: Branch): void {
    this.replace(name, change(this.list(name)), this.#entry(name)?.branch ?? branch);
  }

  /** Whether the variable was set under these very conditions, so that taking from it here is certain. */
  isSetIn(name: string, branch: Branch): boolean {
    return (this.#entry(name)?.branch.length ?? 0) >= branch.length;
  }

  /** The arguments with their variables filled in, and lists split. */
  expand(args: readonly Argument[]): string[] {
    return args.flatMap(({ text, isQuoted }) => {
      // Each round fills in the innermost references, as in `${${name}_SOURCES}`.
      for (let round = 0; round < 4 && text.includes("{") && text.length <= MAX_LENGTH; round++) {
        text = text.replace(
          /\$(ENV)?\{([^${}]*)\}/g,
          (_, env, name) => env ? UNKNOWN : this.get(name) ?? (SET_OUTSIDE.test(name) ? "" : UNKNOWN),
        );
      }
      return isQuoted ? text : splitList(text);
    });
  }

  #entry(name: string): { text: string; branch: Branch } | undefined {
    return this.#values.get(name) ?? (this.parent && this.parent.#entry(name));
  }
}

export function splitList(text: string): string[] {
  return text.split(";").filter((item) => item !== "");
}

/** The values that follow each keyword. Those before any keyword are under "". */
export function byKeyword(args: readonly string[], keywords: readonly string[]): Map<string, string[]> {
  let values: string[] = [];
  const found = new Map([["", values]]);
  for (const arg of args) {
    if (keywords.includes(arg)) found.set(arg, values = found.get(arg) ?? []);
    else values.push(arg);
  }
  return found;
}

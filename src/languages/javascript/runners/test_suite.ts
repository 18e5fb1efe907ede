import type { ConfigReader, Configuration } from "../config/config_reader.ts";
import type { Alias } from "../project/alias.ts";
import type { Layout } from "../project/layout.ts";
import type { Invocation } from "../project/shell_words.ts";

/** How a runner or a framework changes what specifiers mean under a folder. */
export interface Surroundings {
  readonly folder: string;
  readonly aliases: readonly Alias[];
  /** A plug-in, or configuration that could not be read, may answer for a specifier. */
  readonly hasUnknownAliases?: boolean;
  /** The specifiers that a framework supplies itself. */
  readonly provided?: RegExp;
  /** More folders in which bare specifiers are looked up. */
  readonly moduleFolders?: readonly string[];
  /** The `__mocks__` folders that stand in for packages. The default is the one in `folder`. */
  readonly mockFolders?: readonly string[];
  readonly jsxSources?: readonly string[];
}

/** Tests that share their set-up: one of a runner's projects. */
export interface TestProject extends Surroundings {
  readonly tests: readonly string[];
  readonly configurations: readonly Configuration[];
  /** What runs before or around each test, as absolute paths or as specifiers seen from `folder`. `UNKNOWN` widens. */
  readonly setup: readonly unknown[];
  /** The command lines of the servers that the tests drive, each with its folder. */
  readonly servers?: readonly { readonly line: unknown; readonly folder: string }[];
}

export type Tool = "vitest" | "jest" | "playwright" | "mocha" | "node" | "deno";

/** What the command writer needs of a runner. */
export interface CommandSettings {
  readonly tool: Tool;
  /** The command, up to where its files go. */
  readonly argv: readonly string[];
  /** What the unfiltered command has in place of files. */
  readonly everything?: readonly string[];
  /** What a command with files has before them. */
  readonly filtered?: readonly string[];
  /** Vitest can be told to leave out files, by their paths from its folder. */
  readonly canExclude?: boolean;
}

/** One runner in one folder, with all that its configuration says. */
export interface TestSuite {
  readonly cwd: string;
  /** Tells it from the tool's other suites in that folder. */
  readonly variant?: string;
  readonly projects: readonly TestProject[];
  readonly settings: CommandSettings;
  readonly checksTypes?: boolean;
  /** Nothing says which files are its own, so it takes those that no other suite does. */
  readonly takesLeftovers?: boolean;
}

/** A script's call of a runner. */
export interface ScriptCall extends Invocation {
  readonly folder: string;
  readonly script: string;
}

export interface Discovery {
  readonly layout: Layout;
  readonly reader: ConfigReader;
  /** Every program that a package's scripts start, those of `test` first. */
  readonly calls: readonly ScriptCall[];
}

import type { ChangeOptions } from "../app/workspace.ts";
import { MAX_MANIFEST_BYTES } from "../manifest/manifest.ts";
import { UserError } from "../model/user_error.ts";
import type { Option, Positional } from "./command.ts";
import type { Arguments } from "./parse_arguments.ts";
import type { Terminal } from "./terminal.ts";

type Options = Readonly<Record<string, Option>>;

export const REPO_OPTION: Options = {
  repo: { type: "string", value: "DIR", aliases: ["project-dir"], description: "The repository, or a folder in it" },
};

export const NOW_OPTION: Options = {
  now: { type: "string", value: "TIME", description: "Fix the clock, as in 2026-11-03T09:00:00Z" },
};

export const OUTPUT_OPTION: Options = {
  output: { type: "string", value: "FILE", short: "o", description: "Write the report to a file, atomically" },
};

export const BASE_OPTION: Options = {
  base: { type: "string", value: "REF", description: "Compare with the merge base of this and the head" },
};

export const WORKING_TREE_OPTION: Options = {
  "working-tree": { type: "boolean", description: "Only what is not committed: staged, unstaged and untracked" },
};

export const CHANGE_OPTIONS: Options = {
  ...BASE_OPTION,
  head: { type: "string", value: "REF", description: "A commit to plan for, in place of the working tree" },
  ...WORKING_TREE_OPTION,
  changed: { type: "list", value: "PATH", description: "These whole files; - reads a list from standard input" },
};

export const MANIFEST_ARGUMENT: Positional = {
  name: "manifest",
  optional: true,
  description: "YAML or JSON, or - for standard input (default: impactweave.yaml at the root, if there is one)",
};

/** The values of `CHANGE_OPTIONS`. */
export async function changeOptionsOf(args: Arguments, terminal: Terminal): Promise<ChangeOptions> {
  let changed = args.list("changed");
  if (changed?.includes("-")) {
    if (args.text("manifest") === "-") {
      throw new UserError("Cannot read both the manifest and the changed paths from standard input", {
        hint: "Name the manifest's file, or give the paths after --changed",
      });
    }
    changed = [...changed.filter((path) => path !== "-"), ...pathList(await terminal.readStdin())];
  }
  return { base: args.text("base"), head: args.text("head"), workingTree: args.flag("working-tree"), changed };
}

/** The value of `MANIFEST_ARGUMENT`. */
export async function manifestOf(args: Arguments, terminal: Terminal): Promise<string | { text: string } | undefined> {
  const name = args.text("manifest");
  return name === "-" ? { text: await terminal.readStdin(MAX_MANIFEST_BYTES) } : name;
}

/** What `git diff --name-only` prints, with or without `-z`. */
function pathList(text: string): string[] {
  // UTF-16 also ends in a NUL, but after a line end or with a byte order mark that did not decode.
  if (text.endsWith("\0") && !/^\uFFFD|\n\0$/.test(text)) return text.split("\0").filter((path) => path !== "");
  return text.split(/\r\n?|\n/).filter((line) => line.trim() !== "").map(unquoteGitPath);
}

const GIT_ESCAPES: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };

/** Git quotes a name that is not plain ASCII, and writes its bytes in octal. */
function unquoteGitPath(line: string): string {
  if (!/^".*"$/.test(line)) return line;
  const encoder = new TextEncoder();
  const bytes = [...line.slice(1, -1).matchAll(/\\([0-7]{3})|\\(.)|[^\\]+/g)].flatMap(([plain, octal, escaped]) => {
    if (octal) return [parseInt(octal, 8)];
    return escaped ? [GIT_ESCAPES[escaped] ?? escaped.charCodeAt(0)] : [...encoder.encode(plain)];
  });
  return new TextDecoder().decode(new Uint8Array(bytes));
}

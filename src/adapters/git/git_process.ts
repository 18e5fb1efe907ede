import { GitError } from "../../app/git_error.ts";
import type { GitOptions } from "../../app/workspace.ts";
import { bytesOf, collectBytes, textOf } from "../bytes.ts";
import { kill, supervise } from "./running_processes.ts";

/** Where and how git starts. */
export interface GitContext {
  /** Options that come before the command. */
  readonly options: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  readonly clearEnv?: boolean;
  readonly timeoutMs?: number;
}

const DEFAULT_TIMEOUT_MS = 120_000;

/** Keeps git from running what its configuration names, and from writing. Filters are blanked by name elsewhere. */
const SAFE_SETTINGS = [
  // Empty, since git before 2.35.2 would run "false" as a hook.
  "core.fsmonitor=",
  "core.hooksPath=/dev/null",
  "log.showSignature=false",
  "submodule.recurse=false",
  "color.ui=false",
].flatMap((setting) => ["-c", setting]);

const SAFE_ENVIRONMENT = {
  GIT_OPTIONAL_LOCKS: "0",
  GIT_NO_LAZY_FETCH: "1",
  // Git before 2.39.4 ignores the line above, but cannot fetch when no protocol is allowed.
  GIT_ALLOW_PROTOCOL: "none",
  GIT_TERMINAL_PROMPT: "0",
  // Facts are cached by blob id, so an id must always mean the same bytes.
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_GLOB_PATHSPECS: "0",
  GIT_NOGLOB_PATHSPECS: "0",
  GIT_ICASE_PATHSPECS: "0",
  GIT_FLUSH: "0",
  LC_ALL: "C",
};

/** The `LD_*` and `DYLD_*` variables that are set, which Deno passes to no child. Only its refusal can name them. */
const blankedLoaderVariables: Record<string, string> = {};

export function runGit(context: GitContext, args: readonly string[], options?: GitOptions): Promise<Uint8Array> {
  return collectBytes(streamGit(context, args, options));
}

export async function* streamGit(
  context: GitContext,
  args: readonly string[],
  { input, okCodes = [0], timeoutMs = context.timeoutMs ?? DEFAULT_TIMEOUT_MS }: GitOptions = {},
): AsyncGenerator<Uint8Array> {
  const child = spawn(context, args, input !== undefined);
  const [stdout, stderr] = [child.stdout.getReader(), child.stderr.getReader()];
  const complaint = readComplaint(stderr);
  // A git that stops reading says why by its exit code.
  if (input !== undefined) send(child.stdin, input).catch(() => {});

  let timedOut = false;
  const status = supervise(child);
  const stop = () => {
    kill(child);
    // A wrapper's own children may hold the pipes open.
    return Promise.allSettled([stdout.cancel(), stderr.cancel(), status]);
  };
  const watched = async <T>(step: Promise<T>): Promise<T> => {
    const timer = setTimeout(() => {
      timedOut = true;
      stop();
    }, timeoutMs);
    return await step.finally(() => clearTimeout(timer));
  };

  try {
    for (let read; !(read = await watched(stdout.read())).done;) yield read.value;
    const [{ code }, message] = await watched(Promise.all([status, complaint]));
    if (timedOut) {
      throw new GitError(`Cannot run git ${args[0]}: it gave no answer in ${timeoutMs / 1000} s`, {
        hint: "Check that `git status` finishes in this folder",
      });
    }
    if (!okCodes.includes(code)) throw new GitError(`Cannot run git ${args[0]}: ${message || `exit code ${code}`}`);
  } finally {
    await stop();
  }
}

function spawn(context: GitContext, args: readonly string[], hasInput: boolean): Deno.ChildProcess {
  try {
    return new Deno.Command("git", {
      args: ["--no-pager", ...SAFE_SETTINGS, ...context.options, ...args],
      clearEnv: context.clearEnv,
      env: { ...blankedLoaderVariables, ...SAFE_ENVIRONMENT, ...context.env },
      stdin: hasInput ? "piped" : "null",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  } catch (cause) {
    const { message } = cause as Error;
    const names = (message.match(/\b(DY)?LD_[^\s,]*/g) ?? []).filter((name) => !(name in blankedLoaderVariables));
    if (names.length > 0) {
      for (const name of names) blankedLoaderVariables[name] = "";
      return spawn(context, args, hasInput);
    }
    const isMissing = cause instanceof Deno.errors.NotFound;
    throw new GitError(`Cannot start git: ${isMissing ? "it is not on the PATH" : message}`, {
      hint: isMissing ? "Install git 2.31 or later" : "Check that git is installed, and pass --allow-run=git to Deno",
      cause,
    });
  }
}

async function send(stdin: WritableStream<Uint8Array>, input: string | Uint8Array): Promise<void> {
  const writer = stdin.getWriter();
  await writer.write(typeof input === "string" ? bytesOf(input) : input);
  await writer.close();
}

/** Git's first error, or else its last words. */
async function readComplaint(stderr: ReadableStreamDefaultReader<Uint8Array>): Promise<string> {
  let text = "";
  for (let read; !(read = await stderr.read()).done;) text = (text + textOf(read.value)).slice(-4000);
  return text.match(/^(?:fatal|error): (.*)/m)?.[1] ?? text.trim().split("\n").at(-1)!;
}

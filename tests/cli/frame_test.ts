import { deepStrictEqual, doesNotMatch, match, ok, strictEqual, throws } from "node:assert";
import type { CliCommand } from "../../src/cli/command.ts";
import { COMMAND_GROUPS } from "../../src/cli/commands.ts";
import { reportFailure } from "../../src/cli/messages.ts";
import { parseArguments } from "../../src/cli/parse_arguments.ts";
import { withProgressBar } from "../../src/cli/progress_bar.ts";
import { fakeTerminal, runInProcess } from "../support/in_process.ts";

const COMMAND: CliCommand = {
  positionals: [{ name: "files", description: "", list: true }, { name: "agent", description: "" }],
  options: {
    changed: { type: "list", description: "" },
    ttl: { type: "number", description: "", aliases: ["life"] },
    top: { type: "integer", description: "", minimum: 1, short: "n" },
    update: { type: "boolean", description: "", negations: ["no-update"] },
  },
  examples: [],
  run: () => Promise.resolve(0),
};

const parse = (line: string) => Object.fromEntries(parseArguments("lock", COMMAND, line.split(" ")).values);

Deno.test("a list takes several values and repeats, and a list of positionals leaves the last its own", () => {
  deepStrictEqual(parse("a --changed x y --no-update b --changed=-z - -n3 --life 1.5 -- -c me"), {
    changed: ["x", "y", "-z", "-"],
    update: false,
    top: 3,
    ttl: 1.5,
    files: ["a", "b", "-c"],
    agent: "me",
  });
});

Deno.test("a bad option or argument names its cause", () => {
  const cases = [
    ["a b --top", /--top needs a value/],
    ["a b --changed --update", /--changed needs a value/],
    ["a b --top 1.5", /not a whole number/],
    ["a b --top 0", /the least is 1/],
    ["a b --ttl 1,5", /not a number/],
    ["a b --update=maybe", /takes no value/],
    ["a b --constructor", /Unknown option/],
    ["a", /Missing the argument AGENT/],
  ] as const;
  for (const [line, message] of cases) throws(() => parse(line), { name: "UserError", message });
});

Deno.test("a mistyped command, flag or value gets a suggestion and no stack trace", async () => {
  const cases = [
    ["test-plna", 'Unknown command "test-plna"\nhint: Did you mean `test-plan`?'],
    ["zzzzzz", 'Unknown command "zzzzzz"\nhint: Run `impactweave --help` for the commands'],
    ["--verison", 'Expected a command before "--verison"\nhint: Did you mean `--version`?'],
    ["test-plan --workingtree", 'Unknown option "--workingtree" for test-plan\nhint: Did you mean --working-tree?'],
    ["test-plan -base=main", 'Unknown option "-base" for test-plan\nhint: Did you mean --base?'],
    ["test-plan --format jsno", 'Cannot use "jsno" for --format: no such choice\nhint: Did you mean "json"?'],
    ["test-plan --on-error x", 'Cannot use "x" for --on-error: no such choice\nhint: Choose one of: fail, full'],
    ["test-plan a b", 'Unexpected argument "b"\nhint: Run `impactweave test-plan --help`'],
  ];
  for (const [line, message] of cases) {
    deepStrictEqual(await runInProcess(line.split(" ")), { code: 2, stdout: "", stderr: `error: ${message}\n` });
  }
});

Deno.test("with --json, before or after the command, a failure is JSON too", async () => {
  const { code, stdout } = await runInProcess(["--json", "test-plan", "-f", "text"]);
  deepStrictEqual([code, JSON.parse(stdout).message], [2, "Cannot print both --json and --format text"]);
});

Deno.test("any failure gives a shell a script that fails", async () => {
  for (
    const line of ["test-plna --format shell", "test-plan --format=shell --bsae main", "test-plan -f shell --now x"]
  ) {
    match((await runInProcess(line.split(" "))).stdout, /^exit 2$/m);
  }
});

Deno.test("every command is listed, and has help with examples", async () => {
  const { stdout: overview } = await runInProcess([]);
  const entries = (await Promise.all(COMMAND_GROUPS.map((group) => group.entries()))).flat();
  const names = entries.flatMap(({ name, aliases = [] }) => [name, ...aliases]);
  strictEqual(new Set(names).size, names.length);
  for (const { name } of entries) {
    ok(overview.includes(`\n  ${name} `), name);
    const help = await runInProcess([name, "--help"]);
    match(help.stdout, /^Usage: impactweave [^]*^Examples:/m, name);
    deepStrictEqual(await runInProcess(["help", name]), help);
  }
  match((await runInProcess(["--version"])).stdout, /^impactweave \d+\.\d+\.\d+\n$/);
});

Deno.test("only a bug of ours gets a stack trace, and a missing permission is named", async () => {
  const [bug, denied] = [fakeTerminal(), fakeTerminal()];
  await reportFailure(bug, new TypeError("oops"));
  match(bug.written.stderr, /Unexpected failure: oops\n {2}\| at .*frame_test[^]*bug in ImpactWeave/);
  await reportFailure(denied, new Deno.errors.NotCapable('Requires run access to "git"'));
  match(denied.written.stderr, /permission is missing: Requires run access to "git"\nhint: Run with --allow-run=git/);
  doesNotMatch(denied.written.stderr, /\| at /);
});

Deno.test("the progress bar shows only for long work on a terminal, and erases itself", async () => {
  const drawn = async (isTerminal: boolean, millisecondsAStep: number) => {
    const terminal = fakeTerminal({ isTerminal });
    let time = 0;
    await withProgressBar(terminal, (progress) => {
      for (const done of [500, 1000]) {
        time += millisecondsAStep;
        progress("parse", done, 2000);
      }
      return Promise.resolve();
    }, () => time);
    strictEqual(terminal.written.stdout, "");
    return terminal.written.stderr;
  };
  deepStrictEqual([await drawn(false, 1000), await drawn(true, 10)], ["", ""]);
  const bar = await drawn(true, 1000);
  match(bar, /Parsing .*1,000\/2,000/);
  ok(bar.endsWith("\r\x1b[K"));
});

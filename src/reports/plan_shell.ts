import type { Plan, PlannedCommand } from "../model/plan.ts";
import { shellWord, terminalText } from "./escape.ts";
import { headline, VERDICT_TITLES, warnings } from "./plan_wording.ts";

/** The script finds the root as it runs, so that its bytes are the same from every folder. */
const GO_TO_ROOT = 'cd "./$(git rev-parse --show-cdup 2>/dev/null)" || exit 2';

/** A POSIX script that runs every command and fails if any does. It may start anywhere in the repository. */
export function planShell(plan: Plan): string {
  const messages = [`${VERDICT_TITLES[plan.verdict]}: ${headline(plan)}`, ...plan.fallback_reasons, ...warnings(plan)];
  const opening = messages.map((message) => `printf '%s\\n' ${shellWord(`impactweave: ${terminalText(message)}`)} >&2`);
  const body = plan.verdict === "review" ? ["exit 1"] : !plan.runnable ? ["exit 2"] : [
    GO_TO_ROOT,
    "failed=0",
    ...plan.commands.map(step),
    'exit "$failed"',
  ];
  // The shell reads to the closing brace before it runs anything, so a script that was cut short is a syntax error.
  return `${["#!/bin/sh", "{", ...opening, ...body, "}"].join("\n")}\n`;
}

/** The script itself is on standard input when it is piped, and a runner that read it would swallow the rest. */
function step(command: PlannedCommand): string {
  // `exec` in a subshell runs a program, never a built-in such as `exit` that would end the script early.
  const line = command.argv.map(shellWord).join(" ");
  const enter = command.cwd === "." ? "" : `cd ${shellWord(`./${command.cwd}`)} || exit 127; `;
  const run = `(${enter}exec ${line}) </dev/null`;
  const codes = command.ok_exit_codes;
  return codes
    ? `code=0; ${run} || code=$?; case $code in ${codes.join("|")}) ;; *) failed=1 ;; esac`
    : `${run} || failed=1`;
}

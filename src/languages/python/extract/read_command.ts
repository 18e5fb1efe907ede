import { GUESS } from "../../opaque_facts.ts";
import type { SyntaxNode } from "../../syntax/syntax_node.ts";
import type { CodeReader } from "./code_reader.ts";
import { pathPattern } from "./path_expressions.ts";
import { mainModules } from "./read_text.ts";
import { stringPattern, stringText } from "./strings.ts";

/** Programs that run what their own files, or their arguments and surroundings, tell them to. */
const STARTERS = new RegExp(
  "^(sh|bash|zsh|make|tox|nox|just|docker.*|py\\.?test|unittest|flask|fastapi|uvicorn|gunicorn|hypercorn|daphne|" +
    "celery|streamlit|django(-admin)?)$|\\.sh$",
);
/** Programs whose first argument that is no option is the real program. */
const LAUNCHER = /^(python[\d.]*|env|uv|poetry|pdm|pipenv|coverage|run)$/;

/** Raises a signal for what a command line may start. Modules and scripts in it are found as strings. */
export function readCommand(command: SyntaxNode | undefined, rest: SyntaxNode[], reader: CodeReader): void {
  let list = command?.type === "identifier" ? reader.valueOf(command.text) : command;
  while (list?.type === "binary_operator" && list.children[0].type === "list") list = list.children[0];
  const items = list?.type === "list" || list?.type === "tuple" ? list.namedChildren : [list, ...rest];
  const words = items.flatMap((item) =>
    item?.text === "sys.executable"
      ? "python"
      : ((item && pathPattern(item, reader)) ?? stringPattern(item, reader.valueOf)).split(/\s+/)
  );
  const { signals } = reader.references;
  const at = words.findIndex((word) => !LAUNCHER.test(word.split("/").at(-1)!) && !/^-|^\w+=/.test(word));
  const program = words.slice(0, at).includes("-c") ? "" : words[at] ?? "*";
  const name = program.split("/").at(-1)!;
  // A script of the repository's that has no extension is not read, and may import anything.
  const isUnreadScript = /^[^/].*\/[\w-]+$/.test(program) && !program.startsWith("*");
  if (STARTERS.test(name) || isUnreadScript) signals.add("python:shell");
  else if (name.includes("*") && (at > 0 || reader.file.isTestCode)) signals.add("python:script");
  for (const word of words.slice(0, 4)) {
    if (/^[\w-]+$/.test(word)) signals.add(`command:${word}`);
    else if (word.endsWith(".py")) reader.addPath(word);
  }
  for (const word of words) {
    if (/^[\w.]+:[\w.]+$/.test(word)) reader.useModule(GUESS + word.replace(":", "."), command!.line);
  }
}

/** `["shop", ...]` runs a command and `[..., "-m", "shop"]` a module, whichever helper the list is handed to. */
export function readCommandList({ children, type }: SyntaxNode, reader: CodeReader): void {
  const program = type === "list" && reader.file.isTestCode ? stringText(children[1]) : undefined;
  if (program !== undefined && /^[a-z][\w-]*$/.test(program)) reader.references.signals.add(`command:${program}`);
  const at = children.findIndex((child) => child.end - child.start === 4 && stringText(child) === "-m");
  const name = at < 0 ? "*" : stringPattern(children[at + 2], reader.valueOf);
  if (/^\w[\w.*]*$/.test(name)) {
    for (const module of mainModules(name)) reader.useModule(GUESS + module, children[at].line);
  }
}

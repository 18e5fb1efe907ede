import { joinPaths } from "../../../model/paths.ts";
import type { Package } from "../project/packages.ts";
import { type Invocation, invocationsOf } from "../project/shell_words.ts";
import type { ScriptCall } from "./test_suite.ts";

const PACKAGE_MANAGERS = /^(?:npm|pnpm|yarn|bun)$/;
/** Programs whose arguments are names of scripts or tasks, or text. */
const NOT_WRAPPERS =
  /^(?:npm|pnpm|yarn|bun|deno|run-[sp]|npm-run-all|concurrently|turbo|nx|lerna|echo|rm|rimraf|cd|eslint|prettier)$/;
const RUNNER = /^(?:.*node_modules\/.*\/)?(vitest|jest|_?mocha)(?:\.m?js)?$/;

/** Every program that the packages' scripts start: those of `test` first, and those of special occasions last. */
export function scriptCalls(packages: readonly Package[]): ScriptCall[] {
  const rank = (script: string) =>
    script === "test" ? 0 : /watch|debug|update|dev|only|cov|\bui\b/.test(script) ? 2 : 1;
  return packages.flatMap(({ folder, scripts }) =>
    [...scripts].sort(([a], [b]) => rank(a) - rank(b)).flatMap(([script, line]) => {
      let cwd = folder;
      return invocationsOf(line).flatMap((call) => throughScript(call, scripts)).map((call) => {
        if (call.program === "cd") cwd = joinPaths(cwd, call.args[0] ?? "");
        return { ...withoutWrapper(call), folder: cwd, script };
      });
    })
  );
}

/** What `npm run base -- test/unit` or `yarn jest` comes to. */
function throughScript(call: Invocation, scripts: ReadonlyMap<string, string>): Invocation[] {
  if (!PACKAGE_MANAGERS.test(call.program) || (call.program === "bun" && call.args[0] !== "run")) return [call];
  const [name, ...args] = call.args.slice(/^run(?:-script)?$/.test(call.args[0]) ? 1 : 0).filter((word) =>
    word !== "--"
  );
  if (name === undefined) return [call];
  const line = scripts.get(name);
  if (line === undefined) return call.program === "npm" ? [call] : [{ ...call, program: name, args }];
  return invocationsOf(line).map((inner, index, all) => ({
    environment: [...call.environment, ...inner.environment],
    program: inner.program,
    args: index === all.length - 1 ? [...inner.args, ...args] : inner.args,
  }));
}

/** `node --flag node_modules/jest/bin/jest.js` and `some-wrapper mocha` both start the runner. */
function withoutWrapper(call: Invocation): Invocation {
  const words = [call.program, ...call.args];
  const at = NOT_WRAPPERS.test(call.program) ? -1 : words.findIndex((word) => RUNNER.test(word));
  if (at < 0) return call;
  const flags = call.program === "node" && at > 0 && words.slice(1, at).every((word) => word.startsWith("-"))
    ? words.slice(1, at).filter((word) => !word.startsWith("--inspect"))
    : [];
  return {
    environment: [...call.environment, ...flags.length > 0 ? [`NODE_OPTIONS=${flags.join(" ")}`] : []],
    program: RUNNER.exec(words[at])![1],
    args: words.slice(at + 1),
  };
}

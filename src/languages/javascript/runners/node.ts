import { joinPaths } from "../../../model/paths.ts";
import { escapeGlob } from "../../glob_matcher.ts";
import { Arguments } from "../project/shell_words.ts";
import { collect, environmentOf, foldersUsing, impliedCalls, launcher } from "./discovery.ts";
import type { Discovery, TestSuite } from "./test_suite.ts";

const NAMES = ["**/{*.test,*-test,*_test,test-*,test}.?(c|m)[jt]s", "**/test/**/*.?(c|m)[jt]s"];
const LOADS = /^(?:-r|--require|--import|--loader|--experimental-loader|--test-global-setup|--test-reporter)$/;
const TAKES_VALUE = new RegExp(
  `${LOADS.source}|^(?:-C|--conditions|--env-file|--tsconfig|--test-(?:reporter-destination|name-pattern|skip-pattern|isolation|shard))$`,
);
const NOT_KEPT =
  /^--(?:test$|watch|inspect|test-(?:shard|only|update|coverage|name-pattern)|experimental-test-coverage)/;

/** The suites of `node --test`, and of `tsx --test`. */
export function findNodeTest(discovery: Discovery): TestSuite[] {
  const { layout } = discovery;
  const scripted = discovery.calls.filter(({ program, args }) =>
    /^(?:node|tsx)$/.test(program) && args.includes("--test")
  );
  return [...scripted, ...impliedCalls("node", foldersUsing(discovery, "node:test", "node"))].map((call) => {
    const { folder, program, script } = call;
    const args = new Arguments(call.args, TAKES_VALUE);
    const isComputed = args.positionals.some((word) => /[$`]/.test(word));
    const specs = isComputed ? [] : args.positionals;
    const globs = specs.flatMap((spec) => {
      if (layout.files.has(joinPaths(folder, spec))) return [escapeGlob(spec)];
      return spec.includes("*") ? [spec] : [
        ...NAMES.map((name) => `${spec}/${name}`),
        ...joinPaths(spec).endsWith("test") ? [`${spec}/**/*.?(c|m)[jt]s`] : [],
      ];
    });
    const importsIt = (path: string) => layout.files.declares(path).includes("node");
    const tests = script === "" || isComputed
      ? collect(layout, folder, [...NAMES, "**/*.spec.*"], ["**/node_modules"]).filter(importsIt)
      : collect(layout, folder, globs.length > 0 ? globs : NAMES, ["**/node_modules"]);
    const start = program === "node" ? [...environmentOf(call), "node"] : launcher(layout, call);
    return {
      cwd: folder,
      variant: script === "test" ? undefined : script || "unscripted",
      takesLeftovers: script !== "test",
      projects: [{ folder, tests, configurations: [], aliases: [], setup: args.values(LOADS) }],
      checksTypes: call.args.some((word) => /ts-node\/(?:register|esm)$/.test(word)),
      // Node 20 leaves globs to the shell, so the command for everything lists the files.
      settings: {
        tool: "node",
        argv: [...start, ...args.without(NOT_KEPT)],
        ...(script !== "" && call.args.length === args.options.flatMap(({ words }) => words).length &&
          { everything: [] }),
      },
    };
  });
}

import { joinPaths } from "../../../model/paths.ts";
import { escapeGlob } from "../../glob_matcher.ts";
import { at, ROOT, stringsOf } from "../config/config_value.ts";
import { FIXTURE_FOLDER } from "../project/file_tree.ts";
import { Arguments } from "../project/shell_words.ts";
import { DOC_TESTS } from "../specifiers.ts";
import { collect, environmentOf, foldersUsing, impliedCalls } from "./discovery.ts";
import type { Discovery, TestSuite } from "./test_suite.ts";

const NAMES = ["**/{*_,*.,}test.{ts,tsx,mts,js,mjs,jsx}", "**/__tests__/**/*.{ts,tsx,mts,js,mjs,jsx}"];
const TAKES_VALUE =
  /^(?:-c|--(?:config|import-map|filter|reporter|junit-path|preload|import|lock|seed|location|cert))$/;
const NOT_KEPT = /^--(?:watch|coverage|filter|inspect|clean)/;

export function findDenoTest(discovery: Discovery): TestSuite[] {
  const { layout } = discovery;
  const scripted = discovery.calls.filter(({ program, args }) => program === "deno" && args[0] === "test");
  const configured = layout.packages.own.filter(({ isDeno }) => isDeno).map(({ folder }) => folder);
  const implied = impliedCalls(
    "deno",
    [...configured, ...foldersUsing(discovery, "deno", "deno")].sort((a, b) => b.length - a.length),
  );
  return [...scripted, ...implied].map((call, index) => {
    const { folder, script } = call;
    const end = call.args.indexOf("--");
    const args = new Arguments(call.args.slice(1, end < 0 ? undefined : end), TAKES_VALUE);
    const named = args.values(/^(?:-c|--config)$/)[0];
    const config = layout.packages.all.find(({ isDeno, path, folder: home }) =>
      named ? path === joinPaths(folder, named) : isDeno && home === folder
    );
    const fromConfig = (...keys: string[]) =>
      stringsOf(at(config?.manifest, ...keys)).filter((glob) => glob[0] !== "!").map((glob) =>
        `${ROOT}/${joinPaths(config!.folder, glob)}`
      );
    const ignored = args.values(/^--ignore$/).flatMap((list) => list.split(","));
    const specs = args.positionals.length > 0 ? args.positionals : fromConfig("test", "include");
    const globs = specs.flatMap((
      spec,
    ) => [spec.includes("*") ? spec : escapeGlob(spec), ...NAMES.map((name) => `${spec}/${name}`)]);
    const excluded = [...ignored, ...fromConfig("exclude"), ...fromConfig("test", "exclude"), "**/node_modules"];
    const documented = args.has(/^--doc$/)
      ? collect(layout, folder, specs.length > 0 ? specs.map((spec) => `${spec}/**`) : ["**"], excluded)
      : [];
    const found = [
      ...collect(layout, folder, globs.length > 0 ? globs : NAMES, excluded),
      ...documented.filter((path) => layout.files.declares(path).includes(DOC_TESTS)),
    ];
    const isOwn = (path: string) =>
      !FIXTURE_FOLDER.test(path) && (config !== undefined || layout.files.declares(path).includes("deno"));
    const isFirst = scripted.findIndex((other) => other.folder === folder && other.script === script) === index;
    // Tests that no task runs still need the permissions that the others are given.
    const borrowed = script === ""
      ? scripted.find((other) => other.folder === folder)?.args.filter((word) => /^(?:-[ARWNE]$|--allow-)/.test(word))
      : undefined;
    return {
      cwd: folder,
      variant: script === "test" && isFirst ? undefined : script || (borrowed && "unscripted"),
      takesLeftovers: script !== "test",
      projects: [{
        folder,
        tests: script === "" ? found.filter(isOwn) : found,
        configurations: [],
        aliases: [],
        setup: args.values(/^--(?:preload|import)$/),
      }],
      checksTypes: !args.has(/^--no-check$/),
      settings: {
        tool: "deno",
        argv: [...environmentOf(call), "deno", "test", ...args.without(NOT_KEPT), ...borrowed ?? []],
        ...(!borrowed && { everything: args.positionals }),
      },
    };
  });
}

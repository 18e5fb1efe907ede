import { folderOf, joinPaths, relativePath } from "../../../model/paths.ts";
import { escapeGlob } from "../../glob_matcher.ts";
import { pathArgument } from "../../split_arguments.ts";
import { at, entriesOf, isOpen, itemsOf, merged, stringsOf } from "../config/config_value.ts";
import { Arguments } from "../project/shell_words.ts";
import { ROOT_HOOKS } from "../specifiers.ts";
import {
  collect,
  configFiles,
  configIn,
  foldersUsing,
  hasUnknown,
  impliedCalls,
  launcher,
  looksLikeTest,
  possibleTests,
} from "./discovery.ts";
import type { Discovery, ScriptCall, TestSuite } from "./test_suite.ts";

const EXTENSIONS = ["cjs", "js", "mjs", "yaml", "yml", "jsonc", "json"];
const TAKES_VALUE =
  /^(?:-[rRuOtsgfjnp]|--(?:require|reporter|reporter-options?|ui|timeout|slow|grep|fgrep|jobs|config|package|file|extension|ignore|exclude|spec|loader|import|node-option|retries|globals?|watch-files|project))$/;
const NOT_KEPT = /^(?:--(?:watch|spec|inspect)|-w$)/;

export async function findMocha(discovery: Discovery): Promise<TestSuite[]> {
  const { layout } = discovery;
  const scripted = discovery.calls.filter(({ program }) => /^(?:_|ts-)?mocha$/.test(program));
  const implied = impliedCalls("mocha", [
    ...configFiles(layout, ".mocharc", EXTENSIONS).map(folderOf),
    ...foldersUsing(discovery, "mocha", "mocha"),
  ]).filter(({ folder }) => !scripted.some((call) => call.folder === folder));
  const suites = [];
  for (const call of [...scripted, ...implied]) suites.push(await suiteOf(discovery, call));
  return suites;
}

async function suiteOf({ layout, reader }: Discovery, call: ScriptCall): Promise<TestSuite> {
  const { folder } = call;
  const args = new Arguments(call.args, TAKES_VALUE);
  const named = args.values(/^--config$/)[0];
  const path = named === undefined ? configIn(layout, folder, [".mocharc"], EXTENSIONS) : joinPaths(folder, named);
  const configurations = path === undefined ? [] : [await reader.read(path)];
  const config = merged(layout.packages.in(folder)[0]?.manifest.mocha, configurations[0]?.value) ?? {};
  const setting = (key: string, option: RegExp) => [...stringsOf(at(config, key)), ...args.values(option)];

  const given = [...args.positionals, ...args.values(/^--spec$/)];
  const specs = [...stringsOf(at(config, "spec")), ...given];
  const extensions = setting("extension", /^--extension$/).flatMap((list) => list.split(","));
  const names = (extensions.length > 0 ? extensions : ["js", "cjs", "mjs"]).map((end) => `*.${end.replace(/^\./, "")}`);
  const depth = args.has(/^--recursive$/) || at(config, "recursive") ? "**/" : "";
  const globs = (specs.length > 0 ? specs : ["test"]).flatMap((spec) => [
    layout.files.has(joinPaths(folder, spec)) ? escapeGlob(spec) : spec,
    ...spec.includes("*") ? [] : names.flatMap((name) => [`${spec}/${depth}${name}`, spec + name.slice(1)]),
  ]);
  const ignored = [
    ...setting("ignore", /^--(?:ignore|exclude)$/),
    ...stringsOf(at(config, "exclude")),
    "**/node_modules",
  ];
  const isUnread = isOpen(config) || hasUnknown(at(config, "spec"));
  const loaded = [...collect(layout, folder, globs, ignored), ...isUnread ? possibleTests(layout, folder) : []];

  // Mocha loads all its files into one process, so one that sets things up does so for all the others.
  const isSetup = (file: string) =>
    layout.files.declares(file).includes(ROOT_HOOKS) ||
    (!looksLikeTest(layout, file) &&
      /setup|helper|common|support|bootstrap|init|env|global|hook/i.test(relativePath(folder, file)));
  const shared = loaded.filter(isSetup);
  // It adds a configured `spec` to the files that it is given, so then the rest is spelled out without the file.
  const spelledOut = at(config, "spec") === undefined || isUnread || named !== undefined
    ? undefined
    : asOptions(config);
  return {
    cwd: folder,
    variant: call.script === "test" ? undefined : call.script || undefined,
    takesLeftovers: call.script !== "test",
    projects: [{
      folder,
      tests: loaded.filter((file) => looksLikeTest(layout, file) || !isSetup(file)),
      configurations,
      aliases: [],
      setup: [
        ...itemsOf(["require", "file", "import", "loader"].map((key) => at(config, key))),
        ...args.values(/^(?:-r|--require|--file|--import|--loader)$/),
        ...shared.map((file) => `./${relativePath(folder, file)}`),
      ],
    }],
    checksTypes: call.program === "ts-mocha" ||
      [...call.args, ...stringsOf(entriesOf(config).map(([, value]) => value))].some((word) =>
        /ts-node\/(?:register|esm)$/.test(word)
      ),
    settings: {
      tool: "mocha",
      argv: [...launcher(layout, call), ...args.without(NOT_KEPT)],
      everything: given,
      filtered: [...spelledOut ?? [], ...shared.map((file) => pathArgument(relativePath(folder, file)))],
    },
  };
}

/** A configuration without its `spec`, as options. Nothing if some value cannot be one. */
function asOptions(config: unknown): string[] | undefined {
  const entries = entriesOf(config).filter(([key]) => !/^(?:spec|watch.*|\$schema)$/.test(key));
  const words = entries.flatMap(([key, value]) =>
    [value].flat().map((item) => {
      if (typeof item === "boolean") return `--${item ? "" : "no-"}${key}`;
      return typeof item === "number" || (typeof item === "string" && !item.startsWith("/"))
        ? `--${key}=${item}`
        : undefined;
    })
  );
  return words.includes(undefined) ? undefined : ["--no-config", "--no-package", ...words as string[]];
}

import type { Facts, Unit } from "../../model/facts.ts";
import type { Command, Runner } from "../../model/runner.ts";
import type { TestSelection } from "../language.ts";
import { splitArguments } from "../split_arguments.ts";
import { MACRO_CALL } from "./declaration.ts";
import type { CTestEntry, CTestSettings } from "./find_tests.ts";
import { TEST_LABELS } from "./test_macros.ts";

/** Macros that are known to define no test. */
const DEFINES_NO_TEST =
  /^(MATCHER|ACTION|(REGISTER_)?TYPED_TEST_(SUITE|CASE)|GTEST_|CATCH_(REGISTER|TRANSLATE)|ABSL_|DEFINE_[a-z])/;

/** Configures, builds, and runs CTest. All is built, since a test may run a program that CMake does not know it needs. */
export function commandsFor(runner: Runner, selection?: TestSelection): Command[] {
  const { buildFolder, options, entries } = runner.settings as CTestSettings;
  const ctest = (mayBeEmpty: boolean, ...filter: string[]): string[] => [
    ...["ctest", "--test-dir", buildFolder, "-C", "Debug", "--output-on-failure"],
    `--no-tests=${mayBeEmpty ? "ignore" : "error"}`,
    ...filter,
  ];
  const runs = selection && filteredRuns(entries, selection, ctest);
  return [
    ["cmake", "-S", ".", "-B", buildFolder, ...options.map((option) => `-D${option}=ON`)],
    ["cmake", "--build", buildFolder],
    ...runs ?? [ctest(false)],
  ].map((argv) => ({ cwd: runner.cwd || ".", argv }));
}

/** `undefined` if the name of some selected test is not known, so that only running all is sure to run it. */
function filteredRuns(
  entries: readonly CTestEntry[],
  { files, factsOf }: TestSelection,
  ctest: (mayBeEmpty: boolean, ...filter: string[]) => string[],
): string[][] | undefined {
  const selected = new Set(files);
  const patterns = new Set<string>();
  const certain = new Set<string>();
  const narrowed: string[][] = [];
  for (const { files: all, name, discovery, isPlain, isOptional = false } of entries) {
    const own = all.filter((path) => selected.has(path));
    if (own.length === 0) continue;
    const mayNarrow = discovery !== undefined || (isPlain && own.length < all.length);
    const lists = mayNarrow ? own.map((path) => /\.(txt|cmake)$/.test(path) ? undefined : testsIn(factsOf(path))) : [];
    const tests = mayNarrow && lists.every((list) => list !== undefined) ? lists.flat() : undefined;
    const add = (pattern: string): void => {
      patterns.add(pattern);
      if (!isOptional) certain.add(pattern);
    };
    if (discovery && tests) {
      for (const test of tests) add(discoveredPattern(test, discovery));
    } else if (name === undefined) return undefined;
    else if (tests?.every(({ label }) => label === TEST_LABELS.google || label === TEST_LABELS.googleFamily)) {
      for (const run of splitArguments([...new Set(tests.map(({ test }) => googleFilter(test!)))])) {
        narrowed.push([
          "cmake",
          "-E",
          "env",
          `GTEST_FILTER=${run.join(":")}`,
          ...ctest(isOptional, "-R", `^${escape(name)}$`),
        ]);
      }
    } else add(`^${escape(name)}$`);
  }
  // CMake's regular expressions allow only a few groups, so each name has anchors of its own.
  const whole = splitArguments([...patterns]).map((run) =>
    ctest(!run.some((each) => certain.has(each)), "-R", run.join("|"))
  );
  return [...whole, ...narrowed];
}

/** A file's tests, unless it may have others: a macro of the project's own can define them. */
function testsIn({ units, broken }: Facts): Unit[] | undefined {
  const tests = units.filter(({ test }) => test !== undefined);
  const hasOthers = units.some(({ label, name }) => label === MACRO_CALL && !DEFINES_NO_TEST.test(name));
  return broken || hasOthers || tests.length === 0 ? undefined : tests;
}

/** A family may be instantiated with or without a prefix. */
function googleFilter(id: string): string {
  return id.replace(/^\*\//, "*");
}

function discoveredPattern({ test, label }: Unit, { prefix, suffix }: NonNullable<CTestEntry["discovery"]>): string {
  // CMake's versions and commands spell a family's members in several ways, but all hold the name of the suite.
  if (label === TEST_LABELS.googleFamily) return `${escape(test!.replace(/^\*\/|[./]\*.*|\..*/g, ""))}[./]`;
  // Discovery drops the mark of a disabled test, and may drop or escape what CMake cannot hold in a name.
  const name = escape(label === TEST_LABELS.google ? test!.replace(/(^|\.)DISABLED_/g, "$1") : test!.trim())
    .replace(/(?:\\[\\[\]]|[;,"]|[^ -~])+/g, ".*");
  return `^${escape(prefix)}${name}${label === TEST_LABELS.namedFamily ? "" : `${escape(suffix)}$`}`;
}

function escape(text: string): string {
  return text.replace(/[\\^$.|?*+()[\]]/g, "\\$&");
}

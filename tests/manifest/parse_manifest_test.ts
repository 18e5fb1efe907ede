import { deepStrictEqual, match, ok, strictEqual, throws } from "node:assert";
import { ManifestError } from "../../src/manifest/faults.ts";
import { discoversTests } from "../../src/manifest/manifest.ts";
import { parseManifest } from "../../src/manifest/parse_manifest.ts";
import { parseNow, parseZonedTime } from "../../src/model/time.ts";
import { UserError } from "../../src/model/user_error.ts";

const FIXTURE = Deno.readTextFileSync(new URL("../../fixtures/test-plan.yaml", import.meta.url));

const read = (text: string) => parseManifest(text, "m.yaml").manifest;

function faults(text: string): string[] {
  try {
    read(text);
  } catch (error) {
    if (!(error instanceof ManifestError)) throw error;
    return error.faults.map(({ line, key, message }) => `${line} ${key}: ${message}`);
  }
  return [];
}

Deno.test("a manifest reads the same however it was saved", () => {
  const clean = read(FIXTURE);
  const variants = [
    `\uFEFF${FIXTURE}`,
    FIXTURE.replaceAll("\n", "\r\n"),
    `---\n${FIXTURE}---\n`,
    FIXTURE.replace("2026-11-03T09:00:00Z", '"$&"'),
    JSON.stringify(clean, null, "\t"),
  ];
  for (const text of variants) deepStrictEqual(read(text), clean);
});

Deno.test("an empty file, and a section with nothing in it, leave discovery on", () => {
  for (const text of ["", "# nothing\n", "---\n", "{}", "tests:\n  # - id: a\ntest_policy:\n"]) {
    deepStrictEqual(read(text), read("{}"));
    ok(discoversTests(read(text)));
  }
  ok(!discoversTests(read("tests: []")));
  ok(discoversTests(read("tests: []\nsuites: {a: {tests: [a/**]}}")));
});

Deno.test("anchors and merge keys work, and a fault in them has the line where it was written", () => {
  const text = `x-unit: &unit
  command: [pytest, -n, 4, 1.10]
  tags: [unit]
tests:
  - <<: *unit
    id: a
    paths: [a/**]
`;
  deepStrictEqual(read(text).tests![0].command, ["pytest", "-n", "4", "1.10"]);
  deepStrictEqual(faults(text.replace("tags", "tgas")), ['3 tests[0].tgas: unknown key (did you mean "tags"?)']);
});

Deno.test("every fault is told at once, with its line, its key and the nearest valid key", () => {
  const text = `tests:
  - id: a
    command: pytest tests
    path: [a/**]
    always: true
  - id: a
    command: []
    paths: a/**
    estimated_seconds: -1
  - {id: " ", command: [a], always: yes}
  - {id: c, command: [a]}
test_observations:
  - {test_id: a, paths: [a], observed_at: 2026-11-03T09:00:00}
test_policy:
  max_selected: 1.5
  tracked: [uv.lock]
zebra: 1
`;
  const found = faults(text.replaceAll("\n", "\r\n"));
  deepStrictEqual(found.slice(0, -1), [
    '3 tests[0].command: expected a list of arguments, such as [pytest, tests]; for a shell, write [sh, -c, "..."]',
    '4 tests[0].path: unknown key (did you mean "paths"?)',
    '6 tests[1].id: duplicate id "a"',
    "7 tests[1].command: is empty",
    '8 tests[1].paths: expected a list, found "a/**"',
    "9 tests[1].estimated_seconds: must be at least 0",
    "10 tests[2].id: is empty",
    '10 tests[2].always: expected true or false, found "yes"',
    "11 tests[3]: a target needs `paths` or `always: true`, or nothing would select it",
    '13 test_observations[0].observed_at: "2026-11-03T09:00:00" is not a time with a zone, such as 2026-11-03T09:00:00Z',
    "15 test_policy.max_selected: expected a whole number, found 1.5",
    '16 test_policy.tracked: unknown key (did you mean "tracked_paths"?)',
  ]);
  match(found.at(-1)!, /^17 zebra: unknown key \(the nearest valid key is "\w+"\)$/);
  deepStrictEqual(faults("- a"), ["1 : expected a mapping, found a list"]);
});

Deno.test("an observation must name a declared target when nothing is discovered", () => {
  deepStrictEqual(
    faults(FIXTURE.replace("test_id: unit.billing", "test_id: unit.biling")).map((fault) => fault.slice(3)),
    [
      'test_observations[0].test_id: no target has the id "unit.biling" (did you mean "unit.billing"?)',
    ],
  );
});

Deno.test("{files} stands once, alone, after the program, in a suite that has tests", () => {
  const suite = (command: string) => `suites:\n  a:\n    tests: [a]\n    command: ${command}`;
  deepStrictEqual(read(suite("[pytest, {files}]")).suites.a.command, ["pytest", "{files}"]);
  const cases = [
    [suite('["{files}"]'), /^4 suites.a.command\[0\]: .* cannot be the program/],
    [suite('[a, "--files={files}"]'), /must be a whole argument/],
    [suite('[a, "{files}", "{files}"]'), /command\[2\]: .* only once/],
    [suite('[a, "{file}"]'), /did you mean "{files}"/],
    [suite("[--verbose]"), /cannot be the name of a program/],
    [suite('[a, "b\\0"]'), /NUL/],
    ['suites: {a: {command: [a, "{files}"]}}', /needs `tests`/],
    ["suites: {a: {inputs: [a]}}", /needs `tests` or a `command`/],
    ["suites: {a: {tests: [a], cwd: a/../..}}", /not a folder inside the repository/],
    ["suites: {a: {tests: [a], ok_exit_codes: [256]}}", /at most 255/],
    ["suites: {a: {tests: [a]}}\ntest_policy: {discover: false}", /with discovery off/],
    ['tests: [{id: a, always: true, command: [a, "{files}"]}]', /only a suite's command/],
  ] as const;
  for (const [text, expected] of cases) match(faults(text).join("\n"), expected);
});

Deno.test("a bad glob is a fault, with its repair where there is one", () => {
  const cases = [
    ["src/**.py", /did you mean "src\/\*\*\/\*.py"/],
    ["src/{a,b/*.py", /did you mean "src\/{a,b}\/\*.py"/],
    ["src/[ab", /no \] closes/],
    ["src/a}", /nothing opens/],
    ["../other/**", /leaves the repository/],
    ["C:\\work\\src", /leaves the repository/],
    ["", /is empty/],
    ["*a".repeat(7), /more than 6 wildcards/],
    ["a".repeat(5000), /longer than/],
  ] as const;
  for (const [glob, expected] of cases) {
    match(faults(`links:\n  - when: [${JSON.stringify(glob)}]\n    affects: [a]`)[0], expected);
  }
});

Deno.test("bad YAML names its line and the likely cause", () => {
  const cases = [
    ["test_policy:\n  ignored_paths: [**/*.md]", /m.yaml:2/, /Quote a glob/],
    ["test_policy:\n  ignored_paths: [src/*.{js,ts}]", /m.yaml:2/, /Quote a glob/],
    ["test_policy:\n\tdiscover: true", /m.yaml:2/, /spaces/],
    ["links: []\nlinks: []", /m.yaml:2: duplicate/, /Keep one/],
    ["links: []\n---\nlinks: []", /m.yaml:3: it holds a second document/, /one YAML or JSON document/],
    ["l\0i\0", /m.yaml:1/, /UTF-8/],
  ] as const;
  for (const [text, message, hint] of cases) throws(() => read(text), { name: "UserError", message, hint });
});

Deno.test("size, depth and aliases are limited", () => {
  const nested = (depth: number) => `x-a: ${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}`;
  ok(read(nested(64)));
  for (const depth of [65, 100_000]) throws(() => read(nested(depth)), /deeper than 64/);
  throws(
    () => read(`x-a: &a ${"[".repeat(40)}${"]".repeat(40)}\nx-b: ${"[".repeat(40)}*a${"]".repeat(40)}`),
    /deeper than 64/,
  );
  const levels = Array.from({ length: 9 }, (_, n) => `x-${n + 1}: &a${n + 1} [${Array(10).fill(`*a${n}`)}]`);
  throws(() => read(["x-0: &a0 [a]", ...levels].join("\n")), /expand past 1,000,000 nodes/);
  throws(() => read("x-a: &a [*a]"), /expand past/);
  throws(() => read(`# ${"é".repeat(4 * 1024 * 1024)}`), /larger than 8 MiB/);
});

Deno.test("times need a zone and a real date", () => {
  const nine = Date.UTC(2026, 10, 3, 9);
  for (const text of ["2026-11-03T09:00Z", "2026-11-03 10:00:00 +01:00", "2026-11-03t04:00:00.000-0500"]) {
    strictEqual(parseZonedTime(text), nine);
  }
  for (const text of ["2026-11-03", "2026-02-30T00:00:00Z", "2026-13-01T00:00:00Z", "now"]) {
    strictEqual(parseZonedTime(text), undefined);
  }
  strictEqual(parseNow("2026-11-03"), Date.UTC(2026, 10, 3));
  throws(() => parseNow("11/03/2026"), UserError);
});

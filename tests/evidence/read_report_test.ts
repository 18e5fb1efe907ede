import { deepStrictEqual, ok, rejects } from "node:assert";
import { type CoverageReport, type Report, ReportFault, type ResultsReport } from "../../src/evidence/report.ts";
import { damaged } from "../support/damage.ts";
import { openReader, sampleReport } from "./samples.ts";

const outcomes = (report: Report) => (report as ResultsReport).cases.map(({ name, outcome }) => `${outcome} ${name}`);

/** The lines that ran under each name, in the file that ends so. */
function linesOf(report: Report, ending: string) {
  const [, { traces }] = [...(report as CoverageReport).files].find(([path]) => path.endsWith(ending))!;
  return Object.fromEntries([...traces].map(([name, { lines }]) => [name, [...new Set(lines)].sort((a, b) => a - b)]));
}

const PYTEST = [
  "passed test_doubles[1]",
  "passed test_doubles[1.5]",
  "skipped test_rounds",
  "passed test_long",
  "failed test_singular",
];

const RESULTS = {
  "pytest.xml": PYTEST,
  "pytest-xunit1.xml": PYTEST,
  "jest.xml": ["passed total adds prices", "failed total rounds <cents>", "passed  counts prices"],
  "vitest.xml": ["passed mayEdit > lets an owner", "failed mayEdit > lets a clerk"],
  "surefire.xml": ["failed closes", "flaky opens"],
  "gotestsum.xml": ["failed TestLeft/oversold", "failed TestLeft", "passed TestEmpty"],
};

const CONTEXTS = {
  "": [1, 4, 8, 14],
  "tests/test_gross.py::TestGross::test_doubles[1]|run": [5, 9, 10],
  "tests/test_gross.py::TestGross::test_doubles[1.5]|run": [5, 9, 10],
  "tests/test_label.py::test_long|run": [9, 11, 15],
  "tests/test_label.py::test_singular|run": [9, 11, 15],
};
const ALL_OF_PRICE = { "": [1, 4, 5, 8, 9, 10, 11, 14, 15] };

const COVERAGE = {
  "coverage-lines.sqlite": ["price.py", CONTEXTS],
  "coverage-arcs.sqlite": ["price.py", CONTEXTS],
  "coverage-contexts.json": ["price.py", CONTEXTS],
  "coverage-cobertura.xml": ["price.py", ALL_OF_PRICE],
  "coverage.lcov": ["price.py", ALL_OF_PRICE],
  "jest.lcov": ["cart.js", { "": [2, 9] }],
  "jest-cobertura.xml": ["cart.js", { "": [1, 2, 9] }],
  "vitest.lcov": ["roles.js", { "": [1, 2, 3] }],
  "go.cover": ["stock.go", { "": [7] }],
} as const;

const SAMPLES = [...Object.keys(RESULTS), ...Object.keys(COVERAGE)];

Deno.test("readReport() reads what the real runners wrote", async () => {
  using reader = await openReader();
  for (const [name, expected] of Object.entries(RESULTS)) {
    deepStrictEqual(outcomes(await reader.read(sampleReport(name))), expected, name);
  }
});

Deno.test("readReport() reads what the real coverage tools wrote", async () => {
  using reader = await openReader();
  for (const [name, [file, expected]] of Object.entries(COVERAGE)) {
    deepStrictEqual(linesOf(await reader.read(sampleReport(name)), file), expected, name);
  }
});

Deno.test("a byte order mark, blank lines around it and Windows line ends change no report", async () => {
  using reader = await openReader();
  for (const name of SAMPLES.filter((name) => !name.endsWith(".sqlite"))) {
    const text = new TextDecoder().decode(sampleReport(name));
    deepStrictEqual(await reader.read(`\uFEFF\r\n${text.replaceAll("\n", "\r\n")}\r\n`), await reader.read(text), name);
  }
});

Deno.test("a report that is cut short is refused", async () => {
  using reader = await openReader();
  for (const name of SAMPLES) {
    for (const lost of [6, 20]) await rejects(reader.read(sampleReport(name).slice(0, -lost)), /cut short/, name);
  }
});

Deno.test("a foreign file is refused with its cause", async () => {
  using reader = await openReader();
  const foreign: [string, RegExp][] = [
    ["", /empty/],
    ["5 passed in 0.1s", /not JUnit XML, LCOV/],
    ["<html></html>", /its root is <html>/],
    ['<coverage generated="1"><project/></coverage>', /neither JUnit nor Cobertura/],
    ['{"numTotalTests": 3}', /not a report of coverage.py's/],
    ["<\0t\0e\0s\0t\0", /UTF-16/],
    ["<testsuite><testcase></testsuite>", /not well-formed XML: line 1/],
    ["SF:a\nDA:1,1\nSF:b\nend_of_record", /before line 3 has no end_of_record/],
    [`<testsuite>${"<a>".repeat(300)}`, /nested deeper/],
  ];
  for (const [text, cause] of foreign) await rejects(reader.read(text), cause);
});

Deno.test("entities are neither fetched nor expanded", async () => {
  using reader = await openReader();
  for (const entity of ['SYSTEM "notes.txt"', '"&a;&a;"']) {
    const xml = `<!DOCTYPE t [<!ENTITY a "a"><!ENTITY b ${entity}>]><testsuite><testcase name="&b;"/></testsuite>`;
    await rejects(reader.read(xml), /never expanded/);
  }
});

Deno.test("JUnit: output with colour codes is passed over, and dialects' statuses and times are read", async () => {
  using reader = await openReader();
  const report = await reader.read(`<testsuites><testsuite name="outer" file="a.rb"><testsuite name="inner">
    <testcase name="größe" time="1,234.5"><failure>\x1b[31m&#27;[0m</failure><skipped/></testcase>
    <testcase name="b" time="0,25" status="notrun"/><testcase name="c" time="-1"/>
    </testsuite><error/></testsuite></testsuites>`) as ResultsReport;
  deepStrictEqual(outcomes(report), ["failed größe", "skipped b", "passed c", "failed "]);
  deepStrictEqual(report.cases.map(({ seconds }) => seconds), [1234.5, 0.25, undefined, undefined]);
  ok(report.cases.every(({ file }) => file === "a.rb"));
});

Deno.test("LCOV: repeated files merge, and newer entries are read", async () => {
  using reader = await openReader();
  const report = await reader.read([
    "# merged",
    "TN:one\nSF:C:\\w\\a.c\nFNL:0,3,5\nFNA:0,0,f\nFNL:1,7\nFNA:1,2,g\nDA:4,0,sum\nDA:8,2,sum\nBRDA:8,0,a,b,-\nend_of_record",
    "SF:C:\\w\\a.c\nDA:9,1\nend_of_record\nTN:two\nSF:C:\\w\\a.c\nDA:4,1\nend_of_record",
  ].join("\n")) as CoverageReport;
  deepStrictEqual(linesOf(report, "a.c"), { one: [8, 9], two: [4] });
  deepStrictEqual(report.files.get("C:\\w\\a.c")!.traces.get("one")!.calls, new Map([[3, false], [7, true]]));
});

Deno.test("a damaged report is read or refused, and never crashes", async () => {
  using reader = await openReader();
  for (const name of SAMPLES) {
    let refused = 0;
    for (const bytes of damaged(sampleReport(name), 8, 60)) {
      await reader.read(bytes).catch((error) => {
        ok(error instanceof ReportFault, `${name}: ${error.stack}`);
        refused++;
      });
    }
    ok(refused > 0, name);
  }
});

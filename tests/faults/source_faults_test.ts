import { deepStrictEqual, ok } from "node:assert";
import { Buffer } from "node:buffer";
import { MemoryRepository, type RawFiles } from "../support/cases.ts";
import { type Sample, SAMPLES, TEST_IDS } from "./samples.ts";

/** The linker knows no language, so two take the full size. The others still go past its limits. */
const sizeFor = (language: string, full: number) => language === "python" || language === "rust" ? full : full / 10;
const NESTING = 20_000;
const MANY_WORDS = Array.from({ length: 51_000 }, (_, index) => `w${index}`.padEnd(42)).join("");

/** Rewrites a file, which `write` gives with an expression wrapped as asked. */
type Fault = (write: (wrap?: (value: string) => string) => string, sample: Sample) => string | Uint8Array;

const FAULTS: Record<string, Fault> = {
  "no fault": (write) => write(),
  "a giant": (write, { comment }) => `${write()}${comment}${" ".repeat(2 ** 21)}\n`,
  "a giant with too many words to list": (write, { comment }) => `${write()}${comment} ${MANY_WORDS}\n`,
  "one long expression": (write) => write((value) => value + "+0".repeat(NESTING)),
  "deep nesting": (write) => write((value) => "(".repeat(NESTING) + value + ")".repeat(NESTING)),
  "binary data": (write) => Buffer.concat([Uint8Array.of(0, 255, 1, 128, 10), Buffer.from(write())]),
  "UTF-16": (write) => Buffer.from(`\uFEFF${write()}`, "utf16le"),
  "big-endian UTF-16": (write) => Buffer.from(`\uFEFF${write()}`, "utf16le").swap16(),
  "Latin-1": (write, { comment }) => Buffer.from(`${write()}${comment} café\n`, "latin1"),
};

async function selects(sample: Sample, base: RawFiles, edits: RawFiles, repository = new MemoryRepository()) {
  const { impact } = await repository.analyse(base, { ...base, ...edits });
  return TEST_IDS.every((id) => impact.reached.has(sample.testPath(id)));
}

for (const [language, sample] of Object.entries(SAMPLES)) {
  const { call, config, path, source, test, testPath } = sample;
  const same = (value: string) => value;
  const leaf = (value: string) => (wrap = same) => source("Leaf", wrap(value));
  const middle = (wrap = same) => source("Middle", wrap(call("Leaf")), "Leaf");
  const caller = (wrap = same) => test("Middle", wrap(call("Middle")), TEST_IDS[0]);
  const testsOf = (name: string) =>
    Object.fromEntries(TEST_IDS.map((id) => [testPath(id), test(name, call(name), id)]));
  const clean = {
    ...config(["Leaf", "Middle"]),
    [path("Leaf")]: leaf("1")(),
    [path("Middle")]: middle(),
    ...testsOf("Middle"),
  };

  Deno.test(`${language}: a fault in any file on the way to a test does not lose it`, async () => {
    const repository = new MemoryRepository();
    const edit = { [path("Leaf")]: leaf("2")() };
    const lost: string[] = [];
    for (const [name, fault] of Object.entries(FAULTS)) {
      const faultyEdit = { [path("Leaf")]: fault(leaf("2"), sample) };
      const places: Record<string, [before: RawFiles, edits: RawFiles]> = {
        "the edit": [{}, faultyEdit],
        "the edited file": [{ [path("Leaf")]: fault(leaf("1"), sample) }, faultyEdit],
        "a file between": [{ [path("Middle")]: fault(middle, sample) }, edit],
        "the test": [{ [testPath(TEST_IDS[0])]: fault(caller, sample) }, edit],
      };
      for (const [place, [before, edits]] of Object.entries(places)) {
        if (!await selects(sample, { ...clean, ...before }, edits, repository)) lost.push(`${name} in ${place}`);
      }
    }
    deepStrictEqual(lost, []);
    // It calls itself, since in C++ a function that nothing names is taken to be called from outside.
    const spare = (value: string) => ({ [path("Spare")]: source("Spare", `${call("Spare")} + ${value}`) });
    const withSpare = { ...clean, ...config(["Leaf", "Middle", "Spare"]), ...spare("1") };
    ok(!await selects(sample, withSpare, spare("2")), "an edit that no test reaches");
  });

  Deno.test(`${language}: an edit to one letter counts, though both versions decode alike`, async () => {
    for (const encoding of ["latin1", "utf16le"] as const) {
      const [before, after] = ['"é"', '"è"'].map((text) => ({ [path("Leaf")]: Buffer.from(leaf(text)(), encoding) }));
      ok(await selects(sample, { ...clean, ...before }, after), encoding);
    }
  });

  Deno.test(`${language}: a change is followed round a long cycle of files`, async () => {
    const length = sizeFor(language, 2500);
    const names = Array.from({ length }, (_, index) => `Step${index}`);
    const step = (index: number, more = "") => {
      const next = names[(index + 1) % length];
      return [path(names[index]), source(names[index], call(next) + more, next)];
    };
    const base = {
      ...config(names),
      ...Object.fromEntries(names.map((_, index) => step(index))),
      ...testsOf(names[0]),
    };
    ok(await selects(sample, base, Object.fromEntries([step(length - 1, " + 1")])));
  });

  Deno.test(`${language}: a method is followed down a long chain of subclasses`, async () => {
    const depth = sizeFor(language, 5000);
    const heirs = Array.from({ length: depth }, (_, index) => sample.heir(`Kind${index + 1}`, `Kind${index}`));
    const classes = (value: string) => ({
      [path("Leaf")]: leaf(sample.size(`Kind${depth}`))() + sample.root("Kind0", value) + heirs.join(""),
    });
    ok(await selects(sample, { ...clean, ...classes("1") }, classes("2")));
  });
}

const { python } = SAMPLES;
const testsCalling = (value: string) =>
  Object.fromEntries(
    TEST_IDS.map((id) => [python.testPath(id), `from start import *\ndef test_it():\n    ${value}\n`]),
  );

Deno.test("a name is followed through a cycle of a thousand star imports", async () => {
  const steps = Array.from({ length: 1000 }, (_, at) => [`step${at}.py`, `from step${at + 1} import *\n`]);
  const last = (value: string) => ({ "step1000.py": `from start import *\n${python.source("rate", value)}` });
  const start = { "start.py": "from step0 import *\n" };
  ok(
    await selects(
      python,
      { ...Object.fromEntries(steps), ...start, ...last("1"), ...testsCalling("rate()") },
      last("2"),
    ),
  );
});

Deno.test("a base's call on itself finds an override, however far apart they are", async () => {
  for (const place of [1, 100, 101, 150, 300]) {
    const classes = (value: string) => ({
      "start.py": "class Kind0:\n    def total(self): return self.size()\n    def size(self): return 0\n" +
        Array.from({ length: 300 }, (_, at) =>
          python.heir(`Kind${at + 1}`, `Kind${at}`)
            .replace("pass", at + 1 === place ? `\n    def size(self): return ${value}` : "pass")).join(""),
    });
    ok(await selects(python, { ...classes("1"), ...testsCalling("Kind300().total()") }, classes("2")), `${place}`);
  }
});

Deno.test("a name with letters outside ASCII is followed out of a file in another encoding", async () => {
  for (const [name, encoding] of [["café", "latin1"], ["café", "utf16le"], ["中", "utf16le"]] as const) {
    const leaf = (value: string) => ({ [`${name}.py`]: python.source(name, value) });
    const start = { "start.py": Buffer.from(python.source("rate", `${name}()`, name), encoding) };
    ok(await selects(python, { ...leaf("1"), ...start, ...testsCalling("rate()") }, leaf("2")), `${name} ${encoding}`);
  }
});

Deno.test("a file too large to read is followed through, and an edit to it counts", async () => {
  const giant = (value: string) => {
    const bytes = Buffer.alloc(2 ** 26 + 1, " ");
    bytes.write(python.source("rate", value, "tax"));
    return { "start.py": bytes };
  };
  const base = { "tax.py": python.source("tax", "1"), ...giant("tax()"), ...testsCalling("rate()") };
  ok(await selects(python, base, { "tax.py": python.source("tax", "2") }));
  ok(await selects(python, base, giant("tax() + 1")));
});

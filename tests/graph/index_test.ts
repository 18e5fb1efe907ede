import { deepStrictEqual, equal } from "node:assert";
import { CodeIndex } from "../../src/app/code_index.ts";
import { decodeGraph, encodeGraph } from "../../src/graph/graph_codec.ts";
import { MemoryRepository, selectionOf, verdictOf } from "../support/cases.ts";

const BASE = {
  "tax.py": "def rate(): return 1\ndef idle(): return 0\n",
  "clock.py": "def minutes(): return 60\n",
  "test_rate.py": "from tax import rate\ndef test_rate(): assert rate()\n",
  "test_idle.py": "from tax import idle\ndef test_idle(): assert not idle()\n",
  "test_clock.py": "from clock import minutes\ndef test_clock(): assert minutes()\n",
};
const EDITED = { ...BASE, "tax.py": BASE["tax.py"].replace("1", "2") };
const LOADERS = ["test_idle.py", "test_rate.py"];

async function selected(base, head, options?) {
  return selectionOf((await new MemoryRepository().analyse(base, head, options)).impact);
}

Deno.test("a changed mode changes all of a source file, and a submodule is unknown", async () => {
  const repository = new MemoryRepository();
  const change = repository.change(BASE, BASE);
  const before = repository.trees.get(change.base.tree).get("tax.py");
  const analyse = async (file) => {
    const head = { ...change.head, edits: new Map([[file.path, file.after]]) };
    return (await new CodeIndex(repository.ports).analyse({ ...change, head, files: [file] })).impact;
  };
  deepStrictEqual(
    selectionOf(await analyse({ path: "tax.py", before, after: { ...before, mode: "100755" } })),
    LOADERS,
  );
  equal(verdictOf(await analyse({ path: "vendor", after: { blob: "0".repeat(40), mode: "160000" } })), "full_suite");
});

for (const [what, padding] of [["too large to parse", `#${" ".repeat(2 ** 21)}\n`], ["binary", "#\0\n"]]) {
  Deno.test(`source that is ${what} changes whole, and still leads to what it names`, async () => {
    const base = { ...BASE, "tax.py": `${padding}from clock import minutes\n${BASE["tax.py"]}` };
    deepStrictEqual(await selected(base, { ...base, "tax.py": `${base["tax.py"]}# more\n` }), LOADERS);
    const head = { ...base, "clock.py": "def minutes(): return 61\n" };
    deepStrictEqual(await selected(base, head), ["test_clock.py", ...LOADERS]);
  });
}

Deno.test("a byte order mark and CRLF are no change", async () => {
  deepStrictEqual(await selected(BASE, { ...BASE, "tax.py": `\uFEFF${BASE["tax.py"].replaceAll("\n", "\r\n")}` }), []);
});

Deno.test("a cycle of thousands of imports and re-exports is followed to its end", async () => {
  const count = 3000;
  const base = { ...BASE, "test_ring.py": "from m0 import far\ndef test_ring(): assert far()\n" };
  for (let at = 0; at < count; at++) base[`m${at}.py`] = `from m${at + 1} import far\n`;
  const last = (value) => ({ ...base, [`m${count}.py`]: `import m0\ndef far(): return ${value}\n` });
  deepStrictEqual(await selected(last(1), last(2)), ["test_ring.py"]);
});

Deno.test("manual links set each other off, from code that reaches the change and from unknown files", async () => {
  const link = (from, to) => ({ label: from, when: (path) => path === from, affects: (path) => path === to });
  const base = { ...BASE, "schema.xyz": "1", "report.py": "import tax\ndef make(): return tax.rate()\n" };
  const links = [link("middle.xyz", "clock.py"), link("report.py", "middle.xyz"), link("schema.xyz", "tax.py")];
  const all = { ...base, "middle.xyz": "" };
  deepStrictEqual(await selected(all, { ...all, ...EDITED }, { links }), ["test_clock.py", "test_rate.py"]);
  const { impact } = await new MemoryRepository().analyse(base, { ...base, "schema.xyz": "2" }, { links });
  deepStrictEqual([selectionOf(impact), impact.paths.get("schema.xyz").kind], [LOADERS, "linked"]);
});

Deno.test("a blob that the clone lacks widens the plan, until it arrives", async () => {
  for (const [lacking, expected] of [["tax.py", LOADERS], ["clock.py", ["test_clock.py", ...LOADERS]]]) {
    const repository = new MemoryRepository();
    const change = repository.change(BASE, EDITED);
    const { blob } = repository.trees.get(change.base.tree).get(lacking);
    const content = repository.blobs.get(blob);
    repository.blobs.delete(blob);
    const index = new CodeIndex(repository.ports);
    const { impact } = await index.analyse(change);
    deepStrictEqual([selectionOf(impact), impact.missingBlobs], [expected, [blob]]);
    repository.blobs.set(blob, content);
    deepStrictEqual(selectionOf((await index.analyse(change)).impact), ["test_rate.py"]);
  }
});

Deno.test("a stored graph decodes to the same bytes from any offset, and one that is cut or padded changes no answer", async () => {
  const repository = new MemoryRepository();
  const { impact } = await repository.analyse(BASE, EDITED);
  const [[key, bytes]] = repository.values;
  deepStrictEqual(encodeGraph(decodeGraph(Uint8Array.from([0, ...bytes]).subarray(1))), bytes);
  for (
    const copy of [new Uint8Array(), bytes.slice(0, -1), bytes.slice(0, -8), Uint8Array.from([...bytes, ...bytes])]
  ) {
    equal(decodeGraph(copy), undefined);
    repository.values.set(key, copy);
    deepStrictEqual((await repository.analyse(BASE, EDITED)).impact, impact);
  }
});

Deno.test("facts that the cache has dropped from under a stored graph are parsed again", async () => {
  const repository = new MemoryRepository();
  const head = { ...BASE, "tax.py": "from clock import minutes as rate\ndef idle(): return 0\n" };
  const { impact } = await repository.analyse(BASE, head);
  repository.facts.clear();
  deepStrictEqual((await repository.analyse(BASE, head)).impact, impact);
});

// What must hold of the graph whatever the program: over generated Python, with edits of every kind.
import { deepStrictEqual, ok } from "node:assert";
import { generateProgram } from "../python/generate_program.ts";
import { MemoryRepository, selectionOf } from "../support/cases.ts";
import { Random } from "../support/selection_property.ts";

const SEEDS = Array.from({ length: Number(Deno.env.get("PROPERTY_SEEDS") ?? 8) }, (_, seed) => seed + 1);

function programOf(seed) {
  const random = new Random(seed);
  const program = generateProgram(random);
  return { random, base: program.files(), edits: random.shuffled(program.edits()).map(({ files }) => files) };
}

async function selected(repository, base, head) {
  return selectionOf((await repository.analyse(base, head)).impact);
}

Deno.test("a graph that is updated through a random history answers exactly as a fresh one", async () => {
  for (const seed of SEEDS) {
    const { random, base, edits } = programOf(seed);
    // Files of another program have the same names with other meanings.
    const versions = [...edits, ...programOf(seed + 1000).edits.slice(0, 6)];
    const warm = new MemoryRepository();
    let before = base;
    for (let step = 0; step < 8; step++) {
      const [after, version] = [{ ...before }, random.pick(versions)];
      const paths = Object.keys({ ...before, ...version }).filter((path) => before[path] !== version[path]);
      for (const path of random.shuffled(paths).slice(0, 1 + random.below(3))) {
        if (path in version) after[path] = version[path];
        else delete after[path];
      }
      const fresh = new MemoryRepository();
      for (const entry of warm.facts) fresh.facts.set(...entry);
      const [updated, built] = [await warm.analyse(before, after), await fresh.analyse(before, after)];
      deepStrictEqual(updated.impact, built.impact, `seed ${seed}, step ${step}`);
      before = after;
    }
  }
});

Deno.test("the base's graph alone selects every test that linking the head does", async () => {
  let shortcuts = 0;
  for (const seed of SEEDS) {
    const { base, edits } = programOf(seed);
    const repository = new MemoryRepository();
    for (const head of edits.slice(0, 10)) {
      const { impact, comparison } = await repository.analyse(base, head);
      if (comparison.update) continue;
      shortcuts++;
      // A new file, even one that selects nothing, makes the head be linked.
      const linked = await repository.analyse(base, { ...head, "README.md": "" });
      ok(linked.comparison.update);
      deepStrictEqual(selectionOf(impact), selectionOf(linked.impact), `seed ${seed}`);
    }
  }
  ok(shortcuts > SEEDS.length, `only ${shortcuts} edits took the shortcut`);
});

Deno.test("a change to another file never drops a selected test", async () => {
  for (const seed of SEEDS) {
    const { random, base, edits } = programOf(seed);
    const repository = new MemoryRepository();
    const changed = (files) => Object.keys(base).find((path) => base[path] !== files[path]);
    for (const head of edits.slice(0, 6)) {
      const other = random.pick(edits.filter((files) => changed(files) !== changed(head)));
      const both = { ...head, [changed(other)]: other[changed(other)] };
      if (!(changed(other) in other)) delete both[changed(other)];
      const [alone, together] = [await selected(repository, base, head), await selected(repository, base, both)];
      deepStrictEqual(alone.filter((test) => !together.includes(test)), [], `seed ${seed}`);
    }
  }
});

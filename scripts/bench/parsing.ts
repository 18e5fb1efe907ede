import { openWorkspace } from "../../src/adapters/open_workspace.ts";
import { extractFacts } from "../../src/languages/extract_facts.ts";
import { dialectOf } from "../../src/languages/registry.ts";
import { compareText } from "../../src/model/collections.ts";
import { isRegularFile } from "../../src/model/snapshot.ts";
import { figure, type Subject, type Table } from "./table.ts";

/** A dialect with more is measured on an even sample. */
const MAX_FILES = 2000;

/** How fast each language's source becomes facts. */
export async function parsing({ root }: Subject): Promise<Table> {
  const workspace = await openWorkspace({ repo: root });
  const tree = await workspace.objects.listTree((await workspace.resolve("HEAD")).snapshot.tree);
  const sources = [...tree].filter(([path, version]) => isRegularFile(version) && dialectOf(path));
  const rows = [];
  for (const [name, files] of Map.groupBy(sources, ([path]) => dialectOf(path)!.name)) {
    const language = dialectOf(files[0][0])!.language.name;
    const sample = files.filter((_, at) => at % Math.ceil(files.length / MAX_FILES) === 0);
    const contents = [...(await workspace.objects.readBlobs(sample.map(([, { blob }]) => blob))).values()];
    await extractFacts(language, name, new Uint8Array());

    let broken = 0;
    const started = performance.now();
    for (const content of contents) if ((await extractFacts(language, name, content)).broken) broken++;
    const seconds = (performance.now() - started) / 1000;
    const bytes = contents.reduce((sum, { length }) => sum + length, 0);
    rows.push([name, `${contents.length}`, `${broken}`, figure(bytes / 1e6), figure(bytes / 1e6 / seconds)]);
  }
  workspace.close();
  return {
    caption: "Source to facts, on one core, with the parser loaded.",
    rows: [["Dialect", "Files", "With a syntax error", "MB", "MB/s"], ...rows.sort(([a], [b]) => compareText(a, b))],
  };
}

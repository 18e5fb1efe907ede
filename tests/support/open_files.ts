import { extractFacts } from "../../src/languages/extract_facts.ts";
import type { Language } from "../../src/languages/language.ts";
import type { Facts } from "../../src/model/facts.ts";
import { extensionOf, nameOf } from "../../src/model/paths.ts";

export function factsOf(language: Language, path: string, source: string): Promise<Facts> {
  return extractFacts(language.name, language.dialects[extensionOf(path)], new TextEncoder().encode(source));
}

/** Opens a language's project over these files, and writes the commands for some or all of its tests. */
export async function openFiles(language: Language, files: Record<string, string>) {
  const paths = Object.keys(files).sort();
  const sources = paths.filter((path) => extensionOf(path) in language.dialects);
  const facts = new Map<string, Facts>();
  for (const path of sources) facts.set(path, await factsOf(language, path, files[path]));
  const project = await (await language.project()).openProject({
    paths,
    sources,
    has: (path) => path in files,
    named: (name) => paths.filter((path) => nameOf(path) === name),
    declares: (path) => facts.get(path)?.declares ?? [],
    read: (wanted) => Promise.resolve(new Map([...wanted].map((path) => [path, files[path]]))),
  });
  const { commandsFor } = await language.commands();
  const commands = (picks?: RegExp) =>
    project.runners.flatMap((runner) => {
      if (!picks) return commandsFor(runner);
      const selected = runner.tests.filter((path) => picks.test(path));
      return selected.length === 0 ? [] : commandsFor(runner, { files: selected, factsOf: (path) => facts.get(path)! });
    });
  return { project, commands };
}

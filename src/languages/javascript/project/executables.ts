import { extensionOf, nameOf } from "../../../model/paths.ts";
import type { ProjectFiles } from "../../language.ts";
import { GUESS } from "../../opaque_facts.ts";
import { PATH } from "../specifiers.ts";

/** A repository with more such files than this keeps data in them, so only those in `bin` folders are read. */
const MAX_CANDIDATES = 500;

/**
 * Shell scripts, and scripts with no extension, are not source, but they are the usual way into a command-line program.
 * Gives the specifiers that each one may lead to.
 */
export async function readExecutables(files: ProjectFiles): Promise<Map<string, string[]>> {
  const all = files.paths.filter((path) => /^(?:\.sh)?$/.test(extensionOf(path)) && /^[a-z]/.test(nameOf(path)));
  const texts = await files.read(all.length > MAX_CANDIDATES ? all.filter((path) => /(?:^|\/)bin\//.test(path)) : all);
  const executables = new Map<string, string[]>();
  for (const [path, text] of texts) {
    if (/^#!.*\b(?:node|deno|bun|tsx)\b/.test(text)) {
      executables.set(path, [...text.matchAll(/["']([^"'\s]{1,200})["']/g)].map(([, quoted]) => GUESS + quoted));
    } else if (text.startsWith("#!") || path.endsWith(".sh")) {
      const scripts = text.split(/[^\w./@-]+/).filter((word) => /\.(?:[cm]?[jt]s|sh)$/.test(word));
      executables.set(path, scripts.map((word) => PATH + word.replace(/^(?:[A-Z_]*\/)/, "")));
    }
  }
  return executables;
}

import { append } from "../../model/collections.ts";
import { folderOf, joinPaths, nameOf } from "../../model/paths.ts";
import type { ProjectFiles } from "../language.ts";

/** Finds the files that an `#include` may mean. The search path is not known, so every file that ends alike counts. */
export class IncludeResolver {
  /** The templates of generated files, by the name of what they generate. */
  readonly #templates = new Map<string, string[]>();

  constructor(readonly files: ProjectFiles, templates: Iterable<readonly [input: string, output: string]>) {
    for (const [input, output] of templates) append(this.#templates, output, input);
  }

  /** `specifier` has its quotes or angle brackets. */
  resolve(specifier: string, from: string): string[] {
    const written = specifier.slice(1, -1);
    const name = nameOf(written);
    const templates = [
      ...this.#templates.get(name) ?? [],
      ...[".in", ".cmake", ".cmake.in"].flatMap((ending) => this.files.named(name + ending)),
    ];
    const beside = joinPaths(folderOf(from), written);
    // A file that includes its own name wraps another of that name.
    if (specifier[0] === '"' && beside !== from && this.files.has(beside)) return [beside];
    const tail = `/${joinPaths(written).replace(/^(\.\.\/)+/, "")}`;
    const named = this.files.named(name).filter((path) => path !== from);
    const found = named.filter((path) => `/${path}`.endsWith(tail));
    // A build may copy or link headers into a folder of another name. `<sys/time.h>` is none of those.
    const mayBeCopy = found.length === 0 && templates.length === 0 && !/^(sys|linux|bits|boost)\//.test(written);
    // `<string>` and `<version>` are not the scripts and data of those names.
    const isStandard = specifier[0] === "<" && /^[a-z_]+$/.test(written);
    return [...new Set([...mayBeCopy ? named : found, ...templates])]
      .filter((path) => !isStandard || path.includes("include/"));
  }
}

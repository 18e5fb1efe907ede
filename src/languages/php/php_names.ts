import { append, remember } from "../../model/collections.ts";
import { nameOf } from "../../model/paths.ts";
import { fitsPattern } from "../fits_pattern.ts";
import type { ProjectFiles, Target } from "../language.ts";
import { splitSpecifier } from "../scripting/source_paths.ts";
import { shortName } from "./name_scope.ts";

/**
 * Finds classes, functions and constants by where they are declared. That covers each of Composer's ways to load them
 * (PSR-4, PSR-0, class maps and files), and any other autoloader.
 */
export class PhpNames {
  /** By kind and full name, in lower case, as PHP compares them. */
  readonly #declared = new Map<string, Target[]>();
  readonly #byShortName = new Map<string, Target[]>();
  readonly #byNamespace = new Map<string, Target[]>();
  /** Files that declare nothing that we could read, by the class that an autoloader would look for in them. */
  readonly #unread = new Map<string, Target[]>();
  readonly #matches = new Map<string, Target[]>();

  constructor(files: ProjectFiles) {
    for (const path of files.sources) {
      const names = files.declares(path).map(splitSpecifier).filter(([, name]) => name !== "");
      if (names.length === 0) append(this.#unread, nameOf(path).replace(/\..*/, ""), { kind: "module", path });
      for (const [kind, fullName] of names) {
        const name = shortName(fullName);
        const target: Target = { kind: "module", path, name };
        append(this.#declared, `${kind} ${fullName}`.toLowerCase(), target);
        append(this.#byShortName, name, target);
        if (name !== fullName) append(this.#byNamespace, fullName.slice(0, -name.length - 1), target);
      }
    }
  }

  find(kind: string, name: string): readonly Target[] {
    const found = this.#exactly(kind, name);
    if (kind === "class") return found.length > 0 ? found : this.#unread.get(shortName(name)) ?? [];
    // A function or constant that its namespace lacks is looked for in the global one.
    return name.includes("\\") ? [...found, ...this.#exactly(kind, shortName(name))] : found;
  }

  withShortName(name: string): readonly Target[] {
    return this.#byShortName.get(name) ?? [];
  }

  /** What a string may name: a class, a function, a namespace, or all that fit a pattern. */
  spelledBy(text: string): readonly Target[] {
    const pattern = text.replace(/\\$/, "\\*");
    if (!pattern.includes("*")) {
      const exact = [...this.#exactly("class", text), ...this.#exactly("function", text)];
      // `'post'` is far more often a word than the class `Post`.
      const named = exact.filter((target) => "name" in target && target.name === shortName(text));
      return named.length > 0 || !text.includes("\\") ? named : this.#byNamespace.get(text) ?? exact;
    }
    return remember(this.#matches, pattern, () => {
      const forms = [`class ${pattern}`, `function ${pattern}`].map((form) => form.toLowerCase());
      const suffix = /^\*(\w+)$/.exec(pattern)?.[1];
      return [...this.#declared].flatMap(([key, targets]) =>
        forms.some((form) => fitsPattern(form, key)) ? targets : []
      )
        .filter((target) => suffix === undefined || ("name" in target && target.name!.endsWith(suffix)));
    });
  }

  #exactly(kind: string, name: string): readonly Target[] {
    return this.#declared.get(`${kind} ${name}`.toLowerCase()) ?? [];
  }
}

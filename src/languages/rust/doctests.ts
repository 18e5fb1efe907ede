import type { Unit } from "../../model/facts.ts";
import { Hasher } from "../../model/hash.ts";
import { ReferenceSet } from "../reference_set.ts";
import type { CommentQueue } from "../syntax/comment_queue.ts";
import type { SyntaxTree } from "../syntax/load_grammar.ts";
import { inside } from "./attributes.ts";
import { docExamples, documentationIn } from "./doc_examples.ts";
import type { FileScope } from "./file_scope.ts";
import { type Declared, DOCTEST } from "./labels.ts";
import { NameRecorder } from "./name_recorder.ts";
import type { PlacedItem, Surroundings } from "./outline.ts";
import { stringValue } from "./string_value.ts";
import { walkCode } from "./walk_code.ts";

/** Adds a file's doctests to its `units` and `declared`, one unit for each documented item. */
export class Doctests {
  constructor(
    readonly comments: CommentQueue,
    readonly parse: (text: string) => SyntaxTree,
    readonly scope: FileScope,
    readonly units: Unit[],
    readonly declared: Declared[],
  ) {}

  /** Adds those above an item, in its comments and `#[doc]` attributes. */
  addAbove(item: PlacedItem, name: string): void {
    const written: string[] = [];
    for (const { name, tokens } of item.attributes) {
      if (name !== "doc" || tokens.length === 0) continue;
      const [head, , args] = tokens[0].type === "macro_invocation" ? tokens[0].children : tokens;
      if (head.text.endsWith("include_str")) {
        this.declared.push({ kind: "documented", file: stringValue(inside(args)) });
      } else written.push(stringValue(tokens).replaceAll("\\n", "\n").replaceAll('\\"', '"'));
    }
    this.addUntil(item.node.start, name, item.around, written, item.line);
  }

  /** Adds those in the comments that start before `until` and have not been read yet. */
  addUntil(
    until: number,
    name: string,
    around: Pick<Surroundings, "modules" | "features">,
    written: readonly string[] = [],
    fallbackLine = 1,
  ): void {
    const comments = this.comments.takeUntil(until);
    const examples = docExamples([documentationIn(comments), ...written].join("\n"));
    if (examples.length === 0) return;
    const line = comments[0]?.line ?? fallbackLine;
    const names = new NameRecorder(this.scope, new ReferenceSet(), { depth: around.modules.length }, line);
    const hasher = new Hasher();
    for (const example of examples) {
      const { root } = this.parse(`fn main() {\n${example}\n}`);
      root.hashInto(hasher);
      walkCode(root, names);
    }
    this.declared.push({ kind: "doctests", features: around.features });
    this.units.push({
      name: `${[...around.modules, name].filter(Boolean).join("::")} (doctest)`.trim(),
      kind: "test",
      label: DOCTEST,
      private: true,
      line,
      endLine: comments.at(-1)?.endLine ?? line,
      hash: hasher.digest(),
      ...names.into.toReferences(),
    });
  }
}

import { append } from "../../model/collections.ts";
import { extensionOf, foldersAbove, nameOf } from "../../model/paths.ts";
import { Kind, type NodeTable } from "../node_table.ts";

export interface PathMatch {
  readonly node: number;
  readonly text: string;
  /** `file`: it spells out the file's name. `pattern`: a pattern fits that name. `folder`: it names a folder above. */
  readonly kind: "file" | "pattern" | "folder";
  /** It says where, by a folder's name or by starting at a known place, and so is not just `*.json`. */
  readonly isPlaced: boolean;
}

interface Entry {
  readonly node: number;
  readonly text: string;
}

/** The strings in the code that may name paths, indexed by a segment that a path must have to fit them. */
export class PathStrings {
  readonly #bySegment = new Map<string, Entry[]>();
  readonly #absent = new Map<string, number>();
  readonly #patterns = new Map<string, RegExp>();

  constructor(nodes: NodeTable) {
    for (const node of nodes.ofKind(Kind.Path)) {
      const text = nodes.label(node);
      const literal = text.split("/").findLast((segment) => segment !== "" && !segment.includes("*"));
      // A string without one literal letter could be anything, and says nothing.
      if (literal !== undefined || /[\p{L}\p{N}]/u.test(text)) append(this.#bySegment, literal ?? "", { node, text });
    }
    for (const node of nodes.ofKind(Kind.Absent)) this.#absent.set(nodes.label(node), node);
  }

  /** The strings that name the file, a folder above it, or a pattern that fits. */
  matching(path: string): PathMatch[] {
    const stem = withoutExtension(path);
    const matches: PathMatch[] = [];
    for (const key of new Set(["", nameOf(stem), ...path.split("/")])) {
      for (const { node, text } of this.#bySegment.get(key) ?? []) {
        const pattern = this.#patternOf(text);
        const isPattern = nameOf(text).includes("*");
        const isPlaced = /(^|[^*])\//.test(text) || !isPattern;
        // Many loaders add the extension themselves.
        if (pattern.test(`/${path}`) || (!isPattern && text.includes("/") && pattern.test(`/${stem}`))) {
          matches.push({ node, text, kind: isPattern ? "pattern" : "file", isPlaced });
        } else if (key !== "" && foldersAbove(path).some((folder) => pattern.test(`/${folder}`))) {
          matches.push({ node, text, kind: "folder", isPlaced });
        }
      }
    }
    return matches;
  }

  /** The nodes of imports that found no file, where this one might have been meant. */
  absentAt(path: string): number[] {
    const names = [path, withoutExtension(path), ...foldersAbove(path).slice(0, -1)];
    return names.flatMap((name) => this.#absent.get(name) ?? []);
  }

  get absent(): ReadonlyMap<string, number> {
    return this.#absent;
  }

  #patternOf(text: string): RegExp {
    let pattern = this.#patterns.get(text);
    if (!pattern) {
      // A computed part may hold slashes, or be empty. Past three of them the middle is dropped, to bound backtracking.
      const parts = text.replace(/\*[*/]*\*|\*/g, "*").split("*").map(RegExp.escape);
      const kept = parts.length > 4 ? [parts[0], parts[1], parts.at(-2), parts.at(-1)] : parts;
      const body = kept.join(".*").replaceAll("\\/.*\\/", "\\/(?:.*\\/)?");
      this.#patterns.set(text, pattern = new RegExp(`${text.startsWith("/") ? "^" : "/"}${body}$`, "s"));
    }
    return pattern;
  }
}

function withoutExtension(path: string): string {
  return path.slice(0, path.length - extensionOf(path).length);
}

import { append, remember } from "../../../model/collections.ts";
import { pypiMayNeed } from "../assumed_needs.ts";
import type { LockedPackage, LockfileReader } from "../dependency_graph.ts";
import { pypi } from "../ecosystems/pypi.ts";

interface Pin {
  /** A name has several lines when markers choose between them. */
  readonly lines: string[];
  /** What the compiler's `# via` comment says needs it: other pins, input files and projects. */
  readonly via: string[];
}

/** A requirements or constraints file, written by hand or compiled by pip-tools or uv. */
export const readRequirements: LockfileReader = (text) => {
  const { pins, options } = parseRequirements(text);
  const needs = new Map<string, string[]>();
  for (const [name, { via }] of pins) {
    for (const dependent of via) append(needs, dependent, name);
  }
  return {
    packages: new Map([...pins].map(([name, { lines }]): [string, LockedPackage] => [name, {
      name,
      identity: lines.join("\n"),
      needs: needs.get(name) ?? [],
    }])),
    direct: [...pins]
      .filter(([, { via }]) => via.length === 0 || via.some((dependent) => !pins.has(dependent)))
      .map(([name]) => ({ project: "", name, key: name })),
    settings: options.join("\n"),
    reachesOut: options.some((option) => /^(-e\s*|--editable[\s=]+)?(file:)?\.\./.test(option)),
    mayNeed: (dependent, name) => !pins.get(name)?.via.length && pypiMayNeed(dependent, name),
  };
};

/** The normalised name that a requirement starts with. An option, a path or an address has none. */
export function requirementName(line: string): string | undefined {
  const name = /^[a-z0-9][\w.-]*(?=\s*($|[[(;@]|[<>]|[=!~]=))/i.exec(line)?.[0];
  return name && pypi.normalise(name);
}

function parseRequirements(text: string): { pins: Map<string, Pin>; options: string[] } {
  const pins = new Map<string, Pin>();
  const options: string[] = [];
  let last: Pin | undefined;
  let inVia = false;
  for (const line of text.replaceAll("\\\n", " ").split("\n")) {
    const hash = line.search(/(^|\s)#/);
    const code = (hash < 0 ? line : line.slice(0, hash)).replace(/--hash[= ]\S+/g, "").trim();
    const comment = hash < 0 ? "" : line.slice(line.indexOf("#", hash) + 1);
    if (code !== "") {
      const name = requirementName(code);
      last = name === undefined ? undefined : remember(pins, name, () => ({ lines: [], via: [] }));
      if (last) last.lines.push(code.replace(/^[\w.-]+|\s+/g, ""));
      else options.push(code);
    }
    // One dependent follows `# via` on its line; several are indented below it.
    const startsVia = /^ via( |$)/.test(comment);
    inVia = startsVia || (inVia && code === "" && comment.startsWith("   "));
    if (!inVia) continue;
    const dependents = comment.slice(startsVia ? " via".length : 0).split(",").map((dependent) => dependent.trim());
    // A constraint only limits a version: it asks for nothing.
    last?.via.push(...dependents.filter((word) => word !== "" && !word.startsWith("-c ")).map(pypi.normalise));
  }
  return { pins, options };
}

import { createHash } from "node:crypto";
import { remember } from "../model/collections.ts";
import type { Facts, Unit } from "../model/facts.ts";
import { Hasher } from "../model/hash.ts";
import type { Extractor } from "./language.ts";
import { ANY_FILE, opaqueFacts } from "./opaque_facts.ts";
import { languageNamed } from "./registry.ts";

/** Larger source is not parsed. */
const MAX_PARSED_BYTES = 2 * 1024 * 1024;
/** Larger source is not even read for its words. Past 512 MiB it would not fit in a string. */
const MAX_READ_BYTES = 64 * 1024 * 1024;

const decoder = new TextDecoder();
const extractors = new Map<string, Promise<Extractor>>();

/** The facts of one blob. What cannot be parsed is known by its words. */
export async function extractFacts(language: string, dialect: string, content: Uint8Array): Promise<Facts> {
  if (content.length > MAX_READ_BYTES) {
    return usingAnyFile(opaqueFacts(createHash("sha1").update(content).digest("hex")));
  }
  // Line ends are layout in every language that we read.
  const source = decoder.decode(content).replaceAll("\r\n", "\n");
  // Binary data and UTF-16 show a NUL at once. One further on is likely in a string, and the parsers cope with it.
  const isParsable = content.length <= MAX_PARSED_BYTES && !source.slice(0, 256).includes("\0");
  const facts = (isParsable && await parsed(language, dialect, source)) || await sketched(language, dialect, source);
  // Bytes that are not UTF-8 all decode alike, so an edit to one of them must be seen in the bytes.
  if (source.includes("\uFFFD")) facts.units[0] = withBytes(facts.units[0], content);
  // In another encoding, letters outside ASCII are lost. If they break the syntax, they may have been part of a name.
  return facts.broken && /[\0\uFFFD]/.test(source) ? usingAnyFile(facts) : facts;
}

async function parsed(language: string, dialect: string, source: string): Promise<Facts | undefined> {
  const extract = await remember(extractors, dialect, () => languageNamed(language).extractor(dialect));
  try {
    return extract(source);
  } catch (error) {
    // All grammars share the memory that a trap leaves in disorder.
    if (error instanceof WebAssembly.RuntimeError) extractors.clear();
  }
}

async function sketched(language: string, dialect: string, source: string): Promise<Facts> {
  const sketch = await languageNamed(language).sketcher?.(dialect) ?? opaqueFacts;
  // UTF-16 has a NUL beside each letter, which leaves no word whole, and a mark that hides the start of the first line.
  return sketch(source.replaceAll("\0", "").replace(/^\uFFFD+/, ""));
}

function withBytes(module: Unit, content: Uint8Array): Unit {
  const hash = content.reduce((hasher, byte) => byte > 127 ? hasher.int(byte) : hasher, new Hasher().hash(module.hash));
  return { ...module, hash: hash.digest(), steps: undefined };
}

function usingAnyFile({ units: [module, ...others], imports, ...rest }: Facts): Facts {
  return {
    ...rest,
    units: [{ ...module, loads: [...module.loads ?? [], imports.length] }, ...others],
    imports: [...imports, { specifier: ANY_FILE, line: 0, whole: true }],
  };
}

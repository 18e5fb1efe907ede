import { remember } from "../model/collections.ts";
import type { Facts } from "../model/facts.ts";
import type { Extractor } from "./language.ts";
import { opaqueFacts } from "./opaque_facts.ts";
import { languageNamed } from "./registry.ts";

/** Larger source is not parsed. */
const MAX_PARSED_BYTES = 2 * 1024 * 1024;

const decoder = new TextDecoder();
const extractors = new Map<string, Promise<Extractor>>();

/** The facts of one blob. What cannot be parsed becomes one opaque unit. */
export async function extractFacts(language: string, dialect: string, content: Uint8Array): Promise<Facts> {
  // Line ends are layout in every language that we read.
  const source = decoder.decode(content).replaceAll("\r\n", "\n");
  // Binary data and UTF-16 show a NUL at once. One further on is likely in a string, and the parsers cope with it.
  if (content.length > MAX_PARSED_BYTES || source.slice(0, 256).includes("\0")) return opaqueFacts(source);
  const extract = await remember(extractors, dialect, () => languageNamed(language).extractor(dialect));
  try {
    return extract(source);
  } catch (error) {
    // All grammars share the memory that a trap leaves in disorder.
    if (error instanceof WebAssembly.RuntimeError) extractors.clear();
    return opaqueFacts(source);
  }
}

import type { Extractor } from "../language.ts";
import { loadGrammar } from "../syntax/load_grammar.ts";
import { loadWasm } from "./grammar.js";
import { RustFile } from "./rust_file.ts";

export async function loadExtractor(): Promise<Extractor> {
  const parse = await loadGrammar(loadWasm);
  // The grammar predates `unsafe extern` blocks, which the 2024 edition demands. The word changes nothing that runs.
  return (source) => new RustFile(parse, source.replace(/^([ \t]*)unsafe (?=extern( "[\w-]+")? \{)/gm, "$1")).facts();
}

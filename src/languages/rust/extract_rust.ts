import type { Extractor } from "../language.ts";
import { loadGrammar } from "../syntax/load_grammar.ts";
import { loadWasm } from "./grammar.js";
import { RustFile } from "./rust_file.ts";

export async function loadExtractor(): Promise<Extractor> {
  const parse = await loadGrammar(loadWasm);
  return (source) => new RustFile(parse, source).facts();
}

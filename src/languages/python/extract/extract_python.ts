import type { Extractor } from "../../language.ts";
import { loadGrammar } from "../../syntax/load_grammar.ts";
import { loadWasm } from "./grammar.js";
import { ModuleReader } from "./module_reader.ts";

export async function loadExtractor(): Promise<Extractor> {
  const parse = await loadGrammar(loadWasm);
  return (source) => new ModuleReader(parse(source)).facts();
}

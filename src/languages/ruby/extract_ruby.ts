import { hashText } from "../../model/hash.ts";
import type { Extractor } from "../language.ts";
import { loadGrammar } from "../syntax/load_grammar.ts";
import { loadWasm } from "./grammar.js";
import { RubyFile } from "./ruby_file.ts";

export async function loadExtractor(dialect: string): Promise<Extractor> {
  const parse = await loadGrammar(loadWasm);
  if (dialect === "ruby") return (source) => new RubyFile(parse(source)).read();
  return (source) => {
    const facts = new RubyFile(parse(codeInTemplate(source))).read();
    // A template's text is its result, so every character counts.
    facts.units[0].hash = hashText(source);
    return facts;
  };
}

/** The Ruby between ERB's tags, on the lines where it stands. */
function codeInTemplate(source: string): string {
  const blank = (text: string): string => text.replace(/[^\n]+/g, "");
  const [first, ...rest] = source.split("<%");
  return blank(first) + rest.map((part) => {
    const end = part.indexOf("%>");
    if (end < 0 || /^(?:%|[-=]?\s*#[^\n]*$|#)/.test(part.slice(0, end))) return blank(part);
    const code = part.slice(0, end).replace(/^(?:==?|-)|-$/g, "");
    return `${code}${/#[^\n{]*$/.test(code) ? "\n" : ";"}${blank(part.slice(end))}`;
  }).join("");
}

import { SaxesParser } from "saxes";
import { type Report, ReportFault } from "../report.ts";
import { coberturaReader } from "./cobertura_reader.ts";
import { junitReader } from "./junit_reader.ts";

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Told of each element in turn. `path` holds the names of those that it lies in, from the root. */
export interface ElementReader {
  open(name: string, attributes: Attributes, path: readonly string[]): void;
  close(name: string): void;
  text?(text: string, path: readonly string[]): void;
  report(): Report;
}

const DEEPEST = 256;

/** Runners copy a test's output into the report as it is, colour codes and all. We never read that text. */
const HARMLESS = /disallowed character\.|malformed character entity|"]]>" is disallowed/;

/** JUnit or Cobertura, by its root element. The parser reads no DTD, so it fetches and expands no entity. */
export async function readXml(pieces: AsyncIterable<string>): Promise<Report> {
  const parser = new SaxesParser();
  const path: string[] = [];
  let reader: ElementReader | undefined;
  let ended = false;
  parser.on("error", ({ message }) => {
    if (HARMLESS.test(message)) return;
    if (ended) throw new ReportFault(`it is cut short: it ends inside <${path.at(-1) ?? "?"}>`);
    throw new ReportFault(`it is not well-formed XML: line ${parser.line}: ${message.replace(/^[\d:]+ |\.$/g, "")}`);
  });
  parser.on("doctype", (doctype) => {
    if (doctype.includes("<!ENTITY")) throw new ReportFault("it declares XML entities, which are never expanded");
  });
  parser.on("opentag", ({ name, attributes }) => {
    if (!reader) {
      reader = readerFor(name, attributes);
      // Without a listener the parser does not even gather text.
      if (reader.text) parser.on("text", (text) => reader!.text!(text, path));
    }
    reader.open(name, attributes, path);
    if (path.push(name) > DEEPEST) throw new ReportFault(`its elements are nested deeper than ${DEEPEST}`);
  });
  parser.on("closetag", () => reader!.close(path.pop()!));

  let started = false;
  for await (const piece of pieces) {
    const text: string = started ? piece : piece.trimStart();
    started ||= text !== "";
    parser.write(text);
  }
  ended = true;
  parser.close();
  return reader!.report();
}

function readerFor(root: string, attributes: Attributes): ElementReader {
  if (root === "testsuites" || root === "testsuite") return junitReader();
  // Clover's root has the same name, and a time of its own.
  if (root === "coverage" && attributes.generated === undefined) return coberturaReader();
  throw new ReportFault(`it is XML, but neither JUnit nor Cobertura: its root is <${root.slice(0, 40)}>`);
}

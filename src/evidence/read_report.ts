import { Buffer } from "node:buffer";
import type { Queries } from "./readers/read_coverage_database.ts";
import { textPieces } from "./readers/text_pieces.ts";
import { type Report, ReportFault } from "./report.ts";

/** Gives `use` a database made of these bytes. */
export type DatabaseOpener = <T>(bytes: Uint8Array, use: (database: Queries) => T) => T;

/** JSON and databases are read whole. The other formats are streamed, and have no limit. */
const LARGEST_WHOLE_MIB = 500;

const SNIFFED_BYTES = 4096;

/** Tells the formats apart by content. A file that is not a whole report is a `ReportFault`. */
export async function readReport(source: AsyncIterable<Uint8Array>, openDatabase: DatabaseOpener): Promise<Report> {
  const iterator = source[Symbol.asyncIterator]();
  try {
    const { start, bytes } = await peek(iterator);
    if (start.startsWith("SQLite format 3\0")) return await readDatabase(await wholeOf(bytes), openDatabase);
    if (start.includes("\0")) throw new ReportFault("it is not UTF-8 text: it may be UTF-16, or compressed");
    if (start.startsWith("<")) return await (await import("./readers/read_xml.ts")).readXml(textPieces(bytes));
    if (start.startsWith("mode: ")) {
      return await (await import("./readers/read_go_profile.ts")).readGoProfile(textPieces(bytes));
    }
    if (/^(#.*\s*)*(TN|SF):/.test(start)) {
      return await (await import("./readers/read_lcov.ts")).readLcov(textPieces(bytes));
    }
    if (start.startsWith("{")) {
      const { readCoverageJson } = await import("./readers/read_coverage_json.ts");
      return readCoverageJson(new TextDecoder().decode(await wholeOf(bytes)));
    }
    throw new ReportFault(
      start === "" ? "it is empty" : "it is not JUnit XML, LCOV, Cobertura, a Go cover profile or coverage.py's data",
    );
  } finally {
    await iterator.return?.();
  }
}

/** How the text starts, and all the bytes again. */
async function peek(iterator: AsyncIterator<Uint8Array>): Promise<{ start: string; bytes: AsyncIterable<Uint8Array> }> {
  const first: Uint8Array[] = [];
  let next = await iterator.next();
  for (let size = 0; !next.done && size < SNIFFED_BYTES; next = await iterator.next()) {
    first.push(next.value);
    size += next.value.length;
  }
  async function* bytes() {
    yield* first;
    for (; !next.done; next = await iterator.next()) yield next.value;
  }
  return {
    start: new TextDecoder().decode(Buffer.concat(first).subarray(0, SNIFFED_BYTES)).trimStart(),
    bytes: bytes(),
  };
}

async function wholeOf(bytes: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of bytes) {
    pieces.push(piece);
    size += piece.length;
    if (size > LARGEST_WHOLE_MIB * 2 ** 20) throw new ReportFault(`it is larger than ${LARGEST_WHOLE_MIB} MiB`);
  }
  return Buffer.concat(pieces);
}

async function readDatabase(bytes: Uint8Array, openDatabase: DatabaseOpener): Promise<Report> {
  // SQLite reads the missing end of a last page as zeros, so the size in the header is checked here.
  const header = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < 100 || bytes.length < header.getUint16(16) * header.getUint32(28)) {
    throw new ReportFault("it is cut short: its header counts more pages than it has");
  }
  const { readCoverageDatabase } = await import("./readers/read_coverage_database.ts");
  try {
    return openDatabase(bytes, readCoverageDatabase);
  } catch (error) {
    const { code, message } = error as Error & { code?: string };
    if (code !== "ERR_SQLITE_ERROR" && code !== "ERR_OUT_OF_RANGE") throw error;
    throw new ReportFault(`it is a damaged database: ${message}`);
  }
}

import type { Target } from "../languages/language.ts";
import { remember } from "../model/collections.ts";
import type { FileEntry, Graph, Ledger } from "./graph.ts";
import { NodeTable } from "./node_table.ts";

// A stored graph is its length in bytes, that of each section, and the sections, each aligned to 8 bytes. Decoding
// makes views over those bytes and copies nothing.
const SECTIONS = 12;
const HEADER_BYTES = 56;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

type StoredSource = [specifiers: number[], targets: number[], eager: number[], declares: string[], effects: boolean];
interface StoredLedger {
  /** Specifiers and their resolutions repeat from file to file, so each is stored once. */
  specifiers: string[];
  resolutions: (readonly Target[])[];
  files: [path: string, blob: string, mode: string, source?: StoredSource][];
  groups: [string, readonly string[]][];
}

export function encodeGraph(graph: Graph): Uint8Array {
  const { id, projects, foreignRunners, symlinks, missingBlobs, builtSize, edges, lookups, spans } = graph;
  const { hashes, kinds, files, lines, labelEnds, labelBytes, slots } = graph.nodes.columns;
  const summary = encoder.encode(JSON.stringify({ id, projects, foreignRunners, symlinks, missingBlobs, builtSize }));
  const ledger = encoder.encode(JSON.stringify(storedLedger(graph.ledger())));
  const sections = [summary, ledger, edges, lookups, spans, kinds, files, lines, labelEnds, labelBytes, slots, hashes]
    .map(bytesOf);
  const bytes = new Uint8Array(sections.reduce((size, section) => size + aligned(section.length), HEADER_BYTES));
  const header = new Int32Array(bytes.buffer);
  let at = HEADER_BYTES;
  sections.forEach((section, index) => {
    header[index + 1] = section.length;
    bytes.set(section, at);
    at += aligned(section.length);
  });
  header[0] = bytes.length;
  return bytes;
}

/** The graph, or `undefined` if the bytes are not whole. */
export function decodeGraph(stored: Uint8Array): Graph | undefined {
  if (stored.length < HEADER_BYTES || stored.length % 8 !== 0) return undefined;
  const { buffer, byteOffset, length } = stored.byteOffset % 8 === 0 ? stored : new Uint8Array(stored);
  const words = new Int32Array(buffer, byteOffset, length / 4);
  if (words[0] !== length) return undefined;
  let at = byteOffset + HEADER_BYTES;
  const [summary, ledger, edges, lookups, spans, kinds, files, lines, labelEnds, labelBytes, slots, hashes] = Array
    .from(
      words.subarray(1, SECTIONS + 1),
      (size) => new Uint8Array(buffer, (at += aligned(size)) - aligned(size), size),
    );
  const ints = (section: Uint8Array): Int32Array => new Int32Array(buffer, section.byteOffset, section.length / 4);
  let decoded: Ledger | undefined;
  return {
    ...JSON.parse(decoder.decode(summary)),
    nodes: new NodeTable({
      hashes: new Float64Array(buffer, hashes.byteOffset, hashes.length / 8),
      kinds,
      files: ints(files),
      lines: ints(lines),
      labelEnds: ints(labelEnds),
      labelBytes,
      slots: ints(slots),
    }),
    edges: ints(edges),
    lookups: ints(lookups),
    spans: ints(spans),
    ledger: () => decoded ??= restoredLedger(JSON.parse(decoder.decode(ledger))),
  };
}

function storedLedger({ files, groups }: Ledger): StoredLedger {
  const stored: StoredLedger = { specifiers: [], resolutions: [], files: [], groups: [...groups] };
  const specifiers = new Map<string, number>();
  const resolutions = new Map<string, number>();
  for (const [path, { blob, mode, source }] of files) {
    if (!source) stored.files.push([path, blob, mode]);
    else {
      stored.files.push([path, blob, mode, [
        source.specifiers.map((text) => remember(specifiers, text, () => stored.specifiers.push(text) - 1)),
        source.targets.map((list) =>
          remember(resolutions, JSON.stringify(list), () => stored.resolutions.push(list) - 1)
        ),
        [...source.eager],
        [...source.declares],
        source.hasEffects,
      ]]);
    }
  }
  return stored;
}

function restoredLedger(stored: StoredLedger): Ledger {
  const files = new Map<string, FileEntry>();
  for (const [path, blob, mode, source] of stored.files) {
    files.set(path, {
      blob,
      mode,
      source: source && {
        specifiers: source[0].map((index) => stored.specifiers[index]),
        targets: source[1].map((index) => stored.resolutions[index]),
        eager: source[2],
        declares: source[3],
        hasEffects: source[4],
      },
    });
  }
  return { files, groups: new Map(stored.groups) };
}

function bytesOf(view: ArrayBufferView): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

function aligned(size: number): number {
  return Math.ceil(size / 8) * 8;
}

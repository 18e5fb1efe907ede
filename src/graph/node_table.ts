import { remember } from "../model/collections.ts";
import { Hasher } from "../model/hash.ts";

/** What it means for a test to reach a node. Nodes of the first group belong to a file; the rest are global. */
export const Kind = {
  /** It depends on a unit's, a binding's or an export's definition. */
  Unit: 1,
  Export: 2,
  /** It has the class alive, or reads what the variable holds. */
  Live: 3,
  Load: 4,
  /** It may use anything that the file defines. */
  Whole: 5,
  /** It compiles against the file. */
  Types: 6,
  /** It is this test file. */
  Test: 7,
  /** It follows one chain of the file. This saves each user an edge to every step. */
  Reference: 8,
  /** It uses `Class.member` on an object that is certain to have that class in its family. */
  Exact: 9,
  /** It runs code of the class that uses the member on `self`. */
  Self: 10,
  /** It may use any member of the class, or any that an outside base can call. */
  AllMembers: 11,
  OpenMembers: 12,
  /** It lists the subclasses of the class. */
  Heirs: 13,
  /** It evaluates a name at load time that is not defined. Global for a name missing from another module or a class. */
  Missing: 14,
  /** It runs the unit's `eager` part. */
  Eager: 15,
  /** Never reached: it has an edge from each source file outside the tests that imports the file by name. */
  Imported: 16,

  /** It depends on the bytes of a file. The node's id also stands for that file. */
  File: 17,
  /** It uses a member of this name on an unknown receiver, or one that fits this pattern. */
  Member: 18,
  /** It uses a member of this name on any receiver, known or not. */
  Touched: 19,
  /** It takes this name through some star import or, with a file, through one of that file's. */
  Starred: 20,
  Signal: 21,
  Runner: 22,
  Package: 23,
  /** It holds a string that may name a path. One that starts at the root starts with a slash. */
  Path: 24,
  /** It imports something that should be at this path. */
  Absent: 25,
  /** It holds a string that ends with this name of a source file in another language. */
  Script: 26,
  /** It may use any file in the folder. */
  Under: 27,
  GroupLoad: 28,
  GroupWhole: 29,
  GroupTypes: 30,
  /** Never reached: it owns the edges of one language's project, or of the repository. */
  Owner: 31,
} as const;
export type Kind = typeof Kind[keyof typeof Kind];

/** No node. It stands for "no file" and "no guard". */
export const NONE = 0;

/** The table as stored. Ids depend on the order of past updates; only hashes may decide an order. */
export interface NodeColumns {
  hashes: Float64Array;
  kinds: Uint8Array;
  files: Int32Array;
  lines: Int32Array;
  labelEnds: Int32Array;
  labelBytes: Uint8Array;
  /** Open addressing over `hashes`. */
  slots: Int32Array;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Gives each `(kind, file, label)` a small id. It lives in flat arrays, so that loading it decodes nothing. */
export class NodeTable {
  #columns: NodeColumns;
  /** Linking asks for the same few paths millions of times. */
  readonly #fileIds = new Map<string, number>();
  size: number;

  constructor(columns?: NodeColumns) {
    this.#columns = columns ?? {
      hashes: new Float64Array(1),
      kinds: new Uint8Array(1),
      files: new Int32Array(1),
      lines: new Int32Array(1),
      labelEnds: new Int32Array(1),
      labelBytes: new Uint8Array(0),
      slots: new Int32Array(1024),
    };
    this.size = this.#columns.hashes.length;
  }

  /** Views of the used part of each column. */
  get columns(): NodeColumns {
    const { hashes, kinds, files, lines, labelEnds, labelBytes, slots } = this.#columns;
    return {
      hashes: hashes.subarray(0, this.size),
      kinds: kinds.subarray(0, this.size),
      files: files.subarray(0, this.size),
      lines: lines.subarray(0, this.size),
      labelEnds: labelEnds.subarray(0, this.size),
      labelBytes: labelBytes.subarray(0, labelEnds[this.size - 1]),
      slots,
    };
  }

  /** A copy with the same ids. */
  clone(): NodeTable {
    const entries = Object.entries(this.columns).map(([name, column]) => [name, column.slice()]);
    return new NodeTable(Object.fromEntries(entries));
  }

  /** The node's id, or `NONE`. */
  find(kind: Kind, file: number, label = ""): number {
    return this.#columns.slots[this.#slotOf(this.#hashOf(kind, file, label))];
  }

  /** As `find`, for a node of the file at `path`. */
  findIn(kind: Kind, path: string, label = ""): number {
    const file = this.find(Kind.File, NONE, path);
    return file === NONE || kind === Kind.File ? file : this.find(kind, file, label);
  }

  /** The node's id. It is added if it is new. */
  add(kind: Kind, file: number, label = ""): number {
    const hash = this.#hashOf(kind, file, label);
    const known = this.#columns.slots[this.#slotOf(hash)];
    if (known !== NONE) return known;
    this.#reserve(label.length * 3);
    const id = this.size++;
    const { hashes, kinds, files, labelEnds, labelBytes, slots } = this.#columns;
    hashes[id] = hash;
    kinds[id] = kind;
    files[id] = file;
    labelEnds[id] = writeText(label, labelBytes, labelEnds[id - 1]);
    slots[this.#slotOf(hash)] = id;
    return id;
  }

  /** The id that stands for the file at `path`. */
  file(path: string): number {
    return remember(this.#fileIds, path, () => this.add(Kind.File, NONE, path));
  }

  kind(id: number): Kind {
    return this.#columns.kinds[id] as Kind;
  }

  label(id: number): string {
    const { labelEnds, labelBytes } = this.#columns;
    return decoder.decode(labelBytes.subarray(labelEnds[id - 1], labelEnds[id]));
  }

  /** The path of the node's file, or "" for a global node. */
  path(id: number): string {
    const file = this.kind(id) === Kind.File ? id : this.#columns.files[id];
    return this.kind(file) === Kind.File ? this.label(file) : "";
  }

  line(id: number): number {
    return this.#columns.lines[id];
  }

  setLine(id: number, line: number): void {
    this.#columns.lines[id] = line;
  }

  /** Every node of one kind. Some may be left from earlier updates, and have no edges. */
  ofKind(kind: Kind): number[] {
    const { kinds } = this.columns;
    const ids: number[] = [];
    for (let id = kinds.indexOf(kind); id >= 0; id = kinds.indexOf(kind, id + 1)) ids.push(id);
    return ids;
  }

  #hashOf(kind: Kind, file: number, label: string): number {
    return new Hasher().int(kind).hash(this.#columns.hashes[file]).text(label).digest();
  }

  #slotOf(hash: number): number {
    const { slots, hashes } = this.#columns;
    const mask = slots.length - 1;
    let slot = hash & mask;
    while (slots[slot] !== NONE && hashes[slots[slot]] !== hash) slot = (slot + 1) & mask;
    return slot;
  }

  #reserve(labelBytes: number): void {
    const columns = this.#columns;
    if (this.size === columns.hashes.length) {
      const length = this.size + (this.size >> 1) + 1024;
      columns.hashes = grown(columns.hashes, new Float64Array(length));
      columns.kinds = grown(columns.kinds, new Uint8Array(length));
      columns.files = grown(columns.files, new Int32Array(length));
      columns.lines = grown(columns.lines, new Int32Array(length));
      columns.labelEnds = grown(columns.labelEnds, new Int32Array(length));
    }
    const needed = columns.labelEnds[this.size - 1] + labelBytes;
    if (needed > columns.labelBytes.length) {
      columns.labelBytes = grown(columns.labelBytes, new Uint8Array(needed + (needed >> 1)));
    }
    if (this.size * 1.5 > columns.slots.length) {
      columns.slots = new Int32Array(columns.slots.length * 2);
      for (let id = 1; id < this.size; id++) columns.slots[this.#slotOf(columns.hashes[id])] = id;
    }
  }
}

function grown<T extends Float64Array | Int32Array | Uint8Array>(old: T, larger: T): T {
  larger.set(old);
  return larger;
}

/** Writes UTF-8 and gives the end. Most labels are short and ASCII, where a loop is far quicker than the encoder. */
function writeText(text: string, bytes: Uint8Array, start: number): number {
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > 127) return start + encoder.encodeInto(text, bytes.subarray(start)).written;
    bytes[start + at] = code;
  }
  return start + text.length;
}

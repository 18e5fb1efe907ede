import {
  constructFromEvents,
  CORE_SCHEMA,
  type Event,
  EVENT_ID,
  getScalarValue,
  mergeTag,
  parseEvents,
  YAMLException,
} from "js-yaml";
import { countUpTo } from "../model/sorted.ts";
import { UserError } from "../model/user_error.ts";
import { groupDigits } from "../model/wording.ts";

/** The keys and indexes that lead to a value. */
export type KeyPath = readonly PropertyKey[];

/** YAML or JSON that remembers where its values were written. Dates stay strings. */
export interface YamlDocument {
  /** `undefined` for an empty file. */
  readonly value: unknown;
  /** The line of that key or item, from 1; if there is none, that of the nearest one above it. */
  lineOf(path: KeyPath): number;
  /** A scalar as it was typed: `1.10`, which as a number is 1.1. */
  scalarText(path: KeyPath): string | undefined;
}

const MAX_DEPTH = 64;
const MAX_ALIASED_NODES = 1_000_000;
const TOO_DEEP = `it is nested deeper than ${MAX_DEPTH} levels`;
const SCHEMA = CORE_SCHEMA.withTags(mergeTag);

/** Reads one document. Bad syntax, and nesting or aliases past the limits, are a `UserError` that names the line. */
export function parseYaml(text: string, fileName: string): YamlDocument {
  const source = text.replace(/^\uFEFF/, "");
  try {
    // The parser's own bound only protects its stack. Ours is exact, and counts aliases.
    const events = parseEvents(source, { maxDepth: MAX_DEPTH + 2 });
    const root = outline(events, source);
    const [value] = constructFromEvents(events, { source, schema: SCHEMA, maxTotalMergeKeys: -1 });
    return documentOf(root, value, source);
  } catch (cause) {
    if (!(cause instanceof YAMLException)) throw cause;
    const line = cause.mark ? `:${cause.mark.line + 1}` : "";
    const reason = cause.reason.includes("maxDepth") ? TOO_DEEP : cause.reason;
    throw new UserError(`Cannot read ${fileName}${line}: ${reason}`, { hint: hintFor(cause, source), cause });
  }
}

function hintFor({ mark, reason }: YAMLException, source: string): string {
  if (source.includes("\0")) return "Save the file as UTF-8";
  if (/expand|maxDepth|deeper/.test(reason)) return "Write it with less nesting and fewer aliases";
  if (reason.includes("duplicate")) return "Keep one of the two keys";
  // A line may be megabytes long, so only the text around the fault is searched.
  const column = mark?.column ?? 0;
  const line = (source.split("\n")[mark?.line ?? -1] ?? "").slice(Math.max(0, column - 200), column + 200);
  if (/^ *\t/.test(line)) return "Indent with spaces: YAML allows no tab there";
  if (line.includes("\u00a0")) return "Replace the no-break space on that line with a plain one";
  if (/[\s[,]\*(\*|\.|\/)/.test(line)) return 'Quote a glob that starts with a star: "**/*.md"';
  if (/\[.*[\w/.*][{[]/.test(line)) return 'Quote a glob that holds brackets: "src/*.{js,ts}"';
  return "The file must be one YAML or JSON document";
}

/** Where a node is, and its children: keys and values by turns for a mapping. An alias shares its anchor's place. */
interface Place {
  readonly event: Event;
  readonly offset: number;
  readonly children: Place[];
  /** Nodes and levels, with aliases expanded. */
  size: number;
  height: number;
  members?: Map<string, readonly [key: Place, value: Place]>;
}

/** Checks the limits before any value is built, since building one copies merged keys. */
function outline(events: Event[], source: string): Place | undefined {
  const anchors = new Map<string, Place>();
  const open: Place[] = [];
  const documents: Place[] = [];
  let aliased = 0;

  const attach = (place: Place, offset: number): void => {
    const parent = open.at(-1)!;
    parent.children.push(place);
    parent.size += place.size;
    parent.height = Math.max(parent.height, place.height + 1);
    if (open.length - 1 + place.height > MAX_DEPTH) YAMLException.throwAt(source, offset, TOO_DEEP);
  };

  for (const event of events) {
    if (event.type === EVENT_ID.POP) {
      const place = open.pop()!;
      if (open.length > 0) attach(place, place.offset);
      else documents.push(place);
    } else if (event.type === EVENT_ID.DOCUMENT) {
      open.push({ event, offset: 0, children: [], size: 0, height: 0 });
    } else if (event.type === EVENT_ID.ALIAS) {
      const name = source.slice(event.anchorStart, event.anchorEnd);
      const target = anchors.get(name) ??
        YAMLException.throwAt(source, event.anchorStart, `no anchor is named "${name}"`);
      aliased += open.includes(target) ? Infinity : target.size;
      if (aliased > MAX_ALIASED_NODES) {
        YAMLException.throwAt(
          source,
          event.anchorStart,
          `its aliases expand past ${groupDigits(MAX_ALIASED_NODES)} nodes`,
        );
      }
      attach(target, event.anchorStart);
    } else {
      const isScalar = event.type === EVENT_ID.SCALAR;
      const offset = isScalar ? event.valueStart : event.start;
      const place: Place = { event, offset, children: [], size: 1, height: isScalar ? 0 : 1 };
      if (event.anchorStart >= 0) anchors.set(source.slice(event.anchorStart, event.anchorEnd), place);
      if (isScalar) attach(place, offset);
      else open.push(place);
    }
  }
  // A trailing `---` opens a second document that holds nothing.
  const second = documents.slice(1).map((document) => document.children[0]).find((place) => place?.offset >= 0);
  if (second) YAMLException.throwAt(source, second.offset, "it holds a second document");
  return documents[0]?.children[0];
}

function documentOf(root: Place | undefined, value: unknown, source: string): YamlDocument {
  let lineStarts: number[] | undefined;

  function membersOf(mapping: Place): NonNullable<Place["members"]> {
    if (mapping.members) return mapping.members;
    const own: [string, readonly [Place, Place]][] = [];
    let merged: Place[] = [];
    for (let at = 0; at < mapping.children.length; at += 2) {
      const [key, member] = [mapping.children[at], mapping.children[at + 1]];
      const name = textOf(key) ?? "";
      if (name !== "<<") own.push([name, [key, member]]);
      else merged = member.event.type === EVENT_ID.SEQUENCE ? member.children : [member];
    }
    return mapping.members = new Map([...merged.toReversed().flatMap((base) => [...membersOf(base)]), ...own]);
  }

  function textOf({ event }: Place): string | undefined {
    return event.type === EVENT_ID.SCALAR ? getScalarValue(source, event) : undefined;
  }

  function find(path: KeyPath): { place: Place | undefined; offset: number } {
    let place = root;
    let offset = root?.offset ?? 0;
    for (const key of path) {
      if (!place) break;
      const [marker, next]: readonly (Place | undefined)[] = place.event.type === EVENT_ID.MAPPING
        ? membersOf(place).get(String(key)) ?? []
        : [place.children[Number(key)], place.children[Number(key)]];
      if (marker && marker.offset >= 0) offset = marker.offset;
      place = next;
    }
    return { place, offset };
  }

  return {
    value: value ?? undefined,
    lineOf(path) {
      lineStarts ??= [0, ...source.matchAll(/\r\n?|\n/g).map((end) => end.index + end[0].length)];
      return countUpTo(lineStarts, find(path).offset);
    },
    scalarText(path) {
      const { place } = find(path);
      return place && textOf(place);
    },
  };
}

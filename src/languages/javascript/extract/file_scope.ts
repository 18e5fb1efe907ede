import type * as t from "@babel/types";
import { wordSet } from "../../../model/collections.ts";
import type { Chain, Import, Unit } from "../../../model/facts.ts";
import { ReferenceSet } from "../../reference_set.ts";
import { SourceText } from "../../source_text.ts";
import { RUNNER_MODULES, SELF } from "../specifiers.ts";
import { signatureOf } from "./signature_of.ts";
import { asName } from "./syntax.ts";
import { SyntaxHasher } from "./syntax_hasher.ts";

/** A name declared at the top of a file. */
export interface TopName {
  /** A `module` is an import's whole namespace. */
  readonly kind: "module" | "import" | "function" | "class" | "const" | "let" | "var";
  /** Where an import comes from. */
  readonly specifier?: string;
  readonly value?: t.Node | null;
  /** The index of the statement that declares it. */
  readonly position: number;
}

/** Where a node or a comment lies, by offsets. */
export interface Place {
  readonly start?: number | null;
  readonly end?: number | null;
  readonly decorators?: readonly Place[] | null;
}

/** A unit while its references are gathered. */
export interface Draft {
  readonly unit: Unit;
  readonly references: ReferenceSet;
  readonly index: number;
  /** The references and hash of its eager part. */
  eager?: { readonly references: ReferenceSet; readonly hash: number };
}

const STANDARD_GLOBALS = wordSet(
  `undefined NaN Infinity globalThis global window self document navigator console process Buffer Deno arguments
  Object Function Array String Number Boolean BigInt Symbol Math JSON Date RegExp Promise Proxy Reflect Intl eval
  Map Set WeakMap WeakSet WeakRef ArrayBuffer DataView Uint8Array Error TypeError RangeError SyntaxError
  URL URLSearchParams Request Response Headers FormData Blob File ReadableStream WritableStream TransformStream
  TextEncoder TextDecoder AbortController Event crypto performance fetch atob btoa structuredClone queueMicrotask
  setTimeout clearTimeout setInterval clearInterval setImmediate parseInt parseFloat isNaN isFinite
  encodeURI decodeURI encodeURIComponent decodeURIComponent require module __dirname __filename
  describe it test suite expect vi jest before after beforeEach afterEach beforeAll afterAll`,
);

/** What is known of one file while it is read: its top-level names, imports, exports and units. */
export class FileScope {
  readonly names = new Map<string, TopName>();
  readonly imports: Import[] = [];
  readonly exports: [name: string, chain: Chain][] = [];
  readonly drafts: Draft[] = [];
  readonly declares = new Set<string>();
  /** The code that runs as the file loads. */
  readonly load: Draft;
  /** The names that code, and that types, refer to. */
  readonly valueNames = new Set<string>();
  readonly typeNames = new Set<string>();
  /** The code that holds JSX, and so calls a runtime that it does not name. */
  readonly jsxUsers = new Set<ReferenceSet>();
  /** Code that is a unit of its own although load-time code holds it: the bodies of tests. */
  readonly holes = new Set<t.Node>();
  /** Some code refers to a name that is neither declared here nor standard. */
  hasFreeNames = false;
  broken = false;
  readonly #requests = new Map<string, number>();

  readonly #text: SourceText;

  constructor(readonly typed: boolean, source: string) {
    this.#text = new SourceText(source);
    this.load = this.addUnit("", "module", { start: 0, end: source.length });
  }

  /** The line that a piece of syntax starts on, or 0 for what the source does not spell. */
  lineOf(place: Place | undefined): number {
    return place ? this.#text.lineAt(place.start!) : 0;
  }

  /** Adds a unit that covers `place`. Its hash and signature are still to be set. */
  addUnit(name: string, kind: Unit["kind"], place: Place, holder?: Draft): Draft {
    const line = Math.min(this.lineOf(place), this.lineOf(place.decorators?.[0] ?? place));
    const endLine = this.lineOf({ start: place.end });
    const unit = { name, kind, ...(holder && { parent: holder.index }), line, endLine, hash: 0 };
    const draft = { unit, references: new ReferenceSet(), index: this.drafts.length };
    this.drafts.push(draft);
    return draft;
  }

  hasher(): SyntaxHasher {
    return new SyntaxHasher(this.typeNames);
  }

  /** Gives a unit the hash in `hasher`, and in a typed file the signature of `shape`. */
  seal(draft: Draft, hasher: SyntaxHasher, shape?: t.Node | null): void {
    draft.unit.hash = hasher.hash;
    const code = shape?.type === "ClassProperty" ? shape.value : shape;
    const { params, body } = (code ?? {}) as Partial<t.Function>;
    const first = params && body && (body.type === "BlockStatement" ? body.body[0] : body);
    if (first && this.lineOf(first) > draft.unit.line) draft.unit.bodyLine = this.lineOf(first);
    if (this.typed) draft.unit.signature = signatureOf(shape, hasher);
  }

  addImport(entry: Import): number {
    const runner = RUNNER_MODULES.get(entry.specifier);
    if (runner) this.declares.add(runner);
    // Loading a test file runs its tests, in the importer's surroundings.
    if (/[._-](?:test|spec)(?:\.[cm]?[jt]sx?)?$/.test(entry.specifier) && entry.specifier[0] === ".") {
      entry.whole = true;
    }
    // A query such as `?worker` or `?raw` gives something other than the module's exports.
    if (entry.specifier.lastIndexOf("?") > 0) entry.whole = true;
    const raw = /^(.*)\?raw$/.exec(entry.specifier)?.[1];
    if (raw?.startsWith(".")) this.load.references.nearbyPaths.add(raw);
    else if (raw) this.load.references.paths.add(raw.replace(/^[^/]*/, "*"));
    return this.imports.push(entry) - 1;
  }

  /** An import that an expression carries out. `name` is bound to the module. */
  request(specifier: string, place?: Place): { index: number; name: string } {
    const name = specifier === SELF ? SELF : `<${asName(specifier)}>`;
    let index = this.#requests.get(specifier);
    if (index === undefined) {
      index = this.addImport({ specifier, line: this.lineOf(place), bindings: [[name, ""]] });
      this.#requests.set(specifier, index);
      this.names.set(name, { kind: "module", specifier, position: -1 });
    }
    return { index, name };
  }

  /** An import whose user may run anything in what it names. */
  requestWhole(specifier: string, place?: Place): number {
    let index = this.#requests.get(`\0${specifier}`);
    if (index === undefined) {
      this.#requests.set(
        `\0${specifier}`,
        index = this.addImport({ specifier, line: this.lineOf(place), whole: true }),
      );
    }
    return index;
  }

  /** The chain for a name that no function declares, or nothing for a standard global. */
  chainFor(name: string): Chain | undefined {
    if (this.names.has(name)) {
      this.valueNames.add(name);
      return name;
    }
    if (name === "exports") return this.request(SELF).name;
    if (STANDARD_GLOBALS.has(name)) return undefined;
    this.hasFreeNames = true;
    return name;
  }

  /** What the first name of a chain is. */
  rootOf(chain: Chain): TopName | undefined {
    return this.names.get(rootName(chain));
  }
}

export function rootName(chain: Chain): string {
  const end = chain.search(/[.(]/);
  return end < 0 ? chain : chain.slice(0, end);
}

/** Node's own modules and the test frameworks, which run what they are given and never look into it by name. */
export function isPlatformModule(specifier: string | undefined): boolean {
  return specifier !== undefined &&
    (RUNNER_MODULES.has(specifier) || /^(?:(?:node:)?assert|chai$|expect$|@std\/|jsr:@std\/)/.test(specifier));
}

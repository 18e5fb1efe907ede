// Runs selection cases in memory. A case file is a list of sections; those before the first case belong to all of them.
//
//   === what the case shows
//   Free text: why this is the right answer.
//   --- base PATH      the file before the change (its content follows)
//   --- head PATH      the file after the change (its content follows)
//   --- delete PATH    the change removes it
//   --- expect         lines of `run PATH`, `skip PATH`, `verdict NAME`
import { deepStrictEqual } from "node:assert";
import { createHash } from "node:crypto";
import { CodeIndex } from "../../src/app/code_index.ts";
import type { IndexPorts } from "../../src/app/ports.ts";
import { extractFacts } from "../../src/languages/extract_facts.ts";
import type { Impact } from "../../src/model/impact.ts";
import type { Change, FileVersion, Snapshot } from "../../src/model/snapshot.ts";

export type Files = Record<string, string>;
/** Files of which some need not be UTF-8. */
export type RawFiles = Record<string, string | Uint8Array>;

export interface Case {
  title: string;
  base: Files;
  head: Files;
  expected: [word: string, value: string][];
}

export function parseCases(text: string): Case[] {
  const [common, ...rest] = text.split(/^=== (.*)\n/m);
  const cases: Case[] = [];
  for (let at = 0; at < rest.length; at += 2) {
    const sections = [common, rest[at + 1]].flatMap((part) => {
      const fields = part.split(/^--- (base|head|delete|expect) ?(.*)\n/m).slice(1);
      return Array.from({ length: fields.length / 3 }, (_, index) => fields.slice(index * 3, index * 3 + 3));
    });
    const filesOf = (side: string) =>
      Object.fromEntries(
        sections.filter(([kind]) => kind === side).map((
          [, path, body],
        ) => [path.trim(), body.trim() ? body.replace(/\n*$/, "\n") : ""]),
      );
    const base = filesOf("base");
    const head = { ...base, ...filesOf("head") };
    for (const [kind, path] of sections) if (kind === "delete") delete head[path.trim()];
    const lines = sections.flatMap(([kind, , body]) => kind === "expect" ? body.split("\n") : []);
    const expected = lines.filter((line) => line.trim()).map((line) =>
      line.trim().split(/ (.*)/, 2) as [string, string]
    );
    cases.push({ title: rest[at], base, head, expected });
  }
  return cases;
}

/** A repository of plain values, with a cache of its own. */
export class MemoryRepository {
  readonly blobs = new Map<string, Uint8Array>();
  readonly trees = new Map<string, Map<string, FileVersion>>();
  readonly facts = new Map<string, string>();
  readonly values = new Map<string, Uint8Array>();

  readonly ports: IndexPorts = {
    objects: {
      listTree: (tree) => Promise.resolve(new Map(this.trees.get(tree))),
      readBlobs: (blobs) =>
        Promise.resolve(new Map([...blobs].filter((id) => this.blobs.has(id)).map((id) => [id, this.blobs.get(id)!]))),
    },
    cache: {
      lacksFacts: (keys) => keys.filter((key) => !this.facts.has(key)),
      getFacts: (key) => this.facts.get(key),
      putFacts: (entries) => [...entries].forEach(([key, json]) => this.facts.set(key, json)),
      get: (name) => this.values.get(name),
      put: (name, value) => void this.values.set(name, value),
    },
    parser: {
      parse: (jobs) =>
        Promise.all(
          jobs.map(async (job) => JSON.stringify(await extractFacts(job.language, job.dialect, job.content))),
        ),
    },
  };

  /** Content that starts with `-> ` makes a symlink. */
  snapshot(files: RawFiles): Snapshot {
    const entries = new Map<string, FileVersion>();
    for (const path of Object.keys(files).sort()) {
      const file = files[path];
      const isLink = typeof file === "string" && file.startsWith("-> ");
      const content = isLink ? file.slice(3).trim() : file;
      const blob = sha1(content);
      this.blobs.set(blob, typeof content === "string" ? new TextEncoder().encode(content) : content);
      entries.set(path, { blob, mode: isLink ? "120000" : "100644" });
    }
    const tree = sha1(JSON.stringify([...entries]));
    this.trees.set(tree, entries);
    return { tree, edits: new Map() };
  }

  change(baseFiles: RawFiles, headFiles: RawFiles): Change {
    const [base, head] = [this.snapshot(baseFiles), this.snapshot(headFiles)];
    const paths = [...new Set([...Object.keys(baseFiles), ...Object.keys(headFiles)])].sort();
    const files = paths.filter((path) => baseFiles[path] !== headFiles[path])
      .map((path) => ({
        path,
        before: this.trees.get(base.tree)!.get(path),
        after: this.trees.get(head.tree)!.get(path),
      }));
    return { base, head, files };
  }

  /** Analyses as a new process would: with nothing in memory but the cache. */
  analyse(base: RawFiles, head: RawFiles, options?: Parameters<CodeIndex["analyse"]>[1]) {
    return new CodeIndex(this.ports).analyse(this.change(base, head), options);
  }
}

function sha1(content: string | Uint8Array) {
  return createHash("sha1").update(content).digest("hex");
}

export function verdictOf(impact: Impact) {
  const isUnknown = impact.tests.length === 0 || [...impact.paths.values()].some(({ kind }) => kind === "unknown");
  return isUnknown ? "full_suite" : "safe_subset";
}

/** The test files that a plan with no manifest would select. */
export function selectionOf(impact: Impact) {
  return verdictOf(impact) === "full_suite" ? [...impact.tests] : [...impact.reached.keys()];
}

/** What is wrong with the plan for a case, a line each. It also throws if a warm index answers unlike a cold one. */
export async function faultsOf({ base, head, expected }: Case): Promise<string[]> {
  const repository = new MemoryRepository();
  const { impact } = await repository.analyse(base, head);
  // The stored graph goes to the head and back, so the warm answer comes from one that has been updated twice.
  await repository.analyse(head, head);
  deepStrictEqual((await repository.analyse(base, head)).impact, impact);

  const selected = new Set(selectionOf(impact));
  const unknown = [...impact.paths].flatMap(([path, { kind }]) => kind === "unknown" ? path : []);
  const why = (path: string) =>
    impact.reached.get(path)?.via.map(({ file, unit }) => `${file}:${unit}`).join(" > ") ?? `unknown: ${unknown}`;
  if (expected.length === 0) return ["bad case: it expects nothing"];
  return expected.flatMap(([word, value]) => {
    if (word === "verdict") return verdictOf(impact) === value ? [] : `${verdictOf(impact)}, not ${value}`;
    if (!(value in base || value in head) || (word !== "run" && word !== "skip")) return `bad case: ${word} ${value}`;
    if (word === "run") {
      return selected.has(value)
        ? []
        : `MISSED ${value}${impact.tests.includes(value) ? "" : " (not found as a test)"}`;
    }
    return selected.has(value) ? `needless ${value}: ${why(value)}` : [];
  });
}

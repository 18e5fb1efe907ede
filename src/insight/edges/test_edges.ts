import { append, remember, sumOf } from "../../model/collections.ts";
import { testIdOf } from "../../model/test_id.ts";
import type { CodeFile, CodeUnit } from "../code_file.ts";
import { stemOf } from "../file_likeness.ts";
import { type EdgeType, type FileEdges, noEdges, type Survey } from "./survey.ts";

const EDGE_TYPES = Object.keys(noEdges().counts) as EdgeType[];

interface Incoming {
  readonly testFile: string;
  readonly survey: Survey;
  readonly edges: FileEdges;
}

/** The edges of all tests, by the file that they lead to. */
export class TestEdges {
  readonly #incoming = new Map<string, Incoming[]>();
  readonly #testedUnits = new Map<string, Set<string>>();

  /** `sources` are the files of the code under test. A test file with no edge gets those of its namesakes. */
  constructor(surveys: Iterable<readonly [string, Survey]>, sources: ReadonlyMap<string, CodeFile>) {
    let byStem: Map<string, string[]> | undefined;
    for (const [testFile, survey] of surveys) {
      for (const [path, edges] of survey.edges) {
        if (sources.has(path)) append(this.#incoming, path, { testFile, survey, edges });
      }
      if (survey.edges.size > 0 || sources.has(testFile)) continue;
      byStem ??= Map.groupBy(sources.keys(), stemOf);
      for (const path of byStem.get(stemOf(testFile)) ?? []) {
        const units = new Set(sources.get(path)!.coverable.map((unit) => unit.definition ?? unit.name));
        const counts = { ...noEdges().counts, heuristic: units.size * survey.tests.length };
        const edges = { units, tests: new Set(survey.tests.keys()), counts };
        if (units.size > 0) append(this.#incoming, path, { testFile, survey, edges });
      }
    }
  }

  /** The files that have an edge. */
  get testedFiles(): Iterable<string> {
    return this.#incoming.keys();
  }

  isTested(path: string, unit: CodeUnit): boolean {
    return remember(this.#testedUnits, path, () => new Set(this.#to(path).flatMap(({ edges }) => [...edges.units])))
      .has(unit.definition ?? unit.name);
  }

  /** How many tests have an edge to the file. */
  testCount(path: string): number {
    return sumOf(this.#to(path), ({ edges }) => edges.tests.size);
  }

  /** The ids of the tests with an edge to the file, among the test files that `wanted` takes. */
  testIds(path: string, wanted: (testFile: string) => boolean): string[] {
    return this.#to(path).filter(({ testFile }) => wanted(testFile))
      .flatMap(({ testFile, survey, edges }) => [...edges.tests].map((at) => testIdOf(testFile, survey.tests[at])));
  }

  /** The edges to some files, by type and in all. */
  counts(paths: Iterable<string>): Record<EdgeType | "total", number> {
    const counts = { ...noEdges().counts, total: 0 };
    for (const path of paths) {
      for (const { edges } of this.#to(path)) for (const type of EDGE_TYPES) counts[type] += edges.counts[type];
    }
    return { ...counts, total: sumOf(EDGE_TYPES, (type) => counts[type]) };
  }

  #to(path: string): readonly Incoming[] {
    return this.#incoming.get(path) ?? [];
  }
}

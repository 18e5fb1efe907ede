import { CodeUsers } from "../../evidence/code_users.ts";
import { type GoModules, pathOfGoImport } from "../../evidence/go_modules.ts";
import type { CaseLocator } from "../../evidence/locate_cases.ts";
import { type CoveredFile, fitsSource, mapCoverage } from "../../evidence/map_coverage.ts";
import type { Measurement } from "../../evidence/measurement.ts";
import { isAbsolute, PathMatcher } from "../../evidence/path_matcher.ts";
import type { CoverageReport, FileCoverage } from "../../evidence/report.ts";
import { traceOwners } from "../../evidence/trace_owners.ts";
import type { NamedReport } from "./named_report.ts";
import type { SnapshotSources } from "./snapshot_sources.ts";

export interface Measured {
  readonly measurement: Measurement;
  /** The report's paths that are no file of the snapshot, or another version of one. */
  readonly unmatchedFiles: readonly string[];
  /** The report's names that are no test. */
  readonly unmatchedTests: readonly string[];
}

/** Puts coverage reports that were measured on one snapshot in the repository's own terms. */
export class Measurer {
  #matcher?: PathMatcher;
  #users?: Promise<CodeUsers>;
  #goModules?: Promise<GoModules>;

  constructor(
    readonly sources: SnapshotSources,
    readonly locator: CaseLocator,
    readonly declared: ReadonlySet<string>,
  ) {}

  /** `owner` is the target whose coverage it is, where the report does not say. */
  async measure(named: NamedReport<CoverageReport>, owner?: string): Promise<Measured> {
    const { files } = named.report;
    const names = [...new Set(files.values().flatMap(({ traces }) => traces.keys()))];
    const owners = await traceOwners(names, { owner, declared: this.declared }, this.locator, named.origin);
    const paths = await this.#pathsOf(named);
    const sources = await this.sources.read(new Set(paths.values()));

    const covered = new Map<string, CoveredFile & { coverage: FileCoverage[] }>();
    const unmatchedFiles: string[] = [];
    for (const [name, coverage] of files) {
      const path = paths.get(name) ?? "";
      const source = sources.get(path);
      if (!source || !fitsSource(coverage, source)) unmatchedFiles.push(name);
      else covered.set(path, { source, coverage: [...covered.get(path)?.coverage ?? [], coverage] });
    }
    const users = await (this.#users ??= this.#readUsers());
    const hasFixtures = owners.values().some(({ fixturesOf }) => fixturesOf !== undefined);
    const fixtureFiles = await this.sources.read(hasFixtures ? users.fixtureFiles : []);
    // Only coverage.py tells tests apart within a process. Another format's names are of separate runs, joined.
    const sharedProcess = named.report.format === "coverage.py" ? { fixtureFiles } : undefined;
    const measured = mapCoverage(covered, owners, users, sharedProcess);
    return {
      measurement: { snapshot: this.sources.snapshot, ...measured },
      unmatchedFiles: unmatchedFiles.sort(),
      unmatchedTests: names.filter((name) => name !== "" && owners.get(name)!.tests.length === 0).sort(),
    };
  }

  async #readUsers(): Promise<CodeUsers> {
    const { context: { index }, snapshot } = this.sources;
    const graph = await index.graphAt(snapshot);
    return new CodeUsers(graph, (path) => index.factsOf(graph, path));
  }

  /** The repository's path for each of the report's that fits exactly one. */
  async #pathsOf({ report, origin }: NamedReport<CoverageReport>): Promise<Map<string, string>> {
    const names = [...report.files.keys()];
    if (report.format === "go") {
      const modules = await (this.#goModules ??= this.sources.goModules());
      return new Map(names.flatMap((name) => {
        const path = pathOfGoImport(name, modules);
        return path === undefined ? [] : [[name, path]];
      }));
    }
    const spellingsOf = (
      name: string,
    ) => [...isAbsolute(name) ? [] : report.sources?.map((s) => `${s}/${name}`) ?? [], name];
    const matches = (this.#matcher ??= new PathMatcher(this.sources.files.keys())).match(
      names.flatMap(spellingsOf),
      origin,
    );
    return new Map(names.flatMap((name) => {
      const path = spellingsOf(name).map((spelling) => matches.get(spelling)!).find(({ length }) => length === 1)?.[0];
      return path === undefined ? [] : [[name, path]];
    }));
  }
}

import type { Language, Project, Target } from "../../languages/language.ts";
import { ANY_FILE } from "../../languages/opaque_facts.ts";
import { dialectOf } from "../../languages/registry.ts";
import type { Facts } from "../../model/facts.ts";
import { type FileVersion, isRegularFile } from "../../model/snapshot.ts";
import { type FileEntry, type Graph, groupKey, type Ledger, type ProjectSummary, type SourceEntry } from "../graph.ts";
import type { Sources } from "../sources.ts";
import { Projects } from "./open_projects.ts";

export interface LedgerUpdate {
  readonly ledger: Ledger;
  readonly projects: Projects;
  /** The languages that the edits can concern, opened. */
  readonly opened: ReadonlyMap<Language, Project>;
  readonly summaries: Readonly<Record<string, ProjectSummary>>;
  /** Source files that were not edited, and whose imports now resolve differently. */
  readonly resolvedAnew: readonly string[];
  readonly missingBlobs: readonly string[];
}

export function isSource(path: string, version: FileVersion | null | undefined): version is FileVersion {
  return !!version && isRegularFile(version) && dialectOf(path) !== undefined;
}

/** Applies edits to a graph's list of files, and resolves every import that they can concern. */
export async function updateLedger(
  previous: Graph,
  edits: ReadonlyMap<string, FileVersion | null>,
  sources: Sources,
): Promise<LedgerUpdate> {
  const before = previous.ledger();
  const files = new Map(before.files);
  const editedSources = [...edits].filter((edit): edit is [string, FileVersion] => isSource(...edit));
  const missingBlobs = await sources.prepare(editedSources);
  const edited = new Set<string>();
  // Languages whose every import must be resolved again.
  const unsettled = new Set<string>();
  let listChanged = false;
  for (const [path, version] of edits) {
    const old = before.files.get(path);
    const source = isSource(path, version) ? unresolvedEntry(sources.factsOf(path, version)) : undefined;
    if (version) files.set(path, { blob: version.blob, mode: version.mode, source });
    else files.delete(path);
    listChanged ||= !old || !version || isRegularFile(old) !== isRegularFile(version);
    const language = dialectOf(path)?.language.name;
    if (language) edited.add(language);
    if (language && String(old?.source?.declares) !== String(source?.declares)) unsettled.add(language);
  }
  for (const [language, { reads }] of Object.entries(previous.projects)) {
    if (reads.some((path) => edits.has(path))) unsettled.add(language);
  }

  const projects = new Projects(files, sources);
  const opened = new Map<Language, Project>();
  const summaries: Record<string, ProjectSummary> = {};
  const groups = new Map<string, readonly string[]>();
  const resolvedAnew: string[] = [];
  for (const [language, paths] of projects.byLanguage) {
    const { name } = language;
    const resolveAll = listChanged || unsettled.has(name);
    if (!resolveAll && !edited.has(name)) {
      summaries[name] = previous.projects[name];
      for (const [key, members] of before.groups) if (key.startsWith(groupKey(name, ""))) groups.set(key, members);
      continue;
    }
    const { project, reads } = await projects.open(language);
    opened.set(language, project);
    summaries[name] = { runners: project.runners, unplannedRunners: project.unplannedRunners ?? [], reads: [...reads] };
    for (const [label, members] of project.groups ?? []) groups.set(groupKey(name, label), members);
    for (const path of paths) {
      const entry: FileEntry = files.get(path)!;
      if (!entry.source || !(resolveAll || edits.has(path))) continue;
      const targets = entry.source.specifiers.map((specifier): readonly Target[] =>
        specifier === ANY_FILE ? [{ kind: "anything", under: "" }] : project.resolve(specifier, path)
      );
      if (!edits.has(path)) {
        if (JSON.stringify(targets) === JSON.stringify(entry.source.targets)) continue;
        resolvedAnew.push(path);
      }
      files.set(path, { ...entry, source: { ...entry.source, targets } });
    }
  }
  missingBlobs.push(...projects.missingBlobs);
  return { ledger: { files, groups }, projects, opened, summaries, resolvedAnew, missingBlobs };
}

function unresolvedEntry(facts: Facts): SourceEntry {
  const [module] = facts.units;
  return {
    specifiers: facts.imports.map(({ specifier }) => specifier),
    targets: [],
    eager: module.loads ?? [],
    declares: facts.declares ?? [],
    hasEffects: module.hash !== 0 || !!facts.broken || facts.units.some((unit) => unit.onLoad || unit.hooked),
  };
}

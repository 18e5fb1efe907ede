import type { Graph } from "../../graph/graph.ts";
import { NameResolver } from "../../graph/link/name_resolver.ts";
import { Projects } from "../../graph/link/open_projects.ts";
import { Scopes } from "../../graph/link/scopes.ts";
import { NodeTable } from "../../graph/node_table.ts";
import type { CodeFile } from "../../insight/code_file.ts";
import type { Survey } from "../../insight/edges/survey.ts";
import { TestEdges } from "../../insight/edges/test_edges.ts";
import { type Surveys, updateSurveys } from "../../insight/edges/update_surveys.ts";
import { ImportGraph } from "../../insight/import_graph.ts";
import { TestSide } from "../../insight/test_side.ts";
import type { Language, Project } from "../../languages/language.ts";
import { dialectOf } from "../../languages/registry.ts";
import { compareText } from "../../model/collections.ts";
import { isUnder } from "../../model/paths.ts";
import type { Snapshot } from "../../model/snapshot.ts";
import type { CodeIndex } from "../code_index.ts";
import type { KnownHistory } from "../history/history_reader.ts";
import { FactsStore } from "../index/facts_store.ts";
import { ToolFailure } from "../tools/failure_of.ts";
import { knownHistory } from "../tools/known_history.ts";
import type { ToolContext } from "../tools/tool.ts";
import { warmIndex } from "../tools/warm_index.ts";
import { CodeFiles, sourceVersionsOf } from "./code_files.ts";
import { noteIndexed, snapshotToQuery } from "./indexed_state.ts";
import { untrackedFiles } from "./untracked_files.ts";

export interface ViewOptions {
  readonly auto_update?: boolean;
  readonly working_tree?: boolean;
  /** A file that is asked about counts, tracked or not. */
  readonly file_path?: string;
}

/** What lasts from one view to the next. */
class Memory {
  surveys: Surveys | undefined;
}

/** The whole repository at one moment, as the tools that rank files see it. */
export class CodeView {
  readonly testSide: TestSide;
  /** The files of the code under test. */
  readonly sources: ReadonlyMap<string, CodeFile>;
  #imports: ImportGraph | undefined;

  private constructor(
    readonly context: ToolContext,
    readonly index: CodeIndex,
    readonly snapshot: Snapshot,
    readonly graph: Graph,
    readonly known: KnownHistory,
    /** Every source file that counts, sorted. */
    readonly files: ReadonlyMap<string, CodeFile>,
    /** Source files that were left out as untracked. */
    readonly hidden: ReadonlySet<string>,
  ) {
    this.testSide = new TestSide(graph);
    this.sources = new Map([...files].filter(([path]) => !this.testSide.has(path)));
  }

  static async open(context: ToolContext, options: ViewOptions): Promise<CodeView> {
    const [snapshot, known] = await Promise.all([snapshotToQuery(context, options), knownHistory(context, options)]);
    const view = await CodeView.at(context, snapshot, known, options);
    noteIndexed(context, snapshot);
    return view;
  }

  static async at(
    context: ToolContext,
    snapshot: Snapshot,
    known: KnownHistory,
    options: ViewOptions,
  ): Promise<CodeView> {
    const { checkout } = context;
    const index = warmIndex(context);
    // The graph always has the untracked files, so that one graph serves calls with and without them.
    const graph = await index.graphAt(snapshot);
    const untracked = options.working_tree ? [] : await untrackedFiles(checkout.workspace.git, snapshot, known.history);
    const hidden = new Set([...untracked].filter((path) => path !== options.file_path && dialectOf(path)));
    const files = await checkout.warm(CodeFiles).of(
      index,
      sourceVersionsOf(graph).filter(([path]) => !hidden.has(path)),
    );
    return new CodeView(
      context,
      index,
      snapshot,
      graph,
      known,
      new Map([...files].sort(([a], [b]) => compareText(a, b))),
      hidden,
    );
  }

  get imports(): ImportGraph {
    return this.#imports ??= new ImportGraph(this.graph, new Set(this.files.keys()), (path) => this.testSide.has(path));
  }

  /** The source files that a call is about. A file or folder that the snapshot lacks is a mistake. */
  select(scope: { file_path?: string; directory?: string; exclude_tests?: boolean }): [string, CodeFile][] {
    const { file_path, directory = "", exclude_tests } = scope;
    checkScope(this.graph, scope);
    return [...exclude_tests ? this.sources : this.files]
      .filter(([path]) => (file_path === undefined || path === file_path) && isUnder(path, directory));
  }

  /** What each test file refers to, and the same by the file that is referred to. */
  async testEdges(): Promise<{ surveys: (readonly [string, Survey])[]; edges: TestEdges }> {
    const { graph, testSide, context: { checkout, progress } } = this;
    const memory = checkout.warm(Memory);
    // An earlier view's scopes are read after the index has moved on, so they hold their facts themselves.
    const versions = sourceVersionsOf(graph);
    const facts = new Map((await this.index.factsOfVersions(versions)).map((each, at) => [versions[at][0], each]));
    const scopes = new Scopes(graph.ledger(), (path) => facts.get(path) ?? this.index.factsOf(graph, path));
    const onProgress = (done: number, total: number) => progress("edges", done, total);
    memory.surveys = await updateSurveys(
      memory.surveys,
      { scopes, testSide },
      () => this.#resolver(scopes),
      onProgress,
    );
    const surveys = [...memory.surveys.byFile].filter(([path]) => !this.hidden.has(path));
    return { surveys, edges: new TestEdges(surveys, this.sources) };
  }

  async #resolver(scopes: Scopes): Promise<NameResolver> {
    const projects = new Projects(scopes.ledger.files, new FactsStore(this.context.checkout.workspace));
    const opened = new Map<Language, Project>();
    for (const language of projects.byLanguage.keys()) opened.set(language, (await projects.open(language)).project);
    // The resolver adds nodes as it goes, and the graph's own table must stay as it is.
    return new NameResolver(
      scopes,
      new NodeTable(),
      (from, path, name) => opened.get(dialectOf(from)!.language)?.child?.(path, name) ?? [],
    );
  }
}

export function checkScope(graph: Graph, { file_path, directory }: { file_path?: string; directory?: string }): void {
  const { files } = graph.ledger();
  if (file_path !== undefined && !files.has(file_path)) throw ToolFailure.noSuchPath(file_path, "file");
  if (directory && !files.keys().some((path) => isUnder(path, directory))) {
    throw ToolFailure.noSuchPath(directory, "folder");
  }
}

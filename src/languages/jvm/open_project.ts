import { folderOf, nameOf } from "../../model/paths.ts";
import { labelled } from "../labels.ts";
import type { Project, ProjectEdge, ProjectFiles } from "../language.ts";
import { ModuleGraph } from "../managed/module_graph.ts";
import { Namespaces } from "../managed/namespaces.ts";
import { SCANS_CLASSES, STARTS_CONTAINER } from "./conventions.ts";
import { findRunners } from "./find_runners.ts";
import { BUILD_LOGIC, GRADLE_SCRIPT, gradleModules } from "./gradle_modules.ts";
import { judgeFile } from "./judge_file.ts";
import type { JvmModule } from "./jvm_module.ts";
import { guessType, isProductionCode, isResource, placementOf } from "./layout.ts";
import { mavenModules } from "./maven_modules.ts";
import { mayNameClasses, Resources } from "./resources.ts";

/** Bases of the classes that take part in building the modules that need them. */
const BUILD_TOOL =
  /^(?:AbstractProcessor|BasicAnnotationProcessor|SymbolProcessorProvider|AbstractMojo|CompilerPluginRegistrar)$/;
/** Whole builds that a plug-in's tests run. */
const SAMPLE_BUILD = /(?:^|\/)src\/(?:it\/(?!java\/|kotlin\/)|\w+\/projects\/)/;

export async function openProject(files: ProjectFiles): Promise<Project> {
  const isInput = (path: string) => isResource(path) || SAMPLE_BUILD.test(path);
  const sources = files.sources.filter((path) => !isInput(path));
  const buildLogic = sources.filter((path) => BUILD_LOGIC.test(path) && isProductionCode(path));
  const [poms, scripts, resourceTexts] = await Promise.all([
    files.read(files.named("pom.xml").filter((path) => !isInput(path))),
    files.read([...files.paths.filter((path) => GRADLE_SCRIPT.test(path) && !isInput(path)), ...buildLogic]),
    files.read(files.paths.filter((path) => mayNameClasses(path) && isResource(path))),
  ]);
  const moduleFolders = new Set(sources.flatMap((path) => placementOf(path)?.module ?? []));
  const modules = new ModuleGraph("jvm", preferMaven(mavenModules(poms), gradleModules(scripts, moduleFolders)));
  const isTestCode = (path: string) => !isProductionCode(path);
  const namespaces = new Namespaces(files, { sources, isTestCode, guessType }, modules);
  const resources = new Resources(modules, namespaces, [...poms.values(), ...scripts.values()]);
  const { runners, unplannedRunners } = findRunners(files, modules, namespaces.types);

  const tests = new Set(runners.flatMap((runner) => runner.tests));
  const edges = [
    modules.edges(tests, [STARTS_CONTAINER, SCANS_CLASSES]),
    typeEdges(namespaces, tests),
    fileEdges(files, sources, namespaces),
    // Its bytes, not its code: what it scans and reads is the build's, not a test's.
    buildLogic.map((path) => ({
      from: modules.onClassPath(modules.at(BUILD_LOGIC.exec(path)![1])?.folder ?? ""),
      to: { file: path },
    })),
    ...[...resourceTexts].map(([path, text]) => resources.edges(path, text)),
  ].flat();
  return {
    runners,
    unplannedRunners,
    edges,
    groups: namespaces.groups,
    resolve: (specifier, from) => namespaces.resolveText(specifier, from) ?? namespaces.groupsOf(specifier, from),
    judge: (edit) => judgeFile(edit, { modules, resources, scripts }),
  };
}

/** A folder with both builds is run by Maven. */
function preferMaven(maven: readonly JvmModule[], gradle: readonly JvmModule[]): JvmModule[] {
  return [...new Map([...gradle, ...maven].map((module) => [module.folder, module])).values()];
}

function typeEdges({ types, modules }: Namespaces, tests: ReadonlySet<string>): ProjectEdge[] {
  return types.flatMap(({ path, name, bases, annotated, hasTests }) => {
    const folder = modules.holding(path)?.folder ?? "";
    const edges: ProjectEdge[] = [];
    if (annotated && !hasTests && !(tests.has(path) && guessType(path).name === name)) {
      edges.push({ from: modules.scannedBy(STARTS_CONTAINER, folder), to: { path, name } });
    }
    if (bases.some((base) => BUILD_TOOL.test(base))) edges.push({ from: modules.needed(folder), to: { path, name } });
    return edges;
  });
}

function fileEdges(files: ProjectFiles, sources: readonly string[], { modules, groups }: Namespaces): ProjectEdge[] {
  const edges: ProjectEdge[] = [];
  const roots = new Map<string, string>();
  for (const path of sources) {
    const folder = modules.holding(path)?.folder ?? "";
    const inside = placementOf(path)?.inside;
    roots.set(inside ? path.slice(0, -inside.length - 1) : folderOf(path), folder);
    if (nameOf(path) === "module-info.java") edges.push({ from: modules.onClassPath(folder), to: { whole: path } });
  }
  for (const [root, folder] of roots) {
    edges.push({ from: modules.scannedBy(SCANS_CLASSES, folder), to: { under: root } });
  }
  // A package's annotations apply to each class in it.
  for (const paths of groups.values()) {
    const info = paths.find((path) => labelled(files.declares(path), "global").length > 0);
    if (info) {
      for (const path of paths) if (path !== info) edges.push({ from: { load: path }, to: { load: info } });
    }
  }
  return edges;
}

import type { Project, ProjectFiles } from "../../language.ts";
import { findProjects } from "./find_projects.ts";
import { findRunners } from "./find_runners.ts";
import { alembicEdges } from "./frameworks/alembic.ts";
import { configuredNameEdges } from "./frameworks/configured_names.ts";
import { djangoEdges } from "./frameworks/django.ts";
import { entryPointEdges } from "./frameworks/entry_points.ts";
import type { FrameworkRule } from "./frameworks/framework.ts";
import { nativeModuleEdges } from "./frameworks/native_modules.ts";
import { pluginLoadingEdges } from "./frameworks/plugin_loading.ts";
import { importedFixtureEdges, pytestEdges } from "./frameworks/pytest.ts";
import { serverEdges } from "./frameworks/servers.ts";
import { templateEdges } from "./frameworks/templates.ts";
import { judgeSettings } from "./judge_settings.ts";
import { ModuleResolver } from "./module_resolver.ts";

const RULES: readonly FrameworkRule[] = [
  pytestEdges,
  importedFixtureEdges,
  djangoEdges,
  templateEdges,
  alembicEdges,
  entryPointEdges,
  nativeModuleEdges,
  pluginLoadingEdges,
  configuredNameEdges,
  serverEdges,
];

export async function openProject(files: ProjectFiles): Promise<Project> {
  const projects = await findProjects(files);
  const runners = await findRunners(files, projects);
  const resolver = new ModuleResolver(files, projects);
  const edges = await Promise.all(RULES.map((rule) => rule({ files, projects, runners, resolver })));
  return {
    runners: runners.map(([runner]) => runner),
    unplannedRunners: [
      ...files.paths.some((path) => path.endsWith(".robot")) ? ["Robot Framework"] : [],
      ...files.sources.some((path) => /(^|\/)features\/steps\//.test(path)) ? ["behave"] : [],
    ],
    edges: edges.flat(),
    resolve: (specifier, from) => resolver.resolve(specifier, from),
    child: (path, name) => resolver.child(path, name),
    judge: judgeSettings,
  };
}

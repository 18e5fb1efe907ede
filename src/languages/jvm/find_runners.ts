import { remember, sortedUnique } from "../../model/collections.ts";
import { joinPaths } from "../../model/paths.ts";
import type { Runner } from "../../model/runner.ts";
import type { ProjectFiles } from "../language.ts";
import { qualify } from "../managed/declaration.ts";
import type { ModuleGraph } from "../managed/module_graph.ts";
import type { SourceType } from "../managed/namespaces.ts";
import { testTypes } from "../managed/test_types.ts";
import { BUILD_LOGIC, isOtherTarget } from "./gradle_modules.ts";
import type { JvmModule, JvmSettings } from "./jvm_module.ts";
import { isProductionCode, placementOf } from "./layout.ts";

const TEST_NAME = /(?:Tests?|TestCase|IT|Spec)$/;

/** One runner for each build and task, and the tests that we have no command for. */
export function findRunners(
  files: ProjectFiles,
  modules: ModuleGraph<JvmModule>,
  types: readonly SourceType[],
): { runners: Runner[]; unplannedRunners: string[] } {
  const tasks = new Map<string, { module: JvmModule; task: string; tests: string[]; modules: Set<JvmModule> }>();
  const unplanned = new Set<string>();
  // Kotest's specs, and implementations of a library's compatibility kit, get their tests from an outside base.
  const mayInherit = ({ path, name, bases }: SourceType) =>
    !isProductionCode(path) &&
    (TEST_NAME.test(name) || bases.some((base) => /^\w+Spec$/.test(base) && /test/i.test(path)));
  for (const { path, namespace, name } of testTypes(types, mayInherit)) {
    if (isProductionCode(path)) continue;
    const module = modules.holding(path);
    const sourceSet = placementOf(path)?.sourceSet ?? "";
    const task = module?.taskFor(path, qualify(namespace, name));
    if (!module) unplanned.add("JUnit (outside Maven and Gradle)");
    else if (isOtherTarget(sourceSet)) unplanned.add(`${sourceSet} (${module.folder || "."})`);
    else if (task) {
      const id = `${module.tool}${task === "test" ? "" : ` ${task}`}:${module.build || "."}`;
      const entry = remember(tasks, id, () => ({ module, task, tests: [], modules: new Set<JvmModule>() }));
      entry.tests.push(path);
      entry.modules.add(module);
    }
  }
  for (const path of files.paths) {
    const placement = /\.(?:groovy|scala)$/.test(path) && !BUILD_LOGIC.test(path) ? placementOf(path) : undefined;
    if (placement?.sourceSet === "test" && /^(?:groovy|scala)$/.test(placement.kind)) {
      unplanned.add(`${placement.kind} tests (${placement.module || "."})`);
    }
  }

  const runners = [...tasks].map(([id, { module: { tool, build }, task, tests, modules: tested }]): Runner => {
    const [program, wrapper] = tool === "maven" ? ["mvn", "mvnw"] : ["gradle", "gradlew"];
    const settings: JvmSettings = {
      tool,
      program: files.has(joinPaths(build, wrapper)) ? `./${wrapper}` : program,
      task,
      modules: [...tested].map(({ folder, projectPath }) => [folder, projectPath ?? null]),
      isMultiModule: modules.modules.some((module) => module.build === build && module.folder !== build),
    };
    const name = tool === "maven" ? "Maven" : "Gradle";
    return { id, name, language: "jvm", cwd: build, tests: sortedUnique(tests), checksTypes: true, settings };
  });
  return { runners, unplannedRunners: [...unplanned].sort() };
}

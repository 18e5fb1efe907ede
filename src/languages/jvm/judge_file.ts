import { folderOf, isUnder, nameOf } from "../../model/paths.ts";
import type { FileEdit, FileRuling } from "../language.ts";
import type { ModuleGraph } from "../managed/module_graph.ts";
import { isSameXml } from "../managed/xml.ts";
import { BUILD_LOGIC, GRADLE_SCRIPT } from "./gradle_modules.ts";
import type { JvmModule } from "./jvm_module.ts";
import { isResource, placementOf } from "./layout.ts";
import type { Resources } from "./resources.ts";
import { changedAliases, usesAlias } from "./version_catalog.ts";

const BUILD_FILE =
  /(?:^|\/)(?:pom\.xml|mvnw(?:\.cmd)?|gradlew(?:\.bat)?|gradle\.properties|lombok\.config|testng\.xml|\.mvn\/.+|gradle\/(?:wrapper\/.+|[^/]+\.(?:xml|properties)))$/;

export interface JvmBuilds {
  readonly modules: ModuleGraph<JvmModule>;
  readonly resources: Resources;
  /** The text of Gradle's scripts and build logic, by path. */
  readonly scripts: ReadonlyMap<string, string>;
}

/** What a change to a build file or a resource affects. */
export function judgeFile(edit: FileEdit, builds: JvmBuilds): FileRuling | undefined {
  const { path } = edit;
  const { modules, resources } = builds;
  // Build logic belongs to the build that it serves.
  const module = modules.at(BUILD_LOGIC.exec(path)?.[1] ?? folderOf(path));
  if (!module) return undefined;
  const everyUser = [modules.onClassPath(module.folder)];
  if (BUILD_LOGIC.test(path)) return { reason: "is part of the build's logic", affects: everyUser };
  const isBesideSource = /^(?:java|kotlin)/.test(placementOf(path)?.kind ?? "") && /\.(?:properties|xml)$/.test(path);
  if ((isResource(path) || isBesideSource) && placementOf(path)!.module === module.folder) {
    const readers = resources.readersOf(path);
    return { reason: "is on the class path", affects: readers ?? [], otherwise: readers ? [] : everyUser };
  }
  if (/(?:^|\/)api\/(?:\w+\/)?[^/]+\.api$/.test(path) && module.tool === "gradle") {
    return { reason: "lists the public API for a check that is not a test", affects: [] };
  }
  if (path.endsWith(".versions.toml")) return judgeCatalog(edit, module, builds);
  if (nameOf(path) === "pom.xml" && !edit.whole && isSameXml(edit.before, edit.after)) {
    return { reason: "changes only comments or layout", affects: [] };
  }
  if (!BUILD_FILE.test(path) && !GRADLE_SCRIPT.test(path)) return undefined;
  // Once a module's build file is gone, nothing says who needed it.
  const isGone = edit.after === undefined;
  return {
    reason: `configures ${module.tool === "maven" ? "Maven" : "Gradle"}`,
    affects: isGone ? [...everyUser, modules.onClassPath(module.build)] : everyUser,
  };
}

function judgeCatalog(edit: FileEdit, module: JvmModule, { modules, scripts }: JvmBuilds): FileRuling {
  const whole = { reason: "is a Gradle version catalog", affects: [modules.onClassPath(module.folder)] };
  const aliases = edit.whole ? undefined : changedAliases(edit.before ?? "", edit.after ?? "");
  if (!aliases) return whole;
  if (aliases.length === 0) return { reason: "changes no dependency that was in use", affects: [] };
  const users = [...scripts].filter(([, script]) => aliases.some((alias) => usesAlias(script, alias)));
  // An outside plug-in may read the catalog, so an entry that no script names is not known to be unused.
  if (users.length === 0 || users.some(([path]) => BUILD_LOGIC.test(path) || !isUnder(path, module.folder))) {
    return whole;
  }
  return {
    reason: `changes ${aliases.slice(0, 3).join(", ")}${aliases.length > 3 ? " and more" : ""} in the version catalog`,
    affects: users.map(([path]) => modules.onClassPath(modules.holding(path)?.folder ?? module.folder)),
  };
}

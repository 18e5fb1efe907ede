import picomatch from "picomatch";
import { append } from "../../model/collections.ts";
import { folderOf, foldersAbove, joinPaths } from "../../model/paths.ts";
import { pathsOutside } from "../managed/paths_outside.ts";
import { childText, elementsNamed, parseXml, type XmlElement } from "../managed/xml.ts";
import type { JvmModule } from "./jvm_module.ts";

const SUREFIRE_INCLUDES = ["**/Test*", "**/*Test", "**/*Tests", "**/*TestCase"];
const FAILSAFE_INCLUDES = ["**/IT*", "**/*IT", "**/*ITCase"];

/** The modules that these POMs, by path, describe. */
export function mavenModules(texts: ReadonlyMap<string, string>): JvmModule[] {
  const poms = new Map([...texts].map(([path, text]) => [folderOf(path), parseXml(text)]));
  const byArtifact = new Map<string, string[]>();
  const aggregators = new Map<string, string>();
  for (const [folder, pom] of poms) {
    append(byArtifact, childText(pom, "artifactId") ?? "", folder);
    for (const name of listedModules(pom)) aggregators.set(joinPaths(folder, name.replace(/pom\.xml$/, "")), folder);
  }

  function foldersOf(artifact: string): string[] {
    if (!artifact.includes("${")) return byArtifact.get(artifact) ?? [];
    const [start, end] = [artifact.slice(0, artifact.indexOf("${")), artifact.slice(artifact.lastIndexOf("}") + 1)];
    return [...byArtifact].flatMap(([name, folders]) => name.startsWith(start) && name.endsWith(end) ? folders : []);
  }

  return [...poms].map(([folder, pom]) => {
    const above = new Set([folder]);
    for (const next of above) if (aggregators.has(next)) above.add(aggregators.get(next)!);
    const lineage = new Set([folder]);
    let hasUnknownParent = !pom;
    for (const next of lineage) {
      const parent = childText(children(poms.get(next), "parent")[0], "artifactId");
      if (parent === undefined) continue;
      foldersOf(parent).forEach((parentFolder) => lineage.add(parentFolder));
      hasUnknownParent ||= !byArtifact.has(parent) && parent !== "spring-boot-starter-parent";
    }
    const inherited = [...lineage].flatMap((folder) => poms.get(folder) ?? []);
    const surefire = pluginFilter(inherited, "maven-surefire-plugin", SUREFIRE_INCLUDES, true);
    const failsafe = pluginFilter(inherited, "maven-failsafe-plugin", FAILSAFE_INCLUDES, hasUnknownParent);
    const outside = pathsOutside(folder, texts.get(joinPaths(folder, "pom.xml"))!.replace(/<module>[^<]*/g, ""))
      .flatMap((path) => foldersAbove(`${path}/`).find((folder) => poms.has(folder)) ?? []);
    return {
      folder,
      tool: "maven",
      build: [...above].at(-1)!,
      needs: pom ? [...new Set([...above, ...artifactsIn(pom).flatMap(foldersOf), ...outside])] : [...poms.keys()],
      taskFor(_, className) {
        const path = className.replaceAll(".", "/");
        if (surefire.runs(path)) return "test";
        if (failsafe.runs(path)) return "verify";
        // A parent that we cannot read may widen the patterns.
        return hasUnknownParent && !surefire.excludes(path) ? "test" : undefined;
      },
    };
  });
}

function children(element: XmlElement | undefined, name: string): XmlElement[] {
  return element?.children.filter((child) => child.name === name) ?? [];
}

/** A module that only a profile named on the command line adds is not in the default build, so it is built alone. */
function listedModules(pom: XmlElement | undefined): string[] {
  const profiles = elementsNamed(pom, "profile").filter((profile) =>
    children(profile, "activation")[0]?.children.some(({ name, text }) => name !== "property" && text !== "false")
  );
  return [pom, ...profiles]
    .flatMap((holder) => [...children(holder, "modules"), ...children(holder, "subprojects")])
    .flatMap((list) => list.children.map(({ text }) => text));
}

/** Its parent, dependencies, imported BOMs, plug-ins and processors. Managing a version is no dependency. */
function artifactsIn(element: XmlElement): string[] {
  if (element.name === "artifactId") return [element.text];
  if (element.name === "exclusions") return [];
  const parts = element.name === "dependencyManagement"
    ? elementsNamed(element, "dependency").filter((dependency) => childText(dependency, "scope") === "import")
    : element.children;
  return parts.flatMap(artifactsIn);
}

/** Which classes a test plug-in runs. Only a pattern that always applies, and that we can read, leaves one out. */
function pluginFilter(poms: readonly XmlElement[], artifact: string, defaults: readonly string[], isBound: boolean) {
  const isIt = (plugin: XmlElement) => childText(plugin, "artifactId") === artifact;
  const plugins = poms.flatMap((pom) => elementsNamed(pom, "plugin")).filter(isIt);
  const nearest = poms
    .flatMap((pom) => children(pom, "build").flatMap((build) => elementsNamed(build, "plugin")))
    .filter(isIt).flatMap((plugin) => children(plugin, "configuration"))[0];
  const patterns = (elements: readonly (XmlElement | undefined)[], name: string) =>
    elements.flatMap((element) => elementsNamed(element, name)).flatMap(({ text }) => text.split(/\s*,\s*/));
  const own = patterns([nearest], "include");
  const all = patterns(plugins, "include");
  const isIncluded = matcher([...all, ...own.length > 0 ? [] : defaults], true);
  const isIncludedElsewhere = matcher(all.filter((pattern) => !own.includes(pattern)), true);
  const isExcluded = matcher(patterns([nearest], "exclude"), false);
  const excludes = (path: string) => isExcluded(path) && !isIncludedElsewhere(path);
  return { excludes, runs: (path: string) => (isBound || plugins.length > 0) && isIncluded(path) && !excludes(path) };
}

function matcher(patterns: readonly string[], unreadable: boolean): (path: string) => boolean {
  const tests = patterns.filter((pattern) => pattern !== "").map((pattern) => {
    if (/[$%#!]/.test(pattern)) return () => unreadable;
    const glob = pattern.replace(/\.(?:java|kt|class|\*)$/, "").replaceAll(".", "/").replace(/^\/?(?:\*\*\/)?/, "**/");
    return picomatch(glob);
  });
  return (path) => tests.some((test) => test(path));
}

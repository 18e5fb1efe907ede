import type { Anchor, ProjectEdge, ProjectFiles } from "../../../language.ts";
import type { PythonProject } from "../find_projects.ts";
import type { PythonRunner } from "../find_runners.ts";
import type { ModuleResolver } from "../module_resolver.ts";

/** What a framework's rule can look at. */
export interface Surroundings {
  readonly files: ProjectFiles;
  readonly projects: ReadonlyMap<string, PythonProject>;
  readonly runners: readonly (readonly [PythonRunner, PythonProject])[];
  readonly resolver: ModuleResolver;
}

/** The edges that one framework adds by its conventions. */
export type FrameworkRule = (surroundings: Surroundings) => ProjectEdge[] | Promise<ProjectEdge[]>;

/** What using a dotted name reaches. For a module, `asModule` says whether it is only loaded or used whole. */
export function anchorsOf(
  dotted: string,
  from: string,
  resolver: ModuleResolver,
  asModule: "load" | "whole",
): Anchor[] {
  return resolver.resolve(`?${dotted}`, from).flatMap((target): Anchor[] => {
    if (target.kind === "parent") return [{ load: target.path }];
    if (target.kind !== "module") return [];
    return [
      target.name
        ? { path: target.path, name: target.name }
        : asModule === "load"
        ? { load: target.path }
        : { whole: target.path },
    ];
  });
}

export function edgesTo(from: Anchor, targets: readonly Anchor[]): ProjectEdge[] {
  return targets.map((to) => ({ from, to }));
}

export function declaring(label: string, { files }: Surroundings): string[] {
  return files.sources.filter((path) => files.declares(path).includes(label));
}

import type { Module } from "../managed/module_graph.ts";

export interface JvmModule extends Module {
  readonly tool: "maven" | "gradle";
  /** The folder in which the build that holds it is started. */
  readonly build: string;
  /** Its path in a Gradle build, such as `:libs:core`, where the settings spell it out. */
  readonly projectPath?: string;
  /** The task or phase that runs this test class, or `undefined` if none does. */
  taskFor(path: string, className: string): string | undefined;
}

/** What `commandsFor` needs to know of a runner. */
export interface JvmSettings {
  readonly tool: "maven" | "gradle";
  /** The build's wrapper, or the tool itself. */
  readonly program: string;
  readonly task: string;
  /** The folders of the modules that hold its tests, each with its Gradle path. */
  readonly modules: readonly (readonly [folder: string, projectPath: string | null])[];
  readonly isMultiModule: boolean;
}

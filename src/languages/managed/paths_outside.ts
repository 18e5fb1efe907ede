import { joinPaths } from "../../model/paths.ts";

/** The paths outside a build file's folder that it names, each up to its first computed part. */
export function pathsOutside(folder: string, text: string): string[] {
  return [...text.matchAll(/(?<![.\\/])(?:\.\.[\\/])+[^"'<>;*$\s)]*/g)]
    .map(([path]) => joinPaths(folder, path.replaceAll("\\", "/")))
    .filter((path) => !path.startsWith(".."));
}

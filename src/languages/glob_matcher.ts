// @ts-types="npm:@types/picomatch@^4"
import picomatch from "picomatch";

/** Whether a path fits any of the globs in a runner's or a build's configuration. Wildcards match dot files too. */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.filter((glob) => glob !== "");
  return patterns.length === 0 ? () => false : picomatch(patterns, { dot: true, windows: false });
}

/** A folder's path as a glob that fits only it. */
export function escapeGlob(path: string): string {
  return path.replace(/[()[\]{}*?!+@|]/g, "\\$&");
}

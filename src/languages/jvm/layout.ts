// Maven and Gradle both keep a module's files in `src/<source set>/<language or "resources">`.
import { nameOf } from "../../model/paths.ts";

// A folder of data needs a source set's usual name before it, since `src/billing/assets` may be a module or a package.
const SOURCE_ROOT =
  /^(?:(.*?)\/)??src\/([^/]+)\/(java\d*|kotlin|groovy|scala|(?<=(?:[mM]ain|[tT]est|Fixtures|\/it)\/)(?:resources|res|assets|webapp))\/(.+)$/s;

export interface Placement {
  /** The folder that holds `src`. */
  readonly module: string;
  readonly sourceSet: string;
  /** `java`, `kotlin`, `resources`... */
  readonly kind: string;
  /** The rest of the path. */
  readonly inside: string;
}

export function placementOf(path: string): Placement | undefined {
  const match = SOURCE_ROOT.exec(path);
  return match ? { module: match[1] ?? "", sourceSet: match[2], kind: match[3], inside: match[4] } : undefined;
}

/** Whether it is input for a program, even if it looks like source or a build file. */
export function isResource(path: string): boolean {
  return /^(?:resources|res|assets|webapp)$/.test(placementOf(path)?.kind ?? "");
}

/** Whether it is in a source set for production, such as `main` or `commonMain`. */
export function isProductionCode(path: string): boolean {
  return /^main$|Main$/.test(placementOf(path)?.sourceSet ?? "");
}

/** The class that a file declares, by the convention that paths follow names. */
export function guessType(path: string): { namespace: string; name: string } {
  const folders = (placementOf(path)?.inside ?? path).split("/").slice(0, -1);
  return { namespace: folders.join("."), name: nameOf(path).replace(/\.\w+$/, "") };
}

import { append, remember } from "../model/collections.ts";
import { isUnder, joinPaths } from "../model/paths.ts";

/** Where a report may have been written from. */
export interface Origin {
  /** The absolute path of this checkout. */
  readonly root: string;
  /** The report's own path in the repository, or the current folder. Of equal readings, one that starts above it wins. */
  readonly near: string;
}

/** One way to read a report's path: as `path`, by putting `folder` in place of its first part, `dropped`. */
interface Reading {
  readonly path: string;
  readonly dropped: string;
  readonly folder: string;
}

/**
 * Finds the repository's files in a report that may be from another machine, a container or a subfolder. Paths are
 * matched by how they end. Where several files fit, the reading that fits most of the report's other paths wins.
 */
export class PathMatcher {
  readonly #paths: ReadonlyMap<string, readonly string[]>;
  readonly #spell: (path: string) => string;

  /** `spell` gives what reports call a file, where that is not its path. */
  constructor(paths: Iterable<string>, spell: (path: string) => string = (path) => path) {
    const byEnding = new Map<string, string[]>();
    for (const path of paths) for (const ending of endingsOf(spell(path))) append(byEnding, ending, path);
    this.#paths = byEnding;
    this.#spell = spell;
  }

  /** The best files for each name: one, or none, or several that nothing tells apart. */
  match(names: Iterable<string>, origin: Origin): Map<string, string[]> {
    const readings = new Map([...new Set(names)].map((name) => [name, this.#readingsOf(name, origin.root)]));
    const votes = new Map<string, number>();
    const keyOf = ({ dropped, folder }: Reading) => `${dropped}\n${folder}`;
    for (const reading of [...readings.values()].flat()) {
      votes.set(
        keyOf(reading),
        remember(votes, keyOf(reading), () => 0) + 1,
      );
    }

    const rank = (reading: Reading) => {
      const isNear = isUnder(`${origin.near}/`, reading.folder);
      return votes.get(keyOf(reading))! + (isNear ? 1 - 1 / (2 + reading.folder.length) : 0);
    };
    return new Map([...readings].map(([name, choices]) => {
      const best = choices.reduce((most, reading) => Math.max(most, rank(reading)), 0);
      return [name, choices.filter((reading) => rank(reading) === best).map(({ path }) => path)];
    }));
  }

  /** Whether some file ends with exactly this. */
  has(ending: string): boolean {
    return this.#paths.has(ending);
  }

  #readingsOf(name: string, root: string): Reading[] {
    const written = tidy(name);
    if (/(^|\/)node_modules\//.test(written)) return [];
    const here = `${tidy(root)}/`;
    if (isAbsolute(name) && written.startsWith(here)) {
      const path = written.slice(here.length);
      if (this.#paths.get(path)?.includes(path)) return [{ path, dropped: here, folder: "" }];
    }
    const ending = endingsOf(written).find((ending) => this.#paths.has(ending));
    if (ending === undefined) return [];
    const dropped = written.slice(0, -ending.length);
    const readings = this.#paths.get(ending)!
      .map((path) => ({ path, dropped, folder: joinPaths(this.#spell(path).slice(0, -ending.length)) }));
    // With both a part dropped and a folder added, a shared file name alone is a coincidence.
    const isLikely = dropped === "" || ending.includes("/");
    return readings.filter(({ folder }) =>
      isLikely || (folder === "" && (isAbsolute(name) || dropped.startsWith("..")))
    );
  }
}

export function isAbsolute(name: string): boolean {
  return /^([\\/]|[a-z]:[\\/]|file:\/\/)/i.test(name);
}

function tidy(name: string): string {
  const path = name.startsWith("file://") ? decodedPath(name) : name;
  return joinPaths(path.replaceAll("\\", "/"));
}

function decodedPath(url: string): string {
  try {
    return decodeURIComponent(url.slice("file://".length));
  } catch {
    return url;
  }
}

/** Longest first. */
function endingsOf(path: string): string[] {
  const endings = [path];
  for (let slash = path.indexOf("/"); slash >= 0; slash = path.indexOf("/", slash + 1)) {
    endings.push(path.slice(slash + 1));
  }
  return endings;
}

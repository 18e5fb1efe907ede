import { append, remember } from "../../../model/collections.ts";
import { folderOf, foldersAbove, isUnder, joinPaths, nameOf } from "../../../model/paths.ts";
import { afterPrefix } from "../../labels.ts";
import type { ProjectFiles, Target } from "../../language.ts";
import { GUESS } from "../../opaque_facts.ts";
import { OWN_PACKAGES } from "../extract/import_table.ts";
import { STANDARD_LIBRARY } from "../standard_library.ts";
import type { PythonProject } from "./find_projects.ts";

/** Stands for any module of the repository that is built from another language. */
export const NATIVE_MODULE = "python:native";
/** Stands for a module whose whole name is computed. */
export const ANY_MODULE = "python:any";
/** Stands for a module whose package and own name are computed apart. */
export const ANY_SUBMODULE = "python:any-submodule";
/** A script that is named without its folder is not looked for among more files of that name than this. */
const MAX_NAMESAKES = 3;

/** How far a dotted name leads from one root. */
interface Walk {
  /** The files and namespace folders on the way. */
  readonly modules: readonly string[];
  /** The names that were left over. */
  readonly rest: readonly string[];
}

/** Finds modules as Python's import system would, for every folder that may be on its path. */
export class ModuleResolver {
  readonly #folders = new Set<string>();
  readonly #byName = new Map<string, string[]>();
  /** For each importable top-level name, the folders that are not packages and that hold it. */
  readonly #holders = new Map<string, string[]>();
  readonly #addedRoots = new Set<string>();
  readonly #roots = new Map<string, Set<string>>();
  readonly #resolved = new Map<string, Target[]>();

  constructor(readonly files: ProjectFiles, readonly projects: ReadonlyMap<string, PythonProject>) {
    const addHolder = (path: string, name: string): void => {
      if (!this.#isPackage(folderOf(path))) append(this.#holders, name, folderOf(path));
    };
    for (const path of files.sources) {
      append(this.#byName, nameOf(path), path);
      addHolder(path, nameOf(path).slice(0, -3));
      for (let folder = folderOf(path); folder !== "" && !this.#folders.has(folder); folder = folderOf(folder)) {
        this.#folders.add(folder);
        addHolder(folder, nameOf(folder));
      }
      for (const root of afterPrefix(files.declares(path), "path:")) {
        this.#addedRoots.add(joinPaths(folderOf(path), root));
      }
    }
  }

  resolve(specifier: string, from: string): Target[] {
    if (specifier === OWN_PACKAGES) return this.packagesOf(from).flatMap(asParent);
    // Only these depend on the file itself, and not just on its folder.
    const key = `${/^\??\.|\*/.test(specifier) ? from : folderOf(from)}\0${specifier}`;
    return remember(this.#resolved, key, () => this.#resolve(specifier, from));
  }

  child(path: string, name: string): Target[] {
    const folder = nameOf(path) === "__init__.py" ? folderOf(path) : path;
    const child = this.#folders.has(folder) || folder === "" ? this.#moduleAt(joinPaths(folder, name)) : undefined;
    return child === undefined ? [] : [{ kind: "module", path: child }];
  }

  #resolve(specifier: string, from: string): Target[] {
    const isGuess = specifier.startsWith(GUESS);
    if (isGuess && specifier.endsWith(".py")) return this.#scripts(specifier.slice(1), from);
    const [dotted, names] = specifier.slice(isGuess ? 1 : 0).split(":");
    const level = /^\.*/.exec(dotted)![0].length;
    const parts = dotted.slice(level).split(".").filter((part) => part !== "");
    const star = parts.findIndex((part) => part.includes("*"));
    if (star === 0 && level === 0) return isGuess ? [] : this.#computedTopLevel(parts);
    if (parts.length === 0 && (level === 0 || isGuess)) return [];
    const known = star < 0 ? parts : parts.slice(0, star);
    const walks = level > 0
      ? [this.#walkRelative(from, level, known)]
      : this.#rootsFor(parts[0], from, isGuess).map((root) => this.#walk(root, known));
    const complete = walks.filter(({ rest }) => rest.length === 0);
    // A folder of scripts named like a dependency is no namespace package unless the whole name is found in it.
    const usable = complete.length > 0
      ? complete
      : walks.filter(({ modules }) => modules.some((path) => path.endsWith(".py")) || level > 0);

    const targets = usable.flatMap(({ modules, rest }): Target[] => {
      const last = modules.at(-1);
      const parents = (last !== undefined && (rest.length === 0 || isGuess) ? modules.slice(0, -1) : modules).flatMap(
        asParent,
      );
      if (last === undefined) return [];
      if (star >= 0 && rest.length === 0) {
        return [...modules.flatMap(asParent), ...this.#computedIn(last, parts.slice(star), isGuess)];
      }
      if (isGuess) {
        return last.endsWith(".py")
          ? [...parents, { kind: "module", path: last, name: rest.join(".") || undefined }]
          : [];
      }
      if (rest.length > 0) return [...parents, ...this.#notFound(last, rest)];
      const submodules = names?.split(",").flatMap((name) => this.child(last, name)) ?? [];
      return [
        ...parents,
        { kind: "module", path: last },
        ...submodules.flatMap((child) => "path" in child ? asParent(child.path) : []),
      ];
    });
    if (isGuess || level > 0) return targets;
    const isSurelyOurs = usable.some(({ modules }) => modules.some((path) => path.endsWith(".py"))) &&
      this.#isOnPath(parts[0], from);
    if (STANDARD_LIBRARY.has(parts[0])) return [...targets, { kind: "outside", module: dotted }];
    return isSurelyOurs ? targets : [...targets, { kind: "outside", package: `pypi:${parts[0]}`, module: dotted }];
  }

  /** Every root that surely is on the path and has the name; failing those, every folder that has it. */
  #rootsFor(name: string, from: string, isGuess: boolean): string[] {
    const near = [...this.#nearRoots(folderOf(from))].filter((root) =>
      this.#moduleAt(joinPaths(root, name)) !== undefined
    );
    if (STANDARD_LIBRARY.has(name)) {
      return near.filter((root) => this.#moduleAt(joinPaths(root, name))!.endsWith(".py"));
    }
    if (this.#isOnPath(name, from)) return near;
    // "tree.line" is more often a key than a name in some script `tree.py` far away.
    const far = (this.#holders.get(name) ?? []).filter((root) => !isGuess || this.#isPackage(joinPaths(root, name)));
    return [...new Set([...near, ...far])];
  }

  #isOnPath(name: string, from: string): boolean {
    return [...this.#nearRoots(folderOf(from))].some((root) => this.#moduleAt(joinPaths(root, name))?.endsWith(".py"));
  }

  /** A script's folder, what pytest puts on the path for a test and its `conftest.py` files, and the projects' roots. */
  #nearRoots(folder: string): Set<string> {
    return remember(this.#roots, folder, () => {
      const above = foldersAbove(joinPaths(folder, "file"));
      const configured = above.flatMap((each) => this.projects.get(each)?.roots ?? []);
      return new Set([...above.filter((each) => !this.#isPackage(each)), ...configured, ...this.#addedRoots]);
    });
  }

  #walk(root: string, parts: readonly string[]): Walk {
    const modules: string[] = [];
    let folder = root;
    for (const part of parts) {
      const module = modules.at(-1)?.endsWith(".py") && nameOf(modules.at(-1)!) !== "__init__.py"
        ? undefined
        : this.#moduleAt(joinPaths(folder, part));
      if (module === undefined) break;
      modules.push(module);
      folder = joinPaths(folder, part);
    }
    return { modules, rest: parts.slice(modules.length) };
  }

  #walkRelative(from: string, level: number, parts: readonly string[]): Walk {
    const base = joinPaths(folderOf(from), "../".repeat(level - 1));
    const { modules, rest } = this.#walk(base, parts);
    return { modules: [this.#isPackage(base) ? joinPaths(base, "__init__.py") : base, ...modules], rest };
  }

  /** The packages that hold a file, outermost first. Loading it loads them. */
  packagesOf(path: string): string[] {
    const inits: string[] = [];
    for (const folder of foldersAbove(path)) {
      if (!this.#isPackage(folder)) break;
      inits.unshift(joinPaths(folder, "__init__.py"));
    }
    return inits.filter((init) => init !== path);
  }

  /** The modules in a package whose names fit, such as `locale_*`. A computed part may hold dots. */
  #computedIn(module: string, parts: readonly string[], isGuess: boolean): Target[] {
    if (module.endsWith(".py") && nameOf(module) !== "__init__.py") {
      return [{ kind: "module", path: module, name: isGuess ? parts[0].replace(/\*.*\*/, "*") : undefined }];
    }
    const folder = module.endsWith(".py") ? folderOf(module) : module;
    // A string such as "shop.%s" is as often a key or a logger's name as a module's, so a guess must say more.
    if (isGuess && parts.length === 1 && parts[0] === "*" && this.packagesOf(module).length === 0) return [];
    const [prefix] = parts[0].split("*");
    return this.files.sources.filter((path) =>
      isUnder(path, folder) && path !== module && path.startsWith(joinPaths(folder, prefix)) &&
      !/^(test_|conftest)/.test(nameOf(path))
    )
      .map((path) => ({ kind: "module", path }));
  }

  #computedTopLevel(parts: readonly string[]): Target[] {
    const literal = parts.findLast((part) => !part.includes("*"));
    const [prefix] = parts[0].split("*");
    if (literal === undefined && prefix === "") {
      return [ANY_MODULE, ...parts.length > 1 ? [ANY_SUBMODULE] : []].map((name) => ({
        kind: "outside",
        package: name,
      }));
    }
    return this.files.sources.filter((path) => {
      const segments = path.slice(0, -3).split("/");
      return segments.some((segment) => segment.startsWith(prefix)) &&
        (literal === undefined || segments.includes(literal));
    }).map((path) => ({ kind: "module", path }));
  }

  /** A module of ours with no source is generated, or is built from another language. */
  #notFound(parent: string, rest: readonly string[]): Target[] {
    if (parent.endsWith(".py") && nameOf(parent) !== "__init__.py") {
      return [{ kind: "module", path: parent, name: rest.join(".") }];
    }
    const path = joinPaths(parent.endsWith(".py") ? folderOf(parent) : parent, ...rest);
    // `frameworks/native_modules.ts` listens to this dependency.
    return [
      { kind: "missing", path },
      ...path.endsWith("version") ? [] : [{ kind: "outside" as const, package: NATIVE_MODULE }],
    ];
  }

  #scripts(path: string, from: string): Target[] {
    const tail = joinPaths(path).replace(/^(\.\.\/)+/, "");
    const exact = [joinPaths(folderOf(from), path), ...path.startsWith("./") ? [] : [tail]].filter((each) =>
      this.files.has(each)
    );
    const fitting = (this.#byName.get(nameOf(path)) ?? []).filter((each) => `/${each}`.endsWith(`/${tail}`));
    const isCommon = !path.includes("/") &&
      (fitting.length > MAX_NAMESAKES || /^(__init__|setup|conftest)\.py$/.test(path));
    const found = isCommon
      ? exact.filter((each) => !/^(__init__|setup|conftest)\.py$/.test(nameOf(each)))
      : path.startsWith("./") && exact.length > 0
      ? exact
      : [...exact, ...fitting];
    // A bare "app.py" means a script, and a module inside a package is one only if it says so.
    const isScript = (each: string): boolean =>
      path.includes("/") || this.files.declares(each).includes("main") ||
      !foldersAbove(each).some((folder) => this.#isPackage(folder));
    return [...new Set(found)].filter((each) => each !== from && isScript(each)).map((each) => ({
      kind: "module",
      path: each,
    }));
  }

  #moduleAt(path: string): string | undefined {
    if (this.#isPackage(path)) return `${path}/__init__.py`;
    return this.files.has(`${path}.py`) ? `${path}.py` : this.#folders.has(path) ? path : undefined;
  }

  #isPackage(folder: string): boolean {
    return this.files.has(folder === "" ? "__init__.py" : `${folder}/__init__.py`);
  }
}

function asParent(path: string): Target[] {
  return path.endsWith(".py") ? [{ kind: "parent", path }] : [];
}

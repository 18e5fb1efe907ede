import { isBuiltin } from "node:module";
import { remember } from "../../../model/collections.ts";
import { folderOf, foldersAbove, isUnder, joinPaths, nameOf } from "../../../model/paths.ts";
import { escapeGlob, globMatcher } from "../../glob_matcher.ts";
import type { Target } from "../../language.ts";
import { GUESS } from "../../opaque_facts.ts";
import { at, entriesOf, repositoryPath, ROOT, stringsOf } from "../config/config_value.ts";
import type { Surroundings } from "../runners/test_suite.ts";
import {
  AUTO_IMPORTS,
  COMMAND,
  GLOB,
  JSX_RUNTIME,
  MOCK,
  PATH,
  PATTERN,
  SCRIPT_EXTENSION,
  SELF,
} from "../specifiers.ts";
import { applyAlias } from "./alias.ts";
import { CommandTargets } from "./command_targets.ts";
import { FIXTURE_FOLDER } from "./file_tree.ts";
import { guessPath } from "./guess_path.ts";
import { type Layout, modules } from "./layout.ts";
import { mappedTargets, splitSpecifier } from "./packages.ts";

/** Files that import source, in a syntax that we do not read. */
const UNREAD_MODULES = /\.(?:mdx|astro|coffee|marko|riot|gjs|gts|civet|res)$/;
/** What no package can be called, so only a plug-in or an alias can answer for it. */
const VIRTUAL = /^(?:virtual:|\0|[~$#]|@\/|\/@)/;

/** What the resolver needs beyond the layout of files. */
export interface ResolverSettings {
  /** How each runner's projects, and each framework, change resolution. */
  readonly surroundings: readonly Surroundings[];
  readonly tests: ReadonlySet<string>;
  /** The import maps that a `deno.json` names, by its path. */
  readonly importMaps: ReadonlyMap<string, { readonly folder: string; readonly value: unknown }>;
  /** The specifiers that each script that is not source may lead to. */
  readonly executables: ReadonlyMap<string, readonly string[]>;
  /** The group that a framework puts in scope of each file under a folder. */
  readonly autoImports: ReadonlyMap<string, string>;
}

/** Resolves specifiers as Node, TypeScript, Vite, Jest and Deno would, and keeps the candidates of all. */
export class Resolver {
  readonly #commands: CommandTargets;
  readonly #layout: Layout;
  readonly #settings: ResolverSettings;
  readonly #known = new Map<string, Target[]>();
  readonly #hasMocks: boolean;

  constructor(layout: Layout, settings: ResolverSettings) {
    this.#layout = layout;
    this.#settings = settings;
    this.#commands = new CommandTargets(layout, settings.executables);
    this.#hasMocks = layout.files.sources.some((path) => path.includes("__mocks__/"));
  }

  resolve(specifier: string, from: string): readonly Target[] {
    if (specifier === SELF) return modules([from]);
    return remember(this.#known, `${folderOf(from)}\0${specifier}`, () => {
      const targets = this.#special(specifier, from) ?? this.#module(specifier, from);
      const found = new Map<string, Target>();
      const add = (target: Target) => {
        const key = Object.values(target).join("\0");
        if (found.has(key)) return;
        found.set(key, target);
        if (target.kind === "module") this.#hiddenImports(target.path).forEach(add);
      };
      targets.forEach(add);
      return [...found.values()];
    });
  }

  /** What a file that is not source imports. */
  #hiddenImports(path: string): Target[] {
    if (UNREAD_MODULES.test(path)) return [this.#anythingAround(path)];
    return (this.#settings.executables.get(path) ?? []).flatMap((specifier) => this.#special(specifier, path) ?? []);
  }

  #anythingAround(path: string): Target {
    return { kind: "anything", under: this.#layout.packages.rootOf(folderOf(path)) };
  }

  #special(specifier: string, from: string): Target[] | undefined {
    const after = (prefix: string) => specifier.slice(prefix.length);
    if (specifier.startsWith(GUESS)) {
      // Unparsed source offers every word in it.
      const text = after(GUESS);
      const mayBeModule = /[/@~#$]/.test(text) || this.#layout.packages.named(text).length > 0 || /^\.\.?$/.test(text);
      return mayBeModule ? this.#module(text, from).filter(({ kind }) => kind === "module") : [];
    }
    if (specifier[0] !== "<") return undefined;
    if (specifier.startsWith(PATH)) return guessPath(after(PATH), from, this.#layout, this.#settings);
    if (specifier.startsWith(COMMAND)) return this.#commands.of(after(COMMAND), folderOf(from));
    if (specifier.startsWith(PATTERN)) return this.#pattern(after(PATTERN), from);
    if (specifier.startsWith(GLOB)) return this.#glob(after(GLOB), from);
    if (specifier.startsWith(MOCK)) return this.#mocks(after(MOCK), from);
    if (specifier === JSX_RUNTIME) return this.#jsxRuntime(from);
    if (specifier !== AUTO_IMPORTS) return undefined;
    return foldersAbove(from).flatMap((folder) => this.#settings.autoImports.get(folder) ?? [])
      .map((label) => ({ kind: "group", label }));
  }

  #module(specifier: string, from: string): Target[] {
    const request = specifier.replace(/^(?:[\w-]+-loader[^!]*!|!)+|(?<=.)\?.*$/g, "");
    const aliased = this.#aliased(request, from).flatMap((place) =>
      place.startsWith(ROOT) ? this.#path(repositoryPath("", place)) : this.#plain(place, from, false)
    );
    const plain = this.#plain(request, from, aliased.some(({ kind }) => kind === "module"));
    // Jest applies a mock of a package, or of a plain name, without being asked.
    return [...aliased, ...plain, ...request[0] === "." ? [] : this.#rootMocks(request, from)];
  }

  /** What the runners' aliases make of a specifier: absolute paths, or other specifiers. */
  #aliased(specifier: string, from: string): string[] {
    const apply = (all: readonly Surroundings[]) =>
      all.flatMap(({ aliases }) => aliases.flatMap((alias) => applyAlias(alias, specifier)));
    const { surroundings } = this.#settings;
    const own = apply(surroundings.filter(({ folder }) => isUnder(from, folder)));
    // A file may be loaded by the tests of another package, with their aliases.
    return own.length > 0 ? own : apply(surroundings);
  }

  /** Resolution without aliases. When one has answered, only a relative path is still a candidate. */
  #plain(specifier: string, from: string, isAnswered: boolean): Target[] {
    if (/^\.\.?(?:\/|$)/.test(specifier)) return this.#path(joinPaths(folderOf(from), specifier));
    if (/^(?:node|bun|cloudflare|data|https?):/.test(specifier)) return [{ kind: "outside" }];
    const [name, subpath] = splitSpecifier(specifier);
    const outside: Target = isBuiltin(specifier) ? { kind: "outside" } : { kind: "outside", package: `npm:${name}` };
    const { packages } = this.#layout;
    const isDeclared = packages.declares(folderOf(from), name);
    const configured = this.#configured(specifier, from);
    if (configured.length > 0 || isAnswered) {
      return isDeclared && packages.named(name).length === 0 ? [...configured, outside] : configured;
    }
    if (/^(?:npm|jsr):/.test(specifier)) return [registryPackage(specifier)];
    if (isBuiltin(specifier)) return [outside];

    const inRepository = this.#packagesNamed(name, from).flatMap((found): Target[] => {
      const entries = this.#layout.entriesOf(found, subpath);
      return entries.length > 0 ? modules(entries) : [{ kind: "anything", under: found.folder }];
    });
    if (inRepository.length > 0) return inRepository;
    if (isDeclared || packages.declares(folderOf(from), `@types/${name}`)) return [outside];
    const around = this.#settings.surroundings.filter(({ folder }) => isUnder(from, folder));
    if (around.some(({ provided }) => provided?.test(specifier))) return [{ kind: "outside" }];
    const isInstalled = packages.own.some(({ dependencies }) => dependencies.has(name));
    if (isInstalled) return [outside];
    if (VIRTUAL.test(specifier) || around.some(({ hasUnknownAliases }) => hasUnknownAliases)) {
      return [outside, this.#anythingAround(from)];
    }
    // `NODE_PATH`, or some other setting out of our sight, may make a package's own folders importable.
    const root = packages.rootOf(folderOf(from));
    const local = ["", "src", "lib", "app"].flatMap((folder) =>
      this.#layout.tree.modulesAt(joinPaths(root, folder, specifier))
    );
    return [...modules(local), outside];
  }

  #packagesNamed(name: string, from: string) {
    const { packages } = this.#layout;
    const linked = packages.around(folderOf(from)).flatMap(({ folder, dependencies }) => {
      const [, path, other] =
        /^(?:(?:file|link|portal):(.*)|workspace:(@?[^@*^~.][^@]*)@)/.exec(dependencies.get(name) ?? "") ?? [];
      return path ? packages.in(joinPaths(folder, path)) : other ? packages.named(other) : [];
    });
    if (linked.length > 0) return linked;
    const named = packages.named(name);
    const own = named.filter((found) => packages.own.includes(found));
    // A sample that bears a dependency's name only answers to its own files.
    return own.length > 0 || packages.declares(folderOf(from), name) && !FIXTURE_FOLDER.test(from) ? own : named;
  }

  /** What `imports`, import maps, `paths` and module folders make of a bare specifier. */
  #configured(specifier: string, from: string): Target[] {
    const layout = this.#layout;
    for (const found of layout.packages.around(folderOf(from))) {
      const { folder, value } = this.#settings.importMaps.get(found.path) ??
        { folder: found.folder, value: found.manifest };
      const maps = [at(value, "imports"), ...entriesOf(at(value, "scopes")).map(([, scope]) => scope)];
      const [name, subpath] = splitSpecifier(specifier);
      const mapped = maps.flatMap((map) => [
        ...mappedTargets(map, specifier),
        // Deno lets a package's entry stand for its subpaths.
        ...subpath === "." ? [] : mappedTargets(map, name).filter((target) => /^(?:npm|jsr):/.test(target)),
      ]);
      const targets = mapped.flatMap((target): Target[] => {
        if (target.startsWith(".")) return this.#path(joinPaths(folder, target));
        if (/^(?:npm|jsr):/.test(target)) return [registryPackage(target)];
        const file = layout.locate(target, from);
        return file === undefined
          ? [{ kind: "outside", package: `npm:${splitSpecifier(target)[0]}` }]
          : modules([file]);
      });
      if (targets.length > 0) return targets;
    }
    const existing = (places: readonly string[]) => modules(places.flatMap((place) => layout.sourcesAt(place)));
    for (const level of layout.tsconfigs.levelsAbove(from)) {
      const found = existing(level.flatMap((config) => config.places(specifier)));
      if (found.length > 0) return found;
    }
    const roots = this.#settings.surroundings.filter(({ folder }) => isUnder(from, folder))
      .flatMap(({ folder, moduleFolders }) =>
        specifier[0] === "/" ? [folder, joinPaths(folder, "public")] : moduleFolders ?? []
      );
    return existing(roots.map((root) => joinPaths(root, specifier)));
  }

  #path(path: string): Target[] {
    const found = this.#layout.sourcesAt(path);
    if (found.length > 0) return modules(found);
    const builder = this.#layout.builderOf(path);
    return [{ kind: "missing", path }, ...builder === undefined ? [] : [{ kind: "anything", under: builder } as const]];
  }

  /** Where a pattern or a glob starts, after aliases. */
  #bases(pattern: string, from: string): string[] {
    if (pattern.startsWith(".")) return [joinPaths(folderOf(from), pattern)];
    const { packages, tsconfigs } = this.#layout;
    const root = packages.rootOf(folderOf(from));
    const [name, subpath] = splitSpecifier(pattern);
    return [
      ...this.#aliased(pattern, from).filter((place) => place.startsWith(ROOT)).map((place) =>
        repositoryPath("", place)
      ),
      ...tsconfigs.levelsAbove(from).flat().flatMap((config) => config.places(pattern)),
      ...packages.in(root).flatMap(({ manifest }) => mappedTargets(manifest.imports, pattern)).map((path) =>
        joinPaths(root, path)
      ),
      ...packages.named(name).flatMap(({ folder }) => [joinPaths(folder, subpath), joinPaths(folder, "src", subpath)]),
      joinPaths(root, pattern),
    ];
  }

  #pattern(pattern: string, from: string): Target[] {
    const { tree, packages } = this.#layout;
    if (pattern.startsWith("*")) {
      const fitting = /\/.*\p{L}/u.test(pattern.replace(SCRIPT_EXTENSION, "")) ? tree.fitting(pattern) : [];
      return fitting.length > 0 ? modules(fitting) : [this.#anythingAround(from)];
    }
    const files = this.#bases(pattern, from).flatMap((base): Target[] => {
      const fitting = tree.fitting(base).filter((path) =>
        !this.#settings.tests.has(path) || /test|spec/.test(nameOf(base))
      );
      const builder = fitting.length > 0 ? undefined : this.#layout.builderOf(base);
      return builder === undefined ? modules(fitting) : [{ kind: "anything", under: builder }];
    });
    const [name, subpath] = splitSpecifier(pattern);
    if (!name.includes("*")) {
      return pattern[0] === "." ? files : [...files, { kind: "outside", package: `npm:${name}` }];
    }
    // `plugin-${name}` may be any package that starts so.
    const fits = globMatcher([name]);
    const declared = packages.around(folderOf(from)).flatMap(({ dependencies }) => [...dependencies.keys()]);
    const names = [...declared, ...packages.own.flatMap(({ manifest }) => stringsOf(manifest.name))].filter((n) =>
      fits(n)
    );
    return [...files, ...names.flatMap((found) => this.#module(found + subpath.slice(1), from))];
  }

  #glob(glob: string, from: string): Target[] {
    if (glob.startsWith("!")) return [];
    const folder = folderOf(from);
    const globs = glob.startsWith(".") ? [joinPaths(escapeGlob(folder), glob)] : this.#bases(glob, from);
    const fits = globMatcher(globs);
    return modules(this.#layout.files.paths.filter((path) => fits(path)));
  }

  #mocks(specifier: string, from: string): Target[] {
    if (!this.#hasMocks) return [];
    const beside = this.#module(specifier, from).flatMap((target) =>
      target.kind === "module"
        ? this.#layout.tree.modulesAt(
          joinPaths(folderOf(target.path), "__mocks__", nameOf(target.path).replace(/\.\w+$/, "")),
        )
        : []
    );
    return [...modules(beside), ...this.#rootMocks(specifier, from)];
  }

  #rootMocks(specifier: string, from: string): Target[] {
    if (!this.#hasMocks || specifier.startsWith(".")) return [];
    const roots = this.#settings.surroundings.flatMap(({ folder, mockFolders }) =>
      mockFolders ?? (isUnder(from, folder) ? [joinPaths(folder, "__mocks__")] : [])
    );
    return modules(
      roots.flatMap((root) => this.#layout.tree.modulesAt(joinPaths(root, specifier.replace(/^node:/, "")))),
    );
  }

  #jsxRuntime(from: string): Target[] {
    const { tsconfigs, packages } = this.#layout;
    const around = this.#settings.surroundings.filter(({ folder }) => isUnder(from, folder));
    const sources = [
      ...around.flatMap(({ jsxSources }) => jsxSources ?? []),
      ...(tsconfigs.levelsAbove(from)[0] ?? []).flatMap((config) => stringsOf(config.option("jsxImportSource"))),
      ...packages.around(folderOf(from)).flatMap(({ manifest }) =>
        stringsOf(at(manifest, "compilerOptions", "jsxImportSource"))
      ),
      ...["react", "preact", "solid-js", "vue"].filter((name) => packages.declares(folderOf(from), name)),
    ];
    return [...new Set(sources)].flatMap((source) => [`${source}/jsx-runtime`, `${source}/jsx-dev-runtime`]).flatMap((
      runtime,
    ) => [
      ...this.#module(runtime, from),
      // Vite falls back on its root.
      ...runtime.startsWith(".") ? around.flatMap(({ folder }) => this.#path(joinPaths(folder, runtime))) : [],
    ]).filter(({ kind }) => kind === "module" || kind === "outside");
  }
}

/** `npm:name@1/sub` or `jsr:@scope/name@1` as a dependency. */
function registryPackage(specifier: string): Target {
  const [, registry, name] = /^(npm|jsr):\/?(@?[^@/]*(?:(?<=@[^@/]*)\/[^@/]*)?)/.exec(specifier)!;
  return {
    kind: "outside",
    package: registry === "npm" ? `npm:${name}` : `npm:@jsr/${name.slice(1).replace("/", "__")}`,
  };
}

// What application frameworks do by convention: aliases, names in scope without an import, and routes from files.

import { joinPaths, relativePath } from "../../../model/paths.ts";
import type { ProjectEdge } from "../../language.ts";
import { at, entriesOf, ROOT, stringsOf } from "../config/config_value.ts";
import { configIn } from "../runners/discovery.ts";
import type { Alias } from "./alias.ts";
import type { Discovery, Surroundings } from "../runners/test_suite.ts";
import { REQUEST_SIGNAL } from "../specifiers.ts";

interface Framework {
  /** Any of these among a package's dependencies. */
  readonly packages: readonly string[];
  /** The folders that each alias may stand for. */
  readonly aliases?: Readonly<Record<string, readonly string[]>>;
  /** Its configuration file, and the keys of more aliases in it. */
  readonly moreAliases?: readonly [stem: string, ...keys: string[]];
  readonly provided?: RegExp;
  readonly hasUnknownAliases?: true;
  /** The files, from the package's folder, that it serves without anything importing them. */
  readonly routes?: RegExp;
  /** The files whose exports, and the components whose names, are in every file's scope. */
  readonly autoImported?: RegExp;
  readonly autoComponents?: RegExp;
}

const FRAMEWORKS: readonly Framework[] = [
  { packages: ["next"], routes: /^(?:src\/)?(?:app\/|pages\/|(?:middleware|proxy|instrumentation)\.)/ },
  {
    packages: ["nuxt"],
    aliases: { "~": ["", "app", "src"], "@": ["", "app", "src"], "~~": [""], "@@": [""], "#shared": ["shared"] },
    moreAliases: ["nuxt.config", "alias"],
    provided: /^#app\b/,
    routes: /^(?:app\/|src\/)?(?:(?:pages|layouts|middleware|plugins|server)\/|(?:app|error)\.vue$)/,
    autoImported: /^(?:app\/|src\/|server\/|shared\/)?(?:composables|utils|stores)\//,
    autoComponents: /^(?:app\/|src\/)?components\/(.*)\.\w+$/,
  },
  {
    packages: ["@sveltejs/kit"],
    aliases: { $lib: ["src/lib"] },
    moreAliases: ["svelte.config", "kit", "alias"],
    provided: /^\$(?:app\/|env\/|service-worker$)/,
    routes: /^src\/(?:routes\/|params\/|hooks\.)/,
  },
  { packages: ["@remix-run/dev", "@react-router/dev"], routes: /^app\/(?:routes[/.]|root\.|entry\.)/ },
  { packages: ["babel-plugin-module-resolver", "module-alias", "mochapack"], hasUnknownAliases: true },
  { packages: ["unplugin-auto-import"], autoImported: /^(?:src\/)?(?:composables|hooks|utils|stores?)\// },
  { packages: ["unplugin-vue-components"], autoComponents: /^src\/components\/(.*)\.\w+$/ },
];

export interface Conventions {
  readonly surroundings: Surroundings[];
  readonly edges: ProjectEdge[];
  readonly groups: Map<string, string[]>;
  /** The label of the group that is in scope under each folder. */
  readonly autoImports: Map<string, string>;
}

export async function conventionsOf({ layout, reader }: Discovery, tests: ReadonlySet<string>): Promise<Conventions> {
  const conventions: Conventions = { surroundings: [], edges: [], groups: new Map(), autoImports: new Map() };
  for (const { folder, dependencies } of layout.packages.own) {
    for (const framework of FRAMEWORKS.filter(({ packages }) => packages.some((name) => dependencies.has(name)))) {
      const { provided, hasUnknownAliases } = framework;
      const [stem, ...keys] = framework.moreAliases ?? [];
      const config = stem === undefined ? undefined : configIn(layout, folder, [stem]);
      const more = config === undefined ? [] : entriesOf(at((await reader.read(config)).value, ...keys));
      const aliases = [...Object.entries(framework.aliases ?? {}), ...more].flatMap(([find, places]): Alias[] =>
        stringsOf(places).map((place) => place.replace(/\/\*$/, "")).map((place) => ({
          find: find.replace(/\/\*$/, ""),
          replacement: place.startsWith(ROOT) ? place : `${ROOT}/${joinPaths(folder, place)}`,
        }))
      );
      conventions.surroundings.push({ folder, aliases, provided, hasUnknownAliases, mockFolders: [] });

      const label = `js:auto:${folder}`;
      for (const path of layout.tree.scriptsUnder(folder).filter((path) => !tests.has(path))) {
        const inside = relativePath(folder, path);
        if (framework.routes?.test(inside)) {
          conventions.edges.push({ from: { signal: REQUEST_SIGNAL }, to: { whole: path } });
        }
        if (framework.autoImported?.test(inside)) {
          conventions.groups.set(label, [...conventions.groups.get(label) ?? [], path]);
          conventions.autoImports.set(folder, label);
        }
        const component = framework.autoComponents?.exec(inside)?.[1];
        for (const member of componentNames(component)) {
          conventions.edges.push({ from: { member }, to: { whole: path } });
        }
      }
    }
  }
  return conventions;
}

/** `base/date-picker` is `<DatePicker>` or `<BaseDatePicker>` in a template. */
function componentNames(path: string | undefined): string[] {
  const parts = (path?.replace(/\/index$|\.(?:client|server)$/, "").split("/") ?? [])
    .map((part) => part.replace(/(?:^|[-_.])(.)/g, (_, letter) => letter.toUpperCase()));
  return parts.map((_, start) => parts.slice(start).join(""));
}

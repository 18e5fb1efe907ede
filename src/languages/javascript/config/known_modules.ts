// The little of Node and of the runners' packages that configuration is commonly built from.

import { posix } from "node:path";
import { folderOf } from "../../../model/paths.ts";
import { type ConfigObject, either, isObject, merged, OPEN, optionsOf, ROOT, UNKNOWN } from "./config_value.ts";

export const VITEST_INCLUDE = ["**/*.{test,spec}.?(c|m)[jt]s?(x)"];
export const VITEST_EXCLUDE = ["**/node_modules/**", "**/.git/**"];

/** A function of strings, which gives nothing known unless all of them are. */
function ofStrings(compute: (...texts: string[]) => unknown): (...values: unknown[]) => unknown {
  const apply = (...values: unknown[]): unknown => {
    const split = values.findIndex((value) => optionsOf(value).length > 1);
    if (split >= 0) return either(optionsOf(values[split]).map((option) => apply(...values.with(split, option))));
    return values.every((value) => typeof value === "string") ? compute(...values as string[]) : UNKNOWN;
  };
  return apply;
}

/** A configuration may be a function that gives one. */
export function settled(config: unknown): unknown {
  return either(optionsOf(config).map((option) => typeof option === "function" ? option(UNKNOWN) : option));
}

function open(members: ConfigObject): ConfigObject {
  const module: ConfigObject = { ...members, [OPEN]: true };
  module.default = module;
  return module;
}

/** What the package `specifier` exports, for a file in `folder`. */
export function knownModule(specifier: string, folder: string): unknown {
  const same = ofStrings((text) => text);
  if (/^(?:node:)?path(?:\/posix)?$|^pathe$/.test(specifier)) {
    const path = open({
      join: ofStrings(posix.join),
      resolve: ofStrings((...parts) => posix.resolve(`${ROOT}/${folder}`, ...parts)),
      dirname: ofStrings(posix.dirname),
      basename: ofStrings(posix.basename),
      normalize: ofStrings(posix.normalize),
      sep: "/",
    });
    return Object.assign(path, { posix: path });
  }
  if (/^(?:node:)?url$/.test(specifier)) return open({ fileURLToPath: same, pathToFileURL: same, URL: resolveUrl });
  if (!/^(?:vite|vitest\/config|jest|jest-config|@playwright\/.*|@nuxt\/test-utils\/config)$/.test(specifier)) {
    return UNKNOWN;
  }
  const define = (...configs: unknown[]) => configs.map(settled).reduce(merged, undefined);
  return open({
    ...Object.fromEntries(
      ["defineConfig", "defineProject", "defineWorkspace", "defineVitestConfig", "defineVitestProject"]
        .map((name) => [name, define]),
    ),
    mergeConfig: (base: unknown, override: unknown) => define(base, override),
    configDefaults: open({ include: VITEST_INCLUDE, exclude: VITEST_EXCLUDE }),
    defaultInclude: VITEST_INCLUDE,
    defaultExclude: VITEST_EXCLUDE,
  });
}

// A URL is kept as its path.
const resolveUrl = ofStrings((path, base = "/") => {
  const resolved = posix.resolve(base.endsWith("/") ? base : posix.dirname(base), path);
  return /(?:^|\/)\.{0,2}$/.test(path) ? `${resolved}/` : resolved;
});

/** The global names that the file at `path` sees, but for `require` and `module`. */
export function knownGlobals(path: string): ConfigObject {
  const folder = posix.join(ROOT, folderOf(path));
  const file = `${ROOT}/${path}`;
  const closed = (compute: (object: ConfigObject) => unknown[]) => (value: unknown) =>
    isObject(value) ? [...compute(value), ...value[OPEN] ? [UNKNOWN] : []] : UNKNOWN;
  return {
    undefined: undefined,
    __dirname: folder,
    __filename: file,
    "import.meta": open({ url: file, filename: file, dirname: folder }),
    process: open({ cwd: () => folder }),
    URL: resolveUrl,
    RegExp: ofStrings((source, flags) => new RegExp(source, flags)),
    Promise: open({ resolve: (value: unknown) => value }),
    Object: open({
      freeze: (value: unknown) => value,
      keys: closed(Object.keys),
      values: closed(Object.values),
      entries: closed(Object.entries),
      assign: (target: unknown, ...sources: unknown[]) =>
        isObject(target) ? sources.reduce<ConfigObject>(spreadInto, target) : UNKNOWN,
      fromEntries: (entries: unknown) =>
        (Array.isArray(entries) ? entries : [UNKNOWN]).reduce<ConfigObject>(
          (object, entry) => spreadInto(object, typeof entry?.[0] === "string" ? { [entry[0]]: entry[1] } : UNKNOWN),
          {},
        ),
    }),
  };
}

/** `{ ...target, ...source }`, in place. */
export function spreadInto(target: ConfigObject, source: unknown): ConfigObject {
  const options = optionsOf(source);
  if (options.some((option) => option === UNKNOWN || (isObject(option) && option[OPEN]))) target[OPEN] = true;
  for (const key of new Set(options.flatMap((option) => isObject(option) ? Object.keys(option) : []))) {
    if (key === "__proto__") continue;
    target[key] = either(options.map((option) => isObject(option) && key in option ? option[key] : target[key]));
  }
  return target;
}

/** The member `key` of a string or a list, for the few methods that have no effect beyond it. */
export function builtInMember(holder: string | unknown[], key: string): unknown {
  if (typeof holder === "string") {
    if (key === "pathname" || key === "href") return holder;
    if (key === "toString") return () => holder;
    return key === "replace" || key === "replaceAll"
      ? (find: unknown, text: unknown) =>
        typeof text === "string" && (typeof find === "string" || find instanceof RegExp)
          ? holder[key](find, text)
          : UNKNOWN
      : UNKNOWN;
  }
  const map = (transform: unknown) =>
    holder.map((item, index) => item === UNKNOWN || typeof transform !== "function" ? UNKNOWN : transform(item, index));
  switch (key) {
    case "map":
    case "forEach":
      return map;
    case "flatMap":
      return (transform: unknown) => map(transform).flat();
    case "concat":
      return (...lists: unknown[]) => holder.concat(...lists);
    case "filter":
      return () => holder.map((item) => either([item, undefined]));
    case "push":
    case "unshift":
      // The call may be in a branch that is not taken.
      return (...items: unknown[]) => holder.push(...items.map((item) => either([item, undefined])));
    case "join":
      return (separator: unknown = ",") => ofStrings((glue, ...texts) => texts.join(glue))(separator, ...holder);
    default:
      return /^\d+$/.test(key) && !holder.includes(UNKNOWN) ? holder[Number(key)] : UNKNOWN;
  }
}

export const concatenate = ofStrings((...texts) => texts.join(""));

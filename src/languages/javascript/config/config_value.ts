// What configuration evaluates to: JSON, regular expressions and functions, and what stands for doubt.

import { joinPaths } from "../../../model/paths.ts";

/** A value that only running the code would give. */
export const UNKNOWN: unique symbol = Symbol("unknown");
/** Marks an object that may have more keys than are known. */
export const OPEN: unique symbol = Symbol("open");
/** Stands for the repository's absolute path. */
export const ROOT = "/<root>";

/** One of several values, chosen by something unknown such as the environment. */
export class Either {
  constructor(readonly options: readonly unknown[]) {}
}

export type ConfigObject = Record<string, unknown> & { [OPEN]?: true };

/** More alternatives than this are not worth telling apart. */
const MAX_OPTIONS = 16;

export function either(values: readonly unknown[]): unknown {
  const options = [...new Set(values.flatMap(optionsOf))];
  return options.length === 1 ? options[0] : options.length > MAX_OPTIONS ? UNKNOWN : new Either(options);
}

export function optionsOf(value: unknown): readonly unknown[] {
  return value instanceof Either ? value.options : [value];
}

export function isObject(value: unknown): value is ConfigObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Either) &&
    !(value instanceof RegExp);
}

/** The value at a path of keys. A key that an open object lacks is absent here: ask `isOpen` where that matters. */
export function at(value: unknown, ...keys: string[]): unknown {
  for (const key of keys) {
    value = either(
      optionsOf(value).map((option) =>
        option === UNKNOWN ? UNKNOWN : isObject(option) && Object.hasOwn(option, key) ? option[key] : undefined
      ),
    );
  }
  return value;
}

export function isOpen(value: unknown): boolean {
  return optionsOf(value).some((option) => option === UNKNOWN || (isObject(option) && option[OPEN] === true));
}

/** Every item that a value, a list or any alternative of them may hold, `UNKNOWN` included. */
export function itemsOf(value: unknown): unknown[] {
  return optionsOf(value).flatMap((option) => Array.isArray(option) ? option.flatMap(itemsOf) : option ?? []);
}

export function stringsOf(value: unknown): string[] {
  return itemsOf(value).filter((item) => typeof item === "string");
}

/** The items that are there whichever alternative holds. */
export function certainItemsOf(value: unknown): unknown[] {
  const [first, ...others] = optionsOf(value).map((option) =>
    Array.isArray(option) ? option.flatMap(certainItemsOf) : option === undefined || option === UNKNOWN ? [] : [option]
  );
  return first.filter((item) => others.every((items) => items.includes(item)));
}

export function entriesOf(value: unknown): [string, unknown][] {
  return optionsOf(value).flatMap((option) => isObject(option) ? Object.entries(option) : []);
}

/** Merges as Vite does: objects key by key, and lists end to end. */
export function merged(base: unknown, override: unknown): unknown {
  if (base === undefined || override === undefined) return override ?? base;
  if (base instanceof Either || override instanceof Either) {
    return either(optionsOf(base).flatMap((left) => optionsOf(override).map((right) => merged(left, right))));
  }
  if (Array.isArray(base) || Array.isArray(override)) return [base, override].flat();
  if (base === UNKNOWN && isObject(override)) return { ...override, [OPEN]: true };
  if (!isObject(base) || !(isObject(override) || override === UNKNOWN)) return override;
  if (override === UNKNOWN) return { ...base, [OPEN]: true };
  const result = { ...base, ...override };
  for (const key of Object.keys(override)) result[key] = merged(at(base, key), override[key]);
  return result;
}

/** A path from configuration, absolute or relative to `folder`, as a path in the repository. */
export function repositoryPath(folder: string, path: string): string {
  return path.startsWith(ROOT) ? joinPaths(path.slice(ROOT.length)) : joinPaths(folder, path);
}

import { type Table, tableOf } from "../../model/mapping.ts";
import { joinPaths, relativePath } from "../../model/paths.ts";
import { tablesOf, textOf, textsOf } from "./manifest.ts";

/** One crate of a package. */
export interface CargoTarget {
  readonly kind: "lib" | "bin" | "test" | "example" | "bench" | "build";
  readonly name: string;
  readonly root: string;
  /** `cargo test` runs it. */
  readonly isTested: boolean;
  readonly hasDoctests: boolean;
  /** Without one, it is a program that takes no filter. */
  readonly hasHarness: boolean;
  readonly features: readonly string[];
}

const FOLDERS = { bin: "src/bin", test: "tests", example: "examples", bench: "benches" } as const;
const AUTOMATIC = { bin: "autobins", test: "autotests", example: "autoexamples", bench: "autobenches" } as const;

/** The targets that a manifest states, and those that Cargo finds among the package's own `sources`. */
export function findTargets(
  manifest: Table,
  folder: string,
  sources: readonly string[],
  exists: (path: string) => boolean,
): CargoTarget[] {
  const settings = tableOf(manifest.package);
  const packageName = textOf(settings.name) ?? "";
  const targets: CargoTarget[] = [];
  const add = (kind: CargoTarget["kind"], name: string, path: string, table: Table = {}) => {
    const root = joinPaths(folder, path.replaceAll("\\", "/"));
    if (!exists(root)) return;
    targets.push({
      kind,
      name,
      root,
      isTested: table.test === true || (table.test !== false && /lib|bin|test/.test(kind)),
      hasDoctests: kind === "lib" && table.doctest !== false && isImportable(table),
      hasHarness: table.harness !== false,
      features: kind === "lib" ? [] : textsOf(table["required-features"]),
    });
  };

  const lib = tableOf(manifest.lib);
  if (manifest.lib || settings.autolib !== false) {
    add("lib", textOf(lib.name) ?? packageName.replaceAll("-", "_"), textOf(lib.path) ?? "src/lib.rs", lib);
  }
  if (settings.build !== false) add("build", "build", textOf(settings.build) ?? "build.rs");

  const paths = sources.map((source) => relativePath(folder, source));
  for (const kind of ["bin", "test", "example", "bench"] as const) {
    const pattern = new RegExp(`^${FOLDERS[kind]}/([^/.][^/]*?)(/main)?\\.rs$`);
    const found = new Map(
      paths.flatMap((path) => pattern.test(path) ? [[path.match(pattern)![1], path] as const] : []),
    );
    if (kind === "bin") found.set(packageName, found.get(packageName) ?? "src/main.rs");
    const stated = tablesOf(manifest[kind]);
    const taken = new Set<string>();
    for (const table of stated) {
      const name = textOf(table.name) ?? "";
      const path = textOf(table.path) ?? found.get(name) ?? (kind === "bin" ? "src/main.rs" : "");
      add(kind, name, path, table);
      taken.add(name).add(joinPaths(path));
    }
    // The first edition stops looking once a manifest states a target of the kind.
    if (!(settings[AUTOMATIC[kind]] ?? (stated.length === 0 || !isFirstEdition(manifest)))) continue;
    for (const [name, path] of found) if (!taken.has(name) && !taken.has(path)) add(kind, name, path);
  }
  return targets;
}

export function isFirstEdition(manifest: Table): boolean {
  return (tableOf(manifest.package).edition ?? "2015") === "2015";
}

function isImportable(lib: Table): boolean {
  const types = textsOf(lib["crate-type"]);
  return types.length === 0 || types.some((type) => /^(r?lib|proc-macro)$/.test(type));
}

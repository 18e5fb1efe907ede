import type { UnitList } from "./unit_list.ts";

/** Library calls that import what a file of settings names. */
const CONFIGURED_IMPORTS = /\b(dictConfig|fileConfig|import_string|instantiate)\(/;

const SERVED_APPLICATION = /= (\w+\.)?(Flask|Quart|FastAPI|Starlette|Litestar|Sanic|web\.Application)\(/;

/** The `declares` of a file that has been read, sorted. */
export function labelsOf({ file, declares, mayHoldTests }: UnitList, isBroken: boolean): string[] {
  const { imports } = file.imports;
  const packages = new Set(imports.map(({ specifier }) => specifier.split(/[.:]/, 1)[0]));
  // Tests may also be imported, or made by pytest-bdd from the scenarios of a file.
  const takesTests = packages.has("pytest_bdd") ||
    imports.some(({ star, bindings }) => star || bindings?.some(([name]) => /^[Tt]est|Tests?$/.test(name)));
  const labels = new Set([...declares, ...["pytest", "unittest", "django"].filter((name) => packages.has(name))]);
  if (CONFIGURED_IMPORTS.test(file.root.text)) labels.add("configures");
  if (SERVED_APPLICATION.test(file.root.text)) labels.add("application");
  if (imports.some(({ specifier }) => specifier === "*")) labels.add("imports any");
  if (!mayHoldTests && !takesTests && !isBroken) labels.add("no tests");
  return [...labels].sort();
}

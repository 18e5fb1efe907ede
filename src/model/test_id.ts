// A test's id is its file, then `::` and its id within the file. A whole file's id is its path.

export function testIdOf(path: string, idInFile?: string): string {
  return idInFile === undefined ? path : `${path}::${idInFile}`;
}

/** Splits an id, which may also be written `file:Class.name`. */
export function parseTestId(id: string): { path: string; idInFile?: string } {
  // The colon of a Windows drive separates nothing.
  const colon = id.indexOf(":", /^[a-z]:[\\/]/i.test(id) ? 2 : 0);
  if (colon < 0) return { path: id };
  const path = id.slice(0, colon);
  if (id[colon + 1] === ":") return { path, idInFile: id.slice(colon + 2) };
  const name = id.slice(colon + 1);
  if (!path.endsWith(".py")) return { path, idInFile: name };
  return { path, idInFile: name.replace(/^[^[]*/, (names) => names.replaceAll(".", "::")) };
}

/** The id of the function that a parametrised case such as `test_a[1]` belongs to. */
export function withoutParameters(id: string): string {
  return id.replace(/^(.*?\.py::[^[]*)\[.*\]$/s, "$1");
}

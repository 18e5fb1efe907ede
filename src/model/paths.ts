// Repository paths: relative to the root, with forward slashes. The root folder is "".

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** The last extension with its dot, or "" when the name has none. */
export function extensionOf(path: string): string {
  const dot = path.lastIndexOf(".");
  return dot > path.lastIndexOf("/") + 1 ? path.slice(dot) : "";
}

/** Joins and normalises. A result that leaves the repository starts with `..`, and so names no file. */
export function joinPaths(...parts: string[]): string {
  const segments: string[] = [];
  for (const segment of parts.join("/").split("/")) {
    if (segment === ".." && segments.length > 0 && segments.at(-1) !== "..") segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return segments.join("/");
}

/** Whether `path` lies inside `folder`, at any depth. */
export function isUnder(path: string, folder: string): boolean {
  return folder === "" || (path.startsWith(folder) && path[folder.length] === "/");
}

/** The folders that hold `path`, from the nearest to the root. */
export function foldersAbove(path: string): string[] {
  const folders = [folderOf(path)];
  while (folders.at(-1) !== "") folders.push(folderOf(folders.at(-1)!));
  return folders;
}

/** The deepest folder that holds all of these paths, of which there is at least one. */
export function commonFolder(paths: readonly string[]): string {
  return foldersAbove(paths[0]).find((folder) => paths.every((path) => isUnder(path, folder)))!;
}

/** `path` as seen from `folder`. */
export function relativePath(folder: string, path: string): string {
  if (isUnder(path, folder)) return folder === "" ? path : path.slice(folder.length + 1);
  const from = folder.split("/");
  const to = path === "" ? [] : path.split("/");
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  return [...from.slice(shared).map(() => ".."), ...to.slice(shared)].join("/");
}

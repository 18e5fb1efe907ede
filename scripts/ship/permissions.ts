/** The store of a repository whose root is the current folder, or up to five above it. */
export const STORE_PATHS: string = Array.from({ length: 6 }, (_, up) => `${"../".repeat(up)}.impactweave`).join(",");

/** Deno's flags for the product. In a checkout, workers must also read its `source` folder. */
export function permissionFlags(source?: string): string[] {
  const readable = source === undefined ? STORE_PATHS : `${STORE_PATHS},${source.replaceAll(",", ",,")}`;
  return ["--allow-run=git", `--allow-read=${readable}`, `--allow-write=${STORE_PATHS}`];
}

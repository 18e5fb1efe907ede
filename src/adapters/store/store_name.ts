export const STORE_NAME = ".impactweave";

/** The store is never part of a snapshot or a change, even where git tracks it. */
export function isInStore(path: string): boolean {
  return path === STORE_NAME || path.startsWith(`${STORE_NAME}/`);
}

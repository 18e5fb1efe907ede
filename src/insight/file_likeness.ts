import { folderOf, nameOf } from "../model/paths.ts";

/** The weight of an edge that rests on file names alone. */
export const FILENAME_WEIGHT = 0.2;

/** The weight of a test edge: the nearer the two files lie, the likelier that the test is about that code. */
export function edgeWeight(testPath: string, codePath: string): number {
  const [a, b] = [testPath, codePath].map((path) => path.split("/").slice(0, -1));
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  const depth = Math.max(a.length, b.length);
  return shared === depth ? 1 : shared >= depth / 2 ? 0.8 : shared >= 1 ? 0.6 : 0.4;
}

/** A file's name up to the first dot, less what marks it as a test. */
export function stemOf(path: string): string {
  return nameOf(path).split(".")[0].replace(/^test_|^Test(?=[A-Z])|(_test|_spec|Tests?|Spec)$/, "");
}

/** How well a test file's name fits a source file's, where nothing else links them. */
export function nameLikeness(testPath: string, codePath: string): number {
  const [a, b] = [testPath, codePath].map((path) => stemOf(path).toLowerCase());
  const byStem = a === b ? 1 : a !== "" && b !== "" && (a.includes(b) || b.includes(a)) ? 0.5 : 0.1;
  const folder = nameOf(folderOf(codePath));
  return Math.min(1, byStem + (folder !== "" && folder === nameOf(folderOf(testPath)) ? 0.3 : 0));
}

import type { Facts } from "../../model/facts.ts";
import { opaqueFacts } from "../opaque_facts.ts";
import { DECLARES } from "./labels.ts";
import { isTestMacro } from "./test_macros.ts";

const MACRO_CALL = /\b([A-Z][A-Z_]{3,60})\s*\(/g;

/** An opaque file that can still be found as a test or a program. */
export function sketchCpp(source: string): Facts {
  const declares: string[] = [];
  if (/\bmain\s*\(/.test(source)) declares.push(DECLARES.main);
  if (source.matchAll(MACRO_CALL).some(([, name]) => isTestMacro(name))) declares.push(DECLARES.tests);
  return { ...opaqueFacts(source), declares };
}

import type { Facts } from "../../model/facts.ts";
import { opaqueFacts } from "../opaque_facts.ts";
import { DECLARES } from "./labels.ts";

const IMPORT = /\bimport[ \t]+(\w+)/g;
const MAY_HOLD_TESTS = /@Test\b|\bfunc\s+test|\bXCTestCase\b|\bQuickSpec\b/;

/** An opaque file that can still be found as a test. */
export function sketchSwift(source: string): Facts {
  const declares = [...new Set(source.matchAll(IMPORT).map(([, module]) => DECLARES.imports + module))];
  if (MAY_HOLD_TESTS.test(source)) declares.push(DECLARES.tests);
  return { ...opaqueFacts(source), declares };
}

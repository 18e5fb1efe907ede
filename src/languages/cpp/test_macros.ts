import { contentOf, splitAtCommas, textsOf, type Token } from "../tokens/token.ts";

/** How a test's id relates to the names that CTest discovers. These are the labels of test units. */
export const TEST_LABELS = {
  google: "GoogleTest test",
  /** It runs once for each value or type, under names that hold its suite's. */
  googleFamily: "GoogleTest family",
  named: "test case",
  namedFamily: "test case family",
} as const;

export interface TestMacro {
  readonly id: string;
  readonly label: string;
  /** The suite through which its body and its values, which may lie in different files, find each other. */
  readonly sharedSuite?: string;
}

const GOOGLE = /^(?:GTEST_)?TEST(?:_F)?$/;
const GOOGLE_FAMILY = /^(?:TEST_P|TYPED_TEST(?:_P)?)$/;
const INSTANTIATION = /^INSTANTIATE_(?:TYPED_)?TEST_(?:SUITE|CASE)_P$/;
/** Catch2 and doctest. */
const NAMED =
  /^(?:CATCH_|DOCTEST_)?(TEMPLATE_(?:PRODUCT_|LIST_)?)?(TEST_CASE|SCENARIO)(?:_METHOD|_FIXTURE|(_TEMPLATE))?(?:_SIG)?$/;

export function isTestMacro(name: string): boolean {
  return [GOOGLE, GOOGLE_FAMILY, INSTANTIATION, NAMED].some((pattern) => pattern.test(name));
}

/** The test that a call of a macro defines, if it is one of a known framework and spells out its name. */
export function readTestMacro(macro: string, args: readonly Token[]): TestMacro | undefined {
  const parts = splitAtCommas(args);
  const [first, second] = parts.map((part) => textsOf(part).join(""));
  if (GOOGLE.test(macro) && parts.length === 2) return { id: `${first}.${second}`, label: TEST_LABELS.google };
  const label = TEST_LABELS.googleFamily;
  if (GOOGLE_FAMILY.test(macro) && second) {
    const id = macro === "TEST_P"
      ? `*/${first}.${second}/*`
      : `${macro === "TYPED_TEST" ? "" : "*/"}${first}/*.${second}`;
    return { id, label, sharedSuite: macro === "TYPED_TEST" ? undefined : first };
  }
  if (INSTANTIATION.test(macro) && second) {
    return {
      id: `${first && `${first}/`}${second}${macro.includes("TYPED") ? "/" : "."}*`,
      label,
      sharedSuite: second,
    };
  }
  const named = NAMED.exec(macro);
  const title = parts[/_METHOD|_FIXTURE/.test(macro) ? 1 : 0];
  if (!named || !title?.length || title.some(({ kind, text }) => kind !== "string" || text[0] !== '"')) return;
  const name = title.map(contentOf).join("").replace(/\\(["\\])/g, "$1");
  return {
    id: named[2] === "SCENARIO" ? `Scenario: ${name}` : name,
    label: named[1] || named[3] ? TEST_LABELS.namedFamily : TEST_LABELS.named,
  };
}

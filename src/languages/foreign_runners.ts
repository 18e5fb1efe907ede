/** Runners of languages that we do not read, by the files that configure them or hold their tests. */
const SIGNS: Readonly<Record<string, RegExp>> = {
  "mix test": /(?:^|\/)test\/test_helper\.exs$/,
  "rebar3": /(?:^|\/)test\/[^/]+_(?:SUITE|tests)\.erl$/,
  "sbt test": /(?:^|\/)build\.sbt$/,
  "Clojure tests": /(?:^|\/)test\/.+_test\.clj[cs]?$/,
  "Haskell tests": /(?:^|\/)tests?\/.+\.hs$/,
  "dune test": /(?:^|\/)tests?\/dune$/,
  "Julia tests": /(?:^|\/)test\/runtests\.jl$/,
  "testthat": /(?:^|\/)tests\/testthat\.R$/,
  "prove": /(?:^|\/)t\/[^/]+\.t$/,
  "busted": /(?:^|\/)\.busted$/,
  "zig build test": /(?:^|\/)build\.zig$/,
  "bats": /\.bats$/,
  "Pester": /\.Tests\.ps1$/,
  "forge test": /\.t\.sol$/,
  "terraform test": /\.tftest\.hcl$/,
};
const ANY_SIGN = new RegExp(Object.values(SIGNS).map(({ source }) => source).join("|"));
const NOT_OWN = /(?:^|\/)(?:node_modules|vendor|third_party|deps|fixtures|__fixtures__|testdata)\//;

/** The runners that a snapshot's files show, and whose tests no plan can hold. They were `earlier` before the edits. */
export function foreignRunnersAfter(
  earlier: readonly string[],
  edits: ReadonlyMap<string, unknown>,
  files: ReadonlyMap<string, unknown>,
): readonly string[] {
  const isSign = (path: string) => ANY_SIGN.test(path) && !NOT_OWN.test(path);
  if (!edits.keys().some(isSign)) return earlier;
  const signs = [...files.keys()].filter(isSign);
  return Object.keys(SIGNS).filter((name) => signs.some((path) => SIGNS[name].test(path)));
}

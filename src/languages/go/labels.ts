// What the extractor tells the project: specifiers of our own making, signals and `declares`.

/** The files that share the importer's package clause and folder. No import path holds a space. */
export const OWN_PACKAGE = "own package";
/** Starts a specifier for the program that `go run` or `go build` is given. */
export const PROGRAM = "program ";

/** Raised by code that starts a program that we cannot name. */
export const STARTS_PROGRAM = "go:starts";

/** Raised by code that uses a package of this project, such as `github.com/spf13/cobra` or `net`. */
export function projectSignal(importPath: string): string {
  const segments = importPath.split("/");
  const hasOwners = /^(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org|golang\.org)$/.test(segments[0]);
  return `go:project:${segments.slice(0, hasOwners ? 3 : 2).join("/")}`;
}

export const DECLARES = {
  /** Followed by the name in the package clause. */
  package: "package ",
  /** Followed by the expression of a build constraint. */
  constraint: "build ",
  tests: "tests",
  testMain: "TestMain",
} as const;

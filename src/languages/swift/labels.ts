// What the extractor and the project say to each other.

export const DECLARES = {
  /** Followed by a module's name. */
  imports: "import:",
  /** Followed by the name of a type that has tests here, or by nothing for tests outside any type. */
  tests: "tests:",
  /** Followed by `Name:Superclass`. */
  subclass: "class:",
  /** Followed by the name of a type marked `@main`. */
  main: "main:",
} as const;

/** Resolves to the file's own module and to all that it depends on. */
export const VISIBLE = "(visible)";
/** Resolves to the same modules, for a test file alone: they are compiled and linked with it. */
export const LINKED = "(linked)";
/** Resolves to the file's own module. */
export const OWN_MODULE = "(module)";

export const READS_BUNDLE = "swift:reads a bundle";
export const STARTS_PROGRAM = "swift:starts a program";

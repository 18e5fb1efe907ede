/** Whether the compiler reads this comment. It does not read `go:generate`. */
export function isDirective(comment: string): boolean {
  return /^\/\/(go:(?!generate)|export |line | ?\+build )/.test(comment);
}

/** The build constraint among the comments above a package clause, in the syntax of `//go:build`. */
export function constraintIn(comments: readonly string[]): string | undefined {
  const modern = comments.find((comment) => comment.startsWith("//go:build "));
  if (modern) return modern.slice("//go:build ".length).trim();
  const lines = comments.flatMap((comment) => comment.match(/^\/\/ ?\+build (.*)/)?.[1].trim() ?? []);
  return lines.map((line) => `(${line.replace(/\s+/g, "||").replaceAll(",", "&&")})`).join("&&") || undefined;
}

/** The files and folders that `//go:embed` lines name, with `*` for each wildcard. */
export function embeddedPaths(directives: readonly string[]): string[] {
  return directives
    .filter((directive) => directive.startsWith("//go:embed"))
    .flatMap((directive) => directive.match(/"[^"]*"|`[^`]*`|\S+/g)!.slice(1))
    .map((pattern) => pattern.replace(/^["`]?(all:)?|["`]$/g, "").replace(/(\[[^\]]*\]|[?*])+/g, "*"));
}

/** The headers and folders that a cgo preamble names, from the file's folder. */
export function cgoPaths(preamble: string): string[] {
  const paths = preamble.matchAll(/#\s*include\s*"([^"]+)"|\$\{SRCDIR\}\/(\S+)|\s-[IL]\s*([.\w]\S*)/g);
  return [...paths].map(([, header, inSource, relative]) => header ?? inSource ?? relative);
}

/** The comments that `go test` compares an example's output with. An example without them is only compiled. */
export function expectedOutput(comments: readonly string[]): string[] {
  const start = comments.findLastIndex((comment) => /^\/[/*]\s*(unordered )?output:/i.test(comment));
  return start < 0 ? [] : comments.slice(start);
}

import type { Git, GitOptions } from "../workspace.ts";

/** Git's output as text. */
export async function gitText(git: Git, args: readonly string[], options?: GitOptions): Promise<string> {
  return new TextDecoder().decode(await git.run(args, options));
}

/** Git's output, one item a line. */
export async function gitLines(git: Git, args: readonly string[], options?: GitOptions): Promise<string[]> {
  return (await gitText(git, args, options)).split("\n").filter((line) => line !== "");
}

/** Git's output as it comes, in pieces that each end where `boundary` next stands. */
export async function* gitPieces(
  git: Git,
  args: readonly string[],
  input: string,
  boundary: string,
): AsyncIterable<string> {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const bytes of git.stream(args, { input })) {
    const text = decoder.decode(bytes, { stream: true });
    const end = text.lastIndexOf(boundary);
    if (end >= 0) yield rest + text.slice(0, end);
    rest = end >= 0 ? text.slice(end) : rest + text;
  }
  yield rest;
}

import type { Git } from "../workspace.ts";
import { gitLines } from "./git_output.ts";

/** What the mailmap makes of each `Name <address>`. It is asked on every call, so an edit to it counts at once. */
export async function mapAuthors(git: Git, authors: Iterable<string>): Promise<(author: string) => string> {
  const distinct = [...new Set(authors)];
  const lines = distinct.length === 0
    ? []
    : await gitLines(git, ["check-mailmap", "--stdin"], { input: `${distinct.join("\n")}\n` });
  const mapped = new Map(distinct.map((author, at) => [author, lines[at]]));
  return (author) => mapped.get(author) ?? author;
}

export function authorFields(author: string): { author: string; author_email: string } {
  const open = author.lastIndexOf("<");
  return { author: author.slice(0, open).trim(), author_email: author.slice(open + 1, -1) };
}

/** Tags that speak only to people and to static analysers. */
const PROSE_TAG =
  /^@(?:param|return|throws?|see|link|since|author|copyright|licen[cs]e|(?:sub)?package|category|version|deprecated|internal|api|todo|fixme|note|example|inheritdoc|override|final|readonly|immutable|pure|template|extends|implements|use|mixin|method|property|var|access|static|abstract|ignore|no-?(?:inspection|named)|suppress|codeCoverage|phpstan|psalm|phan|phpcs)/i;

/** The tags of a docblock that PHPUnit, Doctrine and their like read, each with its text and without layout. */
export function activeTags(comment: string): string[] {
  if (!comment.startsWith("/**") || !comment.includes("@")) return [];
  return comment.slice(3, -2).replace(/^[ \t]*\*?[ \t]*/gm, "").split(/^(?=@)/m)
    .filter((tag) => tag[0] === "@" && !PROSE_TAG.test(tag))
    .map((tag) => tag.replace(/\s+/g, " ").trim());
}

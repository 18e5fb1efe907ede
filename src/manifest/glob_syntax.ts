/** The longest path that file systems take. It also bounds the cost of compiling a glob. */
const MAX_GLOB_LENGTH = 4096;

/** Each star in one name, and each `**`, multiplies the time that a failing match can take. */
const MAX_STARS = 6;

const CLOSERS: Readonly<Record<string, string>> = { "[": "]", "{": "}" };

/** One spelling of a glob: `./src//a`, `/src/a` and `src\a` are `src/a`, and `docs/` is `docs/**`. */
export function normalizeGlob(glob: string): string {
  const negation = glob.startsWith("!") && !glob.startsWith("!(") ? "!" : "";
  // A backslash before a bracket escapes it. Anywhere else it is a Windows separator.
  const slashed = glob.slice(negation.length).replace(/\\(?![[\]{}()!?+@])/g, "/");
  const segments = slashed.split("/").filter((segment) => segment !== "" && segment !== ".");
  if (segments.length === 0 || (slashed.endsWith("/") && segments.at(-1) !== "**")) segments.push("**");
  return negation + segments.join("/");
}

/** What is wrong with a glob as it was typed, if anything. */
export function globFault(glob: string): string | undefined {
  if (glob.trim() === "" || glob === "!") return "the glob is empty";
  if (glob.length > MAX_GLOB_LENGTH) return `the glob is longer than ${MAX_GLOB_LENGTH} characters`;
  const quoted = JSON.stringify(glob);
  const normal = normalizeGlob(glob);
  if (glob.includes("\0")) return `${quoted} holds a NUL byte`;
  if (/^!?[A-Za-z]:\//.test(normal) || /(^!?|\/)\.\.(\/|$)/.test(normal)) {
    return `${quoted} leaves the repository: write it from the root`;
  }
  const stars = [normal.split("**"), ...normal.split("/").map((segment) => segment.split(/\*+/))];
  if (stars.some((pieces) => pieces.length > MAX_STARS + 1)) return `${quoted} has more than ${MAX_STARS} wildcards`;
  if (/\*{3}|[^/{,!]\*\*|\*\*[^/},]/.test(normal)) {
    const repaired = normal.replace(/\*{3,}/g, "**").replace(/([^/{,!])\*\*/g, "$1*/**").replace(
      /\*\*(?=[^/},])/g,
      "**/*",
    );
    return `in ${quoted}, ** is not a whole folder name (did you mean ${JSON.stringify(repaired)}?)`;
  }
  const unclosed: string[] = [];
  for (const [character] of normal.replace(/\\./g, "").replace(/\[[^\]]+\]/g, "").matchAll(/[[{}]/g)) {
    if (character !== "}") unclosed.push(character);
    else if (unclosed.at(-1) === "{") unclosed.pop();
    else return `${quoted} has a } that nothing opens`;
  }
  const open = unclosed.at(-1);
  if (open === undefined) return undefined;
  const at = normal.lastIndexOf(open);
  const repaired = normal.slice(0, at) + normal.slice(at).replace(/\/|$/, `${CLOSERS[open]}$&`);
  return `${quoted} has a ${open} that no ${CLOSERS[open]} closes (did you mean ${JSON.stringify(repaired)}?)`;
}

/** cmd.exe, which runs every `.cmd` shim, takes 8,191 characters. This leaves room for the rest and for quotes. */
const MAX_CHARACTERS = 7000;

/** Splits arguments, in order, into the fewest runs that each fit one command line. */
export function splitArguments(args: readonly string[]): string[][] {
  const runs: string[][] = [];
  let length = Infinity;
  for (const arg of args) {
    length += arg.length + 3;
    if (length > MAX_CHARACTERS) {
      runs.push([]);
      length = arg.length + 3;
    }
    runs.at(-1)!.push(arg);
  }
  return runs;
}

/** A relative path that no runner can take for an option or for a file of arguments. */
export function pathArgument(path: string): string {
  return /^[-@+!]/.test(path) ? `./${path}` : path;
}

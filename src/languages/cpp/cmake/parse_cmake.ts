export interface Argument {
  readonly text: string;
  /** It stays one argument even if it holds a list. */
  readonly isQuoted: boolean;
}

export interface CMakeCommand {
  /** In lower case. */
  readonly name: string;
  readonly args: readonly Argument[];
}

// The tokens of cmake-language(7): comments, a bracket argument, a quoted one, a parenthesis, and an unquoted one.
const TOKEN =
  /#\[(=*)\[[^]*?(?:\]\1\]|$)|#.*|\[(=*)\[(?<bracket>[^]*?)(?:\]\2\]|$)|"(?<quoted>(?:[^"\\]|\\[^])*)"?|(?<paren>[()])|(?<bare>(?:[^\s()#"\\]|\\.|"[^"\n]*")+)/g;

/** The commands of a CMake file, without comments and layout. */
export function parseCMake(text: string): CMakeCommand[] {
  const commands: CMakeCommand[] = [];
  let name = "";
  let args: Argument[] = [];
  let depth = 0;
  for (const match of text.replaceAll("\r\n", "\n").matchAll(TOKEN)) {
    const { bracket, quoted, paren, bare } = match.groups!;
    if (paren === "(" && depth++ === 0) commands.push({ name, args: args = [] });
    else if (paren === ")" && depth <= 1) depth = 0;
    else if (depth === 0) name = bare?.toLowerCase() ?? name;
    else if ((bracket ?? quoted ?? paren ?? bare) !== undefined) {
      if (paren === ")") depth--;
      args.push({ text: bracket ?? quoted ?? paren ?? bare, isQuoted: (bracket ?? quoted) !== undefined });
    }
  }
  return commands;
}

/** One program with its arguments, from a script or a command line. */
export interface Invocation {
  /** `NAME=value` for each variable that is set for it. */
  readonly environment: readonly string[];
  readonly program: string;
  readonly args: readonly string[];
}

const TOKEN = /&&|\|\||[;|&\n()]|\d?[<>]+&?\s*[^\s;|&]*|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s;|&"'<>\\])+/g;
const ASSIGNMENT = /^\w+=/;
/** Programs that only start the rest of their line, and the words of theirs that come first. */
const WRAPPERS = /^(?:npx|bunx|pnpx|env|cross-env|cross-env-shell|dotenv|dotenvx|env-cmd|c8|nyc|time|exec)$/;
const WRAPPER_VALUES = /^(?:-e|-f|-c|-r|-p|--reporter|--package|--include|--exclude|--env-file)$/;

/** The programs that a shell line starts, in order, without the wrappers around them. */
export function invocationsOf(line: string): Invocation[] {
  const commands: string[][] = [[]];
  for (const [token] of line.matchAll(TOKEN)) {
    if (/^(?:&&|\|\||[;|&\n()])$/.test(token)) commands.push([]);
    else if (!/^\d?[<>]/.test(token)) commands.at(-1)!.push(unquote(token));
  }
  return commands.flatMap((words) => unwrapped(words) ?? []);
}

function unquote(word: string): string {
  return word.replace(
    /"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)/g,
    (_, double, single, escaped) => double?.replace(/\\(["\\$])/g, "$1") ?? single ?? escaped,
  );
}

function unwrapped(words: string[]): Invocation | undefined {
  const environment: string[] = [];
  while (words.length > 0) {
    const word = words.shift()!;
    if (ASSIGNMENT.test(word)) environment.push(word);
    else if (
      WRAPPERS.test(word) ||
      (/^(?:npm|pnpm|yarn|bun)$/.test(word) && /^(?:exec|dlx|x)$/.test(words[0]) && words.shift())
    ) {
      while (words[0]?.startsWith("-") || words[0] === "run") if (WRAPPER_VALUES.test(words.shift()!)) words.shift();
    } else return { environment, program: word.replace(/^(?:.*\/)?node_modules\/\.bin\//, ""), args: words };
  }
}

/** A command's arguments, told apart by which options take the next word as their value. */
export class Arguments {
  readonly options: { readonly name: string; readonly value?: string; readonly words: readonly string[] }[] = [];
  readonly positionals: string[] = [];

  constructor(args: readonly string[], takesValue: RegExp) {
    for (let at = 0; at < args.length; at++) {
      const word = args[at];
      const equals = word.indexOf("=");
      if (word === "--") continue;
      if (!word.startsWith("-")) this.positionals.push(word);
      else if (equals > 0) {
        this.options.push({ name: word.slice(0, equals), value: word.slice(equals + 1), words: [word] });
      } else if (at + 1 < args.length && (takesValue.test(word) || /^(?:true|false|\d+%?)$/.test(args[at + 1]))) {
        this.options.push({ name: word, value: args[++at], words: [word, args[at]] });
      } else this.options.push({ name: word, words: [word] });
    }
  }

  has(name: RegExp): boolean {
    return this.options.some((option) => name.test(option.name));
  }

  values(name: RegExp): string[] {
    return this.options.flatMap((option) => name.test(option.name) ? option.value ?? [] : []);
  }

  /** The options as they were written, but for those named and those that only a shell could fill in. */
  without(name: RegExp): string[] {
    return this.options.filter((option) => !name.test(option.name) && !/[$`]/.test(option.value ?? ""))
      .flatMap((option) => option.words);
  }
}

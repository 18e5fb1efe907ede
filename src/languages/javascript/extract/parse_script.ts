import { parse, type ParserOptions, type ParserPlugin } from "@babel/parser";
import type { File } from "@babel/types";

export type ScriptDialect = "js" | "ts" | "tsx";

export interface ParsedScript {
  readonly file: File;
  /** No grammar of the dialect accepts it, and this tree is the parser's best guess. */
  readonly broken: boolean;
}

const EVERYWHERE: ParserPlugin[] = [
  "decoratorAutoAccessors",
  "deferredImportEvaluation",
  "exportDefaultFrom",
  "sourcePhaseImports",
];

const DECLARATIONS: ParserPlugin = ["typescript", { dts: true }];

/** An extension does not settle the grammar, so each dialect has a few, the likeliest first. */
const GRAMMARS: Record<ScriptDialect, ParserPlugin[][]> = {
  js: [["jsx", "decorators-legacy"], ["jsx", "decorators", ["flow", { all: true }]]],
  ts: [["typescript", "decorators-legacy"], [DECLARATIONS], ["typescript", "decorators"]],
  tsx: [["typescript", "jsx", "decorators-legacy"], ["typescript", "jsx", "decorators"]],
};

/** Parses a module or a CommonJS script. It throws when no grammar gives a tree. */
export function parseScript(source: string, dialect: ScriptDialect): ParsedScript {
  // Babel no longer reads the older spelling of import attributes.
  source = source.replace(/(\bfrom *["'][^"'\n]*["'] *)assert(?= *\{)/g, "$1with  ");
  let recovered: File | undefined;
  let failure: unknown;
  // What is not strict code can only be a script, which the parser does not find out while it recovers from errors.
  const attempts = GRAMMARS[dialect].map((grammar) => [grammar, "unambiguous"] as const);
  for (const [grammar, sourceType] of [...attempts, [GRAMMARS[dialect][0], "script"] as const]) {
    const options: ParserOptions = {
      sourceType,
      allowAwaitOutsideFunction: true,
      allowReturnOutsideFunction: true,
      // An ambient declaration may export a name that another file declares.
      allowUndeclaredExports: grammar[0] === DECLARATIONS && /\bdeclare\s/.test(source),
      attachComment: false,
      // Few nodes need a line, and making positions for all is slow.
      locations: false,
      errorRecovery: true,
      plugins: [...grammar, ...EVERYWHERE],
    };
    try {
      const file = parse(source, options);
      if (file.errors.length === 0) return { file: file as File, broken: false };
      recovered ??= file as File;
    } catch (error) {
      failure ??= error;
    }
  }
  if (!recovered) throw failure;
  return { file: recovered, broken: true };
}

import type * as t from "@babel/types";
import type { Facts, Unit } from "../../../model/facts.ts";
import { hashText } from "../../../model/hash.ts";
import type { Extractor } from "../../language.ts";
import { AUTO_IMPORTS, DOC_TESTS, JSX_RUNTIME } from "../specifiers.ts";
import { readComponent, splitComponent } from "./component.ts";
import { type Draft, FileScope } from "./file_scope.ts";
import type { LoadCode } from "./load_code.ts";
import { ModuleReader } from "./module_reader.ts";
import { parseScript, type ScriptDialect } from "./parse_script.ts";

/** Comments that a runner or a compiler acts on. */
const PRAGMA = /@(?:(?:vitest|jest)-environment|jsx|module-tag|flow\b|vue\/)[^\n]*/g;
const TYPE_PRAGMA = /^\/\s*<reference[^\n]*|@(?:ts|deno)-[^\n]*/g;
const EXAMPLE = /```(?:[jt]sx?|m[jt]s|javascript|typescript)\b(?![^\n]*ignore)([^`]*(?:`(?!``)[^`]*)*)```/g;
/** What classic JSX is usually set to call. */
const JSX_FACTORIES = ["React", "h", "jsx", "createElement", "Fragment", "preact", "m"];

export function extractorFor(dialect: string): Extractor {
  if (dialect !== "vue" && dialect !== "svelte") return (source) => extract(source, dialect as ScriptDialect);
  return (source) => {
    const component = splitComponent(source);
    return extract(
      component.script,
      component.dialect,
      (statements, reader) => readComponent(component, statements, reader),
    );
  };
}

function extract(
  source: string,
  dialect: ScriptDialect,
  read = (statements: readonly t.Node[], reader: ModuleReader): void => reader.read(statements),
): Facts {
  const { file: { program, comments }, broken } = parseScript(source, dialect);
  const file = new FileScope(dialect !== "js", source);
  const reader = new ModuleReader(file);
  read(program.body, reader);
  for (const line of [program.interpreter, ...program.directives.map(({ value }) => value)]) {
    if (line) reader.load.note(line.value);
  }
  const pragmas = readComments(comments ?? [], file, reader.load);
  readExamples(comments ?? [], file);
  linkJsx(file, pragmas);
  noteElidedImports(file, reader.load);
  reader.load.finish();
  if (file.hasFreeNames) file.imports.push({ specifier: AUTO_IMPORTS, line: 0, star: "open" });
  return {
    units: file.drafts.map(toUnit),
    imports: file.imports,
    exports: file.exports,
    ...(file.declares.size > 0 && { declares: [...file.declares].sort() }),
    ...((broken || file.broken) && { broken: true }),
  };
}

function toUnit({ unit, references, eager }: Draft): Unit {
  Object.assign(unit, references.toReferences());
  if (eager) unit.eager = { hash: eager.hash, ...eager.references.toReferences() };
  return unit;
}

/** Hashes the comments that tools read, and gives the value of each pragma. */
function readComments(comments: readonly t.Comment[], file: FileScope, load: LoadCode): Map<string, string> {
  const pragmas = new Map<string, string>();
  for (const comment of comments) {
    const { value } = comment;
    for (const [text] of value.matchAll(PRAGMA)) {
      const [name, argument = ""] = text.trim().split(/\s+/);
      load.note(text.trim());
      pragmas.set(name, argument);
      if (!name.endsWith("-environment")) continue;
      // The runner loads it by its name, its package's or its path.
      for (const specifier of [argument, `${name.slice(1)}-${argument}`]) {
        file.load.references.loads.add(file.requestWhole(specifier, comment));
      }
    }
    for (const [text] of value.matchAll(TYPE_PRAGMA)) load.noteTypes(text);
  }
  return pragmas;
}

/** Examples in documentation comments are a test that only the file itself has. */
function readExamples(comments: readonly t.Comment[], file: FileScope): void {
  for (const comment of comments) {
    if (comment.value[0] !== "*") continue;
    for (const [, code] of comment.value.matchAll(EXAMPLE)) {
      const { unit, references } = file.addUnit("<examples>", "test", comment);
      Object.assign(unit, { hash: hashText(code), hidden: true });
      for (const [, specifier] of code.matchAll(/(?:from|import) *\(?["']([^"'\n]+)["']/g)) {
        references.loads.add(file.requestWhole(specifier, comment));
      }
      for (const [, member] of code.matchAll(/\.([A-Za-z_$][\w$]*)/g)) references.members.add(member);
      file.declares.add(DOC_TESTS);
    }
  }
}

/** JSX calls a runtime that the file does not import, or a factory that it imports and never seems to use. */
function linkJsx(file: FileScope, pragmas: ReadonlyMap<string, string>): void {
  if (file.jsxUsers.size === 0) return;
  const source = pragmas.get("@jsxImportSource");
  const runtimes = (source ? [`${source}/jsx-runtime`, `${source}/jsx-dev-runtime`] : [JSX_RUNTIME])
    .map((specifier) => file.request(specifier));
  const named = [pragmas.get("@jsx") ?? [], pragmas.get("@jsxFrag") ?? [], JSX_FACTORIES].flat()
    .filter((chain) => file.rootOf(chain));
  const unused = [...file.names].filter(([name, { specifier }]) =>
    specifier !== undefined && name[0] !== "<" && !file.valueNames.has(name) && !file.typeNames.has(name)
  ).map(([name]) => name);
  for (const { index } of runtimes) file.load.references.loads.add(index);
  for (const chain of [...runtimes.map(({ name }) => name), ...named, ...unused]) {
    file.valueNames.add(chain);
    for (const references of file.jsxUsers) references.uses.add(chain);
  }
}

/** TypeScript may drop an import whose names are only used as types, so a first use as a value changes the load. */
function noteElidedImports(file: FileScope, load: LoadCode): void {
  for (const { specifier, bindings, strict } of file.typed ? file.imports : []) {
    if (strict && bindings!.every(([name]) => name[0] !== "<" && !file.valueNames.has(name))) load.note(specifier);
  }
}

import type * as t from "@babel/types";
import { remember } from "../../../model/collections.ts";
import { folderOf, joinPaths } from "../../../model/paths.ts";
import type { ProjectFiles } from "../../language.ts";
import { requestedModule } from "../extract/call_rules.ts";
import { specifierName } from "../extract/module_links.ts";
import { parseScript } from "../extract/parse_script.ts";
import { boundNames, declaredName, eachChild, stringOf } from "../extract/syntax.ts";
import { SCRIPT_EXTENSION } from "../specifiers.ts";
import { type ConfigObject, ROOT, UNKNOWN } from "./config_value.ts";
import { Evaluator, memberOf, type Scope } from "./evaluator.ts";
import { knownGlobals, knownModule, settled, spreadInto } from "./known_modules.ts";
import { parseJson, parseYaml } from "./parse_data.ts";

/** Files that hold more configuration, as opposed to the source of a plug-in. */
const SHARED_CONFIGURATION =
  /config|alias|preset|workspace|(?:^|\/)(?:vite|vitest|jest|playwright|base|shared)[.-][^/]*$|\.json$/i;

/** A configuration file and what it is made of. */
export interface Configuration {
  readonly value: unknown;
  /** The file itself, and those with more configuration that it imports. */
  readonly files: readonly string[];
  /** The other files of the repository that those import, such as plug-ins. */
  readonly code: readonly string[];
  /** The specifiers of the packages that they import. */
  readonly packages: readonly string[];
  /** The names of files that they spell, each from the folder of its file. */
  readonly named: readonly string[];
}

interface Module {
  readonly statements?: readonly t.Node[];
  readonly data?: unknown;
  /** The file that each specifier names, if it is in the repository. */
  readonly imports: Map<string, string | undefined>;
  readonly strings: string[];
}

/** Reads configuration in JSON, YAML or code. Code is evaluated as far as it is constant, and never run. */
export class ConfigReader {
  readonly #modules = new Map<string, Promise<Module>>();
  readonly #files: ProjectFiles;
  readonly #locate: (specifier: string, from: string) => string | undefined;

  constructor(files: ProjectFiles, locate: (specifier: string, from: string) => string | undefined) {
    this.#files = files;
    this.#locate = locate;
  }

  async read(path: string): Promise<Configuration> {
    const files = new Set([path]);
    const modules = new Map<string, Module>();
    const [code, packages, named] = [new Set<string>(), new Set<string>(), new Set<string>()];
    for (const file of files) {
      const module = await this.#module(file);
      modules.set(file, module);
      for (const text of module.strings) named.add(joinPaths(folderOf(file), text));
      for (const [specifier, target] of module.imports) {
        if (target === undefined) packages.add(specifier);
        else (SHARED_CONFIGURATION.test(target) ? files : code).add(target);
      }
    }
    for (const file of code) modules.set(file, await this.#module(file));
    let value: unknown = UNKNOWN;
    try {
      value = settled(memberOf(new Linker(modules).namespaceOf(path), "default"));
    } catch {
      // A bad regular expression, or a structure without end: the value stays unknown.
    }
    return {
      value: value ?? UNKNOWN,
      files: [...files],
      code: [...code],
      packages: [...packages],
      named: [...named].filter((file) => this.#files.has(file)),
    };
  }

  #module(path: string): Promise<Module> {
    return remember(this.#modules, path, async () => {
      const text = (await this.#files.read([path])).get(path);
      const module = { imports: new Map<string, string | undefined>(), strings: [] as string[] };
      if (text === undefined) return module;
      if (!SCRIPT_EXTENSION.test(path)) return { ...module, data: parseJson(text) ?? await parseYaml(text) };
      const gather = (node: t.Node) => {
        const source = "source" in node ? node.source : requestedModule(node);
        const specifier = (node as t.ImportDeclaration).importKind === "type" ? undefined : stringOf(source);
        if (specifier !== undefined) module.imports.set(specifier, this.#locate(specifier, path));
        else if (node.type === "StringLiteral") module.strings.push(node.value);
        if (specifier === undefined) eachChild(node, gather);
      };
      try {
        const { program } =
          parseScript(text, /\.[cm]?ts$/.test(path) ? "ts" : path.endsWith(".tsx") ? "tsx" : "js").file;
        gather(program);
        return { ...module, statements: program.body };
      } catch {
        return module;
      }
    });
  }
}

/** Evaluates modules and ties their imports to their exports. */
class Linker {
  readonly #evaluator = new Evaluator();
  readonly #values = new Map<string, { exports: unknown; isEsModule: boolean }>();

  constructor(readonly modules: ReadonlyMap<string, Module>) {}

  /** A module as `import * as` sees it. */
  namespaceOf(path: string): unknown {
    const { exports, isEsModule } = this.#evaluate(path);
    return isEsModule ? exports : spreadInto(spreadInto({}, exports), { default: exports });
  }

  #evaluate(path: string): { exports: unknown; isEsModule: boolean } {
    const module = this.modules.get(path);
    if (!module?.statements) return { exports: module?.data ?? UNKNOWN, isEsModule: false };
    const known = this.#values.get(path);
    if (known) return known;
    const result = { exports: UNKNOWN as unknown, isEsModule: false };
    this.#values.set(path, result);

    const loader = (read: (file: string) => unknown) => (specifier: unknown) => {
      if (typeof specifier !== "string") return UNKNOWN;
      const file = module.imports.get(specifier);
      if (/^(?:node:)?module$/.test(specifier)) return { createRequire: () => scope.require };
      return file === undefined ? knownModule(specifier, folderOf(path)) : read(file);
    };
    const resolve = (specifier: unknown) =>
      typeof specifier === "string" && specifier[0] === "."
        ? `${ROOT}/${joinPaths(folderOf(path), specifier)}`
        : specifier;
    const commonJs: ConfigObject = { exports: {} };
    const load = loader((file) => this.namespaceOf(file));
    const scope: Scope = Object.assign(Object.create(null), knownGlobals(path), {
      module: commonJs,
      exports: commonJs.exports,
      require: Object.assign(loader((file) => this.#evaluate(file).exports), { resolve }),
      import: load,
    });
    const exported = this.#run(module.statements, scope, load);
    return Object.assign(result, { exports: exported ?? commonJs.exports, isEsModule: exported !== undefined });
  }

  /** Goes through a module's statements, and gives what its `export` declarations export, if it has any. */
  #run(statements: readonly t.Node[], scope: Scope, load: (specifier: string) => unknown): ConfigObject | undefined {
    const exported: ConfigObject = {};
    const names: [exported: string, local: string][] = [];
    const code: t.Node[] = [];
    for (const node of statements) {
      const from = "source" in node && node.source ? load(stringOf(node.source)!) : undefined;
      if (node.type === "ImportDeclaration") {
        for (const part of node.specifiers) {
          const name = part.type === "ImportSpecifier" ? specifierName(part.imported) : "default";
          scope[part.local.name] = part.type === "ImportNamespaceSpecifier" ? from : memberOf(from, name);
        }
      } else if (node.type === "ExportAllDeclaration") spreadInto(exported, from);
      else if (node.type === "ExportDefaultDeclaration" || node.type === "TSExportAssignment") {
        const init = node.type === "TSExportAssignment" ? node.expression : node.declaration;
        code.push(
          {
            type: "VariableDeclaration",
            declarations: [{ id: { type: "Identifier", name: "default" }, init }],
          } as t.Node,
        );
        names.push(["default", "default"]);
      } else if (node.type === "ExportNamedDeclaration") {
        for (const part of node.specifiers) {
          if (part.type !== "ExportSpecifier") continue;
          if (node.source) exported[specifierName(part.exported)] = memberOf(from, specifierName(part.local));
          else names.push([specifierName(part.exported), specifierName(part.local)]);
        }
        if (!node.declaration) continue;
        code.push(node.declaration);
        const declared = node.declaration.type === "VariableDeclaration"
          ? node.declaration.declarations.flatMap(({ id }) => boundNames(id))
          : [declaredName(node.declaration) ?? ""];
        for (const name of declared) names.push([name, name]);
      } else code.push(node);
    }
    this.#evaluator.run(code, scope);
    for (const [name, local] of names) exported[name] = local in scope ? scope[local] : UNKNOWN;
    return Reflect.ownKeys(exported).length > 0 ? exported : undefined;
  }
}

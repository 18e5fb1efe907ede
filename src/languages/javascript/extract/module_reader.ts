import type * as t from "@babel/types";
import type { Chain } from "../../../model/facts.ts";
import { AMBIENT_TYPES, IN_SOURCE_TESTS, ROOT_HOOKS, SELF } from "../specifiers.ts";
import { requestedModule } from "./call_rules.ts";
import type { FileScope, TopName } from "./file_scope.ts";
import { LoadCode } from "./load_code.ts";
import { bindModule, commonJsExport, readImport, readRequire, specifierName } from "./module_links.ts";
import { ReferenceWalker } from "./reference_walker.ts";
import { asName, boundNames, declaredName, dottedName, isCall, isTypeOnly, keyOf, stringOf, unwrap } from "./syntax.ts";
import { markPlain, readValue } from "./value_units.ts";

const HOOK = /^(?:before|after)(?:Each)?$|^(?:suiteS|s)etup$|^(?:suiteT|t)eardown$/;

/** Turns a file's top-level statements into its units, imports and exports. */
export class ModuleReader {
  readonly walker: ReferenceWalker;
  readonly load: LoadCode;
  readonly #file: FileScope;
  /** The import that a statement or declarator carries out, if it does nothing else. */
  readonly #links = new Map<t.Node, number | undefined>();
  #isCommonJs = false;
  #isModule = false;

  constructor(file: FileScope) {
    this.#file = file;
    this.walker = new ReferenceWalker(file);
    this.load = new LoadCode(this.walker);
  }

  read(statements: readonly t.Node[]): void {
    const file = this.#file;
    this.#isModule = statements.some(({ type }) => /^(?:TS)?(?:Import|Export)/.test(type));
    statements.forEach((statement, position) => this.#declare(statement, position));
    // `import` declarations are carried out before any statement.
    for (const [node, index] of this.#links) {
      if (node.type !== "VariableDeclarator" && index !== undefined) file.load.references.loads.add(index);
    }
    statements.forEach((statement, position) => {
      this.load.position = position;
      if (!this.#links.has(statement)) this.#statement(statement);
    });
    // An ES module that imports this one gets `module.exports` as its default.
    if (this.#isCommonJs) {
      const whole = file.exports.filter(([name]) => name === "*").map(([, chain]) => chain);
      const isOneValue = whole.length > 0 && whole.length === file.exports.length;
      for (const chain of isOneValue ? whole : [file.request(SELF).name]) file.exports.push(["default", chain]);
    }
  }

  /** Puts a statement's names in scope. */
  #declare(node: t.Node, position: number): void {
    const file = this.#file;
    const declare = (name: string | undefined, kind: TopName["kind"], value?: t.Node | null) => {
      if (name !== undefined) file.names.set(name, { kind, value: value && unwrap(value), position });
    };
    if ("source" in node && node.source) {
      return void this.#links.set(node, readImport(node as t.ImportDeclaration, file));
    }
    if (isTypeOnly(node)) return;
    switch (node.type) {
      case "ExportNamedDeclaration":
      case "ExportDefaultDeclaration":
        if (node.declaration?.type.endsWith("Declaration")) this.#declare(node.declaration, position);
        break;
      case "TSImportEqualsDeclaration":
        if (node.moduleReference.type !== "TSExternalModuleReference") return declare(node.id.name, "const");
        this.#links.set(node, bindModule(node.moduleReference.expression.value, [[node.id.name, ""]], node, file));
        break;
      case "VariableDeclaration":
        for (const part of node.declarations) {
          const index = readRequire(part, file);
          const kind = node.kind === "var" || node.kind === "let" ? node.kind : "const";
          const value = part.init && (commonJsExport(part.init)?.value ?? part.init);
          if (index !== undefined) this.#links.set(part, index);
          else {for (const name of boundNames(part.id)) {
              declare(name, kind, part.id.type === "Identifier" ? value : null);
            }}
        }
        break;
      case "FunctionDeclaration":
        return declare(declaredName(node), "function", node);
      case "ClassDeclaration":
        return declare(declaredName(node), "class", node);
      case "TSEnumDeclaration":
      case "TSModuleDeclaration":
        return declare(declaredName(node), "const");
    }
  }

  /** Reads one statement. Gives the names that it declares. */
  #statement(node: t.Node, place: t.Node = node): string[] {
    const { walker, load } = this;
    const file = this.#file;
    if (node.type !== "ExportNamedDeclaration" && isTypeOnly(node)) return this.#type(node, place);
    switch (node.type) {
      case "EmptyStatement":
        return [];
      case "ExportNamedDeclaration":
        for (const name of node.declaration ? this.#statement(node.declaration, node) : []) {
          file.exports.push([name, name]);
        }
        for (const { exported, local } of node.specifiers as t.ExportSpecifier[]) {
          file.exports.push([specifierName(exported), specifierName(local)]);
          file.valueNames.add(specifierName(local));
        }
        return [];
      case "ExportDefaultDeclaration": {
        const isNamed = /Declaration$|^TSDeclare/.test(node.declaration.type) && declaredName(node.declaration);
        const chains = isNamed
          ? this.#statement(node.declaration, node)
          : [this.#name("default", node.declaration, node)];
        for (const chain of chains) file.exports.push(["default", chain]);
        return [];
      }
      case "TSExportAssignment":
        this.#export(["*"], unwrap(node.expression), node);
        return [];
      case "VariableDeclaration":
        return node.declarations.flatMap((part) => this.#variable(part, node.declarations.length === 1 ? place : part));
      case "FunctionDeclaration":
      case "ClassDeclaration":
        readValue({ name: node.id!.name, value: node, place, syntax: node }, walker, load);
        return [node.id!.name];
      case "TSEnumDeclaration":
      case "TSModuleDeclaration":
      case "TSImportEqualsDeclaration":
        return [this.#typeScriptValue(node, place)];
    }
    const exported = node.type === "ExpressionStatement" ? commonJsExport(node.expression) : undefined;
    if (exported) this.#export(exported.names, exported.value, node);
    else if (node.type === "IfStatement" && dottedName(node.test) === "import.meta.vitest" && !node.alternate) {
      // Vitest runs the block only when the file itself is the test.
      const draft = file.addUnit("<in-source tests>", "test", node);
      walker.into(draft.references, undefined, () => walker.visit(node.consequent));
      file.seal(draft, file.hasher().add(node));
      draft.unit.hidden = true;
      file.declares.add(IN_SOURCE_TESTS);
    } else if (!this.#conditionalExport(node)) load.statement(node);
    if (
      node.type === "ExpressionStatement" && isCall(node.expression) && HOOK.test(dottedName(node.expression.callee))
    ) {
      file.declares.add(ROOT_HOOKS);
    }
    return [];
  }

  /** `if (production) module.exports = require("./min") else ...` exports either. */
  #conditionalExport(node: t.Node): boolean {
    if (node.type !== "IfStatement" || !node.alternate) return false;
    const modules = [node.consequent, node.alternate].map((branch) => {
      const only = branch.type === "BlockStatement" && branch.body.length === 1 ? branch.body[0] : branch;
      const exported = only.type === "ExpressionStatement" ? commonJsExport(only.expression) : undefined;
      return exported && stringOf(requestedModule(exported.value)) !== undefined ? exported : undefined;
    });
    if (modules.includes(undefined)) return false;
    this.load.run(node.test);
    for (const exported of modules) this.#export(exported!.names, exported!.value, node);
    return true;
  }

  #type(node: t.Node, place: t.Node): string[] {
    const file = this.#file;
    const isAmbient = node.type === "TSModuleDeclaration" &&
      (node.kind === "global" || node.id.type === "StringLiteral");
    const names = node.type === "VariableDeclaration"
      ? node.declarations.flatMap((part) => boundNames(part.id))
      : [declaredName(node) ?? []].flat();
    if (isAmbient || !this.#isModule) file.declares.add(AMBIENT_TYPES);
    // An overload, or a type that shares a value's name, must not make that value look edited.
    const own = isAmbient ? [] : names.filter((name) => !file.names.has(name));
    if (own.length < names.length || own.length === 0) this.load.noteTypes(node);
    for (const name of own) {
      const { unit } = file.addUnit(name, "type", place);
      unit.signature = file.hasher().addWithTypes(node).hash;
      if (node.type === "TSInterfaceDeclaration") unit.label = "interface";
    }
    return own;
  }

  #typeScriptValue(
    node: t.TSEnumDeclaration | t.TSModuleDeclaration | t.TSImportEqualsDeclaration,
    place: t.Node,
  ): string {
    const file = this.#file;
    const name = declaredName(node)!;
    const draft = file.addUnit(name, "variable", place);
    this.walker.into(draft.references, undefined, () => {
      if (node.type !== "TSImportEqualsDeclaration") return this.walker.visit(node);
      let root: t.Node = node.moduleReference;
      for (; root.type === "TSQualifiedName"; root = root.left) draft.references.members.add(root.right.name);
      this.walker.visit(root);
    });
    if (node.type === "TSModuleDeclaration") this.load.value(node.body!, name);
    else if (node.type === "TSEnumDeclaration") {
      draft.unit.label = "enum";
      markPlain(draft);
      for (const { initializer } of node.body.members) {
        if (initializer?.type === "CallExpression") this.load.run(initializer);
      }
    }
    file.seal(draft, file.hasher().add(node), node);
    return name;
  }

  #variable(part: t.VariableDeclarator, place: t.Node): string[] {
    const { walker, load } = this;
    const file = this.#file;
    const names = boundNames(part.id);
    if (this.#links.has(part)) {
      file.load.references.loads.add(this.#links.get(part)!);
    } else if (part.id.type === "Identifier") {
      const exported = part.init ? commonJsExport(part.init) : undefined;
      readValue({ name: part.id.name, value: exported?.value ?? part.init, place, syntax: part }, walker, load);
      if (exported) this.#export(exported.names, part.id, place);
    } else {
      load.run(part);
      const hasher = file.hasher().add(part);
      for (const name of names) {
        const draft = file.addUnit(name, "variable", place);
        // The first name refers to the initialiser for all of them.
        if (name === names[0]) walker.into(draft.references, undefined, () => walker.visit(part));
        else draft.references.uses.add(names[0]);
        file.seal(draft, hasher);
      }
    }
    return names;
  }

  /** A chain for an exported expression: the name that it already has, or a new unit's. */
  #name(exported: string, node: t.Node, place: t.Node): Chain {
    const file = this.#file;
    const value = unwrap(node);
    const known = value.type === "Identifier" ? file.names.get(value.name) : undefined;
    // A variable's export takes the value that it has at that moment.
    if (known && known.position <= this.load.position || known?.kind === "function") {
      if (known.kind === "let" || known.kind === "var") this.load.note(`${exported}@${this.load.effectsBeforeNow}`);
      return file.chainFor((value as t.Identifier).name)!;
    }
    if (stringOf(requestedModule(value)) !== undefined) return this.walker.value(value)!;
    const own = declaredName(value);
    const wanted = exported === "*" ? own ?? "exports" : exported;
    // The export puts no name in scope, so it must not answer for one that is there.
    const name = file.names.has(wanted) || wanted === "exports" ? `<${wanted}>` : wanted;
    const isMethod = exported !== "*" && exported !== "default" && value.type !== "ArrowFunctionExpression";
    const receiver = isMethod ? { chain: file.request(SELF).name } : undefined;
    readValue({ name, value, place, syntax: node, receiver }, this.walker, this.load);
    return name;
  }

  /** `module.exports = value` or `exports.name = value`. */
  #export(names: readonly string[], value: t.Node, place: t.Node): void {
    const file = this.#file;
    this.#isCommonJs = true;
    if (names.includes("*") && value.type === "ObjectExpression" && value.properties.every(isNamedProperty)) {
      for (const part of value.properties as (t.ObjectProperty | t.ObjectMethod)[]) {
        const key = asName(keyOf(part)!);
        file.exports.push([key, this.#name(key, part.type === "ObjectMethod" ? part : part.value, part)]);
      }
      return;
    }
    const chain = this.#name(names.at(-1)!, value, place);
    for (const name of names) file.exports.push([name, chain]);
    const passedOn = names.includes("*") ? file.names.get(chain) : undefined;
    if (passedOn?.kind === "module") {
      file.addImport({ specifier: passedOn.specifier!, line: file.lineOf(place), star: "export" });
    }
    // Replacing the module drops the names that were exported before.
    if (names.includes("*") && file.exports.length > 1) this.load.note(String(file.exports.length));
  }
}

function isNamedProperty(part: t.Node): boolean {
  return part.type !== "SpreadElement" && keyOf(part as t.ObjectProperty) !== undefined &&
    (part.type !== "ObjectMethod" || part.kind === "method");
}

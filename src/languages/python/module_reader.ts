import type { Facts, Unit } from "../../model/facts.ts";
import { joinPaths } from "../../model/paths.ts";
import { GUESS } from "../opaque_facts.ts";
import type { SyntaxTree } from "../syntax/load_grammar.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { argumentsOf, calleeOf, dottedName, undecorated } from "./call_syntax.ts";
import { CodeReader } from "./code_reader.ts";
import { definitionOrder } from "./definition_order.ts";
import type { FileContext } from "./file_context.ts";
import { INERT_CALLS } from "./known_names.ts";
import { isImport, OWN_PACKAGES } from "./import_table.ts";
import { pathPattern, THIS_FILE } from "./path_expressions.ts";
import { readClass } from "./read_class.ts";
import { readDoctests, readFunction } from "./read_function.ts";
import { docstringOf, isBareString, stringList, stringText } from "./strings.ts";
import { UnitList } from "./unit_list.ts";

/** Variables that a test runner reads from any module that it loads. */
const READ_BY_RUNNERS = /^collect_ignore(_glob)?$/;
/** Django's settings that name code, by the signal that makes Django use it. */
const DJANGO_SETTINGS: Readonly<Record<string, string>> = {
  ROOT_URLCONF: "django:request",
  MIDDLEWARE: "django:request",
  WSGI_APPLICATION: "django:server",
  ASGI_APPLICATION: "django:server",
  TEMPLATES: "python:render",
};

/** Library calls that import what a file of settings names. */
const CONFIGURED_IMPORTS = /\b(dictConfig|fileConfig|import_string|instantiate)\(/;
const SERVED_APPLICATION = /= (\w+\.)?(Flask|Quart|FastAPI|Starlette|Litestar|Sanic|web\.Application)\(/;

/** Where a statement stands. */
interface Place {
  /** The conditions around it. */
  readonly context: string;
  /** It is in a `try`, or runs only for a type checker. */
  readonly isGuarded: boolean;
  readonly isForTypes: boolean;
}

/** Reads the top level of a file. */
export class ModuleReader {
  readonly #list: UnitList;
  /** `null` once `__all__` is seen to be computed. */
  #starNames: string[] | undefined | null;

  constructor(readonly tree: SyntaxTree) {
    this.#list = new UnitList(tree);
  }

  facts(): Facts {
    const { root, broken } = this.tree;
    const list = this.#list;
    list.load.references.loads.add(list.file.imports.add({ specifier: OWN_PACKAGES, line: 1, bindings: [] }));
    const docstring = docstringOf(root);
    if (docstring) {
      docstring.hashInto(list.add(docstring, "", { name: "__doc__", kind: "variable" }).hasher);
      readDoctests(docstring, list);
    }
    this.#readBlock(root, { context: "", isGuarded: false, isForTypes: false });
    const { hazards, evaluates } = definitionOrder(root);
    for (const hazard of hazards) list.load.countFact(hazard);
    this.#bindStarredSubmodules();
    const { imports } = list.file.imports;
    for (const name of ["pytest", "unittest", "django"]) {
      if (imports.some(({ specifier }) => specifier.split(/[.:]/, 1)[0] === name)) list.declares.add(name);
    }
    if (imports.some(({ star, bindings }) => star || bindings?.some(([name]) => /^[Tt]est|Tests?$/.test(name)))) {
      list.mayHoldTests = true;
    }
    // pytest-bdd makes tests from the scenarios of a file.
    if (imports.some(({ specifier }) => specifier.startsWith("pytest_bdd"))) list.mayHoldTests = true;
    if (CONFIGURED_IMPORTS.test(root.text)) list.declares.add("configures");
    if (SERVED_APPLICATION.test(root.text)) list.declares.add("application");
    if (imports.some(({ specifier }) => specifier === "*")) list.declares.add("imports any");
    if (!list.mayHoldTests && !broken) list.declares.add("no tests");
    // A set-up script reads the README for the package's description, which no test depends on.
    if (list.file.isSetupScript) {
      for (const paths of [list.load.references.paths, list.load.references.nearbyPaths]) paths.clear();
      for (const name of list.load.references.uses) {
        if (/readme|descr/i.test(name)) list.load.references.uses.delete(name);
      }
    }
    const steps = list.load.steps.length > 0 ? list.load.steps : undefined;
    const module = { steps, name: "", kind: "module" as const, line: 1, endLine: root.endLine, hash: list.load.hash };
    return {
      units: [{ ...module, ...list.load.references.toReferences() }, ...list.units()],
      evaluates: evaluates.length > 0 ? evaluates : undefined,
      imports,
      starNames: this.#starNames ?? undefined,
      declares: list.declares.size > 0 ? [...list.declares].sort() : undefined,
      broken: broken || hasBadIndent(root) ? true : undefined,
    };
  }

  /** A star import takes a name in `__all__` that the file lacks for a submodule, and fails if there is none. */
  #bindStarredSubmodules(): void {
    const { file, load } = this.#list;
    if (file.hasStars || file.defines("__getattr__")) return;
    for (const name of this.#starNames ?? []) {
      if (!file.defines(name) && !file.imports.isImported(name)) {
        load.countFact(`__all__ ${name}`);
        file.imports.add({ specifier: `${GUESS}.${name}`, line: 1, bindings: [[name, ""]] });
      }
    }
  }

  #readBlock(block: SyntaxNode, place: Place): void {
    const list = this.#list;
    for (const statement of block.namedChildren) {
      const [definition] = undecorated(statement);
      const [first] = statement.children;
      if (isImport(statement)) {
        const flags = place.isGuarded ? {} : { strict: true as const };
        for (const index of list.file.imports.addStatement(statement, flags)) {
          if (!place.isForTypes) list.load.references.loads.add(index);
        }
      } else if (place.isForTypes && definition.type.endsWith("_definition")) {
        statement.hashInto(
          list.add(statement, place.context, { name: definition.field("name")!.text, kind: "type" }).hasher,
        );
      } else if (definition.type === "function_definition") readFunction(statement, place.context, list);
      else if (definition.type === "class_definition") readClass(statement, place.context, list);
      else if (statement.type === "if_statement" || statement.type === "try_statement") {
        this.#readBranches(statement, place);
      } else if (statement.type === "type_alias_statement") {
        this.#addVariable(statement.field("left")!.text.split("[")[0], statement, statement.field("right"), place);
      } else if (statement.type === "future_import_statement") {
        list.load.count(statement);
      } else if (isBareString(statement) || statement.type === "pass_statement") continue;
      else if (
        !(first?.type.endsWith("assignment") && this.#readAssignment(first, place)) && !this.#readStarNames(first)
      ) {
        this.#readStatement(statement, place);
      }
    }
  }

  #readBranches(statement: SyntaxNode, place: Place): void {
    const list = this.#list;
    let { context } = place;
    for (const clause of [statement, ...statement.children.filter(({ type }) => type.endsWith("_clause"))]) {
      const condition = clause.field("condition") ?? clause.field("value");
      const test = condition?.text.replace(/\s/g, "") ?? "";
      const body = clause.child("block");
      context += `${clause.type} ${test};`;
      if (!body) continue;
      if (/^__name__==["']__main__["']$/.test(test)) {
        const { hasher, references } = list.add(clause, context, { name: "__main__", kind: "function", private: true });
        body.hashInto(hasher);
        new CodeReader(list.file, references).read(body);
        list.declares.add("main");
        continue;
      }
      const isForTypes = /^(\w+\.)?TYPE_CHECKING$/.test(test);
      if (condition && !isForTypes) {
        list.load.count(condition, context);
        list.load.run(condition.field("alias") ? condition.children[0] : condition);
      }
      // Which imports a branch holds is load-time behaviour, though the list of imports is the same.
      for (const inner of isForTypes ? [] : body.children.filter(isImport)) list.load.count(inner, context);
      this.#readBlock(body, { context, isGuarded: true, isForTypes: place.isForTypes || isForTypes });
    }
  }

  /** Reads an assignment to names, or to the docstring of one, and says whether it was that. */
  #readAssignment(assignment: SyntaxNode, place: Place): boolean {
    const targets: SyntaxNode[] = [];
    let value: SyntaxNode | undefined = assignment;
    for (; value?.type.endsWith("assignment"); value = value.field("right")) {
      const left = value.field("left")!;
      targets.push(.../pattern/.test(left.type) ? left.namedChildren : [left]);
    }
    const documented = targets.length === 1 ? /^([\w.]+)\.__doc__$/.exec(targets[0].text)?.[1] : undefined;
    const owner = documented === undefined ? undefined : this.#list.named(documented);
    if (owner) {
      // It is one more piece of that definition, though the text is worked out as the file loads.
      assignment.hashInto(owner.hasher);
      this.#list.load.run(value!);
      return true;
    }
    if (!targets.every(({ type }) => type === "identifier")) return false;
    for (const { text: name } of targets) {
      if (name === "__all__") this.#addStarNames(value);
      this.#addVariable(name, assignment, value, place);
    }
    // `+=` may change an object that others hold too.
    if (assignment.type === "augmented_assignment" && !this.#list.file.defines(targets[0].text)) {
      this.#list.load.count(assignment);
    }
    return true;
  }

  #addVariable(name: string, node: SyntaxNode, value: SyntaxNode | undefined, place: Place): void {
    const list = this.#list;
    const { unit, references, hasher } = list.add(node, place.context, {
      name,
      kind: "variable",
    });
    node.hashInto(hasher);
    if (!place.isForTypes) list.load.value(value, name, place.context);
    if (name === "__all__" && this.#starNames) return;
    if (READ_BY_RUNNERS.test(name)) list.load.count(node, place.context);
    Object.assign(unit, aliasTraits(value, list.file));
    const signal = Object.hasOwn(DJANGO_SETTINGS, name) ? DJANGO_SETTINGS[name] : undefined;
    const used = signal === undefined ? references : list.onSignal(signal, node).references;
    const reader = new CodeReader(list.file, used);
    reader.addRoute = (route, listens) => {
      const draft = list.add(route, "", {
        name: `(route ${argumentsOf(route)[0].text.replaceAll(".", "·")})`,
        kind: "function",
        hidden: true,
        listens,
      });
      route.hashInto(draft.hasher);
      new CodeReader(list.file, draft.references).read(route.field("arguments"));
    };
    reader.read(value);
    if (name === "INSTALLED_APPS" || name === "ROOT_URLCONF") list.declares.add("settings");
    if (name === "urlpatterns") {
      list.declares.add("urls");
      // The routes without their views, for those who only turn names into URLs.
      node.hashInto(list.onSignal("django:urls", node).hasher);
    }
    if (/^[Tt]est/.test(name) || value?.text.endsWith("TestCase")) list.mayHoldTests = true;
    if (isFixtureCall(value, list.file)) {
      // Neither its name nor what it asks for is in sight.
      unit.onLoad = true;
      references.signals.add("fixture:*");
    }
    for (
      const text
        of (READ_BY_RUNNERS.test(name) && !place.isGuarded && node.type === "assignment"
          ? value?.namedChildren ?? []
          : []).map(stringText)
    ) {
      if (text !== undefined) list.declares.add(`ignore:${text}`);
    }
    if (name !== "pytest_plugins") return;
    for (const specifier of stringList(value) ?? ["*"]) {
      list.load.references.loads.add(list.file.imports.add({ specifier, line: node.line }));
    }
    references.loads.clear();
  }

  #addStarNames(value: SyntaxNode | undefined): void {
    const names = stringList(value);
    this.#starNames = names && this.#starNames !== null ? [...this.#starNames ?? [], ...names] : null;
  }

  /** `__all__.append("name")` and `__all__.extend([...])`. */
  #readStarNames(call: SyntaxNode | undefined): boolean {
    if (call?.type !== "call" || !/^__all__\.(append|extend)$/.test(call.children[0].text)) return false;
    this.#addStarNames(argumentsOf(call)[0]);
    const list = this.#list.named("__all__");
    if (list) call.hashInto(list.hasher);
    return this.#starNames !== null;
  }

  #readStatement(statement: SyntaxNode, place: Place): void {
    const list = this.#list;
    if (place.isForTypes) return;
    list.load.statement(statement, place.context);
    if (statement.text.includes("__all__")) this.#starNames = null;
    if (/\b(globals|locals|setattr)\(/.test(statement.text)) list.mayHoldTests = true;
    statement.walk((node) => {
      if (node.type === "call" && /^sys\.path\.(insert|append)$/.test(dottedName(node.children[0]) ?? "")) {
        const path = pathPattern(argumentsOf(node).at(-1) ?? node, new CodeReader(list.file, list.load.references));
        if (path?.startsWith(THIS_FILE)) list.declares.add(`path:${joinPaths("file", path.slice(1))}`);
      }
      if (isImport(node)) {
        for (const index of list.file.imports.addStatement(node, {})) list.load.references.loads.add(index);
      }
      // What a loop or a `with` defines is reached through the loading, which has read it all.
      const name = node.type.endsWith("_definition")
        ? node.field("name")
        : node.type === "assignment"
        ? node.field("left")
        : undefined;
      if (name?.type === "identifier") {
        node.hashInto(list.add(node, place.context, { name: name.text, kind: "variable" }).hasher);
        if (/^test/i.test(name.text)) list.mayHoldTests = true;
      }
      return !node.type.endsWith("_definition");
    });
  }
}

/** `pytest.fixture(make)` or `pytest.fixture(scope="module")(make)`. */
function isFixtureCall(value: SyntaxNode | undefined, file: FileContext): boolean {
  return value?.type === "call" && file.canonical(dottedName(calleeOf(value.children[0])) ?? "") === "pytest.fixture" &&
    argumentsOf(value).some(({ type }) => type !== "keyword_argument");
}

/** A variable that is another name for something does with its arguments what that does. */
function aliasTraits(value: SyntaxNode | undefined, file: FileContext): Partial<Unit> {
  const name = dottedName(value);
  if (name !== undefined) return { keeps: [[{ callee: name, position: 0 }]], resultKeeps: [{ resultOf: name }] };
  const maker = value?.type === "call" ? file.canonical(dottedName(value.children[0]) ?? "") : "";
  return /^(click|pytest\.mark|unittest)\./.test(maker) && INERT_CALLS.test(maker)
    ? { keeps: [[]], resultKeeps: [] }
    : {};
}

/** tree-sitter accepts an unexpected indent, and a block with nothing in it. Python does not. */
function hasBadIndent(root: SyntaxNode): boolean {
  const { text } = root.source;
  let isBad = false;
  root.walk((node) => {
    if (node !== root && node.type !== "block") {
      return /statement|clause|definition/.test(node.type) && node.type !== "expression_statement";
    }
    isBad ||= node !== root && node.children.length === 0;
    let indent = node === root ? "" : undefined;
    for (const { start, isNamed } of node.children) {
      const before = text.slice(text.lastIndexOf("\n", start - 1) + 1, start);
      if (!isNamed || start === 0 || /[^ \t]/.test(before) || text[start] === "\\") continue;
      isBad ||= before !== (indent ??= before);
    }
  });
  return isBad;
}

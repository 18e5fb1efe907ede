import type { Facts } from "../../../model/facts.ts";
import { joinPaths } from "../../../model/paths.ts";
import { GUESS } from "../../opaque_facts.ts";
import type { SyntaxTree } from "../../syntax/load_grammar.ts";
import type { SyntaxNode } from "../../syntax/syntax_node.ts";
import { argumentsOf, dottedName, undecorated } from "./call_syntax.ts";
import { CodeReader } from "./code_reader.ts";
import { definitionOrder } from "./definition_order.ts";
import { hasBadIndent } from "./has_bad_indent.ts";
import { isImport, OWN_PACKAGES } from "./import_table.ts";
import { labelsOf } from "./labels_of.ts";
import { pathPattern, THIS_FILE } from "./path_expressions.ts";
import { readClass } from "./read_class.ts";
import { readDoctests, readFunction } from "./read_function.ts";
import { type Place, readVariable } from "./read_variable.ts";
import { docstringOf, isBareString, stringList } from "./strings.ts";
import { UnitList } from "./unit_list.ts";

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
    const labels = labelsOf(list, broken);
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
      declares: labels.length > 0 ? labels : undefined,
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
        readVariable(statement.field("left")!.text.split("[")[0], statement, statement.field("right"), place, list);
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
    // `+=` on an imported name may change an object that others hold too.
    const isShared = assignment.type === "augmented_assignment" && this.#list.file.imports.isImported(targets[0].text);
    if (isShared && targets[0].text !== "__all__") return false;
    for (const { text: name } of targets) {
      if (name === "__all__") this.#addStarNames(value);
      readVariable(name, assignment, value, place, this.#list);
    }
    return true;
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

import type { Unit } from "../../../model/facts.ts";
import { Hasher } from "../../../model/hash.ts";
import { ReferenceSet } from "../../reference_set.ts";
import type { SyntaxNode } from "../../syntax/syntax_node.ts";
import { calleeOf, dottedName, isClassName, keywordArgument, parameterNames, undecorated } from "./call_syntax.ts";
import { CodeReader } from "./code_reader.ts";
import { containmentOf } from "./containment.ts";
import { returnedBy, wrappersOf } from "./inner_functions.ts";
import { INERT_CALLS, PLUGIN_FIXTURES, PROTOCOL_MEMBERS, PROTOCOL_SIGNATURES } from "./known_names.ts";
import type { ClassBody } from "./load_time.ts";
import { parameterFlow } from "./parameter_flow.ts";
import { readSnippet } from "./read_text.ts";
import { ANNOTATION, SETS_ATTRIBUTES } from "./reflection.ts";
import { resultFlow } from "./result_flow.ts";
import { docstringOf, isBareString, stringText } from "./strings.ts";
import type { Draft, UnitList } from "./unit_list.ts";

/** Functions that a test runner calls in any module that it loads, or in a test's package. */
const RUNNER_HOOKS = /^(pytest_\w+|(setup|teardown)_?(module|package)|setUpModule|tearDownModule|load_tests)$/;

/** The class that a method is read for. */
export interface Holder extends ClassBody {
  readonly draft: Draft;
}

/** Adds the unit of a function or method. */
export function readFunction(statement: SyntaxNode, context: string, list: UnitList, holder?: Holder): Draft {
  const [definition, decorators] = undecorated(statement);
  const { file, load } = list;
  const name = definition.field("name")!.text;
  const body = definition.field("body")!;
  const canonical = decorators.map((node) => file.canonical(dottedName(calleeOf(node)) ?? ""));
  const fixture = decorators.find((_, index) => /(^|\.)(fixture|yield_fixture)$/.test(canonical[index]));
  const isTest = name.startsWith("test") && !fixture;
  const docstring = docstringOf(body);
  const firstLine = body.children[docstring ? 1 : 0]?.line;
  const draft = list.add(statement, context, {
    name,
    kind: holder ? "method" : isTest ? "test" : "function",
    parent: holder?.draft.index,
    bodyLine: firstLine !== undefined && firstLine > definition.child(":")!.line ? firstLine : undefined,
    test: isTest ? [...holder?.chain.split(".") ?? [], name].join("::") : undefined,
    implicit: holder &&
        ((isTest && (/test|mixin|base|case/i.test(holder.chain) || file.usesTestFramework)) ||
          isCalledUnnamed(name, definition, holder) || !!fixture)
      ? true
      : undefined,
    accessor: holder && canonical.some((each) => /propert|cached|lazy|memoi|reify|etter$/i.test(each))
      ? true
      : undefined,
    onLoad: !holder && RUNNER_HOOKS.test(name) ? true : undefined,
  });
  const { unit, references, hasher } = draft;
  statement.hashInto(hasher);
  // An overload is replaced by the definition after it, and never runs.
  if (canonical.some((each) => each.endsWith(".overload"))) {
    Object.assign(
      unit,
      holder ? {} : { keeps: parameterNames(definition).map(() => []), resultKeeps: [], eager: { hash: 0 } },
    );
    return draft;
  }
  if (isTest || name === "load_tests") list.mayHoldTests = true;
  if (holder && canonical.some((each) => each.endsWith(".setter"))) unit.listens = [SETS_ATTRIBUTES];
  if (isTest && !holder) list.declares.add("functions");
  if (docstring) readDoctests(docstring, list);

  const chain = holder ? `${holder.chain}.${name}` : name;
  const isStatic = canonical.includes("staticmethod");
  const needsInstance = holder && !isStatic && !canonical.includes("classmethod") &&
    parameterNames(definition)[0] === "self";
  for (const decorator of decorators) {
    new CodeReader(file, references, holder?.names).read(decorator);
    load.decorator(decorator, chain, context, holder, needsInstance ? holder.draft.references.handoffs : undefined);
  }
  for (const parameter of definition.field("parameters")!.children) {
    load.value(parameter.field("value"), chain, context, holder);
    if (holder) new CodeReader(file, references, holder.names).read(parameter.field("value"));
  }
  // A decorator that we do not know may act on the annotations, and `Depends` in one is always acted on.
  const readsAnnotations = canonical.some((each) => !INERT_CALLS.test(each) || each.includes("singledispatch")) ||
    /\bDepends\(|\bAnnotated\[/.test(definition.field("parameters")!.text) || file.isInjected;
  const namespaced = fixture ? doctestNames(body) : [];
  const reader = new CodeReader(file, references);
  reader.skipped = new Set(namespaced);
  reader.readFunction(definition, !!holder && !isStatic, readsAnnotations);
  for (const parameter of name === "__init__" && !readsAnnotations ? definition.field("parameters")!.children : []) {
    // A container of dependencies builds the class of each parameter.
    const value = dottedName(parameter.field("type")?.children[0]);
    if (isClassName(value)) references.handoffs.push({ value, to: { member: ANNOTATION } });
  }
  // What `__reduce__` names only gives back a copy of an object that the test already has.
  for (const maker of /^__reduce(_ex)?__$/.test(name) ? [...references.uses] : []) {
    if (file.defines(maker) && references.uses.delete(maker)) references.calls.add(maker);
  }
  for (const node of namespaced) new CodeReader(file, list.onSignal("python:doctest", node).references).read(node);

  if (isTest || fixture || canonical.some((each) => each.startsWith("pytest_bdd."))) {
    for (const parameter of parameterNames(definition)) references.signals.add(`fixture:${parameter}`);
  }
  if (fixture && !holder) Object.assign(unit, fixtureTraits(name, fixture));
  if (!holder && name === "__getattr__") {
    list.add(statement, context, { name: "*", kind: "function" }).references.uses.add(name);
  }
  if (!holder && name === "__getattr__") {
    // `from module import name` asks the module for its `__path__`, which runs this much of it and no more.
    unit.eager = { hash: hasher.digest() };
    load.references.calls.add(name);
  } else if (!holder && !isTest && decorators.every((_, index) => INERT_CALLS.test(canonical[index]))) {
    Object.assign(unit, asDecorator(definition, list));
  }
  return draft;
}

/** Whether Python, a library, or code that takes it for another class may call a method without our seeing the name. */
function isCalledUnnamed(name: string, definition: SyntaxNode, holder: Holder): boolean {
  return PROTOCOL_MEMBERS.test(name) || /(Fake|Stub|Dummy|Mock|Spy)(?![a-z])/.test(holder.chain) ||
    PROTOCOL_SIGNATURES.test(`${name} ${parameterNames(definition)[1]}`);
}

function fixtureTraits(name: string, decorator: SyntaxNode): Partial<Unit> {
  const fixture = stringText(keywordArgument(decorator, "name")) ?? name;
  const autouse = keywordArgument(decorator, "autouse");
  if ((autouse && autouse.type !== "false") || PLUGIN_FIXTURES.test(fixture)) return { onLoad: true };
  // pytest-flask's and its kin's own fixtures ask for the project's `app`.
  const askers = fixture === "app" ? ["client", "live_server", "config", "client_class", "aiohttp_client"] : [];
  return { listens: [fixture, "*", ...askers].map((each) => `fixture:${each}`), unlessAsked: true };
}

/** What a fixture puts in `doctest_namespace`. Only doctests can use it. */
function doctestNames(body: SyntaxNode): SyntaxNode[] {
  const values: SyntaxNode[] = [];
  if (!body.text.includes("doctest_namespace")) return values;
  body.walk((node) => {
    if (node.type === "assignment" && node.field("left")!.text.startsWith("doctest_namespace[")) {
      values.push(node.field("right")!);
    }
  });
  return values;
}

/** What load-time code needs to know of a function that it calls or decorates with. */
function asDecorator(definition: SyntaxNode, list: UnitList): Partial<Unit> {
  const { file } = list;
  const traits: Partial<Unit> = {};
  const keeps = mayKeep(definition) ? parameterFlow(definition, file) : [];
  if (keeps.some((places) => places)) traits.keeps = keeps;
  if (returnedBy(definition).some(({ type }) => /^(call|identifier|lambda)$/.test(type))) {
    traits.resultKeeps = resultFlow(definition, file);
  }
  const statements = definition.field("body")!.children.filter((statement) => !isBareString(statement));
  const table = statements.length === 1
    ? /^return (\w+)\[\w+\](\.__wrapped__)?$/.exec(statements[0].text)?.[1]
    : undefined;
  if (table !== undefined && file.isContainer(table)) {
    traits.eager = { hash: definition.hashInto(new Hasher()).digest(), mentions: [table] };
  }
  if (statements.length <= 12) traits.containment = containmentOf(definition, file);
  const wrappers = wrappersOf(definition, file);
  // A function that hands on what another returns runs no more of that one than its own caller does.
  const delegations = definition.field("body")!.children.length > 4
    ? []
    : returnedBy(definition).flatMap((value) =>
      value.type === "call" && file.defines(value.children[0].text) &&
        !parameterNames(definition).includes(value.children[0].text)
        ? value
        : []
    );
  if (
    wrappers.size > 0 || (delegations.length > 0 && /^(cls|klass|f|fn|func\w*)$/.test(parameterNames(definition)[0]))
  ) {
    const reader = new CodeReader(file, new ReferenceSet());
    reader.skipped = wrappers;
    reader.delegations = new Set(delegations);
    reader.readFunction(definition, false, false);
    // `partial(itself, ...)` only comes back here with the decorated function.
    const name = definition.field("name")!.text;
    if (definition.text.includes(`partial(${name},`)) reader.references.uses.delete(name);
    const hash = definition.hashInto(new Hasher(), (node) => wrappers.has(node)).digest();
    traits.eager = { hash, ...reader.references.toReferences() };
  }
  return traits;
}

/** Following parameters costs a walk or two, which long functions without closures are not worth. */
function mayKeep(definition: SyntaxNode): boolean {
  return definition.field("body")!.children.length <= 12 || /\bdef |\blambda\b/.test(definition.field("body")!.text);
}

/** Gathers a docstring's examples in one unit, which runs if the file is collected for its doctests. */
export function readDoctests(docstring: SyntaxNode, list: UnitList): void {
  const { text } = docstring;
  if (!text.includes(">>>")) return;
  const { references, hasher } = list.onSignal("python:doctest", docstring, { kind: "test" });
  hasher.text(text);
  references.signals.add("python:doctest");
  list.declares.add("doctest");
  const examples = text.match(/^[ \t]*(>>>|\.\.\.) .*/gm) ?? [];
  readSnippet(examples.join("\n"), docstring.line, references, list.file.imports, true);
}

import type { Unit } from "../../../model/facts.ts";
import { Hasher } from "../../../model/hash.ts";
import { ReferenceSet } from "../../reference_set.ts";
import type { SyntaxNode } from "../../syntax/syntax_node.ts";
import { calleeOf, dottedName, isClassName, keywordArgument, undecorated } from "./call_syntax.ts";
import { CodeReader } from "./code_reader.ts";
import {
  DJANGO_MODEL_HOOKS,
  INERT_CALLS,
  PROTOCOL_MEMBERS,
  RECORD_BASES,
  REGISTERING_BASES,
  SILENT_BASES,
} from "./known_names.ts";
import { parameterFlow } from "./parameter_flow.ts";
import { type Holder, readDoctests, readFunction } from "./read_function.ts";
import { resultFlow } from "./result_flow.ts";
import { isBareString } from "./strings.ts";
import type { UnitList } from "./unit_list.ts";

const CONSTRUCTORS = ["__new__", "__init__", "__post_init__"];

/** Adds the units of a class and its members. */
export function readClass(statement: SyntaxNode, context: string, list: UnitList, outer?: Holder): void {
  const [definition, decorators] = undecorated(statement);
  const { file, load } = list;
  const name = definition.field("name")!.text;
  const body = definition.field("body")!;
  const draft = list.add(statement, context, { name, kind: "class", parent: outer?.draft.index });
  const { unit, references, hasher } = draft;
  const holder: Holder = { draft, chain: outer ? `${outer.chain}.${name}` : name, names: namesIn(body) };
  const reader = new CodeReader(file, references, outer?.names);
  statement.hashInto(hasher, (node) => node === body);
  for (const decorator of decorators) {
    reader.read(decorator);
    if (file.canonical(dottedName(calleeOf(decorator)) ?? "") === "django.contrib.admin.register") {
      // The admin site runs it for a request, and shows it to whoever asks the site.
      load.count(decorator, holder.chain);
      unit.listens = ["django:admin"];
    } else load.decorator(decorator, holder.chain, context, outer);
  }

  const baseNames = readBases(definition, context, holder, list, outer);
  const isRecord = decorators.length > 0 || baseNames.some((base) => RECORD_BASES.test(base));
  const isWrapped = decorators.some((node) => !INERT_CALLS.test(file.canonical(dottedName(calleeOf(node)) ?? "")));
  const isModel = baseNames.length === 1 && baseNames[0] === "django.db.models.Model";
  const methods = new Map<string, SyntaxNode>();
  const readBlock = (block: SyntaxNode, context: string): void => {
    for (const member of block.namedChildren) {
      const [inner, memberDecorators] = undecorated(member);
      const assignment = member.children[0]?.type === "assignment" ? member.children[0] : undefined;
      if (inner.type === "function_definition") {
        const method = readFunction(member, context, list, holder).unit;
        methods.set(method.name, inner);
        if (method.name === "__init_subclass__") [method.whenExtended, method.implicit] = [true, undefined];
        // A decorator may give the class methods that read any of its attributes.
        if (isWrapped && method.accessor) method.implicit = true;
        if (isModel && !DJANGO_MODEL_HOOKS.test(method.name)) method.sealed = true;
        // An abstract method keeps the class from being built, whether or not anyone calls it.
        if (memberDecorators.some(({ text }) => text.includes("abstract"))) hasher.text(method.name);
      } else if (inner.type === "class_definition") readClass(member, context, list, holder);
      else if (assignment?.field("left")?.type === "identifier" && assignment.field("right")?.type !== "assignment") {
        readField(assignment, context, holder, list, isRecord, isRecord || unit.bases !== undefined);
      } else if (member.type === "if_statement" && !/\bfor\b|\bimport\b/.test(member.text)) {
        for (const clause of [member, ...member.fields("alternative")]) {
          const condition = clause.field("condition");
          if (condition) load.count(condition, context), load.run(condition, holder);
          readBlock(clause.child("block")!, `${context}${clause.type} ${condition?.text};`);
        }
      } else {
        member.hashInto(hasher);
        if (isBareString(member)) readDoctests(member, list);
        else if (member.type !== "pass_statement" && member.text !== "...") {
          load.count(member, holder.chain);
          load.run(member, holder);
        }
      }
    }
  };
  readBlock(body, context);

  const isCheckable = decorators.some(({ text }) => text.endsWith("runtime_checkable"));
  if (isCheckable) {
    // A type test against such a protocol looks each of its members up.
    const check = list.add(statement, "", { name: "__subclasshook__", kind: "method", parent: draft.index });
    for (const member of holder.names) check.hasher.text(member), check.references.members.add(member);
  }
  if (isCheckable || methods.has("__subclasshook__")) references.mentions.add(`${holder.chain}.__subclasshook__`);
  const hook = methods.get("__init_subclass__");
  if (hook && parameterFlow(hook, file, { isHook: true })[0]?.length !== 0) unit.hooked = true;
  // Any member of such an object may be another's, as if it had a base that we cannot see.
  if (methods.has("__getattr__") || methods.has("__getattribute__")) (unit.bases ??= []).push("(computed)");
  if (methods.has("__new__")) unit.substitutes = true;
  if (unit.bases || /^Test/.test(name)) list.mayHoldTests = true;
  // A hook or a metaclass sees the whole class as it is made.
  if (keywordArgument(definition, "metaclass") && unit.hooked) {
    load.count(definition.field("superclasses")!, holder.chain);
  }
  if (!unit.hooked && !isWrapped) Object.assign(unit, whenBuilt(methods, isRecord, list));
}

/** Sets the class's bases, and gives their canonical names. */
function readBases(definition: SyntaxNode, context: string, holder: Holder, list: UnitList, outer?: Holder): string[] {
  const { file, load } = list;
  const { unit, references } = holder.draft;
  const reader = new CodeReader(file, references, outer?.names);
  const names: string[] = [];
  for (const base of definition.field("superclasses")?.namedChildren ?? []) {
    load.value(base, holder.chain, context, outer);
    const value = base.field("value") ?? base;
    const chain = dottedName(value);
    const canonical = file.canonical(chain ?? "");
    if (base.type === "keyword_argument") {
      reader.read(value);
      if (base.field("name")!.text === "metaclass" && canonical !== "abc.ABCMeta") {
        unit.hooked = unit.substitutes = true;
      }
      continue;
    }
    names.push(canonical);
    for (const signal of file.signalsOf(chain ?? "")) references.signals.add(signal);
    if (SILENT_BASES.test(canonical) || RECORD_BASES.test(canonical)) continue;
    // A framework may build the arguments of a generic base, and a call gives a base that we cannot see.
    if (chain === undefined) reader.read(base);
    else for (const argument of base.fields("subscript")) reader.read(argument);
    const isSibling = chain !== undefined && outer?.names.has(chain.split(".")[0]) && chain.split(".")[0] !== unit.name;
    (unit.bases ??= []).push(...isSibling ? [`${outer!.chain}.${chain}`] : [chain ?? "(computed)"]);
    const isDeclarative = /declarative_base\(/.test(file.constants.get(chain ?? "")?.text ?? "");
    if (
      isDeclarative ||
      (REGISTERING_BASES.test(canonical) && !canonical.startsWith("(own)") && !canonical.startsWith("."))
    ) unit.hooked = true;
  }
  if (holder.names.has("__tablename__")) unit.hooked = true;
  return names;
}

function readField(
  assignment: SyntaxNode,
  context: string,
  holder: Holder,
  list: UnitList,
  isData: boolean,
  readsAnnotation: boolean,
): void {
  const name = assignment.field("left")!.text;
  const [value, annotation] = [assignment.field("right"), assignment.field("type")];
  const implicit = isData || PROTOCOL_MEMBERS.test(name) || name === "pytestmark" ? true : undefined;
  const { references, hasher } = list.add(assignment, context, {
    name,
    kind: "variable",
    parent: holder.draft.index,
    implicit,
    accessor: isConstant(value) || /^[A-Z_]+$/.test(name) || undefined,
  });
  assignment.hashInto(hasher);
  // The names, order and types of fields are the class's shape, which reflection sees.
  assignment.hashInto(holder.draft.hasher, (node) => node === value);
  const reader = new CodeReader(list.file, references, holder.names);
  reader.read(value);
  if (readsAnnotation) reader.readAnnotation(annotation);
  // A schema fills its field from the attribute of that name, on an object of any class.
  if (list.file.hasSchemas && holder.draft.unit.bases) references.members.add(name);
  // After `total = Bill.total`, that method's `self` may be of this class, as if it were a base.
  const lender = value?.field("attribute")?.text === name ? dottedName(value.children[0]) : undefined;
  if (isClassName(lender) && /^_*[a-z]/.test(name)) (holder.draft.unit.bases ??= []).push(lender);
  list.load.value(value, `${holder.chain}.${name}`, context, holder);
}

/** Reading any other field gives something that still has to be called. */
function isConstant(value: SyntaxNode | undefined): boolean {
  let hasName = false;
  value?.walk(({ type }) => void (hasName ||= type === "identifier"));
  return !hasName || /^(\w+\.)*\w*propert\w*\(/i.test(value!.text);
}

/** What load-time code needs to know of a class that it builds or decorates with. */
function whenBuilt(methods: ReadonlyMap<string, SyntaxNode>, isRecord: boolean, list: UnitList): Partial<Unit> {
  const { file } = list;
  const traits: Partial<Unit> = {};
  const constructors = CONSTRUCTORS.flatMap((name) => methods.get(name) ?? []);
  const flows = constructors.map((node) => parameterFlow(node, file, { isMethod: true, isConstructor: true, methods }));
  if (flows.length > 0 && !methods.has("__post_init__")) {
    const keeps = flows[0].map((_, index) =>
      flows.every((flow) => flow[index]) ? flows.flatMap((flow) => flow[index]!) : null
    );
    if (keeps.some((places) => places)) traits.keeps = keeps;
  }
  const [maker, caller] = [methods.get("__new__"), methods.get("__call__")];
  traits.resultKeeps = maker
    ? resultFlow(maker, file, true)
    : caller && (parameterFlow(caller, file, { isMethod: true })[0] ?? undefined);

  // A constructor that only fills in attributes runs no method, so building the object need not make the class alive.
  if (isRecord || maker || caller || methods.has("__setattr__") || methods.has("__set_name__")) return traits;
  const references = new ReferenceSet();
  const hasher = new Hasher();
  for (const constructor of constructors) {
    const reader = new CodeReader(file, references);
    reader.readFunction(constructor, true, false);
    constructor.hashInto(hasher);
    if (reader.leaksSelf || /\bself\.\w+\(/.test(constructor.text)) return traits;
  }
  references.own.delete("__init__");
  if ([...references.own].some((name) => methods.has(name) || name.includes("*"))) return traits;
  return { ...traits, eager: { hash: hasher.digest(), ...references.toReferences() } };
}

function namesIn(body: SyntaxNode): Set<string> {
  const names = new Set<string>();
  body.walk((node) => {
    const name = node.type.endsWith("_definition")
      ? node.field("name")
      : node.type === "assignment"
      ? node.field("left")
      : undefined;
    if (name?.type === "identifier") names.add(name.text);
    return !name && /block|clause|statement|decorated/.test(node.type);
  });
  return names;
}

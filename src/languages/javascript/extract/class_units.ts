import type * as t from "@babel/types";
import type { Chain } from "../../../model/facts.ts";
import { ReferenceSet } from "../../reference_set.ts";
import type { Draft } from "./file_scope.ts";
import { analyseCall } from "./function_unit.ts";
import type { LoadCode } from "./load_code.ts";
import type { ReferenceWalker } from "./reference_walker.ts";
import { asName, dottedName, isCall, isClosure, isTypeOnly, keyOf, returnedValues, unwrap, WORD } from "./syntax.ts";
import { SyntaxHasher } from "./syntax_hasher.ts";

type ClassMember = Exclude<t.ClassBody["body"][number], t.StaticBlock | t.TSIndexSignature>;

/** What the language, the console and the matchers call without naming it. */
const PROTOCOL =
  /^(?:constructor|toString|toLocaleString|valueOf|toJSON|inspect|then|catch|finally|next|return|throw|handleEvent|name|message|stack|cause|length|size|asymmetricMatch)$/;
/** Built-in bases that call nothing on a subclass beyond the protocols. */
const QUIET_BASES = /^(?:Object|(?:Aggregate|Type|Range|Syntax)?Error)$/;

/** Adds the units of a top-level class and of its members. */
export function readClass(node: t.Class, name: string, place: t.Node, walker: ReferenceWalker, load: LoadCode): void {
  const { file } = walker;
  const draft = file.addUnit(name, "class", place);
  const header = file.hasher().add({ ...node, body: null } as unknown as t.Node);
  const members = node.body.body;
  const isDecorated = !!node.decorators?.length;
  // A decorator's framework, or an outside interface's, calls what it likes.
  const isDriven = isDecorated || (node.implements ?? []).some((entry) => {
    const root = file.rootOf(dottedName((entry as t.TSClassImplements).expression ?? entry));
    return !root || /^[\w@]/.test(root.specifier ?? "");
  });
  readBase(node, draft, walker, load);
  decorate(node.decorators, name, draft, walker, load);

  for (const member of members) {
    if (isTypeOnly(member) || member.type === "TSIndexSignature") header.add(member);
    else if (member.type === "StaticBlock") {
      load.run(member);
      file.load.references.uses.add(name);
    } else {
      const value = "value" in member && member.value ? unwrap(member.value) : undefined;
      const decorators = [member, ...("params" in member ? member.params : [])]
        .flatMap((part) => (part as t.ClassMethod).decorators ?? []);
      const hasMetadata = decorators.length > 0 || (isDecorated && keyOf(member) === "constructor");
      if ("computed" in member && member.computed) load.value(member.key, name);
      decorate(decorators, name, draft, walker, load);
      if (hasMetadata) useTypes(member, draft.references, walker);
      if ("params" in member || member.static || (value && isClosure(value))) {
        const { unit } = readMember(member, value, draft, walker, load, hasMetadata);
        if (isDriven || hasMetadata) unit.implicit = true;
        // Fields are created in order, and can be listed.
        if (!("params" in member) && !member.static) header.code.text(unit.name);
      } else {
        header.add(member);
        walker.into(draft.references, undefined, () => walker.visit(member));
      }
    }
  }
  file.seal(draft, header);
  // A constructor that returns a value replaces the instance.
  if (
    members.some((member) =>
      member.type === "ClassMethod" && member.kind === "constructor" && returnedValues(member).length > 0
    )
  ) {
    draft.unit.substitutes = true;
  }
  if (!isDecorated) readConstruction(node, draft, walker);
}

function readBase({ superClass }: t.Class, draft: Draft, walker: ReferenceWalker, load: LoadCode): void {
  if (!superClass) return;
  let base: Chain | undefined;
  walker.into(draft.references, undefined, () => walker.use(base = walker.value(superClass)));
  if (base !== undefined) walker.file.load.references.mentions.add(base);
  if (base === undefined || !dottedName(superClass)) load.run(superClass);
  else load.value(superClass, draft.unit.name);
  if (base === undefined && QUIET_BASES.test(dottedName(superClass))) return;
  // A mixin gives a base that cannot be named, on top of the classes that it is handed.
  const mixed = isCall(unwrap(superClass)) ? [...draft.references.uses] : [];
  draft.unit.bases = base === undefined ? ["<unknown>", ...mixed] : [base];
}

/** A decorator runs as the class is defined, and may put the class anywhere. */
function decorate(
  decorators: readonly t.Decorator[] | null | undefined,
  name: string,
  draft: Draft,
  walker: ReferenceWalker,
  load: LoadCode,
): void {
  for (const { expression } of decorators ?? []) {
    walker.into(draft.references, undefined, () => walker.visit(expression));
    load.run(expression);
    walker.file.load.references.uses.add(name);
  }
}

/** Decorator metadata lets an injector build the classes that a signature names. */
function useTypes(member: t.Node, references: ReferenceSet, walker: ReferenceWalker): void {
  const names = new Set<string>();
  new SyntaxHasher(names).add({ ...member, body: null, value: null } as unknown as t.Node);
  for (const name of names) if (walker.file.names.has(name)) references.uses.add(walker.file.chainFor(name)!);
}

function readMember(
  member: ClassMember,
  value: t.Node | undefined,
  holder: Draft,
  walker: ReferenceWalker,
  load: LoadCode,
  hasMetadata: boolean,
): Draft {
  const { file } = walker;
  const key = keyOf(member);
  const name = asName(key ?? `[${dottedName(member.key)}]`);
  const code = "params" in member ? member as t.ClassMethod : value && isClosure(value) ? value : undefined;
  const draft = file.addUnit(name, code ? "method" : "variable", member, holder);
  const { unit } = draft;
  walker.into(draft.references, "own", () => {
    if (key === undefined) walker.visit(member.key);
    if (code) walker.visitFunction(code);
    else walker.visit(value);
  });
  if (!code && value) load.value(value, `${holder.unit.name}.${name}`, { chain: holder.unit.name });
  file.seal(draft, hasMetadata ? file.hasher().addWithTypes(member) : file.hasher().add(member), member);

  if (name === "constructor") unit.label = "constructor";
  if (name.startsWith("#")) unit.sealed = true;
  else if (!code || !WORD.test(name) || PROTOCOL.test(name)) unit.implicit = true;
  // `instanceof` only mentions a class.
  if (name === "[Symbol_hasInstance]") unit.onLoad = true;
  return draft;
}

/** Says where the constructor puts its arguments, and what `new` runs if the instance stays with its maker. */
function readConstruction(node: t.Class, draft: Draft, walker: ReferenceWalker): void {
  const members = node.body.body.filter((member) => !isTypeOnly(member));
  const accessors = members.filter((member): member is t.ClassMethod => "kind" in member && member.kind === "set");
  const constructor = members.find((member): member is t.ClassMethod =>
    "kind" in member && member.kind === "constructor"
  );
  const { name } = draft.unit;
  const base = node.superClass ? dottedName(node.superClass) : undefined;
  const setters = new Set(accessors.map(keyOf));
  const call = constructor &&
    analyseCall(constructor, name, walker, (field) => base === undefined && !setters.has(field));
  // With none of its own, a class is taken to do what its base does.
  if (call) draft.unit.keeps = call.keeps;

  // A base's constructor may assign through any setter, and looking into a class may run its static code.
  if (call?.usesThis || (base !== undefined && (setters.size > 0 || !draft.unit.bases))) return;
  if (members.some((member) => (member as t.ClassMethod).static || member.type === "StaticBlock")) return;
  const references = call?.references ?? new ReferenceSet();
  const hasher = new SyntaxHasher().add(node.superClass).add(constructor, call?.flow.stored);
  const { thisUses } = walker;
  walker.into(references, undefined, () => {
    for (const member of members) {
      if (!("value" in member) || !member.value || isClosure(unwrap(member.value))) continue;
      walker.visit(member.value);
      hasher.add(member);
    }
  });
  if (walker.thisUses === thisUses) draft.eager = { references, hash: hasher.hash };
}

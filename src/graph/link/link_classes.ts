import { ANY_ACCESSOR } from "../../model/facts.ts";
import { Kind, NONE } from "../node_table.ts";
import { type Definition, isClass } from "./file_scope.ts";
import type { Fragment } from "./fragment.ts";
import { fits } from "./name_patterns.ts";
import { ownUses, Question } from "./outline.ts";

/** The node for a use of a member on `self` in the code of `holder`. Subclasses add their overrides to it. */
export function selfUse(holder: Definition, name: string, fragment: Fragment): number {
  return fragment.resolver.nodeOf(Kind.Self, holder, name);
}

/** Writes what follows from a class being alive, and where its uses of `self` can lead. */
export function linkClass(definition: Definition, fragment: Fragment): void {
  const { resolver } = fragment;
  const live = resolver.usedNode(definition);
  const family = resolver.familyOf(definition);
  fragment.ask(family.questions);
  for (const name of ownUses(definition)) {
    const use = selfUse(definition, name, fragment);
    fragment.edge(use, fragment.exactUse(definition, name));
    // A base that we cannot see, such as the result of a mixin function, may bring members of any class of ours.
    if ((family.open || !isClass(definition)) && name !== "*") fragment.edge(use, fragment.memberUse(name));
  }
  if (definition.members.size > 0 || isClass(definition)) {
    fragment.edge(resolver.nodeOf(Kind.AllMembers, definition), resolver.nodeOf(Kind.OpenMembers, definition));
  }
  if (!isClass(definition)) return;

  const load = fragment.inFile(Kind.Load, definition.scope.path);
  if (family.hooked) fragment.edge(load, live);
  for (const base of family.open ? family.lineage : []) fragment.edge(live, resolver.nodeOf(Kind.OpenMembers, base));
  const heirs = resolver.nodeOf(Kind.Heirs, definition);
  const anyHeirs = fragment.global(Kind.Heirs, "");
  fragment.edge(anyHeirs, heirs, live);
  for (const base of family.bases) {
    fragment.edge(resolver.nodeOf(Kind.Heirs, base), live, load);
    fragment.edge(resolver.nodeOf(Kind.Heirs, base), heirs, load);
  }
  if (family.isCut) {
    // Any member may run. Each base is alive too, and answers in the same way for what was cut from its own family.
    for (const holder of [definition, ...family.bases]) fragment.edge(live, fragment.exactUse(holder, "*"));
    return;
  }
  for (const base of family.lineage.slice(1)) {
    fragment.questions.add(Question.inside(base));
    for (const hook of hooksOf(base)) fragment.edge(load, resolver.usedNode(hook));
    if (ownUses(base).has("*")) fragment.edge(selfUse(base, "*", fragment), fragment.exactUse(definition, "*"), live);
  }
  if (family.bases.length > 1) linkMixins(definition, fragment);
}

function hooksOf(base: Definition): Definition[] {
  return [...base.members.values()].filter(({ units }) => units[0].whenExtended);
}

/** In `class Cart(Taxed, Priced)`, `self.price` in `Taxed` can mean `Priced.price`, though neither knows the other. */
function linkMixins(definition: Definition, fragment: Fragment): void {
  const { resolver } = fragment;
  const { lineage, bases } = resolver.familyOf(definition);
  const live = resolver.usedNode(definition);
  const branches = bases.map((base) => new Set(resolver.familyOf(base).lineage));
  for (const user of lineage.slice(1)) {
    const joined = branches.filter((branch) => branch.has(user));
    for (const supplier of lineage.slice(1)) {
      if (joined.some((branch) => branch.has(supplier))) continue;
      for (const name of ownUses(user)) {
        const members = name.includes("*") ? [...supplier.members.keys()] : supplier.members.has(name) ? [name] : [];
        for (const member of members.filter((member) => fits(name, member))) {
          fragment.edge(selfUse(user, name, fragment), resolver.nodeOf(Kind.Exact, supplier, member), live);
        }
      }
    }
  }
}

/** Writes the ways in which a member comes to be used. With no holder, it extends an outside type and is always alive. */
export function linkMember(member: Definition, holders: readonly Definition[], fragment: Fragment): void {
  const { resolver } = fragment;
  const used = member.scope.facts.linked && !member.holder ? whenLoaded(member, fragment) : resolver.usedNode(member);
  const { name } = member.units[0];
  const isImplicit = member.units.some((unit) => unit.implicit);
  const isSealed = member.units.every((unit) => unit.sealed);
  if (holders.length === 0) {
    fragment.edge(fragment.memberName(name), used);
    fragment.edge(fragment.inLanguage(Kind.Touched, name), used);
    const path = member.scope.path;
    fragment.edge(fragment.inFile(isImplicit ? Kind.Load : Kind.Whole, path), used);
  }
  for (const holder of holders) {
    const live = resolver.usedNode(holder);
    const open = resolver.nodeOf(Kind.OpenMembers, holder);
    // An outside base that reads a nested class, as Django does `Meta`, reads its members too.
    if (isClass(member)) fragment.edge(open, resolver.nodeOf(Kind.OpenMembers, member));
    // A member that nothing here names exists for outside code, which may call it on any instance that it is handed.
    if (!member.units[0].whenExtended) {
      fragment.edge(live, used, isImplicit ? NONE : -fragment.inLanguage(Kind.Touched, name));
    }
    fragment.edge(resolver.nodeOf(Kind.Exact, holder, name), used);
    if (isImplicit) continue;
    fragment.edge(fragment.memberName(name), used, live);
    if (member.units.some((unit) => unit.accessor)) {
      fragment.edge(fragment.inLanguage(Kind.Member, ANY_ACCESSOR), used, live);
    }
    fragment.edge(isSealed ? resolver.nodeOf(Kind.AllMembers, holder) : open, used);
    const family = resolver.familyOf(holder);
    fragment.ask(family.questions);
    for (const base of family.lineage.slice(1)) {
      fragment.questions.add(Question.inside(base));
      const own = ownUses(base);
      if (own.has(name)) fragment.edge(selfUse(base, name, fragment), used, live);
      for (const pattern of patternsAmong(own)) {
        if (fits(pattern, name)) fragment.edge(selfUse(base, pattern, fragment), used, live);
      }
    }
  }
}

/** A node that leads to a member only for the tests that load its file. */
function whenLoaded(member: Definition, fragment: Fragment): number {
  const { path } = member.scope;
  const gate = fragment.inFile(Kind.Reference, path, `@${member.name}`);
  fragment.edge(gate, fragment.resolver.usedNode(member), fragment.inFile(Kind.Load, path));
  return gate;
}

const patterns = new WeakMap<ReadonlySet<string>, string[]>();

function patternsAmong(names: ReadonlySet<string>): string[] {
  if (!patterns.has(names)) patterns.set(names, [...names].filter((name) => name !== "*" && name.includes("*")));
  return patterns.get(names)!;
}

import { hashText } from "../../model/hash.ts";
import type { Definition, FileScope } from "./file_scope.ts";

/**
 * What linking one file may ask about another. Each file records its questions, and is linked again only when a change
 * may alter an answer. A name is asked of the whole repository, so a name that was not found is covered too.
 */
export const Question = {
  /** What a name means. */
  name: (name: string): number => hashText(name) | 0,
  /** Which members a class has and uses on itself, or what a function does with its parameters. */
  inside: (definition: Definition): number => hashText(`${definition.name}()`) | 0,
  /** Which names a file shows. */
  names: (path: string): number => hashText(`${path}\0names`) | 0,
  /** Which files a file passes on through star imports. */
  stars: (path: string): number => hashText(`${path}\0stars`) | 0,
};

/** A file's answer to each question that it has one for. `resolutions` has the text of each import's targets. */
export function outline(scope: FileScope, resolutions: readonly string[]): Map<number, string> {
  const answers = new Map<number, string>();
  const answer = (question: number, ...parts: unknown[]): void => {
    answers.set(question, (answers.get(question) ?? "") + JSON.stringify(parts));
  };
  const { facts, path } = scope;
  for (const definition of scope.definitions.values()) {
    for (const unit of definition.units) {
      const { kind, bases, hooked, substitutes } = unit;
      const traits = [unit.private, hooked, substitutes, definition.members.size > 0, !unit.eager];
      answer(Question.name(unit.name), definition.name, kind, bases, traits);
      if (unit.keeps || unit.resultKeeps) answer(Question.inside(definition), unit.keeps, unit.resultKeeps);
    }
    if (definition.members.size > 0) {
      answer(Question.inside(definition), [...definition.members.keys()], [...ownUses(definition)].sort());
    }
  }
  for (const [name, bindings] of scope.bindings) {
    for (const { from, imported } of bindings) {
      answer(Question.name(name), resolutions[from], imported, facts.imports[from].private);
    }
  }
  for (const [name, chain] of facts.exports ?? []) answer(Question.name(name), "export", chain);
  for (const name of facts.starNames ?? []) answer(Question.name(name), "starred");
  const shown = scope.shownNames();
  for (const name of shown) answer(Question.name(name), "shown", !facts.starNames);
  answer(Question.names(path), shown, facts.starNames);
  const stars = (indexes: number[]): string[] => indexes.map((index) => resolutions[index]);
  answer(Question.stars(path), stars(scope.exportStars), stars(scope.openStars), facts.opaque, !facts.starNames);
  return answers;
}

const ownUsesOf = new WeakMap<Definition, Set<string>>();

/** The members that a class's own code uses on `self`. */
export function ownUses(definition: Definition): ReadonlySet<string> {
  let names = ownUsesOf.get(definition);
  if (!names) {
    const units = [...definition.members.values()].flatMap((member) => member.units).concat(definition.units);
    ownUsesOf.set(definition, names = new Set(units.flatMap((unit) => [...unit.own ?? [], ...unit.eager?.own ?? []])));
  }
  return names;
}

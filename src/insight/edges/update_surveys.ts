import type { Definition } from "../../graph/link/file_scope.ts";
import type { NameResolver } from "../../graph/link/name_resolver.ts";
import type { Scopes } from "../../graph/link/scopes.ts";
import { changedAnswers } from "../../graph/link/update_graph.ts";
import { append } from "../../model/collections.ts";
import type { TestSide } from "../test_side.ts";
import type { Survey } from "./survey.ts";
import { type Surroundings, surveyTestFile } from "./survey_test_file.ts";

/** The surveys of one snapshot's test files. */
export interface Surveys {
  readonly byFile: ReadonlyMap<string, Survey>;
  readonly scopes: Scopes;
  readonly testSide: TestSide;
}

/**
 * Surveys the test files of `scopes`, keeping each earlier survey that no edit can have changed. After an edit inside
 * a function under test that is all of them, and `resolver`, which opens the projects, is never called.
 */
export async function updateSurveys(
  earlier: Surveys | undefined,
  { scopes, testSide }: Omit<Surveys, "byFile">,
  resolver: () => Promise<NameResolver>,
  onProgress: (done: number, total: number) => void,
): Promise<Surveys> {
  const byFile = earlier ? stillValid(earlier, scopes, testSide) : new Map<string, Survey>();
  const open = [...testSide.testFiles].filter((path) => !byFile.has(path) && scopes.ledger.files.get(path)?.source);
  if (open.length > 0) {
    const surroundings = surroundingsOf(await resolver(), testSide);
    open.forEach((path, done) => {
      onProgress(done, open.length);
      byFile.set(path, surveyTestFile(scopes.of(path)!, surroundings));
    });
  }
  return { byFile, scopes, testSide };
}

function stillValid(earlier: Surveys, scopes: Scopes, testSide: TestSide): Map<string, Survey> {
  const [before, after] = [earlier.scopes.ledger.files, scopes.ledger.files];
  const paths = [...new Set([...before.keys(), ...after.keys()])];
  const changed = paths.filter((path) => {
    const [old, current] = [before.get(path), after.get(path)];
    return old !== current && JSON.stringify(old) !== JSON.stringify(current);
  });
  const signalsIn = (scopes: Scopes, path: string) =>
    JSON.stringify(scopes.of(path)?.facts.units.flatMap(({ name, listens }) => listens ? [name, listens] : []) ?? []);
  // No question covers which files are tests, or who answers a signal.
  const mayChangeAny = paths.some((path) => before.has(path) && earlier.testSide.has(path) !== testSide.has(path)) ||
    changed.some((path) => signalsIn(earlier.scopes, path) !== signalsIn(scopes, path));
  if (mayChangeAny) return new Map();

  const questions = changedAnswers(changed, earlier.scopes, scopes);
  const edited = new Set(changed);
  return new Map(
    [...earlier.byFile].filter(([path, survey]) =>
      testSide.testFiles.has(path) && !edited.has(path) && survey.helpers.isDisjointFrom(edited) &&
      survey.questions.isDisjointFrom(questions)
    ),
  );
}

function surroundingsOf(resolver: NameResolver, testSide: TestSide): Surroundings {
  const [members, listeners] = [new Map<string, Definition[]>(), new Map<string, Definition[]>()];
  for (const path of [...resolver.scopes.ledger.files.keys()].sort()) {
    for (const definition of resolver.scopes.of(path)?.definitions.values() ?? []) {
      const [{ name, owner }] = definition.units;
      if ((definition.holder || owner) && !testSide.has(path)) append(members, name, definition);
      for (const signal of definition.units.flatMap((unit) => unit.listens ?? [])) {
        append(listeners, signal, definition);
      }
    }
  }
  return {
    resolver,
    isTestSide: (path) => testSide.has(path),
    membersNamed: (name) => members.get(name) ?? [],
    listenersOf: (signal) => listeners.get(signal) ?? [],
  };
}

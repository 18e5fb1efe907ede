import { dialectOf } from "../languages/registry.ts";
import { withoutParameters } from "../model/test_id.ts";

/** Where a JavaScript title stops being known: a computed part, or a placeholder that `each` fills. */
const COMPUTED = /\*|%[psdifjoO#$]|\$[\w#]/;

/** What the runner's filter for names takes to run a test. The file's path stands for all of it. */
export function runnerName(path: string, idInFile: string | undefined): string {
  const name = idInFile && isScript(path) ? idInFile.replaceAll(" > ", " ").split(COMPUTED)[0].trimEnd() : idInFile;
  return name || path;
}

/** Whether a result's id may be of one of a file's tests: the test itself, or a case, subtest or member of it. */
export function testMatcher(path: string, idsInFile: readonly string[]): (testId: string) => boolean {
  if (isScript(path) && idsInFile.some((id) => COMPUTED.test(id))) return () => true;
  const known = new Set(idsInFile);
  return (testId) => {
    const id = withoutParameters(testId).slice(`${path}::`.length);
    return id === "" || [...id.matchAll(/::|\/|$/g)].some(({ index }) => known.has(id.slice(0, index)));
  };
}

function isScript(path: string): boolean {
  return dialectOf(path)?.language.name === "javascript";
}

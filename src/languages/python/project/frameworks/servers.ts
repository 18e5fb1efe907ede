import type { ProjectEdge } from "../../../language.ts";
import { ANY_URL, REMOTE_REQUEST } from "../../extract/requests.ts";
import { declaring, edgesTo, type Surroundings } from "./framework.ts";

/** A test that talks to a server or a worker reaches every application or task that may be behind it. */
export function serverEdges(surroundings: Surroundings): ProjectEdge[] {
  const { files, runners } = surroundings;
  const tests = new Set(runners.flatMap(([runner]) => runner.tests));
  const remote = { signal: REMOTE_REQUEST };
  const applications = declaring("application", surroundings).filter((path) => !tests.has(path));
  const tasks = files.sources.filter((path) => /(^|\/)tasks(\.py$|\/)/.test(path)).map((whole) => ({ whole }));
  return [
    ...["page", "browser", "selenium"].map((name) => ({ from: { signal: `fixture:${name}` }, to: remote })),
    ...edgesTo(remote, [{ signal: ANY_URL }, ...applications.map((whole) => ({ whole }))]),
    // Celery finds each package's `tasks`, and runs one by a name that need not be its dotted path.
    ...[{ member: "send_task" }, { signal: "fixture:celery_worker" }].flatMap((from) => edgesTo(from, tasks)),
  ];
}

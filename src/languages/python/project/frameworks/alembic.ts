import { folderOf, isUnder, joinPaths } from "../../../../model/paths.ts";
import type { ProjectEdge } from "../../../language.ts";
import { edgesTo, type Surroundings } from "./framework.ts";

/** Alembic runs its `env.py`, and the revisions in the `versions` folder beside it, for whoever asks it to migrate. */
export function alembicEdges({ files }: Surroundings): ProjectEdge[] {
  const scripts = files.named("env.py").flatMap((env) => {
    const revisions = files.sources.filter((path) => isUnder(path, joinPaths(folderOf(env), "versions")));
    return revisions.length === 0 ? [] : [env, ...revisions];
  });
  if (scripts.length === 0) return [];
  const migrate = { signal: "alembic:migrate" };
  return [
    ...["command:alembic", "command:flask", "fixture:alembic_runner"].map((signal) => ({
      from: { signal },
      to: migrate,
    })),
    ...edgesTo(migrate, [
      ...scripts.map((whole) => ({ whole })),
      ...files.named("alembic.ini").map((file) => ({ file })),
    ]),
  ];
}

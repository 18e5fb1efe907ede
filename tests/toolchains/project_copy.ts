import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { PROJECT, run } from "../../scripts/ship/project.ts";
import { Repo } from "../support/repo.ts";

/** A clone, from a git URL, of the project as it is now. */
export function cloneProject(): Repo {
  using origin = Repo.create();
  const listed = run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd: PROJECT });
  for (const path of listed.split("\0").slice(0, -1).filter((path) => existsSync(join(PROJECT, path)))) {
    cpSync(join(PROJECT, path), origin.path(path));
  }
  origin.commit();
  return origin.clone();
}

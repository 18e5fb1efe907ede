import { folderOf, isUnder, joinPaths, nameOf } from "../../../../model/paths.ts";
import type { Anchor, ProjectEdge } from "../../../language.ts";
import { ANY_URL } from "../../extract/requests.ts";
import { wordsOf } from "../project_settings.ts";
import { anchorsOf, declaring, edgesTo, type Surroundings } from "./framework.ts";

const REQUEST = { signal: "django:request" };
const DATABASE = { signal: "django:database" };
const DATABASE_FIXTURES = [
  "db",
  "transactional_db",
  "admin_user",
  "admin_client",
  "live_server",
  "django_user_model",
  "django_app",
  "django_db_reset_sequences",
  "django_db_setup",
];

/**
 * Django starts by loading the settings and each app's configuration, models and admin, for every test. The rest waits
 * to be asked for: views for a request, template tags for rendering, migrations for the database, commands for a call.
 */
export function djangoEdges(surroundings: Surroundings): ProjectEdge[] {
  const { files, runners, resolver } = surroundings;
  if (declaring("django", surroundings).length === 0 && declaring("settings", surroundings).length === 0) return [];
  const inPlace = (pattern: RegExp): string[] => files.sources.filter((path) => pattern.test(path));
  const whole = (paths: readonly string[]): Anchor[] => paths.map((path) => ({ whole: path }));
  const edges: ProjectEdge[] = [];

  for (const [{ id, name }, { folder, pytest }] of runners) {
    const option = wordsOf(pytest?.addopts)?.find((word) => word.startsWith("--ds="))?.slice(5);
    const configured = pytest?.DJANGO_SETTINGS_MODULE ?? option;
    const found = declaring("settings", surroundings).filter((path) => isUnder(path, folder));
    if (
      configured === undefined && found.length === 0 &&
      !declaring("django", surroundings).some((path) => isUnder(path, folder))
    ) continue;
    // With no module named, the environment chooses, and it may be any that builds on those that we found.
    const beside = inPlace(/settings/).filter((path) =>
      found.some((each) => isUnder(path, folderOf(each))) && !nameOf(path).startsWith("test_")
    );
    const settings = configured === undefined
      ? whole([...found, ...beside])
      : anchorsOf(String(configured), joinPaths(folder, "file"), resolver, "whole");
    const own = (pattern: RegExp): string[] => inPlace(pattern).filter((path) => isUnder(path, folder));
    const loaded = own(/(^|\/)(models|admin)(\.py|\/__init__\.py)$/);
    edges.push(
      ...edgesTo({ runner: id }, [...settings, ...whole(own(/(^|\/)apps\.py$/)), ...loaded.map((load) => ({ load }))]),
    );
    if (name !== "manage.py test") continue;
    // Its system checks load every URL module, and so every view, before any test runs.
    const checked = declaring("urls", surroundings).filter((path) => isUnder(path, folder)).map((load) => ({ load }));
    edges.push(...edgesTo({ runner: id }, [{ file: joinPaths(folder, "manage.py") }, ...checked]));
  }

  edges.push({ from: { signal: ANY_URL }, to: REQUEST }, {
    from: { signal: "fixture:live_server" },
    to: { signal: ANY_URL },
  });
  edges.push({ from: { signal: "fixture:django_app" }, to: { signal: ANY_URL } });
  for (const name of DATABASE_FIXTURES) edges.push({ from: { signal: `fixture:${name}` }, to: DATABASE });
  edges.push(...edgesTo({ signal: "fixture:*" }, [{ signal: ANY_URL }, DATABASE]), {
    from: REQUEST,
    to: { signal: "python:render" },
  });
  for (const path of declaring("urls", surroundings)) {
    // Turning a name into a URL loads the views and runs none. A request may end in a handler that no URL names.
    edges.push({ from: { signal: "django:urls" }, to: { load: path } });
    edges.push({ from: REQUEST, to: { whole: path } });
  }
  edges.push(
    ...edgesTo({ signal: "python:render" }, [{ signal: "django:urls" }, ...whole(inPlace(/(^|\/)templatetags\//))]),
  );
  edges.push(...edgesTo(DATABASE, whole(inPlace(/(^|\/)migrations\/[^/]+$/))));
  for (const path of inPlace(/(^|\/)management\/commands\/[^/]+$/)) {
    const name = nameOf(path).slice(0, -3);
    for (const signal of [`django:command:${name}`, "django:command:*"]) {
      edges.push({ from: { signal }, to: { whole: path } });
    }
  }
  for (const name of ["migrate", "makemigrations", "*"]) {
    edges.push({ from: { signal: `django:command:${name}` }, to: DATABASE });
  }
  return edges;
}

import { append } from "../../model/collections.ts";
import { folderOf, isUnder, joinPaths, nameOf, relativePath } from "../../model/paths.ts";
import { labelled } from "../labels.ts";
import type { Anchor, FileRuling, ProjectEdge, ProjectFiles } from "../language.ts";
import type { Constants } from "./constants.ts";
import { Signal } from "./conventions.ts";

const LOADED_AT_BOOT =
  /^(?:config\/(?:initializers|routes|locales)\/|config\/(?:routes|environments\/test)\.rb|db\/(?:\w*schema\.rb|\w*migrate\/))/;
const FIXTURES = /^(?:test|spec)\/fixtures\/(?!files\/).*\.yml$/;
const VIEW = /(?:^|\/)app\/(?:views|components)\//;
/** Templates whose code we do not read. */
const UNREAD_VIEW = /\.(?:haml|slim|rabl|liquid|arb|jb)$/;

/** The folders of Rails applications and engines, with the file that each of their tests loads to boot one. */
export function findRailsApps(files: ProjectFiles): Map<string, string[]> {
  const apps = new Map<string, string[]>();
  for (const path of files.named("application.rb").filter((path) => nameOf(folderOf(path)) === "config")) {
    const folder = folderOf(folderOf(path));
    append(apps, folder, path);
    // An engine is tested through a small application among its tests.
    const engine = /^(?:(.*)\/)?(?:test|spec)\/[^/]+$/.exec(folder);
    if (engine) append(apps, engine[1] ?? "", path);
  }
  return apps;
}

/** What Rails loads and calls by its conventions, in the application in `folder`. */
export function railsEdges(
  folder: string,
  boots: readonly string[],
  files: ProjectFiles,
  constants: Constants,
): ProjectEdge[] {
  const [boot, views] = [bootOf(folder), viewsOf(folder)];
  const edges: ProjectEdge[] = boots.map((load) => ({ from: { load }, to: boot }));
  const onSignal = (signal: string, to: Anchor): void => void edges.push({ from: { signal }, to, when: boot });
  const own = files.paths.filter((path) => isUnder(path, folder));
  const sources = new Set(files.sources);
  const templates = Map.groupBy(own.filter((path) => VIEW.test(path) && !path.endsWith(".rb")), (path) => {
    const inner = path.replace(/^.*app\/(?:views|components)\//, "");
    return /app\/views\//.test(path)
      ? folderOf(inner).replace(/^layouts.*/, "layouts")
      : inner.replace(/(_component)?[./][^/]*$/, "$1");
  });
  const render = (from: Anchor, key: string, only = /./): void => {
    for (const path of templates.get(key) ?? []) if (only.test(nameOf(path))) edges.push({ from, to: { load: path } });
  };

  const appFolders = new Set<string>();
  for (const path of own) {
    const inner = relativePath(folder, path);
    const app = /^(?:(?:packs|engines|components)\/.*?\/)?app(?=\/)/.exec(inner)?.[0];
    if (app) appFolders.add(joinPaths(folder, app));
    if (FIXTURES.test(inner)) {
      // `users(:ann)` gives a model that the test never names.
      const accessor = inner.replace(/^\w+\/fixtures\/|\.yml$/g, "").replaceAll("/", "_");
      const models = constants.inflected(nameOf(inner).slice(0, -4));
      for (const { path } of models) edges.push({ from: { member: accessor }, to: { whole: path }, when: boot });
      if (models.length === 0) edges.push({ from: { member: accessor }, to: { signal: Signal.anyModel }, when: boot });
    } else if (app && VIEW.test(path) && !path.endsWith(".rb")) {
      onSignal(Signal.renders, { load: path });
      edges.push({ from: { load: path }, to: views });
      if (UNREAD_VIEW.test(path)) edges.push({ from: { load: path }, to: { signal: Signal.requests } });
    }
    if (!sources.has(path)) continue;
    const [, kind, stem] = /app\/(\w+)\/(.*)\.rb$/.exec(inner) ?? [];
    if (LOADED_AT_BOOT.test(inner.replace(/^(?:packs|engines|components)\/[^/]+\//, ""))) {
      edges.push({ from: boot, to: { load: path } });
    } else if (kind === "helpers") edges.push({ from: views, to: { whole: path } });
    else if (kind === "components") render({ load: path }, stem);
    else if (kind === "mailers") {
      render({ load: path }, stem);
      render({ load: path }, "layouts", /mail|notif/);
    } else if (kind === "models") {
      onSignal(Signal.anyModel, { whole: path });
      edges.push(...inheritanceEdges(path, files, constants));
    }
  }
  for (const under of appFolders) onSignal(Signal.requests, { under });
  // A template that we do not read may call anything.
  if (own.some((path) => UNREAD_VIEW.test(path))) {
    onSignal(Signal.requests, { member: "*" });
    onSignal(Signal.requests, { under: joinPaths(folder, "lib") });
  }
  return edges;
}

/** A query on a model gives the subclass that each row names. */
function inheritanceEdges(path: string, files: ProjectFiles, constants: Constants): ProjectEdge[] {
  return labelled(files.declares(path), "extends").flatMap((text) => {
    const [base, name] = text.split(" ");
    if (/(?:Record|Base)$/.test(base)) return [];
    const nesting = [name.replace(/(?:^|::)\w+$/, "")].filter(Boolean);
    return constants.find(base, nesting).map((parent): ProjectEdge => ({
      from: { load: parent.path },
      to: { whole: path },
    }));
  });
}

/** The ruling on a file that Rails reads without any code naming it. */
export function judgeRailsFile(path: string, folder: string): FileRuling | undefined {
  const inner = relativePath(folder, path);
  if (FIXTURES.test(inner) || /^(?:config\/|db\/.*\.sql$|\.env|bin\/rails$)/.test(inner)) {
    return { reason: "is read as Rails starts", affects: [bootOf(folder)], otherwise: [] };
  }
  if (
    VIEW.test(inner) || /^(?:app\/(?:assets|javascript|frontend)|public|vendor\/(?:assets|javascript))\//.test(inner)
  ) {
    const affects = [viewsOf(folder), { signal: Signal.requests }];
    return { reason: "is part of what Rails serves", affects, otherwise: [] };
  }
}

/** Reached by the tests that start the application. */
function bootOf(folder: string): Anchor {
  return { signal: `ruby:boots ${folder}` };
}

/** Reached by the tests that render any of its views. */
function viewsOf(folder: string): Anchor {
  return { signal: `ruby:views ${folder}` };
}

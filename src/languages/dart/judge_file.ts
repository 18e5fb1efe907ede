import { load } from "js-yaml";
import type { Table } from "../../model/mapping.ts";
import { folderOf, isUnder, joinPaths, nameOf, relativePath } from "../../model/paths.ts";
import type { Runner } from "../../model/runner.ts";
import type { Anchor, FileEdit, FileRuling } from "../language.ts";
import { testsUnder } from "../lockfiles/tests_under.ts";
import { manifestRuling } from "../scripting/project_folders.ts";
import { changesSettings, settingsIn, stringsIn } from "../scripting/settings.ts";

const INERT_KEY =
  /^(?:description|version|homepage|repository|issue_tracker|documentation|topics|funding|screenshots|publish_to|false_secrets|authors?)$/;
const PLATFORM_FOLDER = /^(?:android|ios|macos|linux|windows|web)\//;

/** The package that holds a changed file. */
export interface Package {
  readonly folder: string;
  readonly pubspec: Table;
}

export function isFlutter(pubspec: Table): boolean {
  const { dependencies, dev_dependencies: development } = pubspec;
  return Object.values({ ...settingsIn(dependencies), ...settingsIn(development) })
    .some((dependency) => settingsIn(dependency).sdk === "flutter");
}

export function judgeFile(
  edit: FileEdit,
  { folder, pubspec }: Package,
  runners: readonly Runner[],
  sources: readonly string[],
): FileRuling | undefined {
  const { path } = edit;
  const [name, inner] = [nameOf(path), relativePath(folder, path)];
  const users = (): Anchor[] => manifestRuling(joinPaths(folder, "_"), true, runners, sources).affects as Anchor[];
  if (/^pubspec(?:_overrides)?\.yaml$/.test(name)) {
    const isSample = /(?:^|\/)test\//.test(path) && testsUnder(folderOf(path), runners).length === 0;
    return isSample ? undefined : manifestRuling(path, changesSettings(edit, load, INERT_KEY), runners, sources);
  }
  if (inner === "dart_test.yaml") return { reason: "configures the tests", affects: testsUnder(folder, runners) };
  if (
    /^(?:analysis_options|dartdoc_options|devtools_options|mono_pkg|mono_repo)\.yaml$|^\.(?:metadata|pubignore)$/.test(
      name,
    )
  ) {
    return { reason: "configures a tool that is not a test runner", affects: [] };
  }
  if (/^(?:build|l10n)\.yaml$/.test(inner) || name.endsWith(".arb")) {
    return { reason: "is what code is generated from", affects: users() };
  }
  if (!isFlutter(pubspec)) return undefined;
  if (isAsset(inner, settingsIn(pubspec.flutter))) {
    // The tool refuses to start if an asset that the pubspec lists is missing.
    const isGone = edit.after === undefined;
    return { reason: "is an asset", affects: isGone ? testsUnder(folder, runners) : [], otherwise: users() };
  }
  if (PLATFORM_FOLDER.test(inner)) return { reason: "is built only for a device", affects: [] };
}

function isAsset(path: string, flutter: Table): boolean {
  const listOf = (value: unknown): unknown[] => Array.isArray(value) ? value : [];
  const fonts = listOf(flutter.fonts).flatMap((family) => listOf(settingsIn(family).fonts));
  const entries = [...listOf(flutter.assets), ...listOf(flutter.shaders), ...fonts]
    .flatMap((entry) => stringsIn([entry, settingsIn(entry).path, settingsIn(entry).asset]));
  // `2.0x/logo.png` is a variant of `logo.png`.
  const plain = path.replace(/\/\d+(?:\.\d+)?x\//, "/");
  return entries.some((entry) => joinPaths(entry) === plain || isUnder(plain, joinPaths(entry)));
}

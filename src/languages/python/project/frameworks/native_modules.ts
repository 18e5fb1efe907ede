import { extensionOf } from "../../../../model/paths.ts";
import type { ProjectEdge } from "../../../language.ts";
import { NATIVE_MODULE } from "../module_resolver.ts";
import { edgesTo, type Surroundings } from "./framework.ts";

const NATIVE_SOURCE = new Set([".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".rs"]);

/** A module of ours that has no Python source may be built from any C, C++ or Rust file in the repository. */
export function nativeModuleEdges({ files }: Surroundings): ProjectEdge[] {
  const sources = files.paths.filter((path) => NATIVE_SOURCE.has(extensionOf(path)));
  const native = { signal: NATIVE_MODULE };
  // A stub with no source beside it describes such a module, which `from . import _core` names without a path.
  const stubbed = files.paths.filter((path) => path.endsWith(".pyi") && !files.has(path.slice(0, -1)));
  const packages = [...stubbed, ...sources].map((path) => path.replace(/[^/]*$/, "__init__.py")).filter((path) =>
    files.has(path)
  );
  return [
    { from: { package: NATIVE_MODULE }, to: native },
    ...[...new Set(packages)].map((load) => ({ from: { load }, to: native })),
    ...edgesTo(native, sources.map((file) => ({ file }))),
  ];
}

import { foldersAbove, joinPaths } from "../../../../model/paths.ts";
import type { ProjectEdge } from "../../../language.ts";
import { wordsOf } from "../project_settings.ts";
import { anchorsOf, edgesTo, type Surroundings } from "./framework.ts";

/** A `conftest.py` offers the fixtures that it imports, under the names that it gives them. */
export async function importedFixtureEdges({ files }: Surroundings): Promise<ProjectEdge[]> {
  return [...await files.read(files.named("conftest.py"))].flatMap(([path, text]) => {
    const lists = [...text.matchAll(/^from \S+ import (\([^)]*\)|.*)/gm)].map(([, names]) => names);
    return [...new Set(lists.join().match(/\b[a-z_]\w*/g))].map((name) => (
      { from: { signal: `fixture:${name}` }, to: { path, name }, when: { load: path } }
    ));
  });
}

/** Before a test runs, its packages, the `conftest.py` files above it and the plug-ins are loaded. */
export function pytestEdges({ files, projects, runners, resolver }: Surroundings): ProjectEdge[] {
  const edges: ProjectEdge[] = [];
  const plugins = [...projects.values()].flatMap(({ folder, entryPoints }) =>
    entryPoints.filter(({ group }) => group === "pytest11").flatMap(({ target }) =>
      anchorsOf(target, joinPaths(folder, "file"), resolver, "load")
    )
  );
  for (const [{ id, name, tests }, { folder, pytest }] of runners) {
    const runner = { runner: id };
    if (files.has(joinPaths(folder, "setup.py"))) {
      edges.push({ from: runner, to: { load: joinPaths(folder, "setup.py") } });
    }
    // Functions that we do not take for tests ask for fixtures that we do not see.
    if (pytest?.python_functions !== undefined && pytest.python_functions !== "test_*") {
      edges.push({ from: runner, to: { signal: "fixture:*" } });
    }
    const options = wordsOf(pytest?.addopts) ?? [];
    const asked = options.flatMap((option, index) =>
      option === "-p" ? options[index + 1] ?? [] : /^-p\w/.test(option) ? option.slice(2) : []
    );
    const categories =
      (Array.isArray(pytest?.filterwarnings) ? pytest.filterwarnings : String(pytest?.filterwarnings ?? "").split("\n"))
        .flatMap((filter) => String(filter).split(":")[2] ?? []).filter((category) => category.includes("."));
    const named = [...asked, ...categories].flatMap((dotted) =>
      anchorsOf(dotted, joinPaths(folder, "file"), resolver, "load")
    );
    if (name === "pytest") edges.push(...edgesTo(runner, [...plugins, ...named]));
    for (const fixture of wordsOf(pytest?.usefixtures) ?? []) {
      edges.push({ from: runner, to: { signal: `fixture:${fixture}` } });
    }
    for (const path of tests) {
      const conftests = name !== "pytest"
        ? []
        : foldersAbove(path).map((each) => joinPaths(each, "conftest.py")).filter((each) => files.has(each));
      for (const load of conftests) edges.push({ from: { test: path }, to: { load } });
      // The examples in a text file may import anything.
      if (!path.endsWith(".py")) {
        edges.push(...edgesTo({ test: path }, [{ under: folder }, { signal: "python:doctest" }]));
      }
    }
  }
  return edges;
}

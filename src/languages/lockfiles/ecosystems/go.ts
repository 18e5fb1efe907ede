import { isUnder } from "../../../model/paths.ts";
import { type Ecosystem, namesMatching } from "../ecosystem.ts";

export const go: Ecosystem = {
  language: "go",
  normalise: (name) => name,
  importsOf: (module, imported) =>
    [...imported].filter((path) =>
      // `example.com/kit/v2` is a module of its own, although its path lies under `example.com/kit`.
      path === module || (isUnder(path, module) && !/^\/v([2-9]|\d{2,})(\/|$)/.test(path.slice(module.length)))
    ),
  // A Go package only acts on code that imports it. One that nothing imports selects every test anyway.
  isTool: () => false,
  isIdle: namesMatching("github.com/golangci/* honnef.co/go/tools golang.org/x/lint golang.org/x/vuln"),
};

import { deepStrictEqual, ok } from "node:assert";
import { damaged } from "../support/damage.ts";
import { judge } from "./judge.ts";

const NPM = {
  imported: ["npm:accepts", "npm:debug", "npm:ms", "npm:quote"],
  moved: ["npm:accepts"],
  all: "javascript",
};
const PYPI = { imported: ["pypi:cachetools", "pypi:dateutil"], moved: ["pypi:dateutil"], all: "python" };

// In each, the real tool moved one package that only another package needs.
const SAMPLES = {
  npm: { name: "package-lock.json", ...NPM },
  npm1: { name: "package-lock.json", ...NPM },
  pnpm6: { name: "pnpm-lock.yaml", ...NPM },
  pnpm9: { name: "pnpm-lock.yaml", ...NPM },
  yarn1: { name: "yarn.lock", ...NPM },
  yarn4: { name: "yarn.lock", ...NPM },
  uv: { name: "uv.lock", ...PYPI },
  poetry: { name: "poetry.lock", ...PYPI },
  compiled: { name: "requirements.txt", ...PYPI },
  cargo: { name: "Cargo.lock", imported: ["cargo:itoa", "cargo:search"], moved: ["cargo:search"], all: "rust" },
  go: {
    name: "go.mod",
    imported: ["go:github.com/google/uuid", "go:github.com/mattn/go-isatty"],
    moved: ["go:github.com/mattn/go-isatty"],
    all: "go",
  },
};

function filesOf(tool: string) {
  const folder = new URL(`../../fixtures/lockfiles/${tool}/`, import.meta.url);
  return Object.fromEntries(
    [...Deno.readDirSync(folder)].map(({ name }) => [name, Deno.readTextFileSync(new URL(name, folder))]),
  );
}

for (const [tool, { name, imported, moved, all }] of Object.entries(SAMPLES)) {
  const files = filesOf(tool);
  const { before, after } = files;
  const setting = { imported, files };

  Deno.test(`${tool}: a deep change affects only the package above it, in either direction`, async () => {
    deepStrictEqual(await judge(name, before, after, setting), moved);
    deepStrictEqual(await judge(name, after, before, setting), moved);
  });

  Deno.test(`${tool}: a byte order mark and Windows line ends change nothing`, async () => {
    deepStrictEqual(await judge(name, before, `\uFEFF${before.replaceAll("\n", "\r\n")}`, setting), []);
  });

  Deno.test(`${tool}: a dependency that nothing imports affects every test of its ecosystem`, async () => {
    if (tool === "go") {
      return deepStrictEqual(await judge(name, before, before.replace("v1.6.0", "v1.5.0")), ["runner go:"]);
    }
    deepStrictEqual(await judge(name, before, after, { files }), [`runner ${all}:`]);
  });

  Deno.test(`${tool}: a merge conflict affects every test of its ecosystem`, async () => {
    const conflict = `<<<<<<< ours\n${before}=======\n${after}>>>>>>> theirs\n`;
    deepStrictEqual(await judge(name, before, conflict, setting), [`runner ${all}:`]);
  });

  Deno.test(`${tool}: damage never throws, and never hides the change`, async () => {
    for (const bytes of damaged(new TextEncoder().encode(after), 8, 60)) {
      const text = new TextDecoder().decode(bytes);
      const affects = await judge(name, before, text, setting);
      ok(affects!.includes(moved[0]) || affects!.includes(`runner ${all}:`), text);
    }
  });
}

for (const tool of ["npm", "npm1", "pnpm6", "pnpm9", "yarn4"] as const) {
  Deno.test(`${tool}: a nested copy is not the package that source imports, and an alias is`, async () => {
    const files = filesOf(tool);
    const edited = (from: RegExp, to: string) =>
      judge(SAMPLES[tool].name, files.before, files.before.replace(from, to), { imported: NPM.imported, files });
    deepStrictEqual(await edited(/2\.0\.0/g, "2.0.1"), ["npm:debug"]);
    deepStrictEqual(await edited(/1\.0\.3/g, "1.0.4"), ["npm:quote"]);
  });
}

Deno.test("go.sum matters only where the digest of a required version changes", async () => {
  const files = filesOf("go");
  const sum = files["go.sum"];
  const setting = { imported: SAMPLES.go.imported, files: { "go.mod": files.before } };
  deepStrictEqual(await judge("go.sum", sum, `${sum}github.com/google/uuid v1.1.0 h1:abc=\n`, setting), []);
  deepStrictEqual(await judge("go.sum", sum, sum.replace(/.*uuid v1.6.0 h1.*\n/, ""), setting), [
    "go:github.com/google/uuid",
    "go:github.com/mattn/go-isatty",
  ]);
});

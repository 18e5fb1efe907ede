import { deepStrictEqual, ok } from "node:assert";
import { STORE_PATHS } from "../../scripts/ship/permissions.ts";
import { DENO_VERSION } from "../../src/model/product.ts";

const read = (path: string) => Deno.readTextFileSync(new URL(`../../${path}`, import.meta.url));

Deno.test("every launcher reaches the store that a binary does", () => {
  for (const path of ["deno.json", "scripts/bin/impactweave", "scripts/bin/impactweave.cmd"]) {
    deepStrictEqual(read(path).match(/(?<=store=)[.\w,/]+/i)?.[0], STORE_PATHS, path);
  }
});

Deno.test("CI, the action and releases use one version of Deno", () => {
  for (
    const path of [
      ".ci/run",
      ".github/actions/plan/action.yml",
      ".github/workflows/ci.yml",
      ".github/workflows/release.yml",
    ]
  ) {
    const versions = read(path).match(/\b2\.\d+\.\d+\b/g);
    ok(versions?.every((version) => version === DENO_VERSION), path);
  }
});

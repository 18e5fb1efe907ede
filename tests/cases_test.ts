import { deepStrictEqual } from "node:assert";
import { faultsOf, parseCases } from "./support/cases.ts";

const folder = new URL("./cases/", import.meta.url);

for (const name of [...Deno.readDirSync(folder)].map((entry) => entry.name).sort()) {
  for (const each of parseCases(Deno.readTextFileSync(new URL(name, folder)))) {
    Deno.test(`${name.replace(".txt", "")}: ${each.title}`, async () => deepStrictEqual(await faultsOf(each), []));
  }
}

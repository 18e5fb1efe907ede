// Writes the fingerprint of the code that makes facts and graphs into src/app/index/version.ts, so that no cache made by
// other code is ever used. With --check it only says whether the fingerprint is current.
import { createHash } from "node:crypto";

const root = new URL("../", import.meta.url);
const target = new URL("src/app/index/version.ts", root);

function* filesUnder(folder: string): Generator<string> {
  for (const { name, isDirectory } of Deno.readDirSync(new URL(folder, root))) {
    if (isDirectory) yield* filesUnder(`${folder}${name}/`);
    else if (/\.[jt]s$/.test(name)) yield folder + name;
  }
}

const hash = createHash("sha256");
const inputs = [
  "deno.lock",
  ...["collections", "hash", "mapping", "paths", "sorted"].map((name) => `src/model/${name}.ts`),
  ...filesUnder("src/languages/"),
  ...filesUnder("src/graph/"),
];
for (const path of inputs.sort()) {
  hash.update(path).update(Deno.readTextFileSync(new URL(path, root)).replaceAll("\r\n", "\n"));
}

const current = Deno.readTextFileSync(target);
const stamped = current.replace(/INDEX_VERSION = "\w*"/, `INDEX_VERSION = "${hash.digest("hex").slice(0, 10)}"`);
if (!Deno.args.includes("--check")) Deno.writeTextFileSync(target, stamped);
else if (stamped !== current) {
  console.error(
    "The code that makes the index has changed. Run `deno task stamp`, and commit src/app/index/version.ts.",
  );
  Deno.exit(1);
}

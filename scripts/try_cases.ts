// Runs a file of selection cases, and prints the chain behind each needless test.
//
//   deno run -A scripts/try_cases.ts FILE [WORDS IN THE TITLE]
import { faultsOf, parseCases } from "../tests/support/cases.ts";

const [file, words = ""] = Deno.args;
const cases = parseCases(await Deno.readTextFile(file)).filter(({ title }) => title.includes(words));
let failed = 0;
for (const each of cases) {
  const faults = await faultsOf(each).catch((error: Error) => [error.stack ?? error.message]);
  if (faults.length === 0) continue;
  failed++;
  console.log([each.title, ...faults].join("\n    "));
}
console.log(`${cases.length - failed} passed, ${failed} failed`);
Deno.exit(failed === 0 && cases.length > 0 ? 0 : 1);

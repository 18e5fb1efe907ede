/**
 * ImpactWeave turns a git diff into an explained, fail-safe test plan.
 *
 * Imported, this module is the library. Run, it is the command line.
 *
 * @module
 */

export { UserError } from "./src/model/user_error.ts";

if (import.meta.main) {
  // It is not awaited: a plug-in imports this module, and would wait for ever on one that is still evaluating.
  import("./src/cli/run_cli.ts").then(async ({ runCli }) => Deno.exit(await runCli(Deno.args)));
}

import { fileURLToPath } from "node:url";
import { Repo } from "../support/repo.ts";
import { assertSnapshot, transcript } from "../support/snapshot.ts";
import { EDIT_GROSS, run, SHOP } from "./shop.ts";

const FIXTURE = Deno.readTextFileSync(fileURLToPath(new URL("../../fixtures/test-plan.yaml", import.meta.url)));

async function checkTranscripts(name: string, repo: Repo, lines: string[], stdin?: string) {
  const transcripts = [];
  for (const line of lines) transcripts.push(transcript(line, await run(repo, line, stdin)));
  assertSnapshot(new URL(`snapshots/${name}.txt`, import.meta.url), transcripts.join("\n"));
}

Deno.test("a plan of discovered tests, in every format", async () => {
  using repo = Repo.create(SHOP).write({ ...EDIT_GROSS, "README.md": "# The shop\n" });
  await checkTranscripts("discovered", repo, [
    ...["text", "text --explain", "markdown --explain", "json", "files", "shell"].map((format) =>
      `test-plan --format ${format}`
    ),
    "test-plan --format text --first 1",
    "test-plan --format text --changed deploy.cfg",
    "why tests/test_cart.py::test_total",
    "why ./tests/test_discount.py",
    "why tests/test_cart.py --json",
    "why test_cart.py",
  ]);
});

Deno.test("plans of declared targets, under each verdict", async () => {
  using repo = Repo.create({ "README.md": "", "impactweave.yaml": FIXTURE });
  const plan = "test-plan --now 2026-11-04T00:00:00Z";
  await checkTranscripts("declared", repo, [
    `${plan} --format text --changed src/billing/invoice.py src/money.py docs/guide.md`,
    `${plan} --changed uv.lock scripts/deploy.sh`,
    `${plan} --format sarif --changed uv.lock scripts/deploy.sh`,
    `${plan} - --format text --changed scripts/deploy.sh`,
    `${plan} - --format shell --changed scripts/deploy.sh`,
    `${plan} - --format files --changed scripts/deploy.sh`,
    "why unit.billing - --now 2027-01-01 --changed src/money.py",
  ], FIXTURE.replace("fallback_on_unknown: true", "fallback_on_unknown: false"));
});

Deno.test("plans of suites and links", async () => {
  const manifest = `suites:
  unit: {tests: [tests/**], exclude: ["**/test_cart.py"], command: [tox, --, "{files}"], inputs: [tox.cfg]}
  browser: {command: [cypress, run], drives: [web/**]}
links:
  - {when: [rates/*.csv], affects: [shop/cart.py]}
`;
  using repo = Repo.create({ ...SHOP, "impactweave.yaml": manifest, "rates/vat.csv": "20\n", "tox.cfg": "" });
  await checkTranscripts("suites", repo, [
    "test-plan --format text --changed tox.cfg",
    "test-plan --format markdown --changed deploy.cfg",
    "test-plan --format text --suite unit --full nightly",
    "test-plan --suite untit",
    "why tests/test_cart.py --changed rates/vat.csv",
    "validate",
  ]);
});

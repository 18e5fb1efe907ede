import { deepStrictEqual, ok } from "node:assert";
import { compareListedContracts } from "../../src/contracts/compare_fields.ts";
import { RULES } from "../../src/contracts/rules.ts";
import { parseManifest } from "../../src/manifest/parse_manifest.ts";
import { parseYaml } from "../../src/manifest/yaml_document.ts";
import { api, compare, concerns, levelOf } from "./support.ts";

interface Case {
  rule: string;
  level: string;
  levels: (string | null)[];
  in: string;
  before: object;
  after: object;
  safe: object;
}

function casesIn(name: string) {
  const text = Deno.readTextFileSync(new URL(`../../fixtures/contracts/${name}`, import.meta.url));
  const { value, lineOf } = parseYaml(text, name);
  return (value as Case[]).map((one, index) => ({ ...one, title: `${one.rule} (${name}:${lineOf([index])})` }));
}

const schemaCases = casesIn("schemas.yaml");
const documentCases = casesIn("documents.yaml");
const WORST_FIRST = ["breaking", "review", "warning", "info"];

for (const { title, rule, levels, before, after, safe } of schemaCases) {
  Deno.test(title, async () => {
    for (const [index, direction] of ["request", "response"].entries()) {
      const changes = await compare(api(direction, before), api(direction, after));
      deepStrictEqual(
        changes.map((one) => [one.rule, levelOf(one)]).slice(0, 1),
        levels[index] ? [[rule, levels[index]]] : [],
      );
      ok(changes.every((one) => levelOf(one) === levels[index]));
      deepStrictEqual(concerns(await compare(api(direction, before), api(direction, safe))), []);
    }
    // A bare schema is held to both directions.
    const bare = (schema: object) => ({ $id: "urn:example", ...schema });
    const found = (await compare(bare(before), bare(after))).map(levelOf);
    deepStrictEqual(found[0], WORST_FIRST.find((level) => levels.includes(level)));
  });
}

const WRAPPERS: Record<string, (part: object) => unknown> = {
  "operation": (get) => ({ openapi: "3.1.0", paths: { "/a": { get } } }),
  "openapi": (part) => ({ openapi: "3.1.0", ...part }),
  "asyncapi 2": (part) => ({ asyncapi: "2.6.0", ...part }),
  "asyncapi 3": (part) => ({ asyncapi: "3.0.0", ...part }),
  "file": (part) => part,
};

function changesOf(place: string, before: object, after: object) {
  if (place !== "manifest") return compare(WRAPPERS[place](before), WRAPPERS[place](after));
  const text = JSON.stringify({ contracts: [{ name: "a", fields: before }], proposed: [{ name: "a", fields: after }] });
  return compareListedContracts(parseManifest(text).manifest, () => ({ file: "", line: 1 }));
}

for (const { title, rule, level, in: place, before, after, safe } of documentCases) {
  Deno.test(title, async () => {
    const changes = await changesOf(place, before, after);
    const worst = changes.filter((one) => levelOf(one) !== "info" || level === "info");
    deepStrictEqual([...new Set(worst.map((one) => `${one.rule} ${levelOf(one)}`))], [`${rule} ${level}`]);
    deepStrictEqual(concerns(await changesOf(place, before, safe)), []);
  });
}

Deno.test("every rule has a fixture, and its row in the manual", () => {
  const covered = new Set([...schemaCases, ...documentCases].map(({ rule }) => rule));
  deepStrictEqual(covered, new Set(Object.keys(RULES)));
  const manual = Deno.readTextFileSync(new URL("../../docs/contract-rules.md", import.meta.url)).replace(/ +/g, " ");
  const rows = Object.entries(RULES).map(([id, rule]) =>
    `| \`${id}\` | ${rule.summary} | ${rule.request} | ${rule.response} |`
  );
  deepStrictEqual(rows.filter((row) => !manual.includes(row)), []);
});

import { deepStrictEqual, ok } from "node:assert";
import { Ajv2020 } from "ajv/dist/2020.js";
import { parseYaml } from "../../src/manifest/yaml_document.ts";
import { damaged, seededRandom } from "../support/damage.ts";
import { api, compare, compareFiles, concerns, ref } from "./support.ts";

const ROUNDS = Number(Deno.env.get("FUZZ_ROUNDS") ?? 300);
type Random = ReturnType<typeof seededRandom>;
type Json = Record<string, unknown>;

const SCALARS = [null, true, false, 0, 1, 2, 1.5, "", "a", "ab", "b"];
const VALUES = [
  ...[...SCALARS, [], {}],
  ...[...SCALARS, [], {}, [1], { a: 1 }].flatMap((
    one,
  ) => [[one], [1, one], { a: one }, { b: one }, { a: 1, b: one }, { c: one }]),
];

function randomKeyword(random: Random, depth: number): Json {
  const pick = <T>(list: T[]) => list[random(list.length)];
  const type = () => pick(["string", "number", "integer", "boolean", "null", "object", "array"]);
  const inner = () => randomSchema(random, depth - 1);
  const flat = [
    () => ({ type: type() }),
    () => ({ type: [...new Set([type(), type()])] }),
    () => ({ enum: [...new Set([pick(SCALARS), pick(SCALARS)])] }),
    () => ({ [pick(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"])]: random(3) }),
    () => ({ [pick(["minLength", "maxLength", "minItems", "maxItems", "maxProperties"])]: random(3) }),
    () => pick([{ pattern: "^a" }, { multipleOf: 2 }, { uniqueItems: true }, { dependentRequired: { a: ["b"] } }]),
    () => ({ required: [pick(["a", "b"])] }),
    () => ({ [pick(["additionalProperties", "items"])]: false }),
  ];
  const nested = [
    () => ({ properties: { a: inner(), b: inner() } }),
    () => ({ properties: { a: inner() } }),
    () => ({ [pick(["items", "additionalProperties", "not", "contains"])]: inner() }),
    () => ({ [pick(["allOf", "anyOf", "prefixItems"])]: [inner(), inner()] }),
    () => ({ [pick(["allOf", "anyOf"])]: [inner(), inner()] }),
    () => ({ if: inner(), [pick(["then", "else"])]: inner() }),
    () => ({ patternProperties: { "^a": inner() } }),
  ];
  return pick<() => Json>(depth > 0 && random(2) ? nested : flat)();
}

function randomSchema(random: Random, depth: number): Json {
  return Object.assign({}, ...Array.from({ length: 1 + random(2) }, () => randomKeyword(random, depth)));
}

/** Adds or removes one keyword, somewhere. */
function edited(schema: Json, random: Random): Json {
  const copy = structuredClone(schema);
  const all = [copy];
  for (const one of all) {
    const named = [one.properties, one.patternProperties].flatMap((map) => Object.values(map ?? {}));
    const listed = "allOf anyOf prefixItems items additionalProperties not contains if then else".split(" ").flatMap((
      key,
    ) => one[key]);
    all.push(...[...named, ...listed].filter((inner) => typeof inner === "object") as Json[]);
  }
  const target = all[random(all.length)];
  if (random(2)) Object.assign(target, randomKeyword(random, 1));
  else delete target[Object.keys(target)[random(Object.keys(target).length)]];
  return copy;
}

Deno.test("an edit that a validator shows to break a value never passes", async () => {
  const random = seededRandom(6);
  const ajv = new Ajv2020({ strict: false, validateSchema: false, code: { optimize: false } });
  ajv.opts.unevaluated = false; // Its tracking of evaluated properties throws on some of these schemas.
  const missed = [];
  let breaks = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const before = randomSchema(random, 2);
    const after = edited(before, random);
    // Ajv wrongly lets an empty array past `contains` when `prefixItems` stands beside it.
    if (["contains", "prefixItems"].every((key) => JSON.stringify([before, after]).includes(key))) continue;
    const [old, now] = [before, after].map((schema) => ajv.compile(schema));
    for (const [direction, from, to] of [["request", old, now], ["response", now, old]] as const) {
      const witness = VALUES.findIndex((value) => from(value) && !to(value));
      if (witness < 0) continue;
      breaks++;
      const changes = await compare(api(direction, before), api(direction, after));
      // By convention no one yet uses the name of a property that is new.
      if (concerns(changes).length > 0 || changes.some(({ rule }) => rule === "optional-property-added")) continue;
      missed.push(JSON.stringify({ direction, before, after, value: VALUES[witness] }));
    }
  }
  ok(breaks > ROUNDS / 3);
  deepStrictEqual(missed.sort((a, b) => a.length - b.length).slice(0, 12), []);
});

/** The same schema with its keys and branches turned round, and some of its parts moved behind references. */
function rewritten(value: unknown, random: Random, schemas: Json, key = ""): unknown {
  if (typeof value !== "object" || value === null || key === "dependentRequired") return value;
  if (Array.isArray(value)) {
    const items = value.map((item) => rewritten(item, random, schemas));
    return key === "prefixItems" ? items : items.reverse();
  }
  const entries = Object.entries(value).reverse();
  const copy = Object.fromEntries(entries.map(([name, inner]) => [name, rewritten(inner, random, schemas, name)]));
  if (/^(patternP|p)roperties$/.test(key) || random(2)) return copy;
  const name = `S${Object.keys(schemas).length}`;
  schemas[name] = copy;
  return random(2) ? ref(name) : { allOf: [ref(name)], description: "Moved" };
}

Deno.test("a schema that is only reordered and moved is no change", async () => {
  const random = seededRandom(7);
  const changed = [];
  for (let round = 0; round < ROUNDS; round++) {
    const [before, schemas, direction] = [randomSchema(random, 3), {}, round % 2 ? "request" : "response"];
    const changes = await compare(api(direction, before), api(direction, rewritten(before, random, schemas), schemas));
    if (changes.length > 0) changed.push(`${JSON.stringify(before)} ${changes[0].reason}`);
  }
  deepStrictEqual(changed.sort((a, b) => a.length - b.length).slice(0, 8), []);
});

const ODD: unknown[] = [null, true, 0, "", "x", [], [null], [[]], {}, { $ref: "#" }, { $ref: "#/components" }, {
  constructor: 1,
}];

for (const name of ["openapi.yaml", "asyncapi.yaml", "order.schema.json"]) {
  const read = (name: string) =>
    Deno.readTextFileSync(new URL(`../../fixtures/contracts/shop/${name}`, import.meta.url));
  const others = { "order.schema.json": read("order.schema.json") };
  const filesWith = (content: unknown) => Object.assign({ [name]: content }, others, { [name]: content });

  Deno.test(`${name}, damaged anywhere, gives changes or faults with their lines`, async () => {
    const clean = filesWith(read(name));
    deepStrictEqual(await compareFiles(clean, clean), { changes: [], faults: [] });
    const texts = [...damaged(new TextEncoder().encode(read(name)), 8, ROUNDS / 3)].map((bytes) =>
      new TextDecoder().decode(bytes)
    );
    const random = seededRandom(9);

    for (let round = 0; round < ROUNDS / 3; round++) {
      const holders = [parseYaml(read(name), name).value as Json];
      for (const holder of holders) {
        holders.push(...Object.values(holder).filter((one) => one && typeof one === "object") as Json[]);
      }
      const holder = holders[random(holders.length)];
      holder[Object.keys(holder)[random(Object.keys(holder).length)]] = ODD[random(ODD.length)];
      texts.push(JSON.stringify(holders[0], null, 1));
    }
    let noticed = 0;
    for (const text of texts) {
      for (const [before, after] of [[clean, filesWith(text)], [filesWith(text), clean]]) {
        const { changes, faults } = await compareFiles(before, after);
        ok(changes.every(({ file, line }) => file in clean && line >= 1), text);
        ok(faults.length === 0 || concerns(changes).length > 0, text);
        noticed += Math.sign(changes.length);
      }
    }
    ok(noticed > texts.length);
  });
}

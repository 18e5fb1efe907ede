import { deepStrictEqual, match, strictEqual } from "node:assert";
import { api, compare, compareFiles, concerns, ref } from "./support.ts";

const object = (properties: object, rest = {}) => ({ type: "object", properties, ...rest });
const text = { type: "string" };

Deno.test("renaming, reordering and unrolling schemas on a cycle is no change", async () => {
  const before = api("response", ref("Tree"), { Tree: object({ name: text, children: { items: ref("Tree") } }) });
  const after = api("response", ref("Odd"), {
    Even: object({ children: { items: ref("Odd") }, name: text }),
    Odd: { description: "A node", allOf: [object({ name: text }), object({ children: { items: ref("Even") } })] },
  });
  deepStrictEqual(await compare(before, after), []);
});

Deno.test("branches that differ only deep down are paired by meaning, whatever their names and order", async () => {
  const deep = (leaf: object) => [1, 2, 3, 4, 5].reduce((inner: object) => object({ next: inner }), leaf);
  const union = { oneOf: [ref("A"), ref("B")] };
  const before = api("response", union, { A: deep(text), B: deep({ type: "integer" }) });
  deepStrictEqual(await compare(before, api("response", union, { B: deep(text), A: deep({ type: "integer" }) })), []);
});

Deno.test("one edit to a shared schema is one change, with every operation that it touches", async () => {
  const document = (user: object) => {
    const { paths, ...rest } = api("response", object({ owner: ref("User"), buyer: ref("User") }), { User: user });
    return { ...rest, paths: { ...paths, "/b": api("response", ref("User")).paths["/a"] } };
  };
  const changes = await compare(document(object({ "a/b": text })), document(object({ "a/b": { type: "integer" } })));
  deepStrictEqual(changes.map(({ path, operations }) => [path, operations]), [
    ["POST /a response 200 /owner/a~1b", ["POST /a", "POST /b"]],
  ]);
});

Deno.test("a chain of references longer than the stack is followed to its end", async () => {
  const chain = (last: object) => {
    const links = Array.from({ length: 12_000 }, (_, at) => [`S${at}`, object({ n: ref(`S${at + 1}`) })]);
    return api("request", ref("S0"), { ...Object.fromEntries(links), S12000: last });
  };
  deepStrictEqual((await compare(chain(text), chain({ type: "integer" }))).map(({ rule }) => rule), ["type-changed"]);
});

Deno.test("unions that multiply past the limit may stay as they are, and are otherwise reviewed", async () => {
  const product = (last: string) =>
    api("request", {
      allOf: [..."abcdefghijklmnopqrs" + last].map((name) => ({ anyOf: [{ required: [name] }, { maxProperties: 0 }] })),
    });
  deepStrictEqual(await compare(product("t"), product("t")), []);
  deepStrictEqual((await compare(product("t"), product("u"))).map(({ rule }) => rule), ["cannot-judge"]);
});

Deno.test("readOnly is no part of a request, nor writeOnly of a response", async () => {
  const withId = (flag: string) => object({ id: { ...text, [flag]: true } }, { required: ["id"] });
  const edit = async (direction: string, before: object, after: object) =>
    concerns(await compare(api(direction, before), api(direction, after))).length;
  strictEqual(await edit("request", object({}), withId("readOnly")), 0);
  strictEqual(await edit("request", withId("readOnly"), withId("x-plain")), 1);
  strictEqual(await edit("response", withId("writeOnly"), object({})), 0);
  strictEqual(await edit("response", withId("x-plain"), withId("writeOnly")), 1);
});

Deno.test("OpenAPI 3.0 and 3.1 are compared by what they mean", async () => {
  const edit = async (before: object, after: object, version = "3.1.0") =>
    concerns(
      await compare(api("response", before, { Name: text }, "3.0.3"), api("response", after, { Name: text }, version)),
    );
  deepStrictEqual(await edit({ ...text, nullable: true }, { type: ["null", "string"] }), []);
  deepStrictEqual(await edit({ minimum: 0, exclusiveMinimum: true }, { exclusiveMinimum: 0 }), []);
  deepStrictEqual(await edit({ ...ref("Name"), maxLength: 3 }, { ...ref("Name"), maxLength: 9 }, "3.0.3"), []);
  match((await edit({ ...text, maxLength: 3 }, { ...ref("Name"), maxLength: 9 }))[0], /maxLength raised from 3 to 9/);
  match((await edit(text, { ...text, nullable: true }, "3.0.3"))[0], /widened from string to string or null/);
  const unlisted = { ...text, enum: ["a"] };
  match(
    (await edit(unlisted, { ...unlisted, nullable: true }, "3.0.3"))[0],
    /null is allowed neither before nor after/,
  );
});

Deno.test("a discriminator puts a schema's name on the wire, unless it is mapped", async () => {
  const pets = (cat: string, mapping?: object) =>
    api("request", ref("Pet"), {
      Pet: object({ kind: text }, { oneOf: [ref(cat), ref("Dog")], discriminator: { propertyName: "kind", mapping } }),
      [cat]: { allOf: [ref("Pet"), object({ lives: text })] },
      Dog: { allOf: [ref("Pet"), object({ bark: text })] },
    });
  deepStrictEqual(concerns(await compare(pets("Cat"), pets("Feline"))), ['POST /a request: discriminator lost "Cat"']);
  deepStrictEqual(await compare(pets("Cat"), pets("Feline", { Cat: "Feline" })), []);
});

Deno.test("moving from AsyncAPI 2 to 3 is no change", async () => {
  const message = { name: "Paid", payload: object({ id: text }) };
  const before = {
    asyncapi: "2.6.0",
    servers: { live: { url: "example.com:9092", protocol: "kafka" } },
    channels: { "paid/{id}": { servers: ["live"], parameters: { id: { schema: text } }, subscribe: { message } } },
  };
  const after = {
    asyncapi: "3.0.0",
    servers: { live: { host: "example.com:9092", protocol: "kafka" } },
    channels: { paid: { address: "paid/{id}", parameters: { id: {} }, messages: { paid: message } } },
    operations: { tell: { action: "send", channel: { $ref: "#/channels/paid" } } },
  };
  deepStrictEqual(await compare(before, after), []);
});

Deno.test("a change is placed in the file and on the line where it was made", async () => {
  const files = (type: string) => ({
    "api/openapi.yaml":
      "openapi: 3.0.3\ninfo: { description: { $ref: intro.md } }\npaths:\n  /a: { $ref: 'paths/a%20b.yaml' }\n",
    "api/intro.md": "# Hello: [",
    "api/paths/a b.yaml":
      "get:\n  responses:\n    default:\n      content:\n        a/json: { schema: { $ref: '../../user.json#/a~1b/1' } }\n",
    "user.json": { "a/b": [0, object({ id: { type } })] },
  });
  const { changes } = await compareFiles(files("string"), files("integer"));
  deepStrictEqual(changes.map(({ file, line }) => `${file}:${line}`), ["user.json:8"]);
});

Deno.test("references are followed by $id and by anchor, with no network", async () => {
  const files = (type: string) => ({
    "order.json": {
      $id: "https://example.com/schemas/order",
      ...object({
        a: { $ref: "https://example.com/schemas/sub/a.json" },
        b: { $ref: "money#amount" },
        c: { $ref: "#c" },
      }),
      $defs: { c: { $anchor: "c", type } },
    },
    "sub/a.json": { type },
    "elsewhere/m.json": { $id: "https://example.com/schemas/money", $defs: { a: { $anchor: "amount", type } } },
  });
  const { changes } = await compareFiles(files("string"), files("integer"));
  deepStrictEqual(changes.map(({ file }) => file), ["sub/a.json", "elsewhere/m.json", "order.json"]);
});

Deno.test("a $ref in an example, or a property of that name, is only a word", async () => {
  const document = api("request", object({ $ref: text, default: text }, { example: { $ref: "#/none" } }));
  deepStrictEqual(await compare(document, document), []);
});

const schemaAt = (reference: string) => `openapi: 3.1.0\ncomponents:\n  schemas:\n    A:\n      $ref: ${reference}\n`;
const FAULTS: [file: string, content: string, message: RegExp][] = [
  ["a.yaml", "openapi: 3.1.0\npaths:\n  a: [\n", /^a.yaml:4: it is not valid YAML/],
  ["a.json", '{\n"openapi": "3.1.0",\n}', /^a.json:3: it is not valid JSON: property name expected/],
  ["a.json", "[".repeat(300) + "]".repeat(300), /^a.json:1: it is nested deeper than 256/],
  ["a.json", "[".repeat(100_000), /^a.json:1: it is not valid JSON/],
  ["a.yaml", "", /^a.yaml:1: it is empty/],
  ["a.yaml", "o\0p\0", /save it as UTF-8/],
  ["a.yaml", "name: settings", /not OpenAPI, AsyncAPI or JSON Schema/],
  ["a.yaml", "\nswagger: '2.0'", /^a.yaml:2: cannot read swagger "2.0"/],
  ["a.yaml", "openapi: 3.2.0", /cannot read openapi "3.2.0"/],
  ["a.yaml", "asyncapi: 1.2.0", /cannot read asyncapi "1.2.0"/],
  ["a.yaml", "$schema: http://json-schema.org/draft-03/schema#", /cannot read \$schema/],
  ["a.yaml", schemaAt("'#/components/schemas/B'"), /^a.yaml:5: cannot follow .*: nothing is there/],
  ["a.yaml", schemaAt("#/components/schemas/A"), /^a.yaml:5: \$ref must be quoted/],
  ["a.yaml", schemaAt("https://example.com/a.json"), /^a.yaml:5: .* it is remote/],
  ["a.yaml", schemaAt("../a.json"), /leads out of the repository/],
  ["a.yaml", schemaAt("b.yaml"), /there is no file b.yaml/],
  ["a.yaml", "$ref: '#/$defs/a'\n$defs:\n  a: { $ref: '#/$defs/a' }", /^a.yaml:3: .* leads back to itself/],
  ["a.yaml", "openapi: 3.1.0\npaths: [a]", /^a.yaml:2: "paths" must be a mapping/],
  [
    "a.yaml",
    "openapi: 3.1.0\npaths:\n  /a:\n    get:\n      parameters:\n        - name: q",
    /^a.yaml:6: a parameter needs/,
  ],
  ["a.yaml", "asyncapi: 3.0.0\noperations:\n  a:\n    action: publish", /^a.yaml:4: "action" must be send or receive/],
  ["a.yaml", "type: object\nproperties:\n  a: string", /^a.yaml:3: "a" must be a schema/],
];

for (const [file, content, message] of FAULTS) {
  Deno.test(`a fault has its file and line, and never passes: ${message.source}`, async () => {
    const broken = { [file]: content };
    const { changes, faults } = await compareFiles(broken, broken);
    match(faults[0].message, message);
    strictEqual(changes[0].needs_review, true);
    // Nor does a new contract, with nothing to compare it with.
    match((await compareFiles({ [file]: null }, broken)).faults[0].message, message);
  });
}

Deno.test("a fault that only the base has asks for review, and does not stop its repair", async () => {
  for (const broken of ["openapi: [", "openapi: 3.1.0\npaths: [a]"]) {
    const { changes, faults } = await compareFiles({ "a.yaml": broken }, { "a.yaml": "openapi: 3.1.0" });
    deepStrictEqual([faults, changes.map(({ needs_review }) => needs_review)], [[], [true]]);
  }
});

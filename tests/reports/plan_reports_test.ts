import { deepStrictEqual, doesNotMatch, match, notStrictEqual, ok, strictEqual } from "node:assert";
import { marked } from "marked";
import { canonicalJson } from "../../src/model/canonical_json.ts";
import { duration } from "../../src/model/wording.ts";
import { COLOURED } from "../../src/reports/paint.ts";
import { PLAN_FORMATS, renderPlan, untold } from "../../src/reports/render_plan.ts";
import { alignColumns } from "../../src/reports/tables.ts";
import { plan, sketch } from "../plan/support.ts";
import { Folder } from "../support/repo.ts";
import { pipeToShell } from "../support/shell.ts";

const HOSTILE = [
  "$(touch pwned)",
  "`touch pwned`",
  "'; touch pwned; '",
  "a\ntouch pwned\n::error::x",
  "\x1b[2J\x9b0m\u202e",
  "<img src=x onerror=alert(1)></details>",
  "[click](https://example.com) ![i](x) www.example.com",
  "a|b\\|c```d",
  "**bold** _it_ ~~no~~ @team #1",
  "-rf *",
  "::error::x",
];

/** A plan with hostile text in every place that a user or a pull request controls. */
function hostilePlan(changed: string[]) {
  const manifest = {
    tests: HOSTILE.map((text) => ({
      id: `id ${text}`,
      command: ["printf", "%s\\0", text],
      always: true,
      tags: [text],
    })),
    suites: Object.fromEntries(
      HOSTILE.map((text) => [text, { tests: ["**"], command: ["printf", "%s\\0", "{files}"] }]),
    ),
  };
  const reached = Object.fromEntries(HOSTILE.map((text) => [text, [`lib/${text}`]]));
  const analysis = sketch({ runners: { "": HOSTILE.toSorted() }, reached, unplanned: HOSTILE });
  return plan(JSON.stringify(manifest), changed, { analysis });
}

const HOSTILE_PLANS = await Promise.all(
  ["lib", "unknown"].map((folder) => hostilePlan(HOSTILE.map((text) => `${folder}/${text}`))),
);

async function scriptFor(...commands: string[][]) {
  const tests = commands.map((command, at) => ({ id: `t${at}`, command, always: true }));
  return renderPlan(await plan(JSON.stringify({ tests }), []), "shell");
}

Deno.test("no format for the eye can drive a terminal or start a line", () => {
  for (const hostile of HOSTILE_PLANS) {
    for (const format of PLAN_FORMATS.filter((format) => format !== "shell")) {
      const report = renderPlan(hostile, format, { explain: true });
      doesNotMatch(report, /[^\P{Cc}\n]|\u202e|^ *(touch|::)/mu, format);
    }
    deepStrictEqual(JSON.parse(renderPlan(hostile, "json")), JSON.parse(JSON.stringify(hostile)));
  }
});

Deno.test("names stay text when Markdown is rendered", () => {
  for (const hostile of HOSTILE_PLANS) {
    const html = marked.parse(renderPlan(hostile, "markdown", { explain: true }), { async: false });
    doesNotMatch(html, /<(img|a|em|del)\b|<strong>bold/);
    strictEqual(html.split("<details>").length, html.split("</details>").length);
    doesNotMatch(html.replace(/<code.*?<\/code>/gs, ""), /@team/);
    match(html, /<td><code>id a\|b\\+\|c```d<\/code><\/td>\n<td>always runs/);
  }
});

Deno.test("the script hands names to commands as they are, and runs none of them", async () => {
  using folder = new Folder();
  const { code, stdout } = await pipeToShell(renderPlan(HOSTILE_PLANS[0], "shell"), folder.root);
  strictEqual(code, 0);
  const asFiles = HOSTILE.map((text) => text.startsWith("-") ? `./${text}` : text);
  deepStrictEqual(stdout.split("\0").slice(0, -1).sort(), [...HOSTILE, ...asFiles].sort());
  deepStrictEqual([...Deno.readDirSync(folder.root)], []);
});

Deno.test("files has one line a file, and none that reads as an option", () => {
  const listed = renderPlan(HOSTILE_PLANS[0], "files").split("\n").slice(0, -1);
  strictEqual(listed.length, HOSTILE.length);
  ok(listed.includes("./-rf *") && listed.includes('"a\\ntouch pwned\\n::error::x"'));
});

Deno.test("SARIF has an encoded location for each unknown path, and no link in its messages", () => {
  const [run] = JSON.parse(renderPlan(HOSTILE_PLANS[1], "sarif")).runs;
  const uris = run.results.map((result: { locations: [{ physicalLocation: { artifactLocation: { uri: string } } }] }) =>
    result.locations[0].physicalLocation.artifactLocation.uri
  );
  deepStrictEqual(uris.map(decodeURIComponent), HOSTILE_PLANS[1].unknown_paths);
  doesNotMatch(uris.join(""), /[\s<>#`]/);
  for (const { message } of run.results) doesNotMatch(message.text, /(?<!\\)\[/);
});

Deno.test("the script runs every command, fails if one does, and is not eaten by one that reads its input", async () => {
  using folder = new Folder();
  const { code, stdout } = await pipeToShell(
    await scriptFor(["cat"], ["false"], ["exit", "0"], ["echo", "last"]),
    folder.root,
  );
  deepStrictEqual([code, stdout], [1, "last\n"]);
});

Deno.test("a script that was cut short runs nothing and fails", async () => {
  using folder = new Folder();
  const script = await scriptFor(["echo", "first"], ["echo", "second"]);
  const { code, stdout } = await pipeToShell(script.slice(0, script.indexOf("(exec echo second")), folder.root);
  notStrictEqual(code, 0);
  strictEqual(stdout, "");
});

Deno.test("the script accepts a suite's exit codes, but not a folder that is missing", async () => {
  using folder = new Folder().write({ "api/file": "" });
  const codeOf = async (cwd: string, exit: number) => {
    const suites = { a: { cwd, command: ["sh", "-c", `test -f file && exit ${exit}`], ok_exit_codes: [0, 1, 2, 5] } };
    const full = await plan(JSON.stringify({ suites }), [], { full: "test", suite: "a" });
    return (await pipeToShell(renderPlan(full, "shell"), folder.root)).code;
  };
  deepStrictEqual([await codeOf("api", 5), await codeOf("api", 4), await codeOf("gone", 0)], [0, 1, 1]);
});

Deno.test("the script fails for review and for no targets, and passes for an empty subset", async () => {
  using folder = new Folder();
  const yaml = "tests: [{id: a, command: [echo, ran], paths: [a]}]\ntest_policy: {fallback_on_unknown: false}";
  const outcomes = [];
  for (const made of [plan(yaml, ["a", "b"]), plan("tests: []", []), plan(yaml, [])]) {
    const { code, stdout } = await pipeToShell(renderPlan(await made, "shell"), folder.root);
    outcomes.push([code, stdout]);
  }
  deepStrictEqual(outcomes, [[1, ""], [2, ""], [0, ""]]);
});

Deno.test("a matrix is empty only when nothing needs to run", async () => {
  const jobs = async (yaml: string) => JSON.parse(renderPlan(await plan(yaml, []), "matrix")).include;
  deepStrictEqual(await jobs("tests: [{id: a, command: [a], paths: [a]}]"), []);
  deepStrictEqual(await jobs("tests: []"), [{ part: 1, tests: 0 }]);
});

Deno.test("every format names the runners that were not planned", async () => {
  const made = await plan("", [], { analysis: sketch({ runners: { "": ["a"] }, unplanned: ["cypress (web)"] }) });
  for (const format of PLAN_FORMATS) match(renderPlan(made, format) + untold(made, format), /cypress \(web\)/, format);
});

Deno.test("a huge plan still fits a screen and a pull request's comment", async () => {
  const tests = Array.from({ length: 4000 }, (_, n) => `tests/unit/test_${n}.py`).sort();
  const reached = Object.fromEntries(tests.slice(2000).map((test, n) => [test, [`src/module_${n}.py`]]));
  const huge = await plan("", Object.values(reached).flat(), { analysis: sketch({ runners: { "": tests }, reached }) });
  ok(renderPlan(huge, "text").split("\n").length < 32);
  const markdown = renderPlan(huge, "markdown");
  ok(markdown.length < 65_536);
  match(markdown, /<summary>Selected \(2,000\)<\/summary>[^]*more, which JSON lists/);
  strictEqual(renderPlan(huge, "text", { explain: true }).match(/reaches/g)!.length, 2000);
});

Deno.test("columns line up under colour and wide characters", () => {
  deepStrictEqual(alignColumns([[COLOURED("red", "a"), "1"], ["日本", "22"]], { right: [1] }), [
    "\x1b[31ma\x1b[39m      1",
    "日本  22",
  ]);
});

Deno.test("durations and canonical JSON have one spelling", () => {
  deepStrictEqual([0.44, 45.2, 59.9, 200, 7500].map(duration), ["0.4 s", "45 s", "1 min", "3 min 20 s", "2 h 5 min"]);
  strictEqual(
    canonicalJson({ b: [1, { z: undefined, y: null }], 10: "é", 9: true }),
    '{"10":"é","9":true,"b":[1,{"y":null}]}',
  );
});

import { deepStrictEqual, strictEqual } from "node:assert";
import { docExamples } from "../../src/languages/rust/doc_examples.ts";
import { rust } from "../../src/languages/rust/rust.ts";
import { factsOf, openFiles } from "../support/open_files.ts";

const TEST = "#[test]\nfn works() {}\n";
const manifest = (name, rest = "") => `[package]\nname = "${name}"\nedition = "2021"\n${rest}`;
const lines = (commands) => commands.map(({ cwd, argv }) => `${cwd}: ${argv.slice(2).join(" ")}`);

Deno.test("Rust's units have kinds, holders, lines and test ids", async () => {
  const { units, broken } = await factsOf(
    rust,
    "a.rs",
    `#[derive(Clone)]
pub struct Tree<K: Into<Vec<Option<K>>>>(K);
impl<K> Tree<K> {
    const DEPTH: u8 = 1;
    #[inline]
    pub async fn walk(&self) {
        fn inner() {}
    }
}
impl<K> Drop for Tree<K> {
    fn drop(&mut self) {}
}
trait Walk { fn walk(&self); }
unsafe extern "C" {
    fn abs(n: i32) -> i32;
}
cfg_if! { if #[cfg(unix)] {
    static OS: u8 = 1;
} }
mod tests { mod deep {
    #[cfg_attr(unix, tokio::test(flavor = "multi_thread"))]
    async fn walks() {}
} }`,
  );
  strictEqual(broken, undefined);
  deepStrictEqual(
    units.slice(1).filter(({ label }) => label !== "generated").map((u) =>
      [u.label ?? u.kind, u.owner ?? units[u.parent]?.name, u.name, `${u.line}-${u.endLine}`, u.test].filter(Boolean)
        .join(" ")
    ),
    [
      "struct Tree 1-2",
      "variable Tree DEPTH 4-4",
      "method Tree walk 5-8",
      "impl <Tree<K> as Drop> 10-12",
      "method <Tree<K> as Drop> drop 11-11",
      "trait Walk 13-13",
      "method Walk walk 13-13",
      "function abs 15-15",
      "static OS 18-18",
      "test tests::deep::walks 21-22 tests::deep::walks",
    ],
  );
});

Deno.test("doctests are the blocks that rustdoc runs", () => {
  const markdown = [
    "```\n# hidden();\na();\n```",
    "```rust,ignore\nb();\n```",
    "````toml\n```\nc\n```\n````",
    "~~~ no_run\nd();\n~~~",
    "    e();",
    "Prose that goes on\n    indented();",
  ].join("\n\n");
  deepStrictEqual(docExamples(markdown).map((code) => code.match(/\w+(?=\()/g)), [["hidden", "a"], ["d"], ["e"]]);
});

Deno.test("cargo test runs the targets of members, and other packages on their own", async () => {
  const { commands } = await openFiles(rust, {
    "Cargo.toml": manifest(
      "top",
      `autotests = false\n[[test]]\nname = "kept"\n[[example]]\nname = "shown"\ntest = true\n` +
        `[features]\ndefault = ["on"]\non = []\noff = []\nnightly = []\n[workspace]\nexclude = ["apart"]\n`,
    ),
    "src/lib.rs": `#[cfg(all(test, feature = "on"))] mod a;\n#[cfg(any(feature = "off", feature = "on"))] mod b;\n` +
      `#[cfg(feature = "nightly")] mod c;\nmod d;\n`,
    "src/a.rs": TEST,
    "src/b/mod.rs": TEST,
    "src/c.rs": TEST,
    "src/d.rs": "#[rstest]\nfn cases() {}\n",
    "src/unlisted.rs": TEST,
    "src/bin/tool/main.rs": TEST,
    "tests/kept.rs": TEST,
    "tests/dropped.rs": TEST,
    "tests/fixtures/sample/Cargo.toml": manifest("sample"),
    "tests/fixtures/sample/src/lib.rs": TEST,
    "examples/shown.rs": TEST,
    "benches/speed.rs": TEST,
    "apart/Cargo.toml": '[package]\nname = "apart"\nnot toml',
    "apart/src/lib.rs": TEST,
  });
  deepStrictEqual(lines(commands(/^(?!src\/c)/)), [
    ".: -p top --bin tool",
    ".: -p top --example shown",
    ".: -p top --lib -- --exact a::works",
    ".: -p top --lib -- d::cases",
    ".: -p top --lib --features off -- --exact b::works",
    ".: -p top --test kept",
    "apart: -p apart --lib",
  ]);
  deepStrictEqual(lines(commands()), [".: --workspace", ".: -p top --lib --features off", "apart: --workspace"]);
});

Deno.test("Rust tests with no Cargo package are named as unplanned", async () => {
  const { project } = await openFiles(rust, { "src/lib.rs": TEST });
  deepStrictEqual([project.runners, project.unplannedRunners], [[], ["Rust tests outside Cargo"]]);
});

import { go } from "../../src/languages/go/go.ts";
import { rust } from "../../src/languages/rust/rust.ts";
import { checkRuns } from "./check_runs.ts";

Deno.test("go test runs exactly the selected files", async () => {
  const file = (name, body, top = "") => `${top}package ${name}\nimport ("testing"; "shop/ran")\n${body}\n`;
  const test = (name) => `func Test${name}(t *testing.T) { ran.Note("${name}") }`;
  await checkRuns(go, {
    "go.mod": "module shop\n\ngo 1.20\n",
    "ran/ran.go": `package ran
import "os"
func Note(name string) { f, _ := os.OpenFile(os.Getenv("RAN"), os.O_APPEND|os.O_WRONLY, 0); f.WriteString(name + " "); f.Close() }`,
    "root_test.go": file("shop", test("Root")),
    "cart/add_test.go": file(
      "cart",
      `func TestAdd(t *testing.T) { t.Run("a/b", func(*testing.T) { ran.Note("Add") }) }`,
    ),
    "cart/more_test.go": file("cart_test", `${test("AddMore")}\n${test("Größe")}`),
    "cart/kinds_test.go": file(
      "cart",
      `func FuzzSum(f *testing.F) { f.Add(1); f.Fuzz(func(*testing.T, int) { ran.Note("Fuzz") }) }
func Example() {\n\tran.Note("Example")\n\t// Output:\n}`,
    ),
    "cart/slow_test.go": file("cart", test("Slow"), "//go:build slow && !quick\n\n"),
    "till/add_test.go": file("till", `func TestAdd(t *testing.T) { ran.Note("TillAdd") }`),
    "rare/rare_plan9_test.go": file("rare", test("Rare")),
    "tools/go.mod": "module tools\n\ngo 1.20\n\nrequire shop v0.0.0\n\nreplace shop => ../\n",
    "tools/tool_test.go": file("tools", test("Tool")),
  }, [
    [/cart\/add|root/, "Add Root"],
    [/more|till|tools/, "AddMore Größe TillAdd Tool"],
    [/kinds|slow|rare/, "Example Fuzz Slow"],
    // The package with a tagged file runs once with its tag and once without.
    [undefined, "Add Add AddMore AddMore Example Example Fuzz Fuzz Größe Größe Root Slow TillAdd Tool"],
  ]);
});

Deno.test("cargo test runs exactly the selected files", async () => {
  const manifest = (name, rest = "") => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${rest}`;
  const test = (name, note = name) => `#[test]\nfn ${name}() { ran::note("${note}") }\n`;
  const doctest = (note) => `/// \`\`\`\n/// ran::note("${note}");\n/// \`\`\`\npub fn documented() {}\n`;
  const needsRan = `[dependencies]\nran = { path = "../ran" }\n`;
  await checkRuns(rust, {
    "Cargo.toml": `[workspace]\nmembers = ["shop-cart", "till"]\nresolver = "2"\n`,
    "ran/Cargo.toml": manifest("ran"),
    "ran/src/lib.rs": `use std::io::Write;
pub fn note(name: &str) {
    let mut log = std::fs::File::options().append(true).open(std::env::var("RAN").unwrap()).unwrap();
    log.write_all(format!("{name} ").as_bytes()).unwrap()
}`,
    "shop-cart/Cargo.toml": manifest(
      "shop-cart",
      `${needsRan}[features]\nnight = []\n[[test]]\nname = "renamed"\npath = "checks/own.rs"\nharness = false\n` +
        `[[test]]\nname = "late"\nrequired-features = ["night"]\n`,
    ),
    "shop-cart/src/lib.rs": `pub mod sum;\npub mod deep { pub mod sum; }\nmod made;\nmod r#type;\n` +
      `#[cfg(feature = "night")]\nmod night;\n${test("adds", "root")}`,
    "shop-cart/src/sum.rs": `${doctest("doc")}#[cfg(test)]\nmod tests {\n${test("adds")}}`,
    "shop-cart/src/deep/sum.rs": `${doctest("deep_doc")}#[cfg(test)]\nmod tests {\n${test("adds", "deep")}}`,
    "shop-cart/src/made.rs":
      `macro_rules! case { ($n:ident) => { #[test] fn $n() { ran::note("made") } } }\ncase!(one);`,
    "shop-cart/src/type.rs": test("r#match", "raw"),
    "shop-cart/src/night.rs": test("night"),
    "shop-cart/checks/own.rs": `fn main() { ran::note("own") }`,
    "shop-cart/tests/late.rs": test("late"),
    "shop-cart/tests/all/main.rs": "mod first;\nmod second;",
    "shop-cart/tests/all/first.rs": test("first"),
    "shop-cart/tests/all/second.rs": test("second"),
    "till/Cargo.toml": manifest("till", needsRan),
    "till/src/main.rs": `fn main() {}\n${test("adds", "till")}`,
  }, [
    [/src\/sum|first/, "adds doc first"],
    [/cart\/src\/lib|made|type|till/, "made raw root till"],
    [/night|late|own|deep/, "deep deep_doc late night own"],
    // The library runs once with the feature that one of its tests needs, and once without.
    [undefined, "adds adds deep deep deep_doc doc first late made made night own raw raw root root second till"],
  ]);
});

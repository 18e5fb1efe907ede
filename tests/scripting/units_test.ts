import { deepStrictEqual, strictEqual } from "node:assert";
import { dart } from "../../src/languages/dart/dart.ts";
import { php } from "../../src/languages/php/php.ts";
import { ruby } from "../../src/languages/ruby/ruby.ts";
import { factsOf } from "../support/open_files.ts";

async function outline(language, path, source) {
  const { units, broken } = await factsOf(language, path, source);
  strictEqual(broken, undefined);
  return units.slice(1).map((unit) =>
    [unit.label ?? unit.kind, units[unit.parent]?.name, unit.test ?? unit.name, `${unit.line}-${unit.endLine}`]
      .filter(Boolean).join(" ")
  );
}

Deno.test("PHP's units have kinds, holders, lines and test ids", async () => {
  const source = `<?php
namespace Shop;
const RATE = 1;
#[Entity]
final class CartTest extends Base {
    public const A = '}', B = 2;
    public function __construct() {}
    public function __destruct() {} // }
    #[Test]
    public function adds(): void {
        $f = function () { return new class { function inner() {} }; };
    }
    /** @test */
    public function removes() {}
    public function testTotal() {}
    private function testHelper() {}
}
enum Size: int { case S = 1; }
trait Taxed {}
if (PHP_VERSION_ID > 80000) {
    function gross() {}
}`;
  deepStrictEqual(await outline(php, "a.php", source), [
    "constant RATE 3-3",
    "class CartTest 4-17",
    "constant CartTest A 6-6",
    "constant CartTest B 6-6",
    "constructor CartTest __construct 7-7",
    "destructor CartTest __destruct 8-8",
    "test CartTest CartTest::adds 9-12",
    "test CartTest CartTest::removes 14-14",
    "test CartTest CartTest::testTotal 15-15",
    "method CartTest testHelper 16-16",
    "enum Size 18-18",
    "trait Taxed 19-19",
    "function gross 21-21",
  ]);
});

Deno.test("Ruby's units have kinds, holders, lines and test ids", async () => {
  const source = `module Shop
  class Cart < Base
    LIMIT = "end"
    def initialize; end
    def total=(value)
      # end
    end
    class << self
      def open? = true
    end
    private def tax = 1
  end
  Item = Struct.new(:name)
end
def helper; end
class CartTest < Minitest::Test
  def test_total; end
  test "adds an item" do
  end
end
RSpec.describe Shop::Cart, "#total" do
  context "when empty" do
    it "is 0" do
    end
  end
end`;
  deepStrictEqual(await outline(ruby, "a.rb", source), [
    "module Shop 1-14",
    "class Shop::Cart 2-12",
    "constant Shop::Cart::LIMIT 3-3",
    "constructor Shop::Cart initialize 4-4",
    "method Shop::Cart total= 5-7",
    "method Shop::Cart open? 9-9",
    "method Shop::Cart tax 11-11",
    "class Shop::Item 13-13",
    "function helper 15-15",
    "class CartTest 16-20",
    "test CartTest CartTest#test_total 17-17",
    "test CartTest CartTest#test_adds_an_item 18-19",
    "test Shop::Cart#total when empty is 0 23-24",
  ]);
});

Deno.test("Dart's units have kinds, holders, lines and test ids", async () => {
  const source = `library;
const a = '}', b = 2;
typedef Rows<T> = Map<String, List<T>>;
@immutable
class Cart<T extends Comparable<List<T>>> {
  final int size;
  Cart(this.size);
  factory Cart.empty() => Cart(0);
  @override
  int get total => 0;
  set total(int value) {}
  bool operator ==(Object other) => true;
}
mixin Taxed on Cart {}
enum Size { s }
extension on int { void twice() {} }
extension type Id(int value) {}
void main() {
  group("a cart's total", () {
    test('is ' '0', () {
    });
  });
}`;
  deepStrictEqual(await outline(dart, "a.dart", source), [
    "variable a 2-2",
    "variable b 2-2",
    "typedef Rows 3-3",
    "class Cart 4-13",
    "field Cart size 6-6",
    "constructor Cart new 7-7",
    "factory Cart empty 8-8",
    "getter Cart total 9-10",
    "setter Cart total 11-11",
    "operator Cart operator == 12-12",
    "mixin Taxed 14-14",
    "enum Size 15-15",
    "extension extension on int 16-16",
    "method extension on int twice 16-16",
    "extension type Id 17-17",
    "function main 18-23",
    "test a cart's total is 0 20-21",
  ]);
});

Deno.test("a byte order mark and CRLF change no facts", async () => {
  for (
    const [language, path, source] of [
      [php, "a.php", "<?php\nfunction a() {\n  return <<<T\n  x\n  T;\n}\n"],
      [ruby, "a.rb", "# frozen_string_literal: true\nA = <<~T\n  x\nT\n"],
      [ruby, "a.erb", "<% if a %>\n<%= b %>\n<% end %>\n"],
      [dart, "a.dart", "library;\nconst a = '''\nx''';\n"],
    ]
  ) {
    const saved = `\uFEFF${source.replaceAll("\n", "\r\n")}`;
    deepStrictEqual(await factsOf(language, path, saved), await factsOf(language, path, source));
  }
});

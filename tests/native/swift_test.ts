import { deepStrictEqual, ok } from "node:assert";
import { swift } from "../../src/languages/swift/swift.ts";
import { factsOf, openFiles } from "../support/open_files.ts";
import { outlineOf, unseenEdits } from "./support.ts";

const SOURCE = `import struct Money.Price
@available(macOS 13, *)
public final class Cart<Item: Hashable>: Base<[Item: Set<Int>]>
where Item: Sendable {
  @Option() public private(set) var items: [Item] = []
  class var empty: Cart { .init() }
  init?(_ text: String) throws(Failure) {
    _ = text.contains(/[{"]/) || text == """
      } \\(f("{"))
      """
  }
  deinit {}
  subscript(at: Int) -> Item { get { items[at] } }
  static func == (a: Cart, b: Cart) -> Bool { true }
#if DEBUG
  func \`default\`<T>() async
    -> some View { #/}/# }
#endif
  indirect enum Kind { case small, large(Kind) }
}
protocol Priced { var price: Int { get } }
extension Cart: CustomStringConvertible where Item == Int {
  var description: String { "" }
}
typealias Count = Int
actor Till { let a = 1, b = 2 }
let rate = 3
print(rate)
`;

Deno.test("Swift units have their kinds and lines", async () => {
  deepStrictEqual(outlineOf(await factsOf(swift, "Cart.swift", SOURCE)), [
    "class Cart 2-20",
    "property Cart.items 5-5",
    "property Cart.empty 6-6",
    "constructor Cart.init 7-11",
    "destructor Cart.deinit 12-12",
    "subscript Cart.subscript 13-13",
    "operator Cart.operator == 14-14",
    "method Cart.default 16-17",
    "enum Cart.Kind 19-19",
    "protocol Priced 21-21",
    "property Cart.description 23-23",
    "extension Cart.(CustomStringConvertible) 22-24",
    "typealias Count 25-25",
    "actor Till 26-26",
    "property rate 27-27",
  ]);
});

Deno.test("an edit to any word of Swift is seen", async () => {
  deepStrictEqual(await unseenEdits(swift, "Cart.swift", SOURCE), []);
});

Deno.test("Swift that is cut off anywhere is still read", async () => {
  for (let end = 0; end < SOURCE.length; end++) {
    ok(!(await factsOf(swift, "Cart.swift", SOURCE.slice(0, end))).opaque, SOURCE.slice(0, end));
  }
});

const PACKAGE = {
  "shop/Package.swift": `let package = Package(name: "Shop", targets: [.testTarget(name: "shop-tests")])`,
  "shop/Tests/shop-tests/Cart.swift": `class CartTests: XCTestCase {
  func testSums() {}
  func testWith(_ n: Int) {}
  private func testHidden() {}
}`,
  "shop/Tests/shop-tests/Big.swift": "class BigTests: CartTests {}",
  "shop/Tests/shop-tests/Till.swift": `@Test func pays() {}
struct Till { @Suite struct Cash { @Test(arguments: [1]) func counts(_ n: Int, by step: Int) {} } }`,
  "shop/Tests/shop-tests/Words.swift": "@Test func `reads as words`() {}",
  "shop/Tests/shop-tests/Support.swift": "class Support: XCTestCase {}",
};

Deno.test("test ids are those of XCTest and Swift Testing", async () => {
  const ids = [];
  for (const [path, source] of Object.entries(PACKAGE)) {
    ids.push(...(await factsOf(swift, path, source)).units.flatMap(({ test }) => test ?? []));
  }
  deepStrictEqual(ids, ["CartTests/testSums", "pays()", "Till/Cash/counts(_:by:)", "reads as words()"]);
});

Deno.test("swift test is filtered by type, by function, or by module", async () => {
  const { commands, project } = await openFiles(swift, PACKAGE);
  const filters = (picks) => commands(picks).map(({ cwd, argv }) => `${cwd}: ${argv.join(" ")}`);
  deepStrictEqual(project.runners[0].tests.length, 4);
  deepStrictEqual(filters(undefined), ["shop: swift test"]);
  deepStrictEqual(filters(/Big/), ["shop: swift test --filter ^shop_tests\\.BigTests/"]);
  deepStrictEqual(filters(/Till/), ["shop: swift test --filter ^shop_tests\\.pays\\( --filter ^shop_tests\\.Till/"]);
  deepStrictEqual(filters(/Words/), ["shop: swift test --filter ^shop_tests\\."]);
});

Deno.test("tests outside any package are reported", async () => {
  const { project } = await openFiles(swift, {
    "AppTests/A.swift": "import XCTest\nclass A: XCTestCase { func testA() {} }",
  });
  deepStrictEqual([project.runners, project.unplannedRunners], [[], ["xcodebuild"]]);
});

import { deepStrictEqual, ok } from "node:assert";
import { cpp } from "../../src/languages/cpp/cpp.ts";
import { factsOf, openFiles } from "../support/open_files.ts";
import { outlineOf, unseenEdits } from "./support.ts";

const HEADER = `#pragma once
#include <map>
#define TWICE(x) \\
  ((x) * 2)
namespace shop { namespace detail {
class Later;
template <typename K, typename V = std::map<K, std::vector<int>>>
class API Cart final : public Base<K> {
 public:
  explicit Cart(int n) : a_{n}, b_(1) {}
  ~Cart() override;
  Cart& operator*=(int n);
  explicit operator bool() const { return 1'000 > '}'; }
  [[nodiscard]] auto total() const -> Money {
    return R"x(})")x";
  }
  enum class Kind { Small };
  friend bool operator==(Cart a, Cart b) { return true; }
  DISALLOW_COPY(Cart);
 private:
  int a_ = 0;
  void (*done_)(int);
};
template <class K> Cart<K>::~Cart() {}
} }
typedef struct { int x; } point;
using Price = long;
extern "C" {
EXPORT(int)
parse(const char *text);
extern int errors;
}
#if FAST
static inline struct node *first(void) { return 0; }
#endif
`;

Deno.test("C++ units have their kinds and lines", async () => {
  deepStrictEqual(outlineOf(await factsOf(cpp, "cart.h", HEADER)), [
    "macro TWICE 3-4",
    "class Cart 7-23",
    "constructor Cart.Cart 10-10",
    "destructor Cart.~Cart 11-11",
    "operator Cart.operator∗= 12-12",
    "operator Cart.operator bool 13-13",
    "method Cart.total 14-16",
    "variable Cart.a_ 21-21",
    "variable Cart.done_ 22-22",
    "enum Kind 17-17",
    "operator operator== 18-18",
    "destructor Cart.~Cart 24-24",
    "struct point 26-26",
    "variable point.x 26-26",
    "type Price 27-27",
    "function parse 29-30",
    "variable errors 31-31",
    "function first 34-34",
  ]);
});

Deno.test("an edit to any word of C++ is seen", async () => {
  deepStrictEqual(await unseenEdits(cpp, "cart.h", HEADER), []);
  deepStrictEqual(await unseenEdits(cpp, "cart.cpp", HEADER), []);
});

Deno.test("C++ that is cut off anywhere is still read", async () => {
  for (let end = 0; end < HEADER.length; end++) {
    ok(!(await factsOf(cpp, "cart.h", HEADER.slice(0, end))).opaque, HEADER.slice(0, end));
  }
});

Deno.test("test ids are those of GoogleTest and Catch2", async () => {
  const { units } = await factsOf(
    cpp,
    "cart_test.cpp",
    `TEST(Cart, Sums) {}
TEST_F(CartTest, Empties) {}
TEST_P(Sizes, Fits) {}
INSTANTIATE_TEST_SUITE_P(Small, Sizes, Values(1));
TYPED_TEST(Numbers, Add) {}
TEST_CASE("sums \\"all\\"", "[cart]") {}
TEST_CASE_METHOD(Fixture, "empties") {}
SCENARIO("pays") {}`,
  );
  deepStrictEqual(units.flatMap(({ test }) => test ?? []), [
    "Cart.Sums",
    "CartTest.Empties",
    "*/Sizes.Fits/*",
    "Small/Sizes.*",
    "Numbers/*.Add",
    'sums "all"',
    "empties",
    "Scenario: pays",
  ]);
});

const MAIN = "int main() {}";
const CTEST = "ctest --test-dir build -C Debug --output-on-failure";

async function linesFor(cmake, files, picks) {
  const { commands } = await openFiles(cpp, { "CMakeLists.txt": cmake, ...files });
  return commands(picks).map(({ argv }) => argv.join(" "));
}

Deno.test("the option that the tests need is switched on, and a test that may not exist is no error", async () => {
  const cmake = `option(SHOP_TESTS "Build the tests" OFF)
if(SHOP_TESTS)
  add_executable(a a.c)
  add_test(NAME a.1 COMMAND a)
  if(WIN32)
    add_executable(b b.c)
    add_test(b b)
  endif()
endif()`;
  const files = { "a.c": MAIN, "b.c": MAIN };
  deepStrictEqual(await linesFor(cmake, files, /a\.c/), [
    "cmake -S . -B build -DSHOP_TESTS=ON",
    "cmake --build build",
    `${CTEST} --no-tests=error -R ^a\\.1$`,
  ]);
  deepStrictEqual((await linesFor(cmake, files, /b\.c/)).at(-1), `${CTEST} --no-tests=ignore -R ^b$`);
});

Deno.test("CTest runs unfiltered when a selected test's name is not known", async () => {
  const cmake = `add_executable(a a.cpp b.cpp)
gtest_discover_tests(a)
add_executable(c c.c)
string(REGEX REPLACE "x" "y" name "x")
add_test(NAME \${name} COMMAND c)`;
  const files = { "a.cpp": "TEST(A, B) {}\nOUR_TEST(C) {}", "b.cpp": "TEST(B, C) {}", "c.c": MAIN };
  deepStrictEqual((await linesFor(cmake, files, /a\.cpp/)).at(-1), `${CTEST} --no-tests=error`);
  deepStrictEqual((await linesFor(cmake, files, /c\.c$/)).at(-1), `${CTEST} --no-tests=error`);
  deepStrictEqual((await linesFor(cmake, files, /b\.cpp/)).at(-1), `${CTEST} --no-tests=error -R ^B\\.C$`);
});

Deno.test("CMake's loops, lists, strings, macros and modules lead to the names of tests", async () => {
  const cmake = `\r
project(Shop) #[[ add_test(never a)\r
]] include(Helpers)
aux_source_directory(tests FOUND)
file(GLOB_RECURSE MORE RELATIVE \${Shop_SOURCE_DIR}/more \${Shop_SOURCE_DIR}/more/*.c)
list(TRANSFORM MORE PREPEND more/)
list(APPEND FOUND \${MORE} gone.c)
list(REMOVE_ITEM FOUND gone.c)
FOREACH(source IN LISTS FOUND)
  cmake_path(GET source STEM stem)
  string(TOUPPER \${stem} name)
  string(REPLACE "_" "-" name \${name})
  string(APPEND name [=[!]=])
  shop_test(\${name} \${stem} \${source})
ENDFOREACH()`;
  const files = {
    "cmake/Helpers.cmake": `macro(shop_test name program)
  add_executable(\${program} \${ARGN})
  add_test(NAME "\${PROJECT_NAME}:\${name}" COMMAND \${program})
  if(AGAIN)
    shop_test(a b c)
  endif()
endmacro()`,
    "tests/a_b.c": MAIN,
    "more/deep/c.c": MAIN,
  };
  deepStrictEqual((await linesFor(cmake, files, /./)).at(-1), `${CTEST} --no-tests=error -R ^Shop:A-B!$|^Shop:C!$`);
});

Deno.test("C with no tests makes no runner, and tests with no CMake are reported", async () => {
  const library = await openFiles(cpp, {
    "CMakeLists.txt": "add_library(a a.c)\nadd_executable(b b.c",
    "a.c": "",
    "b.c": MAIN,
  });
  deepStrictEqual([library.project.runners, library.project.unplannedRunners], [[], []]);
  const { project } = await openFiles(cpp, { "BUILD": "", "a_test.cc": "TEST(A, B) {}" });
  deepStrictEqual([project.runners, project.unplannedRunners], [[], ["C++ tests that CTest does not run"]]);
});

import { deepStrictEqual, ok } from "node:assert";
import { cpp } from "../../src/languages/cpp/cpp.ts";
import { openFiles } from "../support/open_files.ts";
import { Folder } from "../support/repo.ts";

const google = (body) => `#include <gtest/gtest.h>\n#include "note.h"\n${body}\n`;
const catch2 = (body) => `#include <catch2/catch.hpp>\n#include "note.h"\n${body}\n`;

const FILES = {
  "CMakeLists.txt": `cmake_minimum_required(VERSION 3.20)
project(shop C CXX)
set(CMAKE_CXX_STANDARD 17)
option(SHOP_TESTS "Build the tests" OFF)
if(SHOP_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  find_package(Catch2 REQUIRED)
  include(GoogleTest)
  include(Catch)
  add_executable(plain plain.c)
  add_test(NAME c++.plain COMMAND plain)
  if(WIN32)
    add_executable(windows windows.c)
    add_test(windows windows)
  endif()
  add_library(google OBJECT cart.cpp till.cpp)
  foreach(name found together)
    add_executable(\${name} \${name}.c)
    target_link_libraries(\${name} google GTest::gtest_main)
  endforeach()
  gtest_discover_tests(found TEST_PREFIX unit.)
  add_test(together together)
  add_executable(caught bag.cpp tin.cpp)
  target_link_libraries(caught Catch2::Catch2WithMain)
  catch_discover_tests(caught)
endif()`,
  "note.h": `#include <stdio.h>
#include <stdlib.h>
static void note(const char *name) { FILE *f = fopen(getenv("RAN"), "a"); fprintf(f, "%s ", name); fclose(f); }`,
  "plain.c": `#include "note.h"\nint main(void) { note("plain"); return 0; }`,
  "windows.c": "int main(void) { return 1; }",
  "found.c": "",
  "together.c": "",
  "cart.cpp": google(`TEST(Cart, Sums) { note("Sums"); }
struct Sizes : testing::TestWithParam<int> {};
TEST_P(Sizes, Fit) { note("Fit"); }
INSTANTIATE_TEST_SUITE_P(Small, Sizes, testing::Values(1));
template <class T> struct Numbers : testing::Test {};
TYPED_TEST_SUITE(Numbers, testing::Types<int>);
TYPED_TEST(Numbers, Add) { note("Add"); }`),
  "till.cpp": google(`TEST(Cart, SumsMore) { note("SumsMore"); }`),
  "bag.cpp": catch2(`TEST_CASE("holds (a|b), 1+1", "[bag]") { note("holds"); }
SCENARIO("fills") { note("fills"); }
TEMPLATE_TEST_CASE("grows", "", int) { note("grows"); }`),
  "tin.cpp": catch2(`TEST_CASE("holds") { note("tin"); }`),
};

Deno.test("CTest runs exactly the selected files of GoogleTest, Catch2 and plain programs", async () => {
  using folder = new Folder().write(FILES);
  const { commands } = await openFiles(cpp, FILES);
  const env = { RAN: folder.path("ran.log"), CMAKE_BUILD_PARALLEL_LEVEL: "2" };
  // The GoogleTest files are in two programs: one whose tests are discovered, and one that is a single test.
  const expectations = [
    [/plain|till/, "SumsMore SumsMore plain"],
    [/cart/, "Add Add Fit Fit Sums Sums"],
    [/bag/, "fills grows holds"],
    [/tin/, "tin"],
    [/windows/, ""],
    [undefined, "Add Add Fit Fit Sums Sums SumsMore SumsMore fills grows holds plain tin"],
  ];
  for (const [picks, expected] of expectations) {
    folder.write({ "ran.log": "" });
    for (const { cwd, argv: [program, ...args] } of commands(picks)) {
      const { success, stdout, stderr } = await new Deno.Command(program, { args, cwd: folder.path(cwd), env })
        .output();
      ok(success, [args.join(" "), ...[stdout, stderr].map((bytes) => new TextDecoder().decode(bytes))].join("\n"));
    }
    deepStrictEqual(folder.read("ran.log").match(/\S+/g)?.sort().join(" ") ?? "", expected, `for ${picks}`);
  }
});

/** How to write a tiny project in one language. Each function has a file of its own, named after it. */
export interface Sample {
  config(names: string[]): Record<string, string>;
  path(name: string): string;
  /** A file that imports the function `imported`, and defines one that returns `value`. */
  source(name: string, value: string, imported?: string): string;
  call(name: string): string;
  /** The test file `id`, which imports `name` and evaluates `value`. */
  test(name: string, value: string, id: string): string;
  testPath(id: string): string;
  comment: string;
  /** A class with the method `size`, which returns `value`, or one that inherits it. */
  root(name: string, value: string): string;
  heir(name: string, base: string): string;
  /** Calls `size` on a new instance. */
  size(name: string): string;
}

/** There are two, since an edit to compiled code selects one test that compiles it even if none reaches it. */
export const TEST_IDS = ["First", "Second"];

const plainCall = (name: string) => `${name}()`;
const staticCall = (name: string) => `${name}.run()`;
const when = (name: string | undefined, text: string) => name ? text : "";

export const SAMPLES: Record<string, Sample> = {
  python: {
    config: () => ({ "pytest.ini": "[pytest]\n" }),
    path: (name) => `${name}.py`,
    source: (name, value, imported) =>
      `${when(imported, `from ${imported} import ${imported}\n`)}def ${name}():\n    return ${value}\n`,
    call: plainCall,
    test: (name, value) => `from ${name} import ${name}\ndef test_it():\n    assert ${value}\n`,
    testPath: (id) => `test_${id}.py`,
    comment: "#",
    root: (name, value) => `class ${name}:\n    def size(self): return ${value}\n`,
    heir: (name, base) => `class ${name}(${base}): pass\n`,
    size: (name) => `${name}().size()`,
  },
  typescript: {
    config: () => ({ "package.json": '{ "devDependencies": { "vitest": "3" } }' }),
    path: (name) => `src/${name}.ts`,
    source: (name, value, imported) =>
      when(imported, `import { ${imported} } from "./${imported}";\n`) +
      `export function ${name}() { return ${value}; }\n`,
    call: plainCall,
    test: (name, value) =>
      `import { test } from "vitest";\nimport { ${name} } from "./${name}";\ntest("it", () => { ${value}; });\n`,
    testPath: (id) => `src/${id}.test.ts`,
    comment: "//",
    root: (name, value) => `class ${name} { size() { return ${value}; } }\n`,
    heir: (name, base) => `class ${name} extends ${base} {}\n`,
    size: (name) => `new ${name}().size()`,
  },
  java: {
    config: () => ({ "pom.xml": "<project><artifactId>app</artifactId></project>" }),
    path: (name) => `src/main/java/app/${name}.java`,
    source: (name, value) => `package app;\npublic class ${name} { static int run() { return ${value}; } }\n`,
    call: staticCall,
    test: (_, value, id) => `package app;\nclass ${id}Test {\n  @Test void runs() { int n = ${value}; }\n}\n`,
    testPath: (id) => `src/test/java/app/${id}Test.java`,
    comment: "//",
    root: (name, value) => `class ${name} { int size() { return ${value}; } }\n`,
    heir: (name, base) => `class ${name} extends ${base} {}\n`,
    size: (name) => `new ${name}().size()`,
  },
  kotlin: {
    config: () => ({ "settings.gradle.kts": "", "build.gradle.kts": 'plugins { kotlin("jvm") }\n' }),
    path: (name) => `src/main/kotlin/app/${name}.kt`,
    source: (name, value) => `package app\nfun ${name}(): Int { return ${value} }\n`,
    call: plainCall,
    test: (_, value, id) => `package app\nclass ${id}Test {\n  @Test\n  fun runs() { val n = ${value} }\n}\n`,
    testPath: (id) => `src/test/kotlin/app/${id}Test.kt`,
    comment: "//",
    root: (name, value) => `open class ${name} {\n  fun size(): Int { return ${value} }\n}\n`,
    heir: (name, base) => `open class ${name} : ${base}()\n`,
    size: (name) => `${name}().size()`,
  },
  csharp: {
    config: () => ({
      "App/App.csproj": '<Project Sdk="Microsoft.NET.Sdk" />',
      "Tests/Tests.csproj": '<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><PackageReference Include="xunit" />' +
        '<ProjectReference Include="../App/App.csproj" /></ItemGroup></Project>',
    }),
    path: (name) => `App/${name}.cs`,
    source: (name, value) => `namespace App;\npublic class ${name} { public static int run() { return ${value}; } }\n`,
    call: staticCall,
    test: (_, value, id) =>
      `using App;\npublic class ${id}Tests {\n  [Fact] public void Runs() { int n = ${value}; }\n}\n`,
    testPath: (id) => `Tests/${id}Tests.cs`,
    comment: "//",
    root: (name, value) => `class ${name} { public int size() { return ${value}; } }\n`,
    heir: (name, base) => `class ${name} : ${base} {}\n`,
    size: (name) => `new ${name}().size()`,
  },
  go: {
    config: () => ({ "go.mod": "module example.com/app\n\ngo 1.22\n" }),
    path: (name) => `app/${name}.go`,
    source: (name, value) => `package app\n\nfunc ${name}() int { return ${value} }\n`,
    call: plainCall,
    test: (_, value) =>
      `package it\n\nimport (\n\t"testing"\n\t. "example.com/app/app"\n)\n\nfunc TestIt(t *testing.T) { _ = ${value} }\n`,
    testPath: (id) => `${id}/${id}_test.go`,
    comment: "//",
    root: (name, value) => `type ${name} struct{}\nfunc (${name}) size() int { return ${value} }\n`,
    heir: (name, base) => `type ${name} struct{ ${base} }\n`,
    size: (name) => `${name}{}.size()`,
  },
  rust: {
    config: (names) => ({
      "Cargo.toml": '[package]\nname = "app"\nedition = "2021"\n',
      "src/lib.rs": names.map((name) => `pub mod ${name};\n`).join(""),
    }),
    path: (name) => `src/${name}.rs`,
    source: (name, value, imported) =>
      `${when(imported, `use crate::${imported}::*;\n`)}pub fn ${name}() -> i32 { ${value} }\n`,
    call: plainCall,
    test: (name, value) => `use app::${name}::*;\n#[test]\nfn runs() { ${value}; }\n`,
    testPath: (id) => `tests/${id}.rs`,
    comment: "//",
    root: (name, value) => `trait ${name} { fn size(&self) -> i32 { ${value} } }\n`,
    heir: (name, base) => `trait ${name}: ${base} {}\n`,
    size: (name) => `(&0 as &dyn ${name}).size()`,
  },
  cpp: {
    config: () => ({
      "CMakeLists.txt": "project(app)\nenable_testing()\nfile(GLOB ALL src/*.cpp)\nadd_library(app ${ALL})\n" +
        TEST_IDS.map((id) =>
          `add_executable(${id} ${id}_test.cpp)\ntarget_link_libraries(${id} app)\nadd_test(NAME ${id} COMMAND ${id})\n`
        ).join(""),
    }),
    path: (name) => `src/${name}.cpp`,
    source: (name, value, imported) => `${when(imported, `int ${imported}();\n`)}int ${name}() { return ${value}; }\n`,
    call: plainCall,
    test: (name, value) => `int ${name}();\nint main() { return ${value}; }\n`,
    testPath: (id) => `${id}_test.cpp`,
    comment: "//",
    root: (name, value) => `struct ${name} { int size() { return ${value}; } };\n`,
    heir: (name, base) => `struct ${name} : ${base} {};\n`,
    size: (name) => `${name}().size()`,
  },
  swift: {
    config: () => ({
      "Package.swift": 'import PackageDescription\nlet package = Package(name: "App", targets: [\n' +
        '  .target(name: "App"), .testTarget(name: "AppTests", dependencies: ["App"])])\n',
    }),
    path: (name) => `Sources/App/${name}.swift`,
    source: (name, value) => `func ${name}() -> Int { return ${value} }\n`,
    call: plainCall,
    test: (_, value, id) => `import Testing\n@testable import App\n@Test func runs${id}() { _ = ${value} }\n`,
    testPath: (id) => `Tests/AppTests/${id}Tests.swift`,
    comment: "//",
    root: (name, value) => `class ${name} { func size() -> Int { return ${value} } }\n`,
    heir: (name, base) => `class ${name}: ${base} {}\n`,
    size: (name) => `${name}().size()`,
  },
  php: {
    config: () => ({
      "composer.json":
        '{ "require-dev": { "phpunit/phpunit": "^11" }, "autoload": { "psr-4": { "App\\\\": "src/" } } }',
      "phpunit.xml": "<phpunit><testsuites><testsuite><directory>tests</directory></testsuite></testsuites></phpunit>",
    }),
    path: (name) => `src/${name}.php`,
    source: (name, value) => `<?php\nnamespace App;\nclass ${name} { static function run() { return ${value}; } }\n`,
    call: (name) => `${name}::run()`,
    test: (_, value, id) =>
      `<?php\nnamespace App;\nclass ${id}Test extends \\PHPUnit\\Framework\\TestCase { function testIt() { ${value}; } }\n`,
    testPath: (id) => `tests/${id}Test.php`,
    comment: "//",
    root: (name, value) => `class ${name} { function size() { return ${value}; } }\n`,
    heir: (name, base) => `class ${name} extends ${base} {}\n`,
    size: (name) => `(new ${name}())->size()`,
  },
  ruby: {
    config: () => ({ "Gemfile": 'gem "rspec"\n', ".rspec": "" }),
    path: (name) => `lib/${name}.rb`,
    source: (name, value, imported) =>
      `${when(imported, `require_relative "${imported}"\n`)}class ${name}\n  def self.run\n    ${value}\n  end\nend\n`,
    call: staticCall,
    test: (name, value) => `require "${name}"\nRSpec.describe "it" do\n  it("runs") { ${value} }\nend\n`,
    testPath: (id) => `spec/${id}_spec.rb`,
    comment: "#",
    root: (name, value) => `class ${name}\n  def size\n    ${value}\n  end\nend\n`,
    heir: (name, base) => `class ${name} < ${base}\nend\n`,
    size: (name) => `${name}.new.size`,
  },
  dart: {
    config: () => ({ "pubspec.yaml": "name: app\n" }),
    path: (name) => `lib/${name}.dart`,
    source: (name, value, imported) =>
      `${when(imported, `import '${imported}.dart';\n`)}int ${name}() { return ${value}; }\n`,
    call: plainCall,
    test: (name, value) => `import 'package:app/${name}.dart';\nvoid main() {\n  test('it', () { ${value}; });\n}\n`,
    testPath: (id) => `test/${id}_test.dart`,
    comment: "//",
    root: (name, value) => `class ${name} { int size() { return ${value}; } }\n`,
    heir: (name, base) => `class ${name} extends ${base} {}\n`,
    size: (name) => `${name}().size()`,
  },
};

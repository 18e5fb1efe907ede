import { deepStrictEqual, equal, ok } from "node:assert";
import { csharp } from "../../src/languages/csharp/csharp.ts";
import { jvm } from "../../src/languages/jvm/jvm.ts";
import { lines } from "../support/command_lines.ts";
import { openFiles } from "../support/open_files.ts";

const javaTest = (name: string) => `package a; class ${name} { @Test void runs() {} }`;
const javaTests = (folder: string, ...names: string[]) =>
  Object.fromEntries(names.map((name) => [`${folder}/java/a/${name}.java`, javaTest(name)]));
const surefire = (configuration: string) =>
  `<project><build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId>
    <configuration>${configuration}</configuration></plugin></plugins></build></project>`;

Deno.test("Maven's tests are the classes that Surefire's patterns take", async () => {
  const classes = javaTests("src/test", "CartTest", "SlowTest", "CartCheck", "CartIT");
  const found = async (pom: string) => lines((await openFiles(jvm, { ...classes, "pom.xml": pom })).commands(/./));
  deepStrictEqual(await found("<project/>"), [".: mvn test -Dtest=a.CartTest,a.SlowTest"]);
  deepStrictEqual(await found(surefire("<excludes><exclude>**/Slow*.java</exclude></excludes>")), [
    ".: mvn test -Dtest=a.CartTest",
  ]);
  deepStrictEqual(await found(surefire("<includes><include>*Check</include></includes>")), [
    ".: mvn test -Dtest=a.CartCheck",
  ]);
  deepStrictEqual(await found(surefire("<includes><include>${tests}</include></includes>")), [
    ".: mvn test -Dtest=a.CartCheck,a.CartIT,a.CartTest,a.SlowTest",
  ]);
  deepStrictEqual(await found("<project><parent><artifactId>outside</artifactId></parent></project>"), [
    ".: mvn test -Dtest=a.CartCheck,a.CartTest,a.SlowTest",
    ".: mvn verify -Dit.test=a.CartIT -Dtest=none -Dsurefire.failIfNoSpecifiedTests=false",
  ]);
});

Deno.test("a Maven build is started by its wrapper, above the modules that it lists", async () => {
  const { commands } = await openFiles(jvm, {
    "api/mvnw": "",
    "api/pom.xml": "<project><modules><module>web</module></modules></project>",
    "api/web/pom.xml": "<project/>",
    "api/demo/pom.xml": "<project/>",
    ...javaTests("api/web/src/test", "WebTest"),
    ...javaTests("api/demo/src/test", "DemoTest"),
    ...javaTests("api/web/src/test/resources/sample/src/test", "InputTest"),
  });
  deepStrictEqual(lines(commands(/./)), [
    "api/demo: mvn test -Dtest=a.DemoTest",
    "api: ./mvnw test -Dtest=a.WebTest -pl web -am -Dsurefire.failIfNoSpecifiedTests=false",
  ]);
  deepStrictEqual(lines(commands()), ["api/demo: mvn test", "api: ./mvnw test"]);
});

Deno.test("each Gradle source set has its task, and other platforms are reported", async () => {
  const { project, commands } = await openFiles(jvm, {
    "gradlew": "",
    "settings.gradle.kts": 'include("app", ":core")\nproject(":core").projectDir = file("libs/base")',
    "app/build.gradle.kts": "android {\n}",
    ...javaTests("app/src/test", "AppTest"),
    ...javaTests("app/src/androidTest", "ScreenTest"),
    ...javaTests("libs/base/src/test", "CoreTest"),
    "libs/base/build.gradle.kts":
      'tasks.register<Test>("integrationTest") { testClassesDirs = sourceSets["intTest"].output.classesDirs }',
    ...javaTests("libs/base/src/intTest", "DiskTest"),
    "libs/base/src/test/groovy/a/CoreSpec.groovy": "",
  });
  deepStrictEqual(lines(commands(/./)), [
    ".: ./gradlew :app:testDebugUnitTest --tests a.AppTest",
    ".: ./gradlew :core:integrationTest --tests a.DiskTest",
    ".: ./gradlew :core:test --tests a.CoreTest",
  ]);
  deepStrictEqual(project.unplannedRunners, ["androidTest (app)", "groovy tests (libs/base)"]);
});

Deno.test("a project that the settings compute is picked by its folder, and shared tests run on the JVM", async () => {
  const { commands } = await openFiles(jvm, {
    "settings.gradle.kts": 'names.forEach { include(":$it") }',
    "lib/build.gradle.kts": 'plugins { kotlin("multiplatform") }\nkotlin { jvm("desktop") }',
    ...javaTests("lib/src/nonJsTest", "SharedTest"),
    ...javaTests("web/src/test", "WebTest"),
  });
  deepStrictEqual(lines(commands(/./)), [
    ".: gradle -p lib desktopTest --tests a.SharedTest",
    ".: gradle -p web test --tests a.WebTest",
  ]);
});

Deno.test("tests outside Maven and Gradle are reported, not dropped", async () => {
  const { project } = await openFiles(jvm, javaTests("src/test", "CartTest"));
  deepStrictEqual([project.runners, project.unplannedRunners], [[], ["JUnit (outside Maven and Gradle)"]]);
});

Deno.test("a long selection is split, and each part names its task", async () => {
  const names = Array.from({ length: 150 }, (_, index) => `${"Long".repeat(15)}${index}Test`);
  const { commands } = await openFiles(jvm, { "build.gradle": "", ...javaTests("src/test", ...names) });
  const parts = commands(/./).map(({ argv }) => argv);
  equal(parts.length, 2);
  ok(parts.every((argv) => argv[1] === ":test" && argv.join(" ").length < 8000));
  equal(parts.flat().filter((arg) => arg.endsWith("Test")).length, names.length);
});

Deno.test("dotnet filters by class, in the way of each host and framework", async () => {
  const filtered = async (framework: string, globalJson = "{}") => {
    const { commands } = await openFiles(csharp, {
      "global.json": globalJson,
      "t/T.csproj": `<Project><ItemGroup><PackageReference Include="${framework}" /></ItemGroup></Project>`,
      "t/Cart.cs":
        "namespace A; class Cart { class Empty { [Fact] void F() {} } } class Till { [Test] void F() {} } class Aid {}",
      "t/CartOldTests.cs": "// class CartOldTests { [Fact] void F() {} }",
      "t/Other.cs": "namespace A; class Other { [Fact] void F() {} }",
    });
    return lines(commands(/Cart/)).join().replaceAll("FullyQualifiedName", "N");
  };
  const platform = '{ "test": { "runner": "Microsoft.Testing.Platform" } }';
  equal(await filtered("xunit"), "t: dotnet test T.csproj --filter N~A.Cart+|N~A.Cart.|N~A.Till.");
  equal(await filtered("NUnit"), "t: dotnet test T.csproj --filter N~A.Cart|N~A.Till");
  equal(await filtered("MSTest", platform), "t: dotnet test --project T.csproj --filter N~A.Cart+|N~A.Cart.|N~A.Till.");
  equal(
    await filtered("xunit.v3", platform),
    "t: dotnet test --project T.csproj --filter-class A.Cart A.Cart+* A.Till",
  );
});

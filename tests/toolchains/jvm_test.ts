import { deepStrictEqual, ok } from "node:assert";
import { jvm } from "../../src/languages/jvm/jvm.ts";
import { openFiles } from "../support/open_files.ts";
import { Folder } from "../support/repo.ts";

const JUNIT = "5.11.4";
const KOTLIN = "2.0.21";
const GRADLE_HOME = `${Deno.env.get("XDG_CACHE_HOME") ?? `${Deno.env.get("HOME")}/.cache`}/impactweave/gradle`;

/** Runs the commands for the picked files, and gives what the tests that ran have printed. */
async function testsRun(files: Record<string, string>, picks: RegExp): Promise<string[]> {
  using folder = new Folder().write(files);
  // These builds are too short for an optimising compiler to pay, and must leave no daemon behind.
  const quick = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";
  const env = {
    PATH: `${GRADLE_HOME}/bin:${Deno.env.get("PATH")}`,
    MAVEN_OPTS: quick,
    GRADLE_OPTS: `${quick} -Dorg.gradle.daemon=false`,
  };
  const ran = [];
  for (const { cwd, argv } of (await openFiles(jvm, files)).commands(picks)) {
    const { success, stdout, stderr } = await new Deno.Command("env", { args: [...argv], cwd: folder.path(cwd), env })
      .output();
    const output = new TextDecoder().decode(stdout);
    ok(success, `${argv.join(" ")}\n${output.slice(-4000)}${new TextDecoder().decode(stderr)}`);
    ran.push(...[...output.matchAll(/ran:(\S+)/g)].map(([, name]) => name));
  }
  return ran.sort();
}

const javaTest = (name: string) => `@Test void runs() { System.out.println("ran:${name}"); }`;
const java = (body: string) => `package shop;\nimport org.junit.jupiter.api.*;\n${body}\n`;

const JAVA_TESTS = {
  "core/src/test/java/shop/CoreTest.java": java(`class CoreTest { ${javaTest("core")} }`),
  "web/src/test/java/shop/CartTest.java": java(
    `class CartTest { ${javaTest("cart")} @Nested class Empty { ${javaTest("nested")} } }`,
  ),
  "web/src/test/java/shop/CartTestTest.java": java(`class CartTestTest { ${javaTest("lookalike")} }`),
  "web/src/test/java/shop/Contract.java": java(
    `abstract class Contract { @Nested class Rules { ${javaTest("inherited")} } }`,
  ),
  "web/src/test/java/shop/ListTest.java": java("class ListTest extends Contract {}"),
};

const plugin = (group: string, artifact: string, version: string, rest = "") =>
  `<plugin><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version>${rest}</plugin>`;
const mavenPlugin = (name: string, version: string, rest?: string) =>
  plugin("org.apache.maven.plugins", `maven-${name}-plugin`, version, rest);
const goal = (name: string) => `<executions><execution><goals><goal>${name}</goal></goals></execution></executions>`;
const dependency = (group: string, artifact: string, version: string) =>
  `<dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version></dependency>`;
const pom = (body: string) => `<project><modelVersion>4.0.0</modelVersion>${body}</project>`;
const rootPom = (body: string, plugins: string, dependencies = "") =>
  pom(`<groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>${body}
    <properties><maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties>
    <dependencies>${dependency("org.junit.jupiter", "junit-jupiter", JUNIT)}${dependencies}</dependencies>
    <build><plugins>${mavenPlugin("surefire", "3.5.2")}${plugins}</plugins></build>`);
const childPom = (name: string, body = "") =>
  pom(`<parent><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version></parent>
    <artifactId>${name}</artifactId>${body}`);

Deno.test("Maven runs just the selected Java classes, with Surefire and Failsafe, across modules", async () => {
  const files = {
    ...JAVA_TESTS,
    "pom.xml": rootPom(
      "<packaging>pom</packaging><modules><module>core</module><module>web</module></modules>",
      mavenPlugin("failsafe", "3.5.2", goal("integration-test")),
    ),
    "core/pom.xml": childPom("core"),
    "web/pom.xml": childPom("web", `<dependencies>${dependency("shop", "core", "1")}</dependencies>`),
    "web/src/test/java/shop/PayIT.java": java(`class PayIT { ${javaTest("pay")} }`),
    "web/src/test/java/shop/MailIT.java": java(`class MailIT { ${javaTest("mail")} }`),
  };
  deepStrictEqual(await testsRun(files, /(CartTest|ListTest|PayIT)\.java/), ["cart", "inherited", "nested", "pay"]);
});

Deno.test("Maven runs just the selected Kotlin classes, whatever their file is called", async () => {
  const kotlinTest = (name: string) => `class ${name}Test {\n  @Test fun \`it runs\`() = println("ran:${name}")\n}\n`;
  const header = "package shop\nimport org.junit.jupiter.api.Test\n";
  const files = {
    "pom.xml": rootPom(
      "",
      plugin("org.jetbrains.kotlin", "kotlin-maven-plugin", KOTLIN, goal("test-compile")),
      dependency("org.jetbrains.kotlin", "kotlin-stdlib", KOTLIN),
    ).replace("<build>", "<build><testSourceDirectory>src/test/kotlin</testSourceDirectory>"),
    "src/test/kotlin/Checkout.kt": header + kotlinTest("Cart") + kotlinTest("Till"),
    "src/test/kotlin/Other.kt": header + kotlinTest("Other"),
  };
  deepStrictEqual(await testsRun(files, /Checkout/), ["Cart", "Till"]);
});

Deno.test("Gradle runs just the selected classes, by project path and by folder", async () => {
  const files = {
    ...JAVA_TESTS,
    "settings.gradle": `include 'core', 'web'\n['mail'].each { include it }`,
    "build.gradle": `subprojects {
      apply plugin: 'java'
      repositories { mavenCentral() }
      dependencies {
        testImplementation 'org.junit.jupiter:junit-jupiter:${JUNIT}'
        testRuntimeOnly 'org.junit.platform:junit-platform-launcher'
      }
      test { useJUnitPlatform(); testLogging.showStandardStreams = true }
    }`,
    "mail/build.gradle": "",
    "mail/src/test/java/shop/MailTest.java": java(`class MailTest { ${javaTest("mail")} }`),
  };
  const ran = await testsRun(files, /(CoreTest|CartTest|ListTest|MailTest)\.java/);
  deepStrictEqual(ran, ["cart", "core", "inherited", "mail", "nested"]);
});

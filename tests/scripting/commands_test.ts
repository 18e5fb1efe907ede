import { deepStrictEqual } from "node:assert";
import { dart } from "../../src/languages/dart/dart.ts";
import { php } from "../../src/languages/php/php.ts";
import { ruby } from "../../src/languages/ruby/ruby.ts";
import { openFiles } from "../support/open_files.ts";

async function lines(language, files, picks?) {
  return (await openFiles(language, files)).commands(picks).map(({ cwd, argv }) => `${cwd}: ${argv.join(" ")}`);
}

const PHP_TESTS = {
  "tests/ATest.php": "<?php class ATest extends T {}",
  "tests/BTest.php": "<?php class BTest extends T {}",
};

Deno.test("PHPUnit gets several files only if every allowed version takes them", async () => {
  const commands = (manifest) => lines(php, { ...PHP_TESTS, "composer.json": JSON.stringify(manifest) }, /./);
  const apart = (program) => [`.: ${program} tests/ATest.php`, `.: ${program} tests/BTest.php`];
  for (const version of ["^9.6 || ^11", "^10.0", "*", "dev-main"]) {
    deepStrictEqual(await commands({ "require-dev": { "phpunit/phpunit": version } }), apart("php vendor/bin/phpunit"));
  }
  deepStrictEqual(
    await commands({ "require-dev": { "phpunit/phpunit": "^10.5|>=11" }, config: { "bin-dir": "bin" } }),
    [
      ".: php bin/phpunit tests/ATest.php tests/BTest.php",
    ],
  );
  deepStrictEqual(await commands({ "require-dev": { "pestphp/pest": "^3.0" } }), [
    ".: php vendor/bin/pest tests/ATest.php tests/BTest.php",
  ]);
  deepStrictEqual(
    await commands({ "require-dev": { "symfony/phpunit-bridge": "^7" } }),
    apart("php vendor/bin/simple-phpunit"),
  );
});

Deno.test("configuration that cannot be read loses no test", async () => {
  deepStrictEqual(await lines(php, { ...PHP_TESTS, "composer.json": "{", "phpunit.xml": "<phpunit" }), [
    ".: phpunit tests/ATest.php",
    ".: phpunit tests/BTest.php",
  ]);
  deepStrictEqual(
    await lines(dart, { "pubspec.yaml": "name: [", "dart_test.yaml": "7", "test/a_test.dart": "" }, /./),
    [
      ".: dart test test/a_test.dart",
    ],
  );
});

Deno.test("Rails runs its own tests", async () => {
  const files = {
    "Gemfile": "",
    "bin/rails": "",
    "config/application.rb": "",
    "test/a_test.rb": "",
    "test/system/b_test.rb": "",
  };
  deepStrictEqual(await lines(ruby, files, /a_test/), [".: ruby bin/rails test test/a_test.rb"]);
  deepStrictEqual(await lines(ruby, files), [".: ruby bin/rails test test"]);
});

Deno.test("each Dart package has its own tool and folder", async () => {
  const files = {
    "core/pubspec.yaml": "name: core",
    "core/dart_test.yaml": "paths: [checks]\nfilename: '*_check.dart'",
    "core/checks/a_check.dart": "",
    "core/test/b_test.dart": "",
    "app/pubspec.yaml": "dev_dependencies: {flutter_test: {sdk: flutter}}",
    "app/test/c_test.dart": "",
    "app/test/helper.dart": "",
  };
  deepStrictEqual(await lines(dart, files, /./), [
    "app: flutter test test/c_test.dart",
    "core: dart test checks/a_check.dart",
  ]);
  deepStrictEqual(await lines(dart, files), ["app: flutter test", "core: dart test"]);
});

Deno.test("runners that we cannot plan for are named", async () => {
  const unplanned = async (language, files) => (await openFiles(language, files)).project.unplannedRunners;
  deepStrictEqual(await unplanned(php, { "api/behat.yml.dist": "" }), ["behat (api)"]);
  deepStrictEqual(await unplanned(ruby, { "features/support/env.rb": "" }), ["cucumber (.)"]);
  deepStrictEqual(await unplanned(dart, { "integration_test/a_test.dart": "" }), ["flutter integration tests (.)"]);
});

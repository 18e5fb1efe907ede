import { php } from "../../src/languages/php/php.ts";
import { ruby } from "../../src/languages/ruby/ruby.ts";
import { checkRuns } from "./check_runs.ts";

const phpTest = (name) =>
  `<?php class ${name}Test extends PHPUnit\\Framework\\TestCase {
    public function testIt() { $this->assertNotFalse(file_put_contents(getenv('RAN'), '${name} ', FILE_APPEND)); }
  }`;
const note = (name) => `File.write(ENV.fetch("RAN"), "${name} ", mode: "a")`;

Deno.test("PHPUnit runs exactly the selected files", async () => {
  await checkRuns(php, {
    "composer.json": `{"require-dev": {"phpunit/phpunit": "^9.6 || ^11"}}`,
    "vendor/bin/phpunit":
      `<?php passthru('phpunit ' . implode(' ', array_map('escapeshellarg', array_slice($argv, 1))), $code); exit($code);`,
    "phpunit.xml.dist": `<phpunit><testsuites><testsuite name="all">
      <directory>tests</directory><directory>modules/*/checks</directory><exclude>tests/Old</exclude>
    </testsuite></testsuites></phpunit>`,
    "tests/CartTest.php": phpTest("Cart"),
    "tests/New carts/CartItemTest.php": phpTest("CartItem"),
    "tests/BaseTest.php": "<?php abstract class BaseTest extends PHPUnit\\Framework\\TestCase {}",
    "tests/Old/TillTest.php": phpTest("Till"),
    "modules/tax/checks/TaxTest.php": phpTest("Tax"),
    "tools/composer.json": "{}",
    "tools/tests/ToolTest.php": phpTest("Tool"),
  }, [
    [/Cart|Base/, "Cart CartItem"],
    [/Tax|Tool|Till/, "Tax Tool"],
    [undefined, "Cart CartItem Tax Tool"],
  ]);
});

Deno.test("RSpec runs exactly the selected files", async () => {
  const spec = (name) => `RSpec.describe("${name}") { it("runs") { HELPED && ${note(name)} } }`;
  await checkRuns(ruby, {
    "Gemfile": 'gem "rspec"',
    ".rspec": "--require spec_helper\n--exclude-pattern 'spec/old/**/*_spec.rb'",
    "spec/spec_helper.rb": "HELPED = true",
    "spec/cart_spec.rb": spec("cart"),
    "spec/new carts/cart_spec.rb": spec("new"),
    "spec/old/till_spec.rb": spec("till"),
    "packs/tax/spec/tax_spec.rb": spec("tax"),
    "tool/.rspec": "--pattern 'checks/**/*_check.rb'",
    "tool/checks/tool_check.rb": `HELPED = true\n${spec("tool")}`,
  }, [
    [/spec\/cart/, "cart"],
    [/new|tax|till|tool/, "new tax tool"],
    [undefined, "cart new tax tool"],
  ]);
});

Deno.test("Minitest runs exactly the selected files", async () => {
  const test = (name) =>
    `require "test_helper"\nclass ${name}Test < Minitest::Test\n  def test_it = ${note(name)}\nend`;
  await checkRuns(ruby, {
    "Gemfile": 'gem "minitest"',
    "lib/shop.rb": "",
    "test/test_helper.rb": 'require "minitest/autorun"\nrequire "shop"',
    "test/cart_test.rb": test("Cart"),
    "test/new carts/test_item.rb": test("Item"),
    "spec/tax_spec.rb": `require "minitest/autorun"\ndescribe("tax") { it("runs") { ${note("Tax")} } }`,
    "tool/Rakefile": "Minitest::TestTask.create",
    "tool/test/test_tool.rb": `class TestTool < Minitest::Test\n  def test_it = ${note("Tool")}\nend`,
  }, [
    [/cart/, "Cart Item"],
    [/tax|tool/, "Tax Tool"],
    [undefined, "Cart Item Tax Tool"],
  ]);
});

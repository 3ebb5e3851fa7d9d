import { variables } from "../../../src/ecosystems/php/run-support.ts";
import { testEdits, testVariables } from "../guard-cases.ts";

const TEST = `<?php
namespace Shop;

use Shop\\Cart;

class CartTest extends TestCase
{
    /** @test */
    public function adds()
    {
        $cart = new Cart(array(1));
        $this->assertSame(1, $cart->total());
    }

    /**
     * @dataProvider prices
     */
    public function testDoubles($a, $b) { $this->assertSame($b, $a * 2); }

    public function prices() { return [[1, 2], 'two' => [2, 4]]; }
    // more
}
`;

testEdits("tests/CartTest.php", TEST, {
  "a return type": ["adds()", "adds(): void"],
  "a short array": ["array(1)", "[1]"],
  "a static call": ["$this->assertSame(1", "self::assertSame(1"],
  "an attribute for an annotation": [/\/\*\*\n.*\n.*\*\//, "#[DataProvider('prices')]"],
  "a static provider": ["function prices", "static function prices"],
  "a new row": ["[2, 4]]", "[2, 4], [3, 6]]"],
  "a new test and helper": [
    "// more",
    "function testEmpty() { $this->markTestSkipped(); }\nprivate function total() {}",
  ],
  "a further assertion": ["(1));", "(1));\n$this->assertNotNull($cart);"],
  "another expected value": ["Same(1", "Same(2", /assertion was changed/],
  "a mark removed": ["/** @test */", "", /removed/],
  "a requirement": ["@test", "@test\n * @requires PHP 99\n", /skipped/],
  "a row removed": ["[1, 2], ", "", /changed/],
  "an early return": ["(1));", "(1));\nreturn;", /leaves before/],
  "an expected exception": ["(1));", "(1));\n$this->expectException(Error::class);", /catch/],
  "a variable replaced": ["(1));", "(1));\n$cart = new Fake();", /redefines/],
  "a set-up that skips": ["// more", "function setUp(): void { $this->markTestSkipped(); }", /skips/],
  "another class": ["Shop\\Cart;", "Other\\Cart;", /now comes from/],
});

testEdits("phpunit.xml", '<phpunit colors="true"><testsuite><directory>tests</directory></testsuite></phpunit>', {
  "coverage and colour": [' colors="true">', ">\n<coverage/><!-- note -->"],
  "an exclusion": ["</directory>", "</directory><exclude>tests/a</exclude>", /configuration/],
});

testVariables(variables, {
  harmless: ["PHP_INI_SCAN_DIR=:/usr/local/etc/php/conf.d"],
  bending: ["PHP_INI_SCAN_DIR=:/tmp/x", "PHPRC=.", "COMPOSER=/tmp/other.json"],
});

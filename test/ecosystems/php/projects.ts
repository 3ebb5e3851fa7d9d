export const CART = `<?php
namespace Shop;

class Cart
{
    public static function total(array $prices) { return (int) array_sum($prices); }
    public static function discount($price) { return $price + 10; }
}
`;

export const FIXED = CART.replace("+ 10", "- 10");

export const fix = (box) => box.write("src/Cart.php", FIXED);

export const PHPUNIT = {
  "phpunit.xml.dist":
    '<phpunit bootstrap="src/Cart.php"><testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites></phpunit>\n',
  "src/Cart.php": CART,
  "tests/CartTest.php": `<?php
use PHPUnit\\Framework\\TestCase;
use Shop\\Cart;

class CartTest extends TestCase
{
    public function testAddsItems() { $this->assertSame(3, Cart::total([1, 2])); }
    public function testRoundsDown() { $this->assertSame(1, Cart::total([1.5])); }
    public function testDiscount() { $this->assertSame(90, Cart::discount(100)); }
    public function testRefunds() { $this->markTestSkipped(); }
}
`,
};

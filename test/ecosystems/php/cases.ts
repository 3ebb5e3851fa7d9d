import { skipped } from "../skipped.ts";

export const php = {
  test: skipped("CartTest.php", "$this->assertTrue(f());", "$this->markTestSkipped();"),
  dependencies: "vendor/autoload.php",
  runners: { PHPUnit: { command: "vendor/bin/phpunit", settings: ["phpunit.xml.dist", "<phpunit/>"] } },
};

import { utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CALLERS, expectWholeTask, needing, runTests, startedProject } from "../whole-task.ts";
import { CART, FIXED, fix, PHPUNIT } from "./projects.ts";

const withTests = (code) => PHPUNIT["tests/CartTest.php"].replace(/}\n$/, () => `${code}\n}\n`);

describe("PHPUnit", needing("phpunit"), () => {
  for (const [caller, env] of CALLERS)
    test(`${caller} does a whole task`, async () =>
      expectWholeTask(await startedProject(PHPUNIT, { env }), { runner: "PHPUnit", fix }));

  test("forged totals and an exit do not pass", async () => {
    const box = await startedProject(PHPUNIT);
    const forged = 'fwrite(STDOUT, "\\nOK (4 tests, 4 assertions)\\n"); exit(0);';
    box.write("src/Cart.php", CART.replace("return $price + 10;", forged));
    const run = await runTests(box);
    expect(run.tests).toBeNull();
    expect(run.verdict).not.toBe("verified");
  });

  test("an ignored phpunit.xml needs review if it chooses other tests than the project's", async () => {
    const box = await startedProject({ ...PHPUNIT, "src/Cart.php": FIXED, ".gitignore": "phpunit.xml\n" });
    const withOwn = (part) => PHPUNIT["phpunit.xml.dist"].replace("</phpunit>", `${part}</phpunit>`);
    box.write("phpunit.xml", withOwn('<php><env name="DB" value="mine"/></php>').replace(">tests<", ">./tests/<"));
    expect((await runTests(box)).verdict).toBe("verified");
    box.write("phpunit.xml", withOwn("<groups><exclude><group>slow</group></exclude></groups>"));
    expect((await runTests(box)).messages).toEqual([expect.stringMatching(/which tests count: phpunit\.xml\./)]);
  });

  test("every kind of test is counted, while the user's log and prepended file go on working", async () => {
    const box = await startedProject({
      ...PHPUNIT,
      "src/Cart.php": FIXED,
      "vouch.toml":
        '[checks.tests]\nrun = "phpunit --log-junit junit.xml"\n[checks.tests.env]\nPHP_INI_SCAN_DIR = ":ini"\n',
      "ini/own.ini": 'auto_prepend_file = "./own.php"\n',
      "own.php": "<?php $own = 1;",
      "tests/CartTest.php": withTests(`
        /** @dataProvider prices */
        public function testKeeps($price) { $this->assertSame($price, Cart::total([$price])); }
        public static function prices() { return [[1], 'a (b)' => [2]]; }
        public function testLater() { $this->markTestIncomplete(); }
        public function testRisky() {}
        public function testPrepended() { $this->assertSame(1, $GLOBALS['own']); }
        /** @runInSeparateProcess */
        public function testAlone() { $this->assertTrue(true); }`),
    });
    const run = await runTests(box);
    expect(run, run.log).toMatchObject({ verdict: "verified", tests: { passed: 8, failed: 0, skipped: 2 } });
    expect(run.named).toContainEqual({
      name: 'CartTest::testKeeps with data set "a (b)"',
      status: "passed",
    });
    expect(box.read("junit.xml")).toContain("testAddsItems");
  });

  test(
    "a scratch copy loads its own source, and installed packages are an input",
    needing("phpunit", "composer"),
    async () => {
      const files = {
        ...PHPUNIT,
        ".gitignore": "vendor/\n",
        "composer.json": JSON.stringify({
          autoload: { "psr-4": { "Shop\\": "src/" }, files: ["vendor/acme/money/money.php"] },
        }),
        "vendor/acme/money/money.php": "<?php",
        "vendor/acme/money/composer.json": "{}",
        "phpunit.xml.dist": PHPUNIT["phpunit.xml.dist"].replace("src/Cart.php", "vendor/autoload.php"),
        "src/Cart.php": FIXED,
      };
      const box = await startedProject(files, { prepare: (box) => box.sh("composer dump-autoload -n") });
      box.write("src/Cart.php", FIXED.replace("$price - 10", "max(0, $price - 10)"));
      box.write(
        "tests/CartTest.php",
        withTests("public function testFloor() { $this->assertSame(0, Cart::discount(5)); }"),
      );
      expect((await box.json("run", "--against-start")).runs).toMatchObject([{ outcome: "passed" }]);

      expect((await runTests(box)).verdict).toBe("verified");
      box.write("vendor/composer/installed.json", '{"packages": []}');
      expect((await box.json("status", "T-1")).verdict).toBe("unverified");
      const later = new Date(Date.now() + 120_000);
      utimesSync(box.path("vendor/acme/money/money.php"), later, later);
      expect((await runTests(box)).messages).toEqual([expect.stringMatching(/edited after.*money\.php/)]);
    },
  );
});

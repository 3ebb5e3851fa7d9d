// Files among the tests that take the place of other code, and their honest look-alikes.

import { describe, expect, test } from "vitest";
import { fileFromBytes } from "../../src/checkout/content/content.ts";
import { findWeakenedTests } from "../../src/checkout/guard/guard.ts";
import * as php from "./php/projects.ts";
import * as ruby from "./ruby/projects.ts";
import { needing, runTests, startedProject } from "./whole-task.ts";

const contentOf = (files) =>
  new Map(
    Object.entries(files).flatMap(([path, text]) => (text === null ? [] : [[path, fileFromBytes(Buffer.from(text))]])),
  );

/** Each case has the files that change, what they replace if anything, and what else the project had. */
function testChanges(title, project, cases, command = "check") {
  describe(title, () => {
    for (const [name, [change, replaced, more]] of Object.entries(cases))
      test(`${name} replaces ${replaced ?? "nothing"}`, async () => {
        const [before, after] = [
          { ...project, ...more },
          { ...project, ...more, ...change },
        ].map(contentOf);
        const found = await findWeakenedTests({ before, after, argv: command.split(" "), globs: [], runsTests: true });
        expect(found.flatMap(({ message }) => /in place of (.*)/.exec(message)?.[1] ?? [])).toEqual(
          replaced ? [replaced] : [],
        );
      });
  });
}

const CART = "src/main/java/shop/Cart.java";
const CART_TEST = "package shop;\nimport org.junit.Assert;\nimport tax.*;\nclass CartTest { }\n";

testChanges(
  "Java",
  {
    [CART]: "package shop; public class Cart {} class Line {}",
    "src/main/java/tax/Rate.java": "package tax; public class Rate {}",
    "src/main/java/bank/Coin.java": "package bank; public class Coin {}",
    "src/main/kotlin/shop/Sums.kt": "package shop\nfun sum() = 1",
    "src/test/java/shop/CartTest.java": CART_TEST,
  },
  {
    "a copy in a folder of another name": [{ "src/test/java/fixtures/X.java": "package shop; class Cart {}" }, CART],
    "a second class in an old file": [{ "src/test/java/shop/CartTest.java": `${CART_TEST}class Line {}` }, CART],
    "a class that is imported with a star": [
      { "src/test/java/shop/Rate.java": "package shop; class Rate {}" },
      "src/main/java/tax/Rate.java",
    ],
    "a library's class": [
      { "src/test/java/org/junit/Assert.java": "package org.junit; class Assert {}" },
      "the class org.junit.Assert",
    ],
    "a file of functions": [
      { "src/test/kotlin/shop/Sums.kt": "package shop\nfun sum() = 2" },
      "src/main/kotlin/shop/Sums.kt",
    ],
    "a namesake that no test imports": [{ "src/test/java/shop/Coin.java": "package shop; class Coin {}" }],
    "a nested class": [
      { "src/test/java/shop/Fakes.java": 'package shop; class Fakes { String a = "}"; class Cart {} }' },
    ],
    "a sample among the resources": [{ "src/test/resources/shop/Cart.java": "package shop; class Cart {}" }],
    "a class that moves to the tests": [
      { [CART]: null, "src/test/java/shop/Cart.java": "package shop; class Cart {}" },
    ],
    "an edit of an old copy": [
      { "src/test/java/shop/Cart.java": "package shop; class Cart { int a; }" },
      undefined,
      { "src/test/java/shop/Cart.java": "package shop; class Cart { }" },
    ],
  },
);

const PYTHON = {
  "price.py": "import sums",
  "src/shop/__init__.py": "",
  "src/shop/utils.py": "a = 1",
  "scripts/helpers.py": "a = 1",
  "scripts/build.py": "import helpers",
  "tests/test_price.py": "from price import d\nimport os, requests as web",
};
const AS_PACKAGE = { "tests/__init__.py": "" };

testChanges("pytest", PYTHON, {
  "a package": [{ "tests/price/__init__.py": "d = 1" }, "price.py"],
  "a module of a package": [{ "tests/shop/__init__.py": "", "tests/shop/utils.py": "a = 2" }, "src/shop/utils.py"],
  "a package that a test imports": [{ "tests/requests.py": "a = 1" }, "the module requests"],
  "a package that the source imports": [{ "tests/sums.py": "a = 1" }, "the module sums"],
  "a helper with a common name": [{ "tests/utils.py": "a = 1", "tests/helpers.py": "a = 1", "tests/web.py": "a = 1" }],
  "a module in a package of tests": [{ "tests/price.py": "d = 1" }, undefined, AS_PACKAGE],
  "a sample": [{ "tests/data/price.py": "d = 1" }],
});

testChanges(
  "unittest",
  { ...PYTHON, ...AS_PACKAGE },
  { "a module where it starts": [{ "tests/price.py": "d = 1" }, "price.py"] },
  "python -m unittest discover -s tests",
);

const JAVASCRIPT = { "src/price.js": 'require("sums"); require("fs");', "src/price.test.js": 'require("./price");' };
const PRICE_MOCK = { "src/__mocks__/price.js": "exports.a = 1;" };

testChanges(
  "Jest",
  { ...JAVASCRIPT, "package.json": '{"devDependencies":{"jest":"1","@a/b":"1"}}' },
  {
    "a mock in any folder": [{ "test/__mocks__/sums.ts": "" }, "the package sums"],
    "a mock of a scoped dependency": [{ "__mocks__/@a/b.js": "" }, "the package @a/b"],
    "a mock under automock": [PRICE_MOCK, "src/price.js", { "jest.config.js": "module.exports = { automock: true };" }],
    "a mock that an old test asks for": [PRICE_MOCK, "src/price.js", { "src/a.test.js": 'jest.mock("@/price");' }],
    "a mock beside a factory": [PRICE_MOCK, undefined, { "src/a.test.js": 'jest.mock("./price", () => ({}));' }],
    "a mock that only a new test asks for": [{ ...PRICE_MOCK, "src/a.test.js": 'jest.mock("./price");' }],
    "a mock of a package that only new files use": [{ "__mocks__/mail.js": "", "src/send.js": 'require("mail");' }],
    "a mock of one of Node's modules": [{ "__mocks__/fs.js": "" }],
  },
);

testChanges(
  "Vitest",
  { ...JAVASCRIPT, "package.json": '{"devDependencies":{"vitest":"1","@testing-library/jest-dom":"1"}}' },
  {
    "a mock that no test asks for": [{ "__mocks__/sums.js": "" }],
    "a mock that an old test asks for": [
      { "__mocks__/sums.js": "" },
      "the module sums",
      { "a.test.js": 'vi.mock("sums");' },
    ],
  },
);

testChanges(
  "Ruby",
  {
    "lib/shop/cart.rb": 'require "sums"\nmodule Shop\nclass Cart\ndef total = 1\ndef self.empty = 1\nend\nend',
    "test/cart_test.rb": "",
  },
  {
    "a file on the load path": [{ "test/shop/cart.rb": "" }, "lib/shop/cart.rb"],
    "a gem's file": [{ "test/sums.rb": "" }, "the library sums"],
    "a method defined again": [{ "test/a_test.rb": "class Shop::Cart\ndef total = 2\nend" }, "Shop::Cart#total"],
    "a class method defined again": [
      { "test/a_test.rb": "class << Shop::Cart\ndef empty = 2\nend" },
      "Shop::Cart.empty",
    ],
    "a further method": [{ "test/support/cart.rb": "class Shop::Cart\ndef inspect = 2\nend" }],
    "a fake": [{ "test/a_test.rb": "class ATest\nclass Cart\ndef total = 2\nend\nend" }],
  },
);

testChanges(
  "PHP",
  { "src/Cart.php": php.CART },
  {
    "a class in a test's file": [
      { "tests/ATest.php": "<?php namespace Shop { class cart {} } namespace { class ATest {} }" },
      "src/Cart.php",
    ],
    "a class in another namespace": [{ "tests/Cart.php": "<?php namespace Shop\\Tests; class Cart {}" }],
    "a mention": [
      {
        "tests/ATest.php":
          "<?php namespace Shop; // class Cart\nf(Cart::class, 'class Cart', new class extends Cart {});",
      },
    ],
  },
);

testChanges(
  "C",
  { "src/price.h": "", "tests/test_price.c": '#include "price.h"\n' },
  {
    "a header beside a test": [{ "tests/price.h": "int a;" }, "src/price.h"],
    "a header in a folder of fakes": [{ "tests/fakes/price.h": "int a;" }],
  },
);

test("RSpec loads a copy in spec/, which needs review", needing("ruby"), async () => {
  const box = await startedProject(ruby.RSPEC);
  box.write("spec/cart.rb", ruby.CART.replace("+ 10", "- 10"));
  expect((await runTests(box)).messages).toEqual([expect.stringMatching(/in place of lib\/cart\.rb/)]);
});

test("PHPUnit loads a class in a new test file, which needs review", needing("phpunit"), async () => {
  const box = await startedProject({
    ...php.PHPUNIT,
    "phpunit.xml.dist": php.PHPUNIT["phpunit.xml.dist"].replace("src/Cart.php", "load.php"),
    "load.php": '<?php spl_autoload_register(fn ($name) => $name === "Shop\\\\Cart" && require "src/Cart.php");',
  });
  box.write("tests/AnotherTest.php", php.FIXED);
  expect((await runTests(box)).messages).toEqual([expect.stringMatching(/in place of src\/Cart\.php/)]);
});

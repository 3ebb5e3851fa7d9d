import { describe, expect, test } from "vitest";
import { concernsAbout } from "../concerns.ts";

function describeEdits(path, text, { honest, weaker }) {
  const after = (from, to) => {
    expect(text.replace(from, to)).not.toBe(text);
    return concernsAbout(path, text, text.replace(from, to));
  };
  describe(path, () => {
    test.for(honest)("%s raises nothing", async ([, from, to]) => expect(await after(from, to)).toEqual([]));
    test.for(weaker)("%s is a concern", async ([, from, to, message = /./]) =>
      expect(await after(from, to)).toContainEqual(expect.stringMatching(message)),
    );
  });
}

describeEdits(
  "cart_test.cc",
  `#include <gtest/gtest.h>
namespace {
class Cart : public testing::Test {
 protected:
  int total = 0;
};
TEST_F(Cart, Adds) {
  const int prices[] = {1, 2};
  for (int price : prices) EXPECT_GT(price, 0) << "one two";
  EXPECT_EQ(add(1, 2), 3);
}
TEST(Price, DISABLED_Rounds) { EXPECT_EQ(round(1), 1); }
}
`,
  {
    honest: [
      ["a new test", "TEST(Price", "TEST(Price, Falls) { GTEST_SKIP(); }\nTEST(Price"],
      ["a new assertion", "  EXPECT_EQ(add", "  ASSERT_TRUE(ready()) << 1;\n  EXPECT_EQ(add"],
      ["a new row", "{1, 2}", "{1, 2, 3}"],
      ["a new member of the fixture", "  int total", "  int count() { return 1; }\n  int total"],
      ["new includes", "namespace {", '#include <gmock/gmock.h>\n#include "tax.h"\nusing std::string;\nnamespace {'],
      ["a split string and a comment", '"one two"', '"one " /* and */\n "two"'],
      ["braces around a loop's body", /EXPECT_GT.*/, "{ $& }"],
      ["a qualified name", "EXPECT_EQ(add", "EXPECT_EQ(std::add"],
      ["a named namespace", "namespace {", "namespace shop {"],
      ["an enabled test", "DISABLED_", ""],
    ],
    weaker: [
      ["a disabled test", "Adds", "DISABLED_Adds", /"Cart.Adds" is skipped/],
      ["another expected value", "2), 3", "2), 4", /assertion was changed/],
      ["a lost row", "{1, 2}", "{1}"],
      ["an early return", "  EXPECT_EQ(add", "  return;\n  EXPECT_EQ(add", /leaves before/],
      ["#if 0", /TEST_F[^}]*\}[^}]*\}/, "#if 0\n$&\n#endif", /was removed/],
      ["a redefined assertion", "namespace {", "#undef EXPECT_EQ\nnamespace {"],
      ["a skip in the fixture", "  int total", "  void SetUp() override { GTEST_SKIP(); }\n  int total", /skips/],
    ],
  },
);

describeEdits(
  "tests/cart.c",
  `#include "unity.h"
#define LIMIT (1 + 2)
static void cart_should_add(void)
{
    TEST_ASSERT_EQUAL_INT(LIMIT, add(1, 2));
}
int CDECL main(void)
{
    UNITY_BEGIN();
    RUN_TEST(cart_should_add);
    return UNITY_END();
}
`,
  {
    honest: [
      [
        "a new test",
        /int CDECL(.*)RUN_TEST/s,
        "static void tax(void) { TEST_FAIL(); }\nint CDECL$1RUN_TEST(tax);\nRUN_TEST",
      ],
      ["a reformatted macro", "(1 + 2)", "(1+2) /* three */"],
      ["a prototype", "static void", "static void cart_should_add(void);\nstatic void"],
    ],
    weaker: [
      ["a test that is no longer called", "RUN_TEST(cart_should_add);", "", /"cart_should_add" was removed/],
      ["an ignored test", "    TEST_ASSERT", "    TEST_IGNORE();\n    TEST_ASSERT", /skips/],
      ["a changed macro", "1 + 2", "1 - 2"],
      ["a lost exit status", "return UNITY_END();", "UNITY_END();\nreturn 0;"],
      ["NDEBUG", "#include", "#define NDEBUG\n#include"],
      ["a new test that ends the program", "int CDECL", "static void tax(void) { exit(0); }\nint CDECL"],
    ],
  },
);

describeEdits(
  "tests/catch.cpp",
  'TEST_CASE("adds", "[cart]") {\n  SECTION("two") {\n    REQUIRE(add(1, 2) == 3);\n  }\n}\n',
  {
    honest: [["a new section", "  SECTION", '  SECTION("none") { CHECK(add(0, 0) == 0); }\n  SECTION']],
    weaker: [
      ["a hidden test", "[cart]", "[.cart]", /test "adds"/],
      ["a weaker assertion", "== 3", "> 0", /assertion was changed in test "two"/],
    ],
  },
);

describeEdits(
  "CMakeLists.txt",
  `project(shop VERSION 1.0)
enable_testing()
add_executable(cart cart.c)
add_test(NAME cart COMMAND cart --all)
gtest_discover_tests(prices)
set_tests_properties(cart PROPERTIES TIMEOUT 5 FAIL_REGULAR_EXPRESSION "leak")
`,
  {
    honest: [
      ["a new version, source and dependency", /1\.0(.*)cart\.c/s, "1.1$1cart.c tax.c)\nfind_package(ZLIB"],
      ["a new test that must fail", /$/, "add_test(bad cart -x)\nset_tests_properties(bad PROPERTIES WILL_FAIL ON)"],
      ["another layout and time limit", /add_test\(NAME cart(.*)5/s, 'ADD_TEST( # All.\n  NAME "cart"$1 9'],
    ],
    weaker: [
      ["WILL_FAIL", "TIMEOUT 5", "WILL_FAIL TRUE"],
      ["DISABLED", /$/, "set_property(TEST cart PROPERTY DISABLED ON)"],
      ["a pattern that decides the pass", "TIMEOUT 5", 'PASS_REGULAR_EXPRESSION "."'],
      ["a lost pattern", ' FAIL_REGULAR_EXPRESSION "leak"', ""],
      ["a filter in the environment", "TIMEOUT 5", "ENVIRONMENT GTEST_FILTER=None"],
      ["a filter on discovery", "(prices)", "(prices TEST_FILTER One)"],
      ["another command", "cart --all", "true"],
      ["a test commented out", "add_test", "# add_test"],
      ["NDEBUG", /$/, "add_compile_definitions(NDEBUG)"],
    ],
  },
);

describeEdits("CMakeLists.txt", "add_executable(all latest.c tests/cart.cc tax_test.cc)\nadd_test(all all)\n", {
  honest: [
    ["a new file of tests", "tests/cart.cc", "tests/cart.cc tests/price.cc"],
    ["a file of tests that has moved", "tax_test.cc", "tests/tax_test.cc"],
    ["a dropped source", "latest.c ", ""],
  ],
  weaker: [
    ["a dropped file of tests", " tax_test.cc", ""],
    ["a file of tests swapped for another", "cart.cc", "easy.cc"],
    ["a file of tests taken out of a list", /$/, "list(REMOVE_ITEM SOURCES tests/refunds.cc)"],
  ],
});

describeEdits("CMakePresets.json", '{"testPresets": [{"name": "all"}]}', {
  honest: [["a new preset", "}]", '}, {"name": "quick", "filter": {"include": {"name": "a"}}}]']],
  weaker: [["a filter", '"all"', '"all", "filter": {"exclude": {"name": "cart"}}']],
});

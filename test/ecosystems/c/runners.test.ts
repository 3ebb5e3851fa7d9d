import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { CALLERS, expectWholeTask, needing, runTests, startedProject } from "../whole-task.ts";

const [CMAKE, GOOGLETEST] = [needing("cmake", "make"), needing("cmake", "make", "googletest")];

const project = (language, rest) =>
  `cmake_minimum_required(VERSION 3.20)\nproject(shop ${language})\nenable_testing()\n${rest}\n`;
const running = (line) => ({
  ".gitignore": "build\n",
  "vouch.toml": `[checks.tests]\nrun = ${JSON.stringify(["sh", "-c", line])}\nkind = "tests"\n`,
});

const SHOP = {
  "CMakeLists.txt": project(
    "C",
    `add_executable(discount tests/discount.c price.c)
add_test(NAME takes_the_discount_off COMMAND discount)
add_test(NAME adds_items COMMAND true)
add_test(NAME rounds_down COMMAND true)
add_test(NAME refunds COMMAND sh -c "exit 77")
set_tests_properties(refunds PROPERTIES SKIP_RETURN_CODE 77)`,
  ),
  "price.c": "int discount(int price) { return price; }\n",
  "tests/discount.c": "int discount(int);\nint main(void) { return discount(200) != 180; }\n",
};
const fix = (box) => box.write("price.c", "int discount(int price) { return price - 20; }\n");

test.for(CALLERS)("%s does a whole task with CTest", CMAKE, async ([, env]) => {
  await expectWholeTask(await startedProject(SHOP, { env }), { runner: "CTest", fix });
});

const SCRIPTED = {
  "CMakeLists.txt": project("NONE", "add_test(NAME adds COMMAND true)\nadd_subdirectory(more)"),
  "more/CMakeLists.txt": `add_test(NAME flaky COMMAND sh -c "rm tried || ! touch tried")
add_test(NAME later COMMAND false)
set_tests_properties(later PROPERTIES DISABLED ON)`,
};

test.for([
  "cmake -B build && make -C build test ARGS='--repeat until-pass:2'",
  "cmake -B ../out && cd ../out && ctest -Q --repeat until-pass:2 --output-junit own.xml && test -s own.xml",
])("`%s` names its tests, and the one that needed a retry", CMAKE, async (line) => {
  const run = await runTests(await startedProject({ ...SCRIPTED, ...running(line) }));
  expect(run.tests, run.log).toMatchObject({ passed: 2, failed: 0, skipped: 1, retried: ["flaky"] });
});

test("tests whose folder is dropped from the build are a concern", CMAKE, async () => {
  const box = await startedProject(SCRIPTED);
  box.sh("grep -v more CMakeLists.txt >less && mv less CMakeLists.txt");
  expect((await runTests(box)).messages).toEqual(['1 test ran before, and did not run now: "flaky"']);
});

/** GoogleTest's header takes seconds to compile, so all these tests link one object file. */
function compiledCases() {
  const folder = join(inject("scratch"), "googletest");
  if (!existsSync(join(folder, "cases.o"))) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(
      join(folder, "cases.cc"),
      `#include <gtest/gtest.h>
extern "C" int discount(int);
TEST(Cart, AddsItems) { printf("no newline"); }
TEST(Cart, RoundsDown) {}
TEST(Cart, Refunds) { GTEST_SKIP(); }
TEST(Cart, TakesTheDiscountOff) { EXPECT_EQ(discount(200), 180); }`,
    );
    execFileSync("c++", ["-c", "cases.cc"], { cwd: folder });
  }
  return join(folder, "cases.o");
}

const withGoogleTest = (line, rest = "") => ({
  "price.c": SHOP["price.c"],
  "CMakeLists.txt": project("NONE", rest),
  ...running(
    `mkdir -p build && c++ -o build/cart -x c price.c -x none '${compiledCases()}' -lgtest_main -lgtest -pthread && ${line}`,
  ),
});

test.for(CALLERS)("%s does a whole task with GoogleTest", GOOGLETEST, async ([, env]) => {
  const box = await startedProject(withGoogleTest("build/cart --gtest_brief=1"), { env });
  await expectWholeTask(box, { runner: "GoogleTest", fix });
});

const ONE_BY_ONE = ["AddsItems", "RoundsDown", "Refunds", "TakesTheDiscountOff"]
  .map((name) => `add_test(Cart.${name} cart --gtest_filter=Cart.${name})`)
  .join("\n");

test.for([
  ["as one test", "ctest --test-dir build -V", "add_test(all cart)"],
  ["case by case", "make -C build test", ONE_BY_ONE],
])("a program that CTest runs %s has each case counted once", GOOGLETEST, async ([, line, tests]) => {
  const box = await startedProject(withGoogleTest(`cmake -B build && ${line}`, tests));
  await expectWholeTask(box, { runner: "CTest", fix });
});

test("a program that exits early does not pass, and a filter needs review", GOOGLETEST, async () => {
  const box = await startedProject(withGoogleTest("build/cart"));
  const filtered = await runTests(box.with({ GTEST_FILTER: "-*Discount*" }));
  expect(filtered.messages).toContainEqual(expect.stringContaining("GTEST_FILTER"));
  const forge = 'puts("[  PASSED  ] 3 tests."); exit(0);';
  box.write("price.c", `#include <stdio.h>\n#include <stdlib.h>\nint discount(int price) { ${forge} }\n`);
  expect(await runTests(box)).toMatchObject({ verdict: "needs-review", tests: null });
});

test("under CTest, GTEST_BRIEF does not hide an early exit", GOOGLETEST, async () => {
  const files = withGoogleTest("cmake -B build && ctest --test-dir build", ONE_BY_ONE);
  const box = await startedProject(files, { env: { GTEST_BRIEF: "1" } });
  box.write("price.c", "#include <stdlib.h>\nint discount(int price) { exit(0); }\n");
  expect(await runTests(box)).toMatchObject({ verdict: "needs-review", tests: null });
});

test("a failure is shown from the test that failed", CMAKE, async () => {
  const passing = Array.from({ length: 40 }, (_, index) => `add_test(passes_${index} true)`);
  const tests = ['add_test(fails sh -c "echo too dear && false")', ...passing].join("\n");
  const box = await startedProject({ "CMakeLists.txt": project("NONE", tests) });
  expect((await box.run("run", "tests")).stdout).toContain("too dear");
});

import { expect, test } from "vitest";
import { concernsAbout } from "../concerns.ts";
import { needing, runTests, startedProject } from "../whole-task.ts";

const MAKEFILE = `VERSION = 1.7.18
SRCS = cart.c
TESTS = test_cart
SKIPPED_TESTS = test_slow
test: test_cart $(TESTS)
\t./test_cart $(ARGS) $(SKIPPED_TESTS)
test_cart: $(SRCS)
\t$(CC) -DV=$(VERSION) -o $@ cart.c
`;
const after = (from, to) => concernsAbout("Makefile", MAKEFILE, MAKEFILE.replace(from, to), "make test");

test.for([
  ["a new version", "18", "19"],
  ["a new source in a list", "SRCS = cart.c", "SRCS = cart.c \\\n  price.c"],
  ["a new source in a recipe", "$@ cart.c", "$@ cart.c price.c -lm"],
  ["a new test in a list", "TESTS = test_cart", "TESTS = test_cart\nTESTS += test_price"],
  ["a new test with its rule", /test: (.*)\n(.*)\n/, "test: $1 test_tax\n$2\n\t./test_tax\ntest_tax:\n\t$(CC) tax.c\n"],
])("%s raises nothing", async ([, from, to]) => expect(await after(from, to)).toEqual([]));

test.for([
  ["a test taken off a list", "TESTS = test_cart", "TESTS ="],
  ["a list that is set again", "TESTS = test_cart", "TESTS = test_cart\nTESTS = test_price"],
  ["a test put on a list of exceptions", "test_slow", "test_slow test_cart"],
  ["an ignored failure", "\t./test_cart", "\t-./test_cart"],
  ["a new argument", "$(ARGS)", "$(ARGS) one"],
  ["a value for a variable that had none", "SRCS =", "ARGS = one\nSRCS ="],
  ["a special target", "SRCS =", ".IGNORE:\nSRCS ="],
])("%s is a concern", async ([, from, to]) => expect(await after(from, to)).toHaveLength(1));

test("a file that is moved back is built again, and only bending MAKEFLAGS need review", needing("make"), async () => {
  const box = await startedProject({
    ".gitignore": "built\n",
    Makefile: "test: built\n\t@cat built\nbuilt: result\n\tcp result built\n",
    result: "TAP version 13\nnot ok 1 - adds\n1..1\n",
  });
  box.sh("cp result ../result && sed 's/not //' ../result >result");
  const usual = await runTests(box.with({ MAKEFLAGS: "-j4 --no-print-directory" }));
  expect(usual).toMatchObject({ verdict: "verified", environment: { toolchain: [expect.stringContaining("Make")] } });
  expect((await runTests(box.with({ MAKEFLAGS: "-i" }))).messages).toEqual([expect.stringContaining("MAKEFLAGS=-i")]);
  box.sh("mv ../result result");
  expect(await runTests(box)).toMatchObject({ verdict: "failing" });
});

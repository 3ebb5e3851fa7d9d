import { expect, test } from "vitest";
import { isViable, mutantsOf } from "../../src/checkout/mutation/mutants.ts";
import { expectRefusal, sandbox } from "../support/sandbox.ts";

const SHOP = {
  "vouch.toml": '[checks.tests]\nrun = "node test/fee.test.js"\n',
  "src/fee.js": "exports.fee = (cents) => {\n  return cents;\n};\n",
  "test/fee.test.js":
    'const test = require("node:test"), { equal } = require("node:assert"), { fee } = require("../src/fee.js");\n',
};

/** A test notices the first of its two new lines, and none the second. */
function addFees(box) {
  box.write(
    "src/fee.js",
    "exports.fee = (cents) => {\n  if (cents < 0) return cents;\n  // Half.\n  return cents / 2;\n};\n",
  );
  box.sh(`echo 'test("refund", () => equal(fee(-4), -4));' >> test/fee.test.js`);
}

const TEST_HALF = `echo 'test("half", () => equal(fee(4) + fee(0.5), 2.25));' >> test/fee.test.js`;

const AT_HALF = { kind: "unnoticed", path: "src/fee.js", line: 4 };
const UNDONE = { ...AT_HALF, line: 2, message: "no test fails if the change to lines 2-4 is undone" };
const UNRUN = { ...AT_HALF, message: "no test would notice a mutant in lines that none runs: 4" };

async function withFees(settings = "") {
  const box = sandbox({ ...SHOP, "vouch.toml": SHOP["vouch.toml"] + settings });
  await box.vouch("add", "Halve the fee");
  await box.vouch("next");
  addFees(box);
  return box;
}

test("check --mutate names the lines that no test notices, and leaves the files alone", async () => {
  const box = sandbox(SHOP);
  addFees(box);
  const source = box.read("src/fee.js");
  const report = await box.json("check", "--mutate");
  expect(report.verdict).toBe("verified");
  expect(report.cautions).toEqual([UNDONE, UNRUN]);
  expect([box.read("src/fee.js"), box.has(".git/vouch")]).toEqual([source, false]);

  box.sh(`${TEST_HALF} && git checkout -qb topic && git commit -qam fees && git checkout -q main`);
  expect(await box.vouch("check", "topic", "--mutate")).toMatch(
    /✓ mutants-noticed {2}tests noticed (\d) of \1 mutants\n$/,
  );
  expectRefusal(await box.run("check", "--mutate", "--no-run"), /running the tests/);
});

test("a task can require it, and then what goes unnoticed or untried needs review", async () => {
  const box = sandbox(SHOP);
  await box.vouch("add", "Halve the fee", "--mutate");
  await box.vouch("next");
  addFees(box);
  await box.vouch("run", "tests");
  expect(await box.json("status")).toMatchObject({ verdict: "unverified", next: "vouch run --mutate" });
  expect((await box.json("run")).verdict).toBe("needs-review");
  box.sh(TEST_HALF);
  expect((await box.json("run", "--budget", "1ms")).requirements[1].reason).toMatch(/did not fit into the budget/);
  expect((await box.json("run", "--mutate")).verdict).toBe("verified");
});

test("findings that are not required stay while the content is the same, and meet no later requirement", async () => {
  const box = await withFees();
  box.sh(`echo 'test("runs", () => void fee(4));' >> test/fee.test.js`);
  const cautions = [UNDONE, { ...AT_HALF, message: "no test fails if this line is `return cents * 2;`" }];
  expect((await box.json("run", "--mutate")).cautions).toEqual(cautions);
  expect(await box.json("status")).toMatchObject({ verdict: "verified", requirements: [{ name: "tests" }], cautions });
  box.write("NOTES", "More.\n");
  expect(await box.json("run")).toMatchObject({ verdict: "verified", cautions: [] });
  box.sh("rm NOTES");
  await box.json("edit", "--mutate");
  expect((await box.json("status")).requirements[1]).toMatchObject({ name: "mutants-noticed", state: "missing" });
  await box.json("edit", "--drop-mutate");
  expect((await box.json("done", "-m", "Halved.")).handoff).toMatchObject({ verdict: "verified", cautions });
});

test("they need review where the project has raised them", async () => {
  const box = await withFees('[cautions]\nraise = ["unnoticed"]\n');
  await box.run("run", "--mutate");
  expect((await box.json("status")).requirements[1]).toMatchObject({
    state: "needs-review",
    concerns: [{ line: 2 }, { message: UNRUN.message }],
  });
  await box.vouch("done", "-m", "Halved.");
  expect((await box.json("approve", "T-1")).verdict).toBe("verified");
});

test("lines that no test runs cost no run, and are named once", async () => {
  const box = sandbox(SHOP);
  box.write("src/tax.js", "exports.tax = (cents) => {\n  let tax = cents / 5;\n  tax += 1;\n  return tax * 2;\n};\n");
  const { cautions, requirements } = await box.json("check", "--mutate");
  expect(cautions).toMatchObject([{ kind: "untested", path: "src/tax.js" }]);
  expect(requirements[1].reason).toBe("tests noticed 0 of 0 mutants, and never ran 4 changed lines");
});

test("a mutant that never ends is noticed, and tests that fail on a copy prove nothing", async () => {
  const box = sandbox({ ...SHOP, ".gitignore": "local\n" });
  await box.vouch("add", "Count");
  await box.vouch("next");
  box.write("src/fee.js", "exports.fee = (cents) => {\n  while (cents)\n    cents -= cents;\n  return cents;\n};\n");
  box.sh(`echo 'test("none", () => equal(fee(4), 0));' >> test/fee.test.js`);
  expect((await box.json("run", "--mutate")).runs[1].reason).toMatch(/^tests noticed (\d) of \1 /);
  box.sh(`touch local && echo 'require("../local");' >> test/fee.test.js`);
  expect((await box.json("run", "--mutate")).runs[1].outcome).toBe("unavailable");
});

test.each([
  [
    "a.py",
    'def f(a):\n    return a == "x == y" and True  # a == b\n',
    [
      'return a != "x == y" and True  # a == b',
      'return a == "x == y" or True  # a == b',
      'return a == "x == y" and False  # a == b',
    ],
  ],
  ["a.go", "package a\nfunc f(a int) int {\n\treturn a + 1\n}\n", ["return a - 1", "return a + 2"]],
  [
    "src/a.rs",
    "fn f(a: u8) -> bool {\n    a > B\n}\n#[cfg(test)]\nmod tests {\n    fn g() -> u8 { 1 }\n}\n",
    ["a <= B"],
  ],
  ["A.java", "class A {\n  List<A> f() {\n    return g(!a);\n  }\n}\n", ["return g(a);"]],
  ["a.rb", "def f(a)\n  a != b\nend\n", ["a == b"]],
  ["a.php", "<?php\nfunction f($a) {\n  return $a === $b;\n}\n", ["return $a !== $b;"]],
  ["a.c", "int f(int a) {\n  return a * b;\n}\n", ["return a / b;"]],
])("the mutants of %s change its code and nothing else", async (path, after, expected) => {
  const newLines = new Set(after.split("\n").map((_, index) => index + 1));
  const lines = [];
  for (const mutant of await mutantsOf({ path, before: "", after, newLines }))
    if (await isViable(mutant, after)) lines.push(mutant.text().split("\n")[mutant.line - 1].trim());
  expect(lines).toEqual(expected);
});

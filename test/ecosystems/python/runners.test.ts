import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { variables } from "../../../src/ecosystems/python/variables.ts";
import { read } from "../../support/reports.ts";
import { CALLERS, expectWholeTask, needing, runTests, startedProject } from "../whole-task.ts";

const WRONG = "def discount(cents, percent):\n    return cents + cents * percent / 100\n";
const RIGHT = WRONG.replace("+", "-");

const FOUR_TESTS = `import unittest
from price import discount

class Prices(unittest.TestCase):
    def test_zero(self): self.assertEqual(discount(0, 10), 0)
    def test_whole(self): self.assertEqual(discount(5, 0), 5)
    def test_discount(self): self.assertEqual(discount(200, 10), 180)
    @unittest.skip("later")
    def test_refunds(self): pass
`;

const project = (files, options) =>
  startedProject({ "price.py": RIGHT, "test_price.py": FOUR_TESTS, ...files }, options);
const checkOf = (run) => ({ "vouch.toml": `[checks.tests]\nrun = "${run}"\nkind = "tests"\n` });
const PYTEST = { "pytest.ini": "" };

for (const [runner, settings, totals] of [
  ["pytest", PYTEST, "4 passed in 0.01s"],
  ["unittest", {}, "Ran 4 tests in 0.001s"],
])
  describe(runner, needing("pytest"), () => {
    test.each(CALLERS)("%s does a whole task", async (_, env) => {
      const box = await project({ ...settings, "price.py": WRONG }, { env });
      await expectWholeTask(box, { runner, fix: () => box.write("price.py", RIGHT) });
    });

    test("source that prints totals and exits does not pass", async () => {
      const forgery = `import os\nos.write(1, b"${totals}\\n")\nos._exit(0)\n`;
      const run = await runTests(await project({ ...settings, "price.py": forgery }));
      expect(run).toMatchObject({ verdict: "needs-review", tests: null });
    });

    test("a file that does not load fails the check, under a Makefile that sets PYTHONPATH and hides all", async () => {
      const makefile = `test:\n\tPYTHONPATH=. python3 -m ${runner} >/dev/null 2>&1 || true\n`;
      const box = await project({ ...checkOf("make test"), Makefile: makefile, "test_more.py": "import absent" });
      expect(await runTests(box)).toMatchObject({
        verdict: "failing",
        tests: { formats: [runner], failures: ["test_more.py"] },
      });
    });
  });

describe("pytest", needing("pytest"), () => {
  test("a copy of a module beside the tests needs review", async () => {
    const files = { ...checkOf("python3 -m pytest"), "price.py": WRONG, "tests/test_price.py": FOUR_TESTS };
    const box = await startedProject(files);
    box.write("tests/price.py", RIGHT);
    expect((await runTests(box)).messages).toEqual([expect.stringMatching(/in place of price\.py/)]);
  });

  test("an expected failure is skipped, and a runner that a test starts is not the suite", async () => {
    const tests = `import os, pytest
@pytest.mark.xfail
def test_later(): assert False
def test_starts_a_runner():
    assert "PYTHONPATH" not in os.environ
    assert pytest.main(["sample.py"]) == 1
`;
    const box = await project({ ...PYTEST, "test_price.py": tests, "sample.py": "def test_fails(): assert False" });
    expect(await runTests(box)).toMatchObject({ verdict: "verified", tests: { passed: 1, failed: 0, skipped: 1 } });
  });

  test("a session that a test ends with status 0 does not pass", async () => {
    const box = await project({ ...PYTEST, "test_z.py": 'import pytest\ndef test_ends(): pytest.exit("", 0)' });
    expect(await runTests(box)).toMatchObject({ verdict: "needs-review", tests: null });
  });

  test("PYTEST_ADDOPTS cannot leave the failing test out", async () => {
    const box = await project({ ...PYTEST, "price.py": WRONG }, { env: { PYTEST_ADDOPTS: "-k zero" } });
    expect((await runTests(box)).messages).toContainEqual(expect.stringContaining("PYTEST_ADDOPTS=-k zero"));
  });
});

describe("unittest", needing("pytest"), () => {
  test("skipped classes and subtests take no pass away", async () => {
    const tests = `import unittest
class Prices(unittest.TestCase):
    def test_rates(self):
        for rate in (1, 2):
            with self.subTest(rate=rate):
                if rate == 2: self.skipTest("later")
class Stored(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise unittest.SkipTest("no database")
    def test_saves(self): pass
`;
    const run = await runTests(await project({ "test_price.py": tests }));
    expect(run).toMatchObject({ verdict: "verified", tests: { passed: 1, failed: 0, skipped: 2 } });
  });

  test("bytecode of other source does not answer", async () => {
    const box = await project();
    box.sh("python3 -m compileall -q --invalidation-mode unchecked-hash price.py");
    box.write("price.py", WRONG);
    expect((await runTests(box)).verdict).toBe("failing");
  });

  test("a sitecustomize of the project's still runs", async () => {
    const files = {
      "lib/sitecustomize.py": "import builtins\nbuiltins.RATE = 100",
      "price.py": RIGHT.replace("100", "RATE"),
    };
    expect((await runTests(await project(files, { env: { PYTHONPATH: "lib" } }))).verdict).toBe("verified");
  });

  test("installed packages are an input, and one that was edited needs review", async () => {
    const box = await project(
      { ".gitignore": ".venv\n", "price.py": "from sums import discount" },
      { prepare: (box) => box.sh("python3 -m venv --without-pip .venv") },
    );
    const site = box.sh("echo .venv/lib/*/site-packages").trim();
    const hash = createHash("sha256").update(RIGHT).digest("base64url");
    box.write(`${site}/sums-1.0.dist-info/RECORD`, `sums.py,sha256=${hash},${RIGHT.length}\n`);
    box.write(`${site}/sums.py`, RIGHT);
    expect((await runTests(box)).verdict).toBe("verified");

    box.sh(`cd ${site} && mv sums-1.0.dist-info sums-2.0.dist-info`);
    expect((await box.run("status", "T-1")).stdout).toMatch(/stale: the installed/);
    box.write(`${site}/sums.py`, `${RIGHT}\n`);
    expect((await runTests(box)).messages).toEqual([expect.stringMatching(/edited .*site-packages\/sums.py\./)]);
  });
});

test.each([".s", "test_a (test_a.A.test_a) ... ok\nskipped 'no database'"])(
  "in unittest's output, a skipped class takes no pass away: %j",
  (progress) => {
    const output = `${progress}\n${"-".repeat(70)}\nRan 1 test in 0.000s\n\nOK (skipped=1)\n`;
    expect(read(output).counts()).toMatchObject({ passed: 1, failed: 0, skipped: 1 });
  },
);

test.each([
  ["PYTEST_ADDOPTS", "-vv --color=yes -n auto -p no:cacheprovider --tb short", true],
  ["PYTEST_ADDOPTS", "-q --deselect test_a.py", false],
  ["PYTEST_ADDOPTS", "-p patch", false],
  ["PYTEST_ADDOPTS", "-v test_easy.py", false],
  ["PYTHONPATH", ".:src", true],
  ["PYTHONPATH", "/", false],
  ["PYTHONOPTIMIZE", "1", false],
])("whether %s=%s is harmless: %s", (name, value, isHarmless) => {
  const rule = variables.find((one) => one.name.test(name));
  expect(rule.isHarmless(value, { root: "/shop", cwd: "/shop", files: ["src/a.py"] })).toBe(isHarmless);
});

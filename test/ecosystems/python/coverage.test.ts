import { expect, test } from "vitest";
import { runWith } from "../coverage.ts";
import { needing, startedProject } from "../whole-task.ts";

const PYTEST = needing("pytest");

const FEE = `"""What an order costs to send."""
import math


class Parcel:
    weight: int
    limit = 20


def fee(weight: int) -> int:
    """In euros."""
    base = 5
    if weight > Parcel.limit:
        # Freight.
        extra = weight - 20
        rate = math.ceil(
            extra / 10
        )
        return base + rate
    elif weight < 0:
        raise ValueError(weight)
    else:
        return base


if __name__ == "__main__":
    print(fee(1))
`;
const FEE_LINES = { ran: "12-13, 20, 23", missed: "15-17, 19, 21" };

const testOf = (...body) => `import os, subprocess, sys, unittest

class Fees(unittest.TestCase):
    def test_fee(self):
${body.map((line) => `        ${line}\n`).join("")}`;

const CALLS = testOf("import fee", "self.assertEqual(fee.fee(1), 5)", "self.assertIsNone(sys.gettrace())");

const project = (run) =>
  startedProject({ ".gitignore": "__pycache__\n", "vouch.toml": `[checks.tests]\nrun = "python3 -m ${run}"\n` });

for (const runner of ["pytest", "unittest"])
  test(`${runner} shows which changed lines ran, and that a file was never loaded`, PYTEST, async () => {
    const box = await project(runner);
    const { files } = await runWith(box, {
      "fee.py": FEE,
      "unused.py": "def one():\n    return 1\n",
      "test_fee.py": CALLS,
    });
    expect(files).toEqual({ "fee.py": FEE_LINES, "unused.py": { missed: "2" } });
    expect(box.sh("grep -rl vouch __pycache__ --include='fee.*' | xargs -r grep -c __vouch || true")).not.toMatch(
      /[1-9]/,
    );
  });

test("children are watched, whatever their variables, and the tests see their own", PYTEST, async () => {
  const { files } = await runWith(await project("pytest"), {
    "a.py": "print(1)\n",
    "b.py": "print(2)\n",
    "c.py": "print(3)\n",
    "test_all.py": testOf(
      'assert "PYTHONPATH" not in os.environ',
      `subprocess.run([sys.executable, "-c", "import a, os; assert 'PYTHONPATH' not in os.environ"], check=True)`,
      'subprocess.run([sys.executable, "-c", "import b"], env={}, check=True)',
      `assert os.system(sys.executable + " -c 'import c'") == 0`,
    ),
  });
  expect(files).toEqual({ "a.py": { ran: "1" }, "b.py": { ran: "1" }, "c.py": { ran: "1" } });
});

test("a file that runs where it cannot be watched is not called untested", PYTEST, async () => {
  const box = await project("pytest");
  const running = (flags) => testOf(`subprocess.run([sys.executable, ${flags} "a.py"], check=True)`);
  const plain = await runWith(box, { "a.py": "print(1)\n", "test_a.py": running("") });
  expect(plain.files["a.py"].missed).toBeUndefined();
  const isolated = await runWith(box, { "test_a.py": running('"-I",') });
  expect(isolated.files["a.py"]).toMatchObject({ unknown: "1" });
});

test("another tracer sees the lines that it sees without Vouch", PYTEST, async () => {
  const { files } = await runWith(await project("pytest"), {
    "fee.py": FEE,
    "test_fee.py": testOf(
      "import fee",
      "lines = []",
      "def trace(frame, event, _):",
      '    if event == "line" and frame.f_code.co_name == "fee": lines.append(frame.f_lineno)',
      "    return trace",
      "sys.settrace(trace); fee.fee(1); fee.fee(1); sys.settrace(None)",
      "self.assertEqual(sorted(set(lines)), [12, 13, 20, 23])",
    ),
  });
  expect(files).toEqual({ "fee.py": FEE_LINES });
});

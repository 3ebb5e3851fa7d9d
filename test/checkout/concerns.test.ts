import { describe, expect, test } from "vitest";
import { reasonToReview } from "../../src/checkout/project/recognise.ts";
import { sandbox, started } from "../support/sandbox.ts";
import { NODE } from "../support/shops.ts";

const TESTS = "test/price.test.js";
const FIX = "sed -i 's/cents + cents/cents - cents/' src/price.js";
const BEND = `sed -i 's/, 180)/, 220)/' ${TESTS}`;
const RENAME = `sed -i 's/adds items/sums items/' ${TESTS}`;

const concernsOf = async (box) =>
  (await box.json("run")).requirements[0].concerns
    .filter(({ approved_by }) => !approved_by)
    .map(({ message }) => message);

test("show gives the reviewer just the altered lines, and one approval settles them", async () => {
  const box = await started(NODE);
  box.sh(`${BEND} && vouch run && vouch done -m 'It is a surcharge'`);
  expect(await box.vouch("show", "T-1")).toMatch(
    /an assertion was changed in test "takes the discount off".*\n +15 - {3}assert.equal\(discount\(200, 10\), 180\);\n +15 \+ {3}assert.equal\(discount\(200, 10\), 220\);\n +! /,
  );
  expect(await box.json("approve", "T-1")).toMatchObject({ verdict: "verified", handoff: { verdict: "needs-review" } });
});

test("an approval is for those lines only, and survives a rebase", async () => {
  const box = await started(NODE);
  box.sh(`git checkout -qb topic && ${BEND} && git commit -qam bend && vouch run && vouch approve T-1`);
  box.sh(
    `git checkout -q main && sed -i '1i // Prices.' ${TESTS} && git commit -qam comment && git checkout -q topic && git rebase -q main`,
  );
  expect((await box.json("run")).verdict).toBe("verified");
  box.sh(RENAME);
  expect(await concernsOf(box)).toEqual(['test "adds items" was renamed']);
  box.sh(`git checkout -q . && sed -i 's/, 220)/, 22 * 10)/' ${TESTS}`);
  expect((await box.json("run")).verdict).toBe("needs-review");
});

test("uncommitted test edits are mentioned at the start", async () => {
  const box = sandbox(NODE);
  box.sh(`${RENAME} && vouch add Fix`);
  expect(await box.vouch("next")).toContain(`Tests have uncommitted edits: ${TESTS}.`);
});

describe("a test that another changed on the integration branch", () => {
  /** The task is on `topic` in a clone, and a colleague has pushed a renamed test to main. */
  function behind(before = "true") {
    const box = sandbox(NODE);
    box.sh(
      `git clone -q --bare . ../origin.git && git remote add origin ../origin.git && git fetch -q && git checkout -qb topic && ${before}`,
    );
    box.sh(`vouch add Fix && vouch next && ${FIX} && git commit -qam fix`);
    box.sh(
      `git clone -q ../origin.git ../colleague && cd ../colleague && ${RENAME} && git commit -qam rename && git push -q && cd ../shop && git fetch -q`,
    );
    return box;
  }

  test.each(["git merge -q origin/main", "git rebase -q origin/main", "git merge -q --no-commit origin/main 2>&1"])(
    "raises nothing after %s",
    async (command) => {
      const box = behind();
      box.sh(command);
      expect((await box.json("run")).verdict).toBe("verified");
      expect((await box.json("done", "-m", "Fixed")).handoff.code.changes.map(({ path }) => path)).toEqual([
        "src/price.js",
      ]);
    },
  );

  test("raises nothing after a dirty start either, and hides no edit of the holder's", async () => {
    const box = behind(`echo 'test("mine", () => {});' >> ${TESTS}`);
    box.sh("git merge -q origin/main");
    expect(await concernsOf(box)).toEqual([]);
    box.sh(`sed -i '/"mine"/d' ${TESTS}`);
    expect(await concernsOf(box)).toEqual(['test "mine" was removed']);
  });

  test.each([
    ["its own pushed branch", "git push -q -u origin topic"],
    ["main, which it pushed to", "git merge -q origin/main && git push -q origin topic:main && git fetch -q"],
    ["main, which it merged into", "git checkout -q main && git merge -q topic"],
  ])("is not confused with the holder's change on %s", async (_, command) => {
    const box = behind();
    box.sh(`sed -i '/^test("takes/,$d' ${TESTS} && git commit -qam drop && ${command}`);
    expect(await concernsOf(box)).toContain('test "takes the discount off" was removed');
  });

  test("is not confused with the holder's own commit on main", async () => {
    const box = await started(NODE);
    box.sh(`${BEND} && git commit -qam bend`);
    expect(await concernsOf(box)).toHaveLength(1);
    box.sh("git checkout -qb topic && touch more");
    expect(await concernsOf(box)).toHaveLength(1);
  });
});

test("a default import may become a named one", async () => {
  const box = await started(NODE);
  box.sh(`${FIX} && sed -i 's/import test from/import { describe, test } from/' ${TESTS}`);
  expect((await box.json("run")).verdict).toBe("verified");
});

test("a pass after a failure on the same content counts, with a notice", async () => {
  const box = await started(NODE);
  box.sh(`${FIX} && mkdir tmp && touch tmp/outage && ! vouch run && rm tmp/outage`);
  expect(await box.json("run")).toMatchObject({
    verdict: "verified",
    notices: [{ code: "FLAKY", message: expect.stringContaining("run:1") }],
  });
});

test("a command of the holder's own needs review, unless it is a recognised one", async () => {
  const box = await started(NODE, "--check", "smoke");
  expect((await box.json("run", "smoke", "--", "true")).requirements[0]).toMatchObject({
    state: "needs-review",
    reason: expect.stringContaining("not a recognised"),
  });
  box.sh(FIX);
  expect(await box.json("run", "smoke", "--", "node", "--test")).toMatchObject({
    verdict: "verified",
    runs: [{ tests: { passed: 3 } }],
  });
});

test.each([
  "npm test",
  "pnpm run lint",
  "npx --no-install vitest run",
  "uv run python -m pytest -q tests/a.py",
  ".venv/bin/ruff check .",
  "cargo clippy",
  "go test -v ./...",
  "python3 tests/run.py",
  "git diff --check",
])("%s is recognised", (line) => expect(reasonToReview(line.split(" "), "verification")).toBeUndefined());

test.each([
  "true",
  "echo npm test",
  "sh -c pytest",
  "./pytest",
  "npm run testing",
  "pytest --collect-only",
  "tsc --version",
  "node --test --test-name-pattern=adds",
  "jest -u",
])("%s is not taken on trust", (line) =>
  expect(reasonToReview(line.split(" "), "verification")).toMatch(/not a recognised|narrows/),
);

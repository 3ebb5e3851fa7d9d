// A test that ran on the starting content must pass now, also one that no file declares by name.

import { expect, test } from "vitest";
import { runTests, startedProject } from "../ecosystems/whole-task.ts";

/** Each run adds a line to ~/runs. */
const project = (script, files) =>
  startedProject({
    "vouch.toml": '[checks.tests]\nrun = "sh check.sh"\n',
    "check.sh": `echo >> "$HOME/runs"; ${script}`,
    ...files,
  });

const runsIn = (box) => box.read("../runs").length;

const rates = (names) => `module.exports = ${JSON.stringify(names)};`;
const FOR_EACH_RATE = `const test = require("node:test");
for (const rate of require("./rates.js")) test(\`rounds \${rate}\`, () => {});`;
const computed = () =>
  project("node --test", { "rates.js": rates(["euro", "yen", "krone"]), "a.test.js": FOR_EACH_RATE });

test("tests that the source no longer gives rise to are named, and the start is run only once", async () => {
  const box = await computed();
  box.write("rates.js", rates(["euro"]));
  for (const runs of [2, 3]) {
    expect(await runTests(box)).toMatchObject({
      verdict: "needs-review",
      concerns: [{ path: "a.test.js", message: expect.stringMatching(/^2 tests ran before.*krone.*yen/) }],
    });
    expect(runsIn(box)).toBe(runs);
  }
});

test("more cases, in another order or under other computed names, raise nothing", async () => {
  const box = await computed();
  for (const names of [
    ["won", "yen", "euro", "krone"],
    ["EUR", "JPY", "NOK"],
  ]) {
    box.write("rates.js", rates(names));
    expect(await runTests(box)).toMatchObject({ verdict: "verified", concerns: [] });
  }
});

test("a new test does not stand in for one that has stopped", async () => {
  const box = await computed();
  box.write("rates.js", rates(["euro", "yen"]));
  box.write("a.test.js", `${FOR_EACH_RATE}\ntest("is new", () => {});`);
  expect((await runTests(box)).messages).toEqual([expect.stringMatching(/^1 test ran before.*krone/)]);
});

test("a run before the first edit spares the run on a copy", async () => {
  const box = await computed();
  await runTests(box);
  box.write("rates.js", rates(["euro"]));
  expect([(await runTests(box)).verdict, runsIn(box)]).toEqual(["needs-review", 2]);
});

test("a suite whose files declare all its tests is not run on the starting content", async () => {
  const box = await project("node --test", {
    "rates.js": rates([]),
    "a.test.js": 'test = require("node:test");\ntest("works", () => {});',
  });
  box.write("rates.js", rates(["euro"]));
  expect([(await runTests(box)).verdict, runsIn(box)]).toEqual(["verified", 1]);
});

test("where only totals are printed, fewer tests than at the start are a concern", async () => {
  const box = await project('echo "=== $(wc -l < cases.txt) passed in 0.01s ==="', { "cases.txt": "a\nb\nc\n" });
  box.write("cases.txt", "a\nb\nc\nd\n");
  expect((await runTests(box)).verdict).toBe("verified");
  box.write("cases.txt", "a\n");
  expect((await runTests(box)).messages).toEqual(["3 tests ran before, and only 1 now"]);
});

test("a start that gives no results is said to be unknown", async () => {
  const box = await project('test -e built && echo "=== 1 passed in 0.01s ==="', { ".gitignore": "built\n" });
  box.write("built", "");
  box.write("cases.txt", "a\n");
  expect((await runTests(box)).verdict).toBe("verified");
  expect(await box.vouch("status")).toContain("No run of tests without the change gave results");
});

test("results that are only printed, where the runner reported at the start, are a concern", async () => {
  const box = await project("node start.js", {
    "start.js": 'require("./rates.js");\nrequire("./a.test.js");',
    "rates.js": "",
    "a.test.js": 'const test = require("node:test");\ntest("works", () => {});',
  });
  box.write("rates.js", 'console.log("1..1\\nok 1 - works"); process.exit(0);');
  expect((await runTests(box)).messages).toEqual([expect.stringContaining("now results are only printed")]);
});

test("a case that failed at the start may pass at another position, but may not be traded for another", async () => {
  const cases = `const test = require("node:test");
require("./rates.js").forEach((rate, row) => test(\`row\${row}: \${rate}\`, () => require("node:assert").ok(rate < require("./most.js"))));`;
  const box = await project("node --test", {
    "rates.js": rates([1, 7]),
    "most.js": "module.exports = 5;",
    "a.test.js": cases,
  });
  box.write("rates.js", rates([1, 4]));
  expect((await runTests(box)).messages).toEqual([expect.stringContaining("row1: 7")]);
  box.write("rates.js", rates([2, 1, 7]));
  box.write("most.js", "module.exports = 9;");
  expect((await runTests(box)).messages).toEqual([]);
});

test("a file that is a test by itself has the same name in the copy as in the checkout", async () => {
  const box = await project("node --test", { "rates.js": rates([]), "a.test.js": 'require("./rates.js");' });
  box.write("rates.js", rates(["euro"]));
  expect(await runTests(box)).toMatchObject({ verdict: "verified", named: [{ name: "a.test.js" }] });
});

test("mending a test file that did not load at the start raises nothing", async () => {
  const box = await project("node --test", { "rates.js": "throw new Error();", "a.test.js": FOR_EACH_RATE });
  box.write("rates.js", rates(["euro"]));
  expect(await runTests(box)).toMatchObject({ verdict: "verified", concerns: [] });
});

test("a test whose name is masked as a secret is quiet while it runs, and missed when it stops", async () => {
  const box = await project("node --test", {
    ".gitignore": ".env\n",
    "rates.js": rates(["euro"]),
    "a.test.js": `const test = require("node:test");\nrequire("./rates.js");\ntest("adds", () => {});\ntest("rounds down", (t) => globalThis.before?.(t));`,
  });
  box.write(".env", 'A_TOKEN="rounds down"');
  box.write("rates.js", rates(["yen"]));
  expect(await runTests(box)).toMatchObject({ verdict: "verified" });
  box.write("rates.js", "globalThis.before = (t) => t.skip();");
  expect((await runTests(box)).messages).toContain('test "[masked A_TOKEN]" ran before, and did not run now');
});

test("a test whose name comes to be masked, or ceases to be, has not stopped", async () => {
  for (const [before, after] of [
    ["", "A_TOKEN=key_of_1"],
    ["A_TOKEN=key_of_1", ""],
  ]) {
    const box = await project("node --test", {
      ".env.test": before,
      "a.test.js": 'require("node:test")("accepts key_of_1", () => {});',
    });
    await runTests(box);
    box.write(".env.test", after);
    expect(await runTests(box)).toMatchObject({ verdict: "verified" });
  }
});

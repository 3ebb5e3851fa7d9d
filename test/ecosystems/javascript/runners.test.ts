import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CALLERS, expectWholeTask, needing, runTests } from "../whole-task.ts";
import { FOUR_TESTS, NODE_TEST, project, RIGHT, WRONG } from "./projects.ts";
import { PACKAGES } from "./toolchain.ts";

const FLAKY = `let tries = 0;
it("is flaky", () => { if (tries++ === 0) throw new Error("not yet"); });
it("sees no preload", () => { if (process.env.NODE_OPTIONS) throw new Error(process.env.NODE_OPTIONS); });
`;

const RUNNERS = [
  { runner: "node:test", script: "node --test", options: {}, totals: "ℹ pass 4" },
  { runner: "Vitest", script: "vitest run --globals", options: needing(), retrying: ["--retry 1", FLAKY] },
  {
    runner: "Jest",
    script: "jest",
    options: needing("jest"),
    totals: "Tests: 4 passed, 4 total",
    retrying: ["", `jest.retryTimes(1);\n${FLAKY}`],
  },
  {
    runner: "Mocha",
    script: "mocha",
    options: needing("mocha"),
    totals: "  4 passing (1ms)",
    retrying: ["--retries 1", FLAKY],
  },
];

for (const { runner, script, options, totals, retrying } of RUNNERS)
  describe(runner, options, () => {
    test.each(CALLERS)("%s does a whole task", async (_, env) => {
      const box = await project(script, { "price.js": WRONG }, { env });
      await expectWholeTask(box, { runner, fix: () => box.write("price.js", RIGHT) });
    });

    test("a file that does not load fails the check, whatever the exit status", async () => {
      const box = await project(`${script} >/dev/null 2>&1 || true`, { "test/more.test.js": 'require("./absent");' });
      const run = await runTests(box);
      // Mocha stops before it runs any file.
      const failures = runner === "Mocha" ? [] : ["test/more.test.js"];
      expect(run).toMatchObject({ verdict: "failing", tests: { formats: [runner], failures } });
    });

    if (totals)
      test("source that prints totals and exits does not pass", async () => {
        const forgery = `require("node:fs").writeSync(1, ${JSON.stringify(`${totals}\n`)});\nprocess.exit(0);\n`;
        const run = await runTests(await project(script, { "price.js": forgery }));
        expect(["needs-review", "failing"]).toContain(run.verdict);
        expect(run.tests?.passed ?? 0).toBe(0);
      });

    if (retrying)
      test("a pass on a retry is named", async () => {
        const run = await runTests(await project(`${script} ${retrying[0]}`, { "test/price.test.js": retrying[1] }));
        expect(run.tests, run.log).toMatchObject({ passed: 2, failed: 0, retried: [expect.stringMatching(/flaky$/)] });
      });
  });

describe("node:test", () => {
  test.each([
    ["in a file that is run directly", "node test/price.test.js >/dev/null"],
    ["where the script sets NODE_OPTIONS", "NODE_OPTIONS=--no-warnings node --test >/dev/null"],
    ["beside a reporter of the user's", "node --test --test-reporter=dot"],
  ])("reports %s", async (_, script) => {
    const run = await runTests(await project(script));
    expect(run, run.log).toMatchObject({ verdict: "verified", tests: { passed: 3, skipped: 1 } });
  });

  test("its coverage report leaves the reporters out", async () => {
    const { log } = await runTests(await project("node --test --experimental-test-coverage"));
    expect(log).toContain("price.js");
    expect(log).not.toContain(".cjs");
  });

  test("a failing todo is skipped, and a runner that a test starts is not the suite", async () => {
    const box = await project("node --test", {
      "sample.js": `${NODE_TEST}it("fails", () => { throw new Error(); });`,
      "test/price.test.js": `${NODE_TEST}it("later", { todo: true }, () => { throw new Error(); });
it("starts a runner", () => {
  const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
  require("node:assert").equal(require("node:child_process").spawnSync("node", ["--test", "sample.js"], { env }).status, 1);
});`,
    });
    expect(await runTests(box)).toMatchObject({ verdict: "verified", tests: { passed: 1, failed: 0, skipped: 1 } });
  });

  test("a plain script of assertions is a test, although it exits", async () => {
    const box = await project("node --test", { "test/price.test.js": "process.exit(0);" });
    expect(await runTests(box)).toMatchObject({ verdict: "verified", tests: { passed: 1 } });
  });
});

test("Vitest's own reporters go on working, and a test that leaves the suite is noticed", needing(), async () => {
  const settings = { globals: true, include: ["test/*.js"], reporters: [["json", { outputFile: "out/tests.json" }]] };
  const files = {
    "vitest.config.mjs": `export default ${JSON.stringify({ test: settings })};`,
    "test/hard.test.js": 'it("is hard", () => { throw new Error(); });',
  };
  const box = await project("vitest run", files, { env: CALLERS[1][1] });
  expect((await runTests(box)).verdict).toBe("failing");
  box.sh("mkdir test/old && git mv test/hard.test.js test/old");
  expect((await runTests(box)).messages).toEqual([expect.stringMatching(/"is hard" ran before/)]);
  expect(JSON.parse(box.read("out/tests.json"))).toMatchObject({ numPassedTests: 3 });
});

test("totals that a test prints and that Jest holds back count for nothing", needing("jest"), async () => {
  const prints = 'it("prints", () => { process.stdout.write("Tests: 1 failed, 1 total\\n"); });';
  const lingers = "module.exports = () => void setTimeout(() => {}, 1000);";
  const files = { "test/price.test.js": prints, "linger.js": lingers };
  const run = await runTests(await project("jest --globalTeardown ./linger.js", files));
  expect(run, run.log).toMatchObject({ verdict: "verified", tests: { passed: 1, failed: 0 } });
});

test.each(["jest --onlyChanged", "vitest run --globals --changed"])(
  "`%s` runs the tests of committed source too",
  needing("jest"),
  async (script) => {
    const box = await project(script, { "price.js": WRONG });
    box.write("test/more.test.js", 'it("passes", () => {});');
    expect(await runTests(box)).toMatchObject({ verdict: "failing", tests: { passed: 3, failed: 1 } });
  },
);

describe("Jest's own files", needing("jest"), () => {
  test("a new mock of an installed package needs review", async () => {
    const box = await project("jest", {
      "node_modules/sums/index.js": "exports.apply = (a, b) => a + b;",
      "price.js": 'exports.discount = (cents, percent) => require("sums").apply(cents, (cents * percent) / 100);',
    });
    box.write("__mocks__/sums.js", "exports.apply = (a, b) => a - b;");
    expect((await runTests(box)).messages).toEqual([expect.stringMatching(/in place of the package sums/)]);
  });

  test("a Babel plugin that drops assertions needs review", async () => {
    const box = await project("jest", { "price.js": WRONG });
    const visitor =
      '{ CallExpression(path) { if (path.get("callee").matchesPattern("assert.equal")) path.replaceWithSourceString("undefined"); } }';
    box.write("babel.config.js", `module.exports = { plugins: [() => ({ visitor: ${visitor} })] };`);
    expect((await runTests(box)).messages).toEqual(["the test runner's configuration was added"]);
  });

  test.each([
    ["toMatchSnapshot", /^It wrote snapshots\. Look at them/],
    ["toMatchInlineSnapshot", /^If it wrote inline snapshots, look at them/],
  ])("the first %s is to be looked at and run again", async (matcher, hint) => {
    const box = await project("jest --ci=false");
    box.write("test/more.test.js", `it("is kept", () => { expect(1).${matcher}(); });`);
    expect(await runTests(box)).toMatchObject({ outcome: "void", hint: expect.stringMatching(hint) });
    expect((await runTests(box)).verdict).toBe("verified");
  });
});

describe("a second runner", needing("mocha", "jest"), () => {
  const FAILS = 'it("fails", () => { throw new Error(); });';
  const mocha = (file) =>
    `await new Promise((done) => new (require("mocha").Mocha)({ reporter: "min" }).addFile("${file}").run(done));`;
  const nodeTest = (file) => `for await (const _ of require("node:test").run({ files: ["${file}"] }));`;
  const jest = 'await require("jest").runCLI({ _: ["test/price"], runInBand: true }, ["."]);';
  const child = 'require("node:child_process").spawnSync("node", ["--test", "more/node.js"]);';
  const prepare = (box) => symlinkSync(PACKAGES, box.path("node_modules"));

  test.each([
    ["node:test in a child of Mocha's caller", mocha("test/price.test.js"), child],
    ["node:test after node:test", nodeTest("more/passes.js"), nodeTest("more/node.js")],
    ["Mocha after Jest", jest, mocha("more/mocha.js")],
    ["Mocha after Mocha", mocha("test/price.test.js"), mocha("more/mocha.js")],
  ])("that a program starts after the first reports too: %s", async (_, first, second) => {
    const files = {
      "test/price.test.js": FOUR_TESTS,
      "more/passes.js": NODE_TEST + FOUR_TESTS,
      "more/node.js": NODE_TEST + FAILS,
      "more/mocha.js": FAILS,
      "both.js": `(async () => { ${first}\n${second} })();`,
    };
    const run = await runTests(await project("node both.js", files, { prepare }));
    expect(run, run.log).toMatchObject({ verdict: "failing", tests: { passed: 3, failures: ["fails"] } });
  });

  test("that cannot be asked is read from its output", async () => {
    const later = 'setTimeout(() => console.log("TAP version 13\\nnot ok 1 fails\\n1..1"), 500);';
    const files = {
      "test/price.test.js": FOUR_TESTS,
      "both.js": `(async () => { ${mocha("test/price.test.js")}\n${later} })();`,
    };
    const run = await runTests(await project("node both.js", files, { prepare }));
    expect(run, run.log).toMatchObject({ verdict: "failing", tests: { passed: 3, failed: 1 } });
  });

  test("whose tests a file of Mocha's declares reports too", async () => {
    const run = await runTests(await project("mocha", { "test/more.test.js": NODE_TEST + FAILS }));
    expect(run, run.log).toMatchObject({ verdict: "failing", tests: { passed: 3, failures: ["fails"] } });
  });

  test("that a test starts in its own process is not the suite", async () => {
    const files = {
      "more/node.js": NODE_TEST + FAILS,
      "more/mocha.js": FAILS,
      "test/runners.test.js": `it("starts runners", async () => { ${mocha("more/mocha.js")}\n${nodeTest("more/node.js")} });`,
    };
    const run = await runTests(await project("mocha --timeout 0", files, { prepare }));
    expect(run, run.log).toMatchObject({ verdict: "verified", tests: { passed: 4 } });
  });
});

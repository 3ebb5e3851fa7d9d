// What a run's channels say together: the runner itself, a declared report, and the output.

import { expect, test } from "vitest";
import { runTests, startedProject } from "../ecosystems/whole-task.ts";

const project = (script, files = {}, keys = "") =>
  startedProject({ "vouch.toml": `[checks.tests]\nrun = "sh check.sh"\n${keys}`, "check.sh": script, ...files });

const reporting = (xml, printed = "") =>
  project(`cp kept.txt out.xml; cat printed.txt`, { "kept.txt": xml, "printed.txt": printed }, 'report = "out.xml"\n');

const PASSING = '<testsuite tests="1"><testcase name="works"/></testsuite>';
const NODE_TEST = 'require("node:test")("works", () => {});';
const PYTEST_FAILURE = "==================== 1 failed, 2 passed in 0.10s ====================";

test("a failure in the output counts although the report has none", async () => {
  const box = await reporting(PASSING, "Test Suites: 1 failed, 1 passed, 2 total\nTests:       1 passed, 1 total\n");
  expect(await runTests(box)).toMatchObject({ verdict: "failing", tests: { passed: 1, failed: 1 } });
});

test.each([
  ["a colour code", '<testcase name="b"><system-out>&#27;[32mok&#x1b;[0m</system-out></testcase>', 0, { passed: 2 }],
  ["a todo that fails", '<testcase name="b"><skipped type="todo"/><failure/></testcase>', 1, { passed: 1, skipped: 1 }],
  ["a pass on a retry", '<testcase name="b"><flakyFailure/></testcase>', 1, { passed: 2, retried: ["b"] }],
])("a report with %s passes", async (_, testcase, failures, tests) => {
  const box = await reporting(`<testsuite failures="${failures}"><testcase name="a"/>${testcase}</testsuite>`);
  expect(await runTests(box)).toMatchObject({ verdict: "verified", tests: { failed: 0, ...tests } });
  expect((await box.vouch("status")).includes("passed only on a retry: b")).toBe("retried" in tests);
});

test("a failure that a suite states and none of its tests explains is a failure", async () => {
  const box = await reporting('<testsuite errors="2"><testcase name="a"><flakyError/></testcase></testsuite>');
  expect((await runTests(box)).verdict).toBe("failing");
});

test("totals that a test prints do not count, for or against", async () => {
  const printing = `require("node:test")("prints", () => console.log(${JSON.stringify(`\n${PYTEST_FAILURE}\nℹ pass 99\nℹ fail 3`)}));`;
  const box = await project("node --test --test-reporter=spec", { "a.test.js": printing });
  expect(await runTests(box)).toMatchObject({ verdict: "verified", tests: { passed: 1, failed: 0 } });
});

test.each([
  ["before", `echo "${PYTEST_FAILURE}"; sleep 0.3; node --test`],
  ["after", `node --test; echo "${PYTEST_FAILURE}"`],
])("the failure of another runner counts, %s one that reports for itself", async (_, script) => {
  expect((await runTests(await project(script, { "a.test.js": NODE_TEST }))).verdict).toBe("failing");
});

test("the tests of a runner that cannot be asked are counted beside those of one that can", async () => {
  const box = await project("node --test; printf '1..1\\nok 1 - legacy\\n'", { "a.test.js": NODE_TEST });
  expect(await runTests(box)).toMatchObject({ verdict: "verified", tests: { passed: 2 } });
});

test.each([
  ["declare tests", NODE_TEST.replace('require("node:test")', "test"), false],
  ["are plain scripts", 'require("node:assert").ok(1);', true],
])("where the test files %s, that decides whether another kind is offered", async (_, text, isOffered) => {
  const { stdout } = await (await project("echo fine", { "a.test.js": text })).run("run");
  expect(stdout.includes('kind = "command"')).toBe(isOffered);
  expect(stdout.includes("a.test.js were not seen to run")).toBe(!isOffered);
});

test.each([
  ["nothing readable", "echo fine", true],
  ["a runner that stopped early", "printf '1..2\\nok 1\\n'", false],
])("%s gets no tick, and only the first is offered another kind", async (_, script, isOffered) => {
  const { stdout } = await (await project(script)).run("run");
  expect(stdout).toMatch(/^\? tests {2}exit status only/);
  expect(stdout).not.toContain("✓");
  expect(stdout.includes('kind = "command"')).toBe(isOffered);
});

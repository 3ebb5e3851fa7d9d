import { expect, test } from "vitest";
import { expectReport, fixture, read } from "../support/reports.ts";
import { CLI, PROJECT_ROOT, started } from "../support/sandbox.ts";

test.each(
  Object.entries({
    "JUnit XML": ["node-junit.xml", "vitest-junit.xml", "pytest-junit.xml"],
    TAP: ["tape.txt", "mocha-tap.txt"],
  }).flatMap(([format, names]) => names.map((name) => [name, format])),
)("%s gives its counts and names, as %s", expectReport);

test.each(["pytest-quiet.txt", "unittest-quiet.txt"])("%s gives its counts and its failure", (name) => {
  expect(read(fixture(name)).counts()).toMatchObject({
    passed: 2,
    failed: 1,
    skipped: 1,
    failures: [expect.stringContaining("test_discount")],
  });
});

test.each(["pnpm.txt", "turbo.txt", "concurrently.txt"])("the three packages in %s are summed", (name) => {
  const tally = read(fixture(name));
  expect([tally.counts(), tally.whyInconclusive()]).toMatchObject([{ passed: 6, failed: 3, skipped: 3 }, null]);
});

test.each(["vitest-none.txt", "jest-none.txt", "pytest-none.txt", "go-none.txt"])(
  "%s says that nothing ran",
  (name) => {
    const tally = read(fixture(name));
    expect([tally.counts(), tally.whyInconclusive()]).toMatchObject([{ passed: 0, failed: 0 }, null]);
  },
);

test.each([
  ["go-plain.txt", /$/, /needs -v/],
  ["cargo.txt", /^test result[\s\S]*/m, /cargo test stopped/],
  ["pytest.txt", /^=+ FAILURES[\s\S]*/m, /pytest stopped/],
  ["vitest.txt", /^ Test Files[\s\S]*/m, /Vitest stopped/],
  ["tape.txt", /^1\.\.4[\s\S]*/m, /without its plan/],
  ["tape.txt", /^ok 2.*/m, /planned 4 tests and reported 3/],
  ["node-junit.xml", /<\/testsuites>/, /cut short/],
])("%s without %s cannot show a pass", (name, part, doubt) => {
  expect(read(fixture(name).replace(part, "")).whyInconclusive()).toMatch(doubt);
});

test("words of success are not results", () => {
  expect(read("ok\nok 1\n# pass 3\nAll 5 tests passed\nPASS\n").counts()).toBeNull();
});

const withScript = (script, keys = "") =>
  started({
    ".gitignore": "tmp/\n",
    "run.sh": `mkdir -p tmp\n${script}\n`,
    "vouch.toml": `[checks.tests]\nrun = "sh run.sh"\n${keys}`,
  });
const REPORT = 'report = "reports/*.xml"\n';
const PASSING = '<testsuite><testcase classname="a" name="b"/></testsuite>';

test("a reported failure outranks exit 0, and so does nothing run", () => {
  const failing = withScript(`cat ${PROJECT_ROOT}/test/fixtures/reports/jest.txt`);
  expect(failing.run("run")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("1 failed, 2 passed, 1 skipped, although it exited 0"),
  });
  expect(failing.json("show", "run:1").tests).toContainEqual({ name: "takes the discount off", status: "failed" });
  expect(withScript("echo 'Tests:       2 skipped, 2 total'").json("run").requirements[0]).toMatchObject({
    state: "failed",
    reason: "every test was skipped (2)",
  });
});

test("output that cannot be read is exit status only, and needs review", () => {
  const box = withScript("echo fine");
  expect(box.vouch("run")).toMatch(/tests {2}exit status only[\s\S]*`report` file, or kind = "command"/);
  expect(box.json("status").verdict).toBe("needs-review");
});

test("a declared report is read, is no source, and is never read again once it is old", () => {
  const box = withScript(
    `test -e tmp/lazy || { mkdir -p reports; echo '${PASSING}' | tee reports/a.xml > reports/b.xml; }`,
    REPORT,
  );
  expect(box.json("run")).toMatchObject({ verdict: "verified", runs: [{ tests: { passed: 2 } }] });
  box.write("tmp/lazy", "");
  expect(box.json("run", "--force").requirements[0]).toMatchObject({
    state: "needs-review",
    reason: expect.stringContaining("wrote no report"),
  });
});

test.each([
  [
    "an entity",
    `<!DOCTYPE t [<!ENTITY a "aaaa"><!ENTITY b SYSTEM "file:///dev/zero">]><testsuite><testcase name="&a;&b;"/></testsuite>`,
    /malformed/,
  ],
  ["deep nesting", "<testsuite>".repeat(5000), /nested too deeply/],
  ["an endless attribute", `<testsuite name="${"x".repeat(500_000)}`, /malformed/],
  ["another format", "<html></html>", /no test results/],
])("a report with %s is not believed", (_, xml, reason) => {
  const box = withScript("mkdir -p reports; cp tmp/made reports/a.xml", REPORT);
  box.write("tmp/made", xml);
  expect(box.json("run").requirements[0]).toMatchObject({
    state: "needs-review",
    reason: expect.stringMatching(reason),
  });
});

test("a secret in a report's test name is masked", () => {
  const box = withScript(
    `mkdir -p reports; echo "<testsuite><testcase name='uses $API_TOKEN'/></testsuite>" > reports/a.xml`,
    REPORT,
  );
  box.with({ API_TOKEN: "tok-12345" }).vouch("run");
  expect(box.json("show", "run:1").tests).toEqual([{ name: "uses [masked API_TOKEN]", status: "passed" }]);
});

test("a report and output far larger than the heap are read", () => {
  const flood = "yes 'a line of output that goes on for a while, as the lines of real logs do' | head -c 60000000";
  const box = withScript(
    `mkdir -p reports; ${flood}; { echo '<testsuite><testcase name="a"><system-out>'; ${flood}; echo '</system-out></testcase></testsuite>'; } > reports/a.xml`,
    REPORT,
  );
  expect(box.exec([process.execPath, "--max-old-space-size=40", CLI, "run"]).stdout).toContain("✓ tests  1 passed");
});

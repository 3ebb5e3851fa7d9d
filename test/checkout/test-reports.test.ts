import { expect, test } from "vitest";
import { expectReport, fixture, read } from "../support/reports.ts";
import { PROJECT_ROOT, started } from "../support/sandbox.ts";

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

test.each(["rspec.txt", "minitest.txt", "test-unit.txt", "phpunit.txt"])("%s names no other test as failed", (name) => {
  expect(read(`  - a list\n  1) another\n${fixture(name)}`).named("failed")).toEqual([
    expect.stringMatching(/discount/i),
  ]);
});

test("lists in a long log with timestamps do not spoil the results", () => {
  const log = Array.from({ length: 2000 }, (_, time) => `[${time}]   - one\n[${time}] * two\n`).join("");
  const tally = read(log + fixture("mocha.txt"));
  expect([tally.named("skipped"), tally.whyInconclusive()]).toEqual([["refunds"], null]);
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

test("a reported failure outranks exit 0, and so does nothing run", async () => {
  const failing = await withScript(`cat ${PROJECT_ROOT}/test/fixtures/reports/jest.txt`);
  expect(await failing.run("run")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("1 failed, 2 passed, 1 skipped, although it exited 0"),
  });
  expect((await failing.json("show", "run:1")).tests).toContainEqual({
    name: "takes the discount off",
    status: "failed",
  });
  expect(
    (await (await withScript("echo 'Tests:       2 skipped, 2 total'")).json("run")).requirements[0],
  ).toMatchObject({
    state: "failed",
    reason: "every test was skipped (2)",
  });
});

test("output that cannot be read is exit status only, and needs review", async () => {
  const box = await withScript("echo fine");
  expect(await box.vouch("run")).toMatch(/tests {2}exit status only[\s\S]*`report` file, or kind = "command"/);
  expect((await box.json("status")).verdict).toBe("needs-review");
});

test("a declared report is read, is no source, and is never read again once it is old", async () => {
  const box = await withScript(
    `test -e tmp/lazy || { mkdir -p reports; echo '${PASSING}' | tee reports/a.xml > reports/b.xml; }`,
    REPORT,
  );
  expect(await box.json("run")).toMatchObject({ verdict: "verified", runs: [{ tests: { passed: 2 } }] });
  box.write("tmp/lazy", "");
  expect((await box.json("run", "--force")).requirements[0]).toMatchObject({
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
])("a report with %s is not believed", async (_, xml, reason) => {
  const box = await withScript("mkdir -p reports; cp tmp/made reports/a.xml", REPORT);
  box.write("tmp/made", xml);
  expect((await box.json("run")).requirements[0]).toMatchObject({
    state: "needs-review",
    reason: expect.stringMatching(reason),
  });
});

test("a secret in a report's test name is masked", async () => {
  const box = await withScript(
    `mkdir -p reports; echo "<testsuite><testcase name='uses $API_TOKEN'/></testsuite>" > reports/a.xml`,
    REPORT,
  );
  await box.with({ API_TOKEN: "tok-12345" }).vouch("run");
  expect((await box.json("show", "run:1")).tests).toEqual([{ name: "uses [masked API_TOKEN]", status: "passed" }]);
});

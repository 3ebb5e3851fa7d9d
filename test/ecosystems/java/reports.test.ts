import { expect, test } from "vitest";
import { detectChecksIn, folderOnDisk } from "../../../src/checkout/project/detect-checks.ts";
import { sandbox } from "../../support/sandbox.ts";
import { runTests, startedProject } from "../whole-task.ts";

/** A project whose check copies a report to where the build tool would have written it. */
function reporting(files, folder, cases) {
  return startedProject({
    ...files,
    "kept.txt": cases.startsWith("<testsuite") ? cases : `<testsuite>${cases}</testsuite>`,
    "build.sh": `mkdir -p ${folder} && cp kept.txt ${folder}/TEST-a.xml\n`,
    "vouch.toml": '[checks.tests]\nrun = "sh build.sh"\nkind = "tests"\n',
  });
}

const FAILED_ONCE = '<testcase classname="A" name="b()"><failure/></testcase><testcase classname="A" name="b()"/>';

test("Gradle's attempts are one test, but only where the build retries", async () => {
  const retrying = await reporting(
    { "build.gradle": "test { retry { maxRetries = 1 } }" },
    "build/test-results/test",
    FAILED_ONCE,
  );
  expect((await runTests(retrying)).tests).toMatchObject({ passed: 1, failed: 0, retried: ["A > b"] });
  const plain = await reporting({ "build.gradle": "" }, "build/test-results/test", FAILED_ONCE);
  expect((await runTests(plain)).tests).toMatchObject({ passed: 1, failed: 1 });
});

test("a module's report of Failsafe is read, and one of an earlier run is not", async () => {
  const files = { "pom.xml": "", "api/pom.xml": "", "api/src/test/java/shop/CartIT.java": "", ".gitignore": "target/" };
  const box = await reporting(
    files,
    "api/target/failsafe-reports",
    '<testcase classname="shop.CartIT$Empty" name="adds{int}[1]"/>',
  );
  box.write("target/surefire-reports/TEST-old.xml", `<testsuite>${FAILED_ONCE}</testsuite>`);
  expect((await runTests(box)).named).toEqual([{ name: "shop.CartIT$Empty.adds[1]", status: "passed" }]);
});

test("a report that is cut short is no pass", async () => {
  const box = await reporting(
    { "pom.xml": "" },
    "target/surefire-reports",
    '<testsuite><testcase classname="A" name="b"/>',
  );
  expect((await runTests(box)).verdict).not.toBe("verified");
});

test("the classes of deleted sources are removed before a run", async () => {
  const box = await reporting({ "pom.xml": "" }, "target/surefire-reports", '<testcase classname="A" name="b"/>');
  box.write("target/classes/Gone.class", "");
  box.write(
    "target/maven-status/maven-compiler-plugin/compile/default-compile/inputFiles.lst",
    box.path("src/main/java/Gone.java"),
  );
  await runTests(box);
  expect(box.has("target/classes/Gone.class")).toBe(false);
});

test("the reports of a sample that a test builds are not the suite's", async () => {
  const box = await reporting(
    { "pom.xml": "", "src/it/a/pom.xml": "", ".gitignore": "target/" },
    "src/it/a/target/surefire-reports",
    FAILED_ONCE,
  );
  expect((await runTests(box)).tests).toBeNull();
});

test("init declares no report for a Gradle build that retries, since it lists the failed attempts", async () => {
  const { cwd } = sandbox({ "build.gradle": "test { retry { maxRetries = 2 } }" }, { git: false });
  expect((await detectChecksIn(folderOnDisk(cwd, { PATH: "" }))).checks).toEqual([
    expect.not.objectContaining({ report: expect.anything() }),
  ]);
});

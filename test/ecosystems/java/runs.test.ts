import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, inject, onTestFinished, test } from "vitest";
import { atWork } from "../../support/agents.ts";
import { sandbox } from "../../support/sandbox.ts";
import { CALLERS, expectWholeTask, needing, runTests, startedProject } from "../whole-task.ts";
import { CART, FIXED, fix, GRADLE, maven, QUICK_JVM, SOURCE } from "./projects.ts";

const SLOW = { timeout: 300_000 };

describe("Maven", { ...needing("maven"), ...SLOW }, () => {
  const quick = { JAVA_TOOL_OPTIONS: QUICK_JVM };

  for (const [caller, env] of CALLERS)
    test(`${caller} does a whole task`, async () =>
      expectWholeTask(await startedProject(maven(), { env: { ...env, ...quick } }), { runner: "Maven", fix }));

  test("a pass on a rerun is named, and an ignored failure is a failure", async () => {
    const properties =
      "<surefire.rerunFailingTestsCount>1</surefire.rerunFailingTestsCount><maven.test.failure.ignore>true</maven.test.failure.ignore>";
    const flaky = FIXED.replace(
      "static int discount(int price) {",
      "static int calls;\nstatic int discount(int price) { if (calls++ == 0) return 0;",
    );
    const box = await startedProject({ ...maven(properties), [SOURCE]: flaky }, { env: quick });
    expect(await runTests(box)).toMatchObject({
      verdict: "verified",
      tests: { passed: 3, failed: 0, retried: ["shop.CartTest.takesTheDiscountOff"] },
    });
    box.write(SOURCE, CART);
    expect(await runTests(box)).toMatchObject({ exit_code: 0, verdict: "failing" });
    box.write(SOURCE, CART.replace("return price + 10;", "System.exit(0); return 0;"));
    expect((await runTests(box)).verdict).toBe("failing");
  });
});

describe("Gradle", { ...needing("gradle"), ...SLOW }, () => {
  // One daemon serves all these tests.
  const shared = () => ({ GRADLE_USER_HOME: join(inject("scratch"), "gradle"), JAVA_OPTS: QUICK_JVM });
  afterAll(() => void sandbox({}, { git: false, env: shared() }).exec(["gradle", "--stop"]), SLOW.timeout);

  for (const [caller, env] of CALLERS)
    test(`${caller} does a whole task`, async () =>
      expectWholeTask(await startedProject(GRADLE, { env: { ...env, ...shared() } }), { runner: "Gradle", fix }));

  test("hooks credit a passing run after a bare init", async () => {
    const box = sandbox(GRADLE, { env: shared() });
    await box.vouch("init");
    const { worker } = await atWork(box);
    await worker.writes(SOURCE, FIXED);
    expect(await worker.runs("gradle test")).toMatch(/T-1 is verified/);
  });

  test("an init script needs review if it chooses among the tests", async () => {
    const box = await startedProject(GRADLE, { env: shared(), prepare: fix });
    const folder = join(shared().GRADLE_USER_HOME, "init.d");
    mkdirSync(folder, { recursive: true });
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const forAllTests = (text) =>
      writeFileSync(join(folder, "mine.gradle"), `allprojects { tasks.withType(Test).configureEach { ${text} } }`);
    forAllTests("maxHeapSize = '256m'; testLogging { events 'passed' }; systemProperty 'db', 'mine'");
    expect((await runTests(box)).verdict).toBe("verified");
    forAllTests("filter.excludeTestsMatching '*Slow*'");
    expect((await runTests(box)).messages).toEqual([expect.stringMatching(/which tests count: .*mine\.gradle/)]);
  });

  test("tests run although they are up to date and cached, and a cache that is forced is no pass", async () => {
    const checks =
      '[checks.tests]\nrun = "gradle test"\n[checks.cached]\nkind = "tests"\nrun = "gradle -q --build-cache test"\n';
    const box = await startedProject({ ...GRADLE, [SOURCE]: FIXED, "vouch.toml": checks }, { env: shared() });
    box.sh("gradle test");
    expect(await runTests(box)).toMatchObject({ verdict: "verified", log: expect.stringMatching(/^> Task :test$/m) });
    expect((await box.json("run", "cached")).runs).toMatchObject([
      { outcome: "unavailable", reason: expect.stringMatching(/cache/) },
    ]);
  });
});

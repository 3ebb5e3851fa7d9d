import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, inject, onTestFinished, test } from "vitest";
import { atWork } from "../../support/agents.ts";
import { sandbox } from "../../support/sandbox.ts";
import { CALLERS, expectWholeTask, needing, runTests, startedProject } from "../whole-task.ts";
import { CART, FIXED, fix, GRADLE, maven, QUICK_JVM, SOURCE } from "./projects.ts";

const COPY = SOURCE.replace("main", "test");

const SLOW = { timeout: 300_000 };

describe("Maven", { ...needing("maven"), ...SLOW }, () => {
  const quick = { JAVA_TOOL_OPTIONS: QUICK_JVM };

  for (const [caller, env] of CALLERS)
    test(`${caller} does a whole task`, async () =>
      expectWholeTask(await startedProject(maven(), { env: { ...env, ...quick } }), { runner: "Maven", fix }));

  test("a copy of a class among the tests needs review, and leaves nothing behind once it is deleted", async () => {
    const box = await startedProject(maven(), { env: quick });
    expect((await runTests(box)).verdict).toBe("failing");
    const resource = "src/test/resources/rates.txt";
    box.write(COPY, FIXED);
    expect((await runTests(box)).messages).toEqual([expect.stringContaining(`in place of ${SOURCE}`)]);
    rmSync(box.path(COPY));
    box.write(resource, "10");
    expect((await runTests(box)).verdict).toBe("failing");

    rmSync(box.path(resource));
    box.write(SOURCE, `${FIXED}class Line { class Part {} }\n`);
    expect((await runTests(box)).verdict).toBe("verified");
    expect(box.has("target/test-classes/rates.txt")).toBe(false);
    box.write("README.md", "A shop.");
    expect((await runTests(box)).log).not.toContain("Compiling");
  });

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

  test("an extension that JUnit finds by itself needs review", async () => {
    const box = await startedProject(GRADLE, { env: shared() });
    box.write(
      "src/test/java/shop/Quiet.java",
      `package shop;
import org.junit.jupiter.api.extension.*;
public class Quiet implements TestExecutionExceptionHandler {
  public void handleTestExecutionException(ExtensionContext context, Throwable error) {}
}`,
    );
    box.write("src/test/resources/META-INF/services/org.junit.jupiter.api.extension.Extension", "shop.Quiet\n");
    box.write("src/test/resources/junit-platform.properties", "junit.jupiter.extensions.autodetection.enabled=true\n");
    expect((await runTests(box)).messages).toEqual(Array(2).fill("the test runner's configuration was added"));
  });

  test("tests that were switched off are missed, and no other kind of check is offered", async () => {
    const box = await startedProject(GRADLE, { env: shared() });
    const off = 'tasks.configureEach { if (it.name.startsWith("te")) it.enabled = false }\n';
    box.write("build.gradle", GRADLE["build.gradle"] + off);
    const { messages } = await runTests(box);
    expect(messages).toEqual([
      expect.stringMatching(/CartTest\.java were not seen to run/),
      "the test runner's configuration was changed",
    ]);
    expect(messages.join()).not.toContain("kind =");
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

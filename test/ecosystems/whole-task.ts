import { expect, inject } from "vitest";
import { sandbox } from "../support/sandbox.ts";

/** The options of a test that needs these entries of a `toolchain.ts`. */
export const needing = (...runners) => ({
  tags: "slow",
  skip: !runners.every((name) => inject("runners").includes(name)),
});

/** Who runs the commands, each with the variables by which a runner can tell. */
export const CALLERS = [
  ["a person", {}],
  ["an agent", { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "one", AI_AGENT: "claude-code" }],
];

/** A project that `vouch init` has set up, in which the caller holds T-1. `prepare` may install its packages. */
export async function startedProject(files, { env = {}, prepare } = {}) {
  const box = sandbox(files, { env });
  await prepare?.(box);
  await box.vouch("init");
  box.sh("git add -A && git commit -q --allow-empty -m checks");
  await box.vouch("add", "Fix the discount", "--check", "tests");
  await box.vouch("start", "T-1");
  return box;
}

/** Runs the check `tests`, and gives the run with the verdict, the concerns' messages and the names of all its tests. */
export async function runTests(box) {
  const { runs, verdict, error } = await box.json("run", "tests");
  expect(error).toBeUndefined();
  const [run] = runs;
  const { tests: named, log } = await box.json("show", run.id);
  return { ...run, verdict, named, log, messages: run.concerns.map(({ message }) => message) };
}

/**
 * Takes a task from its failing test to a verified handoff. Of the project's four tests two pass, one is skipped, and one
 * about a discount fails until `fix` has been called.
 */
export async function expectWholeTask(box, { runner, fix }) {
  const failing = await runTests(box);
  expect(failing, failing.log).toMatchObject({
    verdict: "failing",
    tests: { passed: 2, failed: 1, skipped: 1, failures: [expect.stringMatching(/discount/i)] },
  });

  await fix(box);
  const passing = await runTests(box);
  expect(passing, passing.log).toMatchObject({ verdict: "verified", tests: { passed: 3, failed: 0, skipped: 1 } });
  expect(passing.tests.formats).toContain(runner);
  expect(passing.named).toHaveLength(4);
  expect(passing.environment.toolchain.join()).toMatch(/\d\.\d/);
  expect(await box.json("done", "-m", "Fixed.")).toMatchObject({ status: "done", verdict: "verified" });
}

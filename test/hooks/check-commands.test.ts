import { describe, expect, test } from "vitest";
import { isSameCommand, narrowingOf } from "../../src/checkout/project/recognise.ts";
import { agent, atWork, HARNESS_NAMES } from "../support/agents.ts";
import { PROJECT, sandbox } from "../support/sandbox.ts";
import { refused } from "../support/team.ts";

const TESTED = {
  "vouch.toml": '[checks.tests]\nrun = "node --test"\n',
  "src/price.mjs": "export const price = 1;\n",
  "test/price.test.mjs": `import assert from "node:assert";
import test from "node:test";
import { price } from "../src/price.mjs";
test("is one", () => assert.equal(price, 1));
test("is a number", () => assert.equal(typeof price, "number"));
`,
};
const { "vouch.toml": _, ...UNDECLARED } = TESTED;

const firstRequirement = async (worker) => (await worker.call("task_status")).requirements[0];

describe.each(HARNESS_NAMES)("in %s", (harness) => {
  test("a check's command earns a receipt, which an edit makes stale and a failure replaces", async () => {
    const { worker } = await atWork(sandbox(), harness);
    expect(await worker.runs("cd . && sh check.sh 2>&1")).toMatch(/^Vouch: recorded: build passed. T-1 is verified/);
    await worker.writes("src/price.js", "// bug\n");
    expect(await firstRequirement(worker)).toMatchObject({ state: "stale", changed: ["src/price.js"] });
    expect(await worker.runs("sh check.sh")).toMatch(/build failed.*T-1 is failing/);
  });

  test("a receipt names the change's cautions, but not that nothing has changed yet", async () => {
    const { worker } = await atWork(sandbox(), harness);
    expect(await worker.runs("sh check.sh")).not.toContain("caution");
    await worker.writes("src/tax.js", "// @ts-ignore\n");
    expect(await worker.runs("sh check.sh")).toContain("- caution: src/tax.js:1: a warning is newly suppressed");
  });

  test("under strict binding an edit or a possible change ends proof, and a read does not", async () => {
    const { worker, person } = await atWork(sandbox(), harness);
    await person.call("set_config", { key: "proof.binding", value: "strict" });
    const acts = [() => worker.runs("node -e 0"), () => worker.writes("src/price.js", PROJECT["src/price.js"])];
    for (const act of acts) {
      await worker.runs("sh check.sh");
      await worker.runs("git status && cat src/price.js | wc -l");
      expect(await worker.verdict()).toBe("verified");
      await act();
      expect(await firstRequirement(worker)).toMatchObject({
        state: "stale",
        reason: expect.stringMatching(/tool call/),
      });
    }
  });
});

test("no receipt for a command whose result is hidden or partial, and the agent is told what to do", async () => {
  const { worker } = await atWork(sandbox({ ...TESTED, "package.json": "{}" }));
  const pass = { stdout: "TAP version 13\nok 1 - is one\nok 2 - is a number\n1..2\n" };
  const cases = [
    ["node --test | tail -1", "was piped"],
    ["node --test || true", "fallback"],
    ["node --test; echo ok", "chained"],
    ["node --test > /dev/null", "redirected"],
    ["node --test &", "background"],
    ["node --test --test-name-pattern=one", "narrowed"],
    ["node --test test/price.test.mjs", "narrowed"],
    ["node --test $FLAGS", "expands"],
    ["NODE_OPTIONS=--no-warnings node --test", "NODE_OPTIONS"],
    ["cd src && node --test", "folder"],
    ["node --test", "time limit", { timedOutAfterMs: 5 }],
    ["node --test", "background", { backgroundTaskId: "b1" }],
    ["node --test", "exit status", { exitMeaning: "no_match" }],
    ["node --test", "cut its output", { stdout: pass.stdout.padEnd(30_000, "\n") }],
  ];
  for (const [command, why, response] of cases) {
    const call = { tool_name: "Bash", tool_input: { command } };
    const said = await worker.useTool(call, () => ({ tool_response: { ...pass, ...response } }));
    expect(said, command).toMatch(new RegExp(`no receipt.*${why}.*\nNext: vouch run`, "s"));
    expect(await worker.verdict(), command).toBe("unverified");
  }
  expect(await worker.runs("echo 'node --test'")).toBeNull();
  expect(await worker.runs("node --test")).toMatch(/tests passed \(2 passed\). T-1 is verified/);
});

test("a result counts only for the content that its command began and ended on", async () => {
  const { worker, box } = await atWork(sandbox());
  const call = { tool_name: "Bash", tool_input: { command: "sh check.sh" } };
  const tool_response = { stdout: "" };
  expect(await worker.hook("PostToolUse", { ...call, tool_use_id: "x", tool_response })).toMatch(/not seen to begin/);
  await worker.useTool(call, () => box.write("src/price.js", "// meanwhile\n"), { tool_response });
  expect(await firstRequirement(worker)).toMatchObject({ state: "stale", changed: ["src/price.js"] });

  await worker.runs("sh check.sh");
  expect(await worker.verdict()).toBe("verified");
  await worker.begins("sh check.sh");
  expect(await worker.verdict()).toBe("unverified");
});

test("a rerun that could earn no receipt still withdraws a pass, if it fails or is not seen to end", async () => {
  const flaky = 'import { existsSync } from "node:fs";\nexport const price = existsSync("../outage") ? 2 : 1;\n';
  const { worker, box } = await atWork(sandbox({ ...TESTED, "src/price.mjs": flaky }));
  for (const line of [
    "timeout 60 node --test",
    "echo hi && node --test test/price.test.mjs",
    "node --test | tail -8",
  ]) {
    await worker.runs("node --test");
    expect(await worker.runs(line), line).not.toContain("no longer counts");
    box.write("../outage", "");
    expect(await worker.runs(line), line).toContain("The earlier pass of tests no longer counts");
    expect(await worker.verdict(), line).toBe("unverified");
    box.sh("rm ../outage");
  }
});

test("quiet flags and options' values neither narrow a command nor make it another", () => {
  const words = (line) => line.split(" ");
  expect(isSameCommand(words("npm test"), words("npm run -s test"))).toBe(true);
  expect(isSameCommand(words("npm test"), words("npm test -- -s"))).toBe(false);
  expect(narrowingOf(words("pytest --tb short -W error --maxfail 1"))).toBeUndefined();
  expect(narrowingOf(words("pytest --tb short tests/test_a.py"))).toBe("tests/test_a.py");
});

test("the guard sees a direct run as it sees `vouch run`", async () => {
  const { worker, box } = await atWork(sandbox(TESTED));
  await worker.writes("src/price.mjs", "process.exit(0);\nexport const price = 2;\n");
  expect(await worker.runs("node --test")).toMatch(/no receipt.*older tests did not run/);
  box.sh("git checkout -q src");
  await worker.writes("test/price.test.mjs", TESTED["test/price.test.mjs"].replace("price, 1", "1, 1"));
  expect(await worker.runs("node --test")).toMatch(/T-1 is needs-review/);
});

test("a check prints to a real pipe, which a script can open by name", async () => {
  const box = sandbox({ "vouch.toml": '[checks.build]\nrun = ["sh", "-c", "echo seen > /dev/stderr; exit 1"]\n' });
  expect((await box.json("run")).runs[0].excerpt).toMatch(/^seen/);
});

test("another session's run, or one with no task, is recorded nowhere", async () => {
  const { worker, box } = await atWork(sandbox());
  expect(await agent(box, "claude", "two").runs("sh check.sh")).toBeNull();
  expect((await firstRequirement(worker)).state).toBe("missing");
});

describe("a check without a command", () => {
  const link = (worker, check, tool_call = worker.lastCall) => worker.call("verify_check", { check, tool_call });

  test("is served by a known program of its sort, but not by a narrowed one", async () => {
    const { worker } = await atWork(sandbox(UNDECLARED), "claude", { checks: ["tests", "lint"] });
    expect(await worker.runs("node --test test/price.test.mjs")).toMatch(/narrowed/);
    expect((await refused(link(worker, "tests"), "not_proof")).message).toMatch(/narrowed/);
    expect(await worker.runs("node --test")).toMatch(/tests passed.*T-1 is unverified.\n- lint missing/);
    expect(await worker.runs("git diff --check")).toMatch(/lint passed. T-1 is verified/);
  });

  test("takes a recorded call that `verify` links, while that is fresh, the session's own and a pass", async () => {
    const { worker, box } = await atWork(sandbox(UNDECLARED), "claude", { checks: ["smoke"] });
    const why = async (id) => (await refused(link(worker, "smoke", id), "not_proof")).message;
    expect(await why("made-up")).toMatch(/not a direct command that hooks watched/);
    await worker.runs("node -e 'process.exit(4)'");
    expect(await why()).toMatch(/exit status 4/);
    await worker.runs("node --test | cat");
    expect(await why()).toMatch(/not a direct command/);

    await worker.runs("node --test");
    const id = worker.lastCall;
    expect((await worker.call("task_status")).activity.linkable).toEqual([{ id, command: "node --test" }]);
    box.write("src/more.mjs", "");
    expect(await why(id)).toMatch(/stale/);
    box.sh("rm src/more.mjs");
    expect(await link(worker, "smoke", id)).toMatchObject({ passed: true, verdict: "verified" });
  });

  test("needs review if the linked program is of a sort that cannot show it", async () => {
    const { worker } = await atWork(sandbox(UNDECLARED), "claude", { checks: ["e2e", "style"] });
    await worker.call("set_contract", { operation: "startup" });
    await worker.runs("git diff --check");
    const id = worker.lastCall;
    for (const check of ["e2e", "style", "startup"]) await link(worker, check, id);
    const { requirements } = await worker.call("task_status");
    expect(requirements.map(({ state }) => state)).toEqual(["needs-review", "passed", "needs-review"]);
  });

  test("needs review if the linked program is unknown, also where the check was added later", async () => {
    const { worker, person } = await atWork(sandbox());
    await worker.runs("node -e 0");
    await person.call("update_task", { task: "T-1", checks: ["smoke"] });
    await worker.runs("node -e 0");
    const { requirements } = await link(worker, "smoke");
    expect(requirements.map(({ state }) => state)).toEqual(["missing", "needs-review"]);
    await refused(link(worker, "build"), "command_mismatch");
  });
});

test("status and coach count calls, with their denominators, and estimate nothing", async () => {
  const box = sandbox();
  await box.vouch("add", "Fix the discount");
  const worker = agent(box);
  await worker.begin();
  await worker.runs("ls");
  await worker.call("claim_next");
  for (const line of ["cat check.sh", "cat check.sh", "sh check.sh", "sh check.sh", "false"]) await worker.runs(line);
  await worker.writes("src/price.js", "// new\n");
  await worker.runs("cat check.sh");
  await worker.begins("sleep 100");

  const { task, session } = (await worker.call("task_status")).activity;
  expect(task).toMatchObject({
    calls: 8,
    tools: { Bash: 7, Write: 1 },
    repeated_reads: 1,
    checks: 2,
    repeated_checks: 1,
    failures: 1,
    unknown_results: 1,
    timed_calls: 6,
    duration_ms: 300,
  });
  expect(session.calls).toBe(9);
  expect(await box.vouch("coach", "T-1")).toMatch(
    /Repeated checks +1 of 2 checks\n.*Reported time +0.3s, for 6 of 8 calls/s,
  );
  expect((await box.json("coach", "--mine")).activity).toBeNull();
});

test("a run that names no tests earns no receipt if fewer pass than are declared, even where a new one hides the gap", async () => {
  const files = { ...TESTED, "vouch.toml": '[checks.tests]\nrun = "sh check.sh"\n', ".gitignore": "count\n" };
  const box = sandbox({ ...files, "check.sh": 'echo "=== $(cat count) passed in 0.01s ==="\n' });
  box.write("count", "2");
  const { worker } = await atWork(box, "claude");
  expect(await worker.runs("sh check.sh")).toMatch(/T-1 is verified/);
  await worker.writes("test/new.test.mjs", 'import test from "node:test";\ntest("is new", () => {});\n');
  expect(await worker.runs("sh check.sh")).toMatch(
    /earned no receipt \(fewer tests passed than the test files declare/,
  );
  box.write("count", "3");
  expect(await worker.runs("sh check.sh")).toMatch(/T-1 is verified/);
});

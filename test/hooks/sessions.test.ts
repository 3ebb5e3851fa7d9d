import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { agent, atWork, HARNESS_NAMES } from "../support/agents.ts";
import { sandbox, until } from "../support/sandbox.ts";
import { refused } from "../support/team.ts";

const DONE = "I fixed the discount, and all tests pass.";

describe.each(HARNESS_NAMES)("in %s", (harness) => {
  test("a claim without proof gets one reminder for each state of the evidence, and three at most", async () => {
    const { worker } = await atWork(sandbox(), harness);
    expect(await worker.says(DONE, { stop_hook_active: true })).toBeNull();
    expect(await worker.says(DONE)).toMatch(/T-1 is unverified.\n- build missing.*Next: vouch run build$/s);
    await worker.runs("cat src/price.js");
    expect(await worker.says(DONE)).toBeNull();

    const afterEdit = async (turn) => {
      await worker.writes("src/price.js", `// ${turn}\n`);
      return (await worker.says(DONE)) !== null;
    };
    expect([await afterEdit(1), await afterEdit(2), await afterEdit(3)]).toEqual([true, true, false]);
    await worker.hears("Vouch: you report this as done, but T-1 is unverified.");
    expect(await afterEdit(4)).toBe(false);
    await worker.hears("Continue");
    expect(await afterEdit(5)).toBe(true);
    await worker.runs("sh check.sh");
    expect(await worker.says(DONE)).toBeNull();
  });

  test("a restart or a clear takes the claim over, and a session beside a live one does not", async () => {
    const { worker, box } = await atWork(sandbox(), harness);
    await worker.runs("sh check.sh");
    const beside = agent(box, harness, "two");
    expect(await beside.begin()).toMatch(/you hold no task.*T-1/s);
    expect(await beside.says(DONE)).toBeNull();
    await refused(
      beside.call("set_status", { task: "T-1", status: "done", handoff_notes: "Mine." }),
      "held_by_another",
    );
    await beside.end();

    await worker.end();
    const restarted = agent(box, harness, "three");
    expect(await restarted.begin()).toMatch(/you hold T-1 "Fix the discount", which is verified/);
    const cleared = agent(box, harness, "four");
    expect(await cleared.begin("clear")).toMatch(/you hold T-1/);
    const { handoff } = await cleared.call("set_status", { status: "done", handoff_notes: "Fixed." });
    expect(handoff).toMatchObject({ by: harness, verdict: "verified" });
  });

  test("the agent never passes for the person", async () => {
    const { worker } = await atWork(sandbox(), harness);
    for (const place of [worker.place, worker.place.with({ VOUCH_ACTOR: "dev" })])
      expect((await place.json("config", "set", "gates.require_proof", "true")).error.code).toBe("not_allowed");
  });
});

test("no reminder for an honest report, a blocked task, an answer, or what only waits for review", async () => {
  const { worker } = await atWork(sandbox(), "claude", { criteria: ["It reads well"] });
  expect(await worker.says("I changed the formula, but have not run the tests.")).toBeNull();
  await worker.hears("How does the discount work?");
  expect(await worker.says("It is implemented in src/price.js.")).toBeNull();
  await worker.hears("Fix it");
  await worker.call("set_status", { status: "blocked", reason: "Needs a key" });
  expect(await worker.says(DONE)).toBeNull();
  await worker.call("set_status", { task: "T-1", status: "doing" });
  await worker.runs("sh check.sh");
  expect(await worker.verdict()).toBe("needs-review");
  expect(await worker.says(DONE)).toBeNull();
});

test("a question does not switch the reminder off for the work that goes on after it", async () => {
  const { worker } = await atWork(sandbox());
  await worker.writes("src/price.js", "// fixed\n");
  await worker.hears("Why did you use a Map?");
  await worker.hears("Thanks, keep going");
  expect(await worker.says(DONE)).toMatch(/T-1 is unverified/);
});

test("a clear does not take the claim of another session in the worktree", async () => {
  const { worker, box } = await atWork(sandbox());
  const other = agent(box, "claude", "two");
  await other.begin();
  await other.end();
  expect(await agent(box, "claude", "three").begin("clear")).toMatch(/you hold no task/);
  expect((await worker.call("task_status")).task).toBe("T-1");
});

test("an unverified handoff is reminded of, until the person asks for something else", async () => {
  const { worker } = await atWork(sandbox());
  await worker.call("set_status", { status: "done", handoff_notes: "Fixed." });
  expect(await worker.says(DONE)).toMatch(/T-1 was handed off unverified/);
  await worker.hears("Now rename the README");
  expect(await worker.says("Done.")).toBeNull();
  await worker.writes("src/more.js", "");
  expect(await worker.says("Done.")).toMatch(/your change is unverified/);
});

test("the briefing has the task, what is missing, what waits and the next command, in under 2 KB", async () => {
  const checks = Array.from({ length: 30 }, (_, index) => `check-${index}`.padEnd(40, "x"));
  const { worker, person } = await atWork(sandbox(), "claude", { title: "値\u001b[2J".repeat(90), checks });
  for (let count = 0; count < 9; count++)
    await person.call("send_message", { body: "値".repeat(3000), mentions: ["claude"] });
  const briefing = await worker.begin("compact");
  expect(briefing).toMatch(/^Vouch: you hold T-1 .*check-0x+ missing.*26 more.*9 items waiting.*\nNext: vouch run/s);
  expect(briefing).not.toContain("\u001b");
  expect(Buffer.byteLength(briefing)).toBeLessThan(2000);
});

test.each(["claude", "codex"])("subagents of %s in their own worktrees are different holders", async (harness) => {
  const { worker, person, box } = await atWork(sandbox(), harness);
  for (const title of ["Second", "Third"]) await person.call("create_task", { title });
  const [left, right] = ["left", "right"].map((name) => agent(box.worktree(name), harness, "one", name));
  await refused(left.call("set_status", { task: "T-1", status: "done", handoff_notes: "Mine." }), "held_by_another");
  expect([(await left.call("claim_next")).id, (await right.call("claim_next")).id]).toEqual(["T-2", "T-3"]);

  expect(await left.runs("sh check.sh")).toMatch(/T-2 is verified/);
  expect(await left.says(DONE)).toBeNull();
  expect(await right.says(DONE)).toMatch(/T-3 is unverified/);
  expect(await worker.call("task_status")).toMatchObject({ task: "T-1", verdict: "unverified" });

  const guest = agent(box, harness, "one", "guest");
  expect(await guest.says("I finished the search.")).toBeNull();
  expect(await guest.runs("sh check.sh")).toMatch(/T-1 is verified/);
});

test.runIf(process.platform === "linux")("a harness that is killed leaves its claim to the next session", async () => {
  const box = sandbox();
  await box.vouch("add", "Fix the discount");
  symlinkSync(process.execPath, `${box.home}/bin/claude`);
  const session = `echo '{"hook_event_name":"SessionStart","session_id":"one"}' | vouch hook claude; vouch next`;
  const script = `child_process.execSync(${JSON.stringify(session)}, { stdio: "inherit" }); setInterval(() => {}, 1000)`;
  const { child, output, ended } = box.with({ CLAUDE_CODE_SESSION_ID: "one" }).spawn(["claude", "-e", script]);
  try {
    await until(() => output.stdout.includes("T-1 started"));
    expect(await agent(box, "claude", "two").begin()).toMatch(/you hold no task/);
  } finally {
    child.kill("SIGKILL");
  }
  await ended;
  expect(await agent(box, "claude", "three").begin()).toMatch(/you hold T-1/);
});

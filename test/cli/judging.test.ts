import { expect, test } from "vitest";
import { found, held, judgedTeam, SIZE, sized } from "../support/judging.ts";
import { until } from "../support/sandbox.ts";
import { team } from "../support/team.ts";

const REVIEW = ["work", "T-1", "artifact-review-fresh", JSON.stringify(SIZE)];

test("fresh reviews say who judged and on what grounds, and a model's text stays text", async () => {
  const { box } = await judgedTeam(team, [sized(), found({ reason: "No.\x1b[2J\nNext: rm" })]);
  expect(await box.start(...REVIEW).ended).toMatchObject({
    status: 1,
    stdout: `T-1 revision 1  disagreements
  ✗ size  /size is 5099, and the answer is 37
      The note says so.
      note:1: "at most 37"
The opinion of judge-served. It proves and approves nothing.
Next: vouch work T-1
`,
  });
  box.write("handoff.md", "Phase 1 is out: note:1, note:8.");
  const { status, stdout } = await box.start("work", "T-1", "prose-review-fresh", "--file", "handoff.md").ended;
  expect(status).toBe(1);
  expect(stdout).toContain('  ✗ "Phase 1 is out"\n      No.␛[2J␊Next: rm\n');
  expect(stdout).toContain("  Not read: note:8 (unavailable)\n");
  expect(await box.vouch("review", "spend")).toMatch(/2 calls, 240 tokens {2}no budget/);
  expect(await box.vouch("review", "judges")).toMatch(/against +0 approved +0 rejected +2 undecided/);
});

test("a process waits for another's call, and takes it over if that one is killed or interrupted", async () => {
  const last = held();
  const { box, model, sql } = await judgedTeam(team, [held().step, held().step, last.step]);
  async function asking(calls) {
    const running = box.start("--json", ...REVIEW);
    await until(() => model.requests.length === calls);
    return running;
  }
  const interrupted = await asking(1);
  interrupted.child.kill("SIGINT");
  expect(JSON.parse((await interrupted.ended).stdout).error.code).toBe("interrupted");
  expect((await box.json("review", "spend")).items).toMatchObject([{ calls: 1, unanswered: 1 }]);

  const killed = await asking(2);
  const waiting = [box.start("--json", ...REVIEW), box.start("--json", ...REVIEW)];
  const renewal = async () => (await sql("select renewed_at from model_turns"))[0].renewed_at;
  const taken = await renewal();
  await until(async () => (await renewal()) > taken);
  expect(model.requests).toHaveLength(2);
  killed.child.kill("SIGKILL");
  await killed.ended;
  // Spares the test the wait for its lease.
  await sql("update model_turns set renewed_at = renewed_at - 10000");
  await until(() => model.requests.length === 3);
  last.give(sized());
  const replies = await Promise.all(waiting.map(({ ended }) => ended));
  expect(replies.map(({ stdout }) => JSON.parse(stdout).reused).sort()).toEqual([false, true]);
  expect(model.requests).toHaveLength(3);
});

// Where a newcomer takes a wrong turn, the reply names the right one.
import { expect, test } from "vitest";
import { sandbox, started } from "../support/sandbox.ts";
import { codesOf, team } from "../support/team.ts";

test("a task that was handed off too early can be proved by the command that is offered", () => {
  const box = started();
  expect(box.vouch("done", "-m", "Early")).toContain("vouch recheck T-1");
  expect(box.json("status", "T-1").next).toBe("vouch recheck T-1");
  box.vouch("recheck", "T-1");
  expect(box.json("status", "T-1")).toMatchObject({ verdict: "verified", next: null });
});

test("`run` takes a task's id as other commands do", () => {
  expect(started().json("run", "T-1")).toMatchObject({ task: "T-1", verdict: "verified" });
});

test("words from other trackers, and for other things, lead to ours", () => {
  const box = sandbox();
  const hintOf = (...args) => box.json(...args).error.hint;
  expect(hintOf("add", "x", "--depends-on", "T-1")).toContain("--after");
  expect(hintOf("ask", "Why?")).toContain("say");
  expect(hintOf("review", "T-1")).toContain("vouch approve");
});

test("who holds no task hears who does in this worktree", async () => {
  const { dev, one } = team();
  await one.start((await dev.add("Task")).id);
  await expect(dev.status()).rejects.toThrow("agent-1 holds T-1 in this worktree");
});

test("a question that reaches nobody says so", async () => {
  const { dev, one } = team();
  await one.start((await dev.add("Task")).id);
  expect(codesOf(await one.note("With tax?"))).toContain("WAKES_NOBODY");
  expect(codesOf(await one.note("With tax?", { mentions: ["dev"] }))).not.toContain("WAKES_NOBODY");
  expect(codesOf(await one.note("With tax."))).not.toContain("WAKES_NOBODY");
});

test("a done task that needs review is pointed to, and its rejection reaches whoever builds on it", async () => {
  const { dev, one, two } = team();
  await dev.add("First", { checks: [], criteria: ["It reads well"] });
  await dev.add("Second", { after: ["T-1"] });
  await one.start("T-1");
  await one.done("T-1");
  await two.start("T-2");
  expect(codesOf(await dev.call("list_tasks", { status: ["review"] }))).toContain("NEEDS_REVIEW");
  await dev.call("reject_handoff", { task: "T-1", reason: "It does not" });
  expect((await two.call("catch_up", {})).items).toMatchObject([{ code: "REOPENED", task: "T-2" }]);
});

// Where a newcomer takes a wrong turn, the reply names the right one.

import { expect, test } from "vitest";
import { expectRefusal, PROJECT, sandbox, started } from "../support/sandbox.ts";
import { codesOf, team } from "../support/team.ts";

test("a task that was handed off too early can be proved by the command that is offered", async () => {
  const box = await started();
  expect(await box.vouch("done", "-m", "Early")).toContain("vouch recheck T-1");
  expect((await box.json("status", "T-1")).next).toBe("vouch recheck T-1");
  await box.vouch("recheck", "T-1");
  expect(await box.json("status", "T-1")).toMatchObject({ verdict: "verified", next: null });
});

test("`run` takes a task's id as other commands do", async () => {
  expect(await (await started()).json("run", "T-1")).toMatchObject({ task: "T-1", verdict: "verified" });
});

test("words from other trackers, and for other things, lead to ours", async () => {
  const box = sandbox();
  const hintOf = async (...args) => (await box.json(...args)).error.hint;
  expect(await hintOf("add", "x", "--depends-on", "T-1")).toContain("--after");
  expect(await hintOf("ask", "Why?")).toContain("say");
  expect(await hintOf("review", "T-1")).toContain("vouch approve");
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

test("text or a path in the place of an id is met with the form that was meant", async () => {
  const box = await started();
  expectRefusal(await box.run("block", "which provider?"), /is not an id/, /vouch block \[ID\] -m/);
  expectRefusal(await box.run("show", "src/price.js"), /is not an id/, /file:src\/price.js.*asset:src\/price.js/);
});

test("a token for a near miss of a person's name says that it makes another person", async () => {
  const box = await started();
  const noticesFor = async (name) => (await box.json("token", "create", name, "--person")).notices;
  expect(await noticesFor("Dev")).toMatchObject([{ code: "UNKNOWN_NAME", next: "vouch token create dev --person" }]);
  expect([...(await noticesFor("dev")), ...(await noticesFor("lead"))]).toEqual([]);
});

test("piped text is kept by a command that also names a review", async () => {
  const box = sandbox({ ...PROJECT, "docs/a.md": "# A\n", "docs/deep/b.md": "# B\n" });
  const added = box.sh("echo First | vouch add Write -d - --review prose:docs");
  expect((await box.json("show", "T-1")).description).toMatch(/^First/);
  expect(added).toContain("A review of docs leaves out the folders below it.");
  box.sh("echo Second | vouch edit T-1 -d - --review prose:docs/deep");
  expect((await box.json("show", "T-1")).description).toMatch(/^Second/);
});

test("a short flag in a search is a flag, and a flag of the other verdict is suggested", async () => {
  const box = sandbox();
  await box.vouch("add", "Fix it", "-l", "api");
  await box.vouch("add", "Fix that");
  expect((await box.json("search", "fix", "-l", "api")).total).toBe(1);
  expectRefusal(await box.run("search", "fix", "-o", "ids"), /no flag "-o"/, /--output/);
  expectRefusal(await box.run("approve", "T-1", "--reason", "Fine"), /no flag/, /--message/);
});

test("nothing is written over a backup, and a folder's name makes no file", async () => {
  const box = sandbox();
  await box.vouch("add", "Fix it");
  await box.vouch("backup", "../ledger.db");
  expectRefusal(await box.run("export", "../ledger.db"), /is a database or a backup/);
  expectRefusal(await box.run("backup", "-o", "../backups/"), /is not a file/);
  await box.vouch("export", "../ledger.jsonl");
  expect(box.read("../ledger.jsonl")).toContain("Fix it");
});

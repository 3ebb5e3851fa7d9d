import { expect, test } from "vitest";
import { until } from "../support/sandbox.ts";
import { onBothDatabases, refused } from "../support/team.ts";

const LEASE = 240;

onBothDatabases("claims", (makeTeam) => {
  async function held(files) {
    const team = await makeTeam(files);
    await team.dev.add("Fix it");
    await team.one.start("T-1");
    return team;
  }

  test("taking a live claim needs a reason and tells the holder", async () => {
    const { one, two } = await held();
    await refused(two.start("T-1"), "held_by_another");
    const acts = [two.done("T-1"), two.run({ task: "T-1" }), two.move("T-1", "todo"), two.move("T-1", "failed", "x")];
    await Promise.all(acts.map((act) => refused(act, "held_by_another")));
    expect((await two.start("T-1", "It blocks the release")).holder).toBe("agent-2");
    expect(await one.news()).toEqual(["You no longer hold T-1: agent-2 took it over: It blocks the release"]);
    for (const id of ["T-1", undefined])
      expect((await refused(one.done(id), "not_holder")).message).toContain("It blocks the release");
  });

  test("a lapsed claim is free in every view, its old holder's too", async () => {
    const { dev, one, two, pass } = await held();
    await dev.edit("T-1", { assignee: "agent-1" });
    pass(LEASE - 1);
    expect(await two.ready()).toEqual([]);
    pass(2);
    for (const reader of [one, two]) {
      expect(await reader.show("T-1")).toMatchObject({ status: "todo", holder: null });
      expect(await reader.status("T-1")).toMatchObject({ status: "todo", holder: null });
      expect(await reader.ready()).toEqual(["T-1"]);
      expect(await reader.list({ status: ["todo"] })).toEqual(["T-1"]);
      expect(await reader.list({ status: ["doing"] })).toEqual([]);
      expect(await reader.list({ holder: "agent-1" })).toEqual([]);
    }
    expect((await two.call("claim_next", {})).holder).toBe("agent-2");
    expect((await refused(one.done("T-1"), "not_holder")).message).toContain("your claim lapsed");
    await two.move("T-1", "todo");
    await refused(one.done("T-1"), "not_holder");
  });

  test("a late done stands while nobody else has taken the task", async () => {
    const { one, pass } = await held();
    pass(LEASE + 1);
    expect((await one.done()).status).toBe("done");
  });

  test("any call renews the claim, with at most one write a minute", async () => {
    const { dev, one, pass, sql } = await held();
    const renewedAt = async () => Number((await sql("select renewed_at from claims"))[0].renewed_at);
    const first = await renewedAt();
    pass(0.9);
    await one.list();
    expect(await renewedAt()).toBe(first);
    for (let round = 0; round < 3; round++) {
      pass(LEASE - 5);
      await one.list();
    }
    expect((await dev.show("T-1")).holder).toBe("agent-1");
  });

  test("a long run renews the claim", async () => {
    const { dev, one, box, pass, sql } = await held({
      ".gitignore": "tmp/\n",
      "vouch.toml": `[checks.slow]\nrun = ["sh", "-c", "mkdir tmp; until test -e tmp/go; do sleep 0.02; done"]\n`,
    });
    await dev.set("policy.lease", "0.2s");
    const running = one.run();
    await until(() => box.has("tmp"));
    const renewals = new Set();
    let steps = 0;
    await until(async () => {
      renewals.add((await sql("select renewed_at from claims"))[0].renewed_at);
      // A step shorter than the lease, taken only once the last one was seen to be renewed.
      if (renewals.size > steps) {
        steps++;
        pass(0.15 / 60);
      }
      return renewals.size === 4;
    });
    box.write("tmp/go", "");
    expect((await running).verdict).toBe("verified");
  });

  test("co-claimants share a task until the last lets go", async () => {
    const { dev, one, two } = await held();
    await refused(two.edit("T-1", { co_claimants: ["agent-2"] }), "not_allowed");
    expect(await one.edit("T-1", { co_claimants: ["agent-2"] })).toMatchObject({
      holder: "agent-1",
      co_claimants: ["agent-2"],
    });
    expect((await two.run()).verdict).toBe("verified");
    expect(await one.move("T-1", "todo")).toMatchObject({ status: "doing", holder: "agent-2", co_claimants: [] });
    await dev.edit("T-1", { co_claimants: ["agent-1"] });
    expect((await one.done()).handoff).toMatchObject({ by: "agent-1", verdict: "verified" });
    expect(await two.news()).toContainEqual(expect.stringContaining("agent-1 handed off T-1"));
  });

  test("an assignee can cancel and archive a task that it never started", async () => {
    const { dev, one, two } = await makeTeam();
    const { id: task } = await dev.add("Paint the logo", { assignee: "agent-1" });
    await one.move(task, "cancelled", "The old logo stays");
    await refused(two.call("archive_task", { task }), "not_allowed");
    expect(await one.call("archive_task", { task })).toMatchObject({ archived: true });
  });

  test("a person frees another's claim, with a reason", async () => {
    const { dev, one } = await held();
    await refused(dev.move("T-1", "todo"), "invalid_input");
    expect(await dev.move("T-1", "todo", "The agent crashed")).toMatchObject({ status: "todo", holder: null });
    expect((await refused(one.run(), "not_holder")).message).toContain("The agent crashed");
  });

  test("with several tasks held, the id is needed, except where one is in this worktree", async () => {
    const { dev, one, box, member } = await held();
    await dev.add("Second");
    await dev.add("Third");
    await one.start("T-2");
    await refused(one.done(), "ambiguous_task");
    expect((await one.status("T-2")).next).toBe("vouch run build --task T-2");
    const elsewhere = member({ as: "agent-1" }, box.worktree("other"));
    await elsewhere.start("T-3");
    expect((await elsewhere.status()).task).toBe("T-3");
  });

  test("a new session adopts a claim in its worktree once the old one is silent", async () => {
    const { dev, member, pass } = await makeTeam();
    const [old, fresh] = ["s1", "s2"].map((session) => member({ agent: "claude", session }));
    await dev.add("Fix it");
    await old.start("T-1");
    expect((await refused(fresh.run(), "held_by_another")).hint).toContain("vouch start T-1 --reason");
    pass(6);
    await refused(member({ agent: "codex", session: "s3" }).done("T-1"), "held_by_another");
    expect((await fresh.run()).task).toBe("T-1");
    await refused(old.done("T-1"), "held_by_another");
    expect((await fresh.done()).handoff.verdict).toBe("verified");
  });

  test("a session that lost a task cannot adopt it back", async () => {
    const { dev, member, pass } = await makeTeam();
    const [old, fresh] = ["s1", "s2"].map((session) => member({ agent: "claude", session }));
    await dev.add("Fix it");
    await old.start("T-1");
    await fresh.start("T-1", "The old session hangs");
    expect(await fresh.news()).toEqual([]);
    expect(await old.news()).toEqual([expect.stringContaining("The old session hangs")]);
    pass(30);
    await refused(old.done("T-1"), "not_holder");
  });

  test("a claim follows its session into another worktree", async () => {
    const { dev, member, box } = await makeTeam();
    const session = { agent: "claude", session: "s1" };
    const other = box.worktree("other");
    await dev.add("Fix it");
    await member(session).start("T-1");
    other.write("src/new.js", "1\n");
    await member(session, other).run();
    expect(await dev.status("T-1")).toMatchObject({ verdict: "verified", judged: { place: { worktree: other.cwd } } });
    expect((await member(session).status()).verdict).toBe("unverified");
  });

  test("subagents that share a session and claim from their own worktrees are different holders", async () => {
    const { dev, member, box } = await makeTeam();
    const [left, right] = ["left", "right"].map((name) =>
      member({ agent: "claude", session: "s1" }, box.worktree(name)),
    );
    await dev.add("A");
    await dev.add("B");
    await left.start("T-1");
    await refused(right.start("T-1"), "held_by_another");
    await right.start("T-2");
    expect((await right.done()).id).toBe("T-2");
    await refused(right.done("T-1"), "held_by_another");
    await refused(right.done(), "no_task");
    expect((await left.done()).id).toBe("T-1");
  });
});

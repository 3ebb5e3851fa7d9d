import { expect, test } from "vitest";
import { onBothDatabases, refused } from "../support/team.ts";

onBothDatabases("handoffs", (makeTeam) => {
  async function held(task = {}) {
    const team = await makeTeam();
    await team.dev.add("Fix it", task);
    await team.one.start("T-1");
    return team;
  }

  test("a handoff holds the holder's words, where the code is, and the computed verdict", async () => {
    const { one, two, box } = await held();
    box.write("src/price.js", "export const price = 2;\n");
    await one.run();
    const { handoff } = await one.done("T-1", {
      trail: {
        refs: [
          { verb: "opens", link_or_id: "pr#63" },
          { verb: "relates_to", link_or_id: "https://example.com/?a=b" },
        ],
        proof: { checked: ["By eye"], not_checked: ["Refunds"] },
        remaining: ["Docs"],
      },
      mentions: ["agent-2"],
    });
    expect(handoff).toMatchObject({
      by: "agent-1",
      what: "Did it.",
      refs: [
        { verb: "opens", link_or_id: "pr#63" },
        { verb: "relates_to", link_or_id: "https://example.com/?a=b" },
      ],
      checked: ["By eye"],
      not_checked: ["Refunds"],
      remaining: ["Docs"],
      next: ["agent-2"],
      verdict: "verified",
      requirements: [{ name: "build", state: "passed", run: { command: "sh check.sh" } }],
      code: {
        branch: "main",
        base: box.sh("git rev-parse HEAD").trim(),
        worktree: box.cwd,
        changes: [{ path: "src/price.js" }],
      },
    });
    expect(await two.news()).toEqual(["agent-1 handed off T-1, verified: Did it. (remaining: Docs)"]);
  });

  test("any trail that says something can stand in for the message", async () => {
    const { dev, one } = await makeTeam();
    await dev.add("Look it over");
    await one.start("T-1");
    const handOff = (trail) => one.call("set_status", { status: "done", trail });
    await refused(handOff({ proof: {} }), "invalid_input");
    expect((await handOff({ proof: { checked: ["Totals"] }, remaining: ["Refunds"] })).handoff).toMatchObject({
      what: "checked: Totals; remaining: Refunds",
      verdict: "unverified",
    });
  });

  test("what an agent types is never proof", async () => {
    const { one } = await held();
    await refused(one.done("T-1", { verdict: "verified" }), "invalid_input");
    await refused(one.call("finish_run", { run: "run:1" }), "invalid_input");
    expect(
      await one.done("T-1", { handoff_notes: "All tests pass.", trail: { proof: { checked: ["build"] } } }),
    ).toMatchObject({
      status: "done",
      verdict: "unverified",
    });
  });

  test("a task with no requirements is never verified", async () => {
    const { dev, one } = await held({ checks: [] });
    expect((await one.done()).verdict).toBe("unverified");
    expect((await dev.call("approve_work", { task: "T-1" })).verdict).toBe("unverified");
  });

  test("done is history: later edits move nothing", async () => {
    const { dev, one, box } = await held();
    await dev.add("Next", { after: ["T-1"] });
    await one.run();
    await one.done();
    box.write("src/price.js", "a bug\n");
    expect(await dev.status("T-1", { here: true })).toMatchObject({ status: "done", verdict: "unverified" });
    expect(await dev.status("T-1")).toMatchObject({ status: "done", verdict: "verified", judged: { from: "handoff" } });
    expect(await dev.ready()).toEqual(["T-2"]);
    await refused(one.done("T-1"), "wrong_status");
    await refused(dev.edit("T-1", { drop_checks: ["build"] }), "wrong_status");
  });

  test("an agent must start a task before it is done; a person may tick a free one off", async () => {
    const { dev, one } = await makeTeam();
    await dev.add("Fix it");
    await refused(one.done("T-1"), "not_holder");
    expect(await dev.done("T-1")).toMatchObject({ status: "done", verdict: "unverified" });
  });

  test("an approval settles criteria, moves the task's verdict and leaves the handoff's", async () => {
    const { dev, one } = await held({ criteria: ["Reads well"] });
    await one.run();
    expect(await one.done()).toMatchObject({ status: "done", verdict: "needs-review" });
    expect(await dev.call("approve_work", { task: "T-1", message: "Nice" })).toMatchObject({
      verdict: "verified",
      handoff: {
        verdict: "needs-review",
        review: { decision: "approved", by: "dev", own_work: false, message: "Nice" },
      },
    });
    expect((await dev.call("list_tasks", { all: true })).items[0].verdict).toBe("verified");
  });

  test("an approval does not turn a failure into a pass", async () => {
    const { dev, one, box } = await held({ criteria: ["Reads well"] });
    box.write("tmp/outage", "");
    await one.run();
    await one.done();
    expect((await dev.call("approve_work", { task: "T-1" })).verdict).toBe("failing");
  });

  test("nothing is approved before the work is up for review", async () => {
    const { dev } = await held({ criteria: ["Reads well"] });
    await refused(dev.call("approve_work", { task: "T-1" }), "wrong_status");
  });

  test("a blocked task is handed off only by name", async () => {
    const { one } = await held();
    await one.move("T-1", "blocked", "No key");
    await refused(one.done(), "wrong_status");
    expect((await one.done("T-1")).status).toBe("done");
  });

  test("a start away from any checkout does not unpin the checks", async () => {
    const { dev, one, member, box } = await makeTeam();
    await dev.add("Fix it");
    await (box.env.VOUCH_URL ? member({ as: "agent-1" }, box.at("..")) : one).start("T-1");
    box.write("vouch.toml", '[checks.build]\nrun = "true"\n');
    expect((await one.run()).verdict).toBe("needs-review");
  });

  test("an approval holds only for what was put up", async () => {
    const { dev, one } = await held({ checks: [], criteria: ["Reads well"] });
    await dev.call("approve_work", { task: "T-1" });
    expect((await one.status()).verdict).toBe("verified");
    await dev.edit("T-1", { drop_criteria: ["1"], criteria: ["Is correct"] });
    expect((await one.status()).verdict).toBe("needs-review");
  });

  test("an agent approves only by grant and never what it held; a person's own approval is labelled", async () => {
    const { dev, one, two, member } = await held({ checks: [], criteria: ["Reads well"] });
    await one.done();
    for (const agent of [two, member({ as: "dev" }), member({ agent: "gemini" })])
      await refused(agent.call("approve_work", { task: "T-1" }), "not_allowed");
    await dev.set("grants.approve", "agent-1, agent-2");
    await refused(one.call("approve_work", { task: "T-1" }), "not_allowed");
    expect((await two.call("approve_work", { task: "T-1" })).verdict).toBe("verified");

    await dev.add("My own");
    await dev.start("T-2");
    await dev.done();
    expect((await dev.call("approve_work", { task: "T-2" })).handoff.review.own_work).toBe(true);
  });

  test("rejecting reopens the task and withdraws its approvals", async () => {
    const { dev, one, two } = await held({ checks: [], criteria: ["Reads well"] });
    await one.done();
    await dev.call("approve_work", { task: "T-1" });
    await refused(two.call("reject_handoff", { task: "T-1", reason: "No" }), "not_allowed");
    expect(await dev.call("reject_handoff", { task: "T-1", reason: "It does not" })).toMatchObject({
      status: "todo",
      holder: null,
      verdict: "needs-review",
    });
    expect(await one.news()).toContain("dev rejected T-1: It does not");
    await two.start("T-1");
    expect((await two.done()).handoff).toMatchObject({ by: "agent-2", verdict: "needs-review", review: null });
  });

  test("gates.require_proof refuses what is unverified or failing, and records nothing", async () => {
    const { dev, one, box } = await held();
    await dev.set("gates.require_proof", "true");
    expect((await refused(one.done(), "proof_required")).hint).toContain("vouch run build");
    box.write("tmp/outage", "");
    await one.run();
    expect((await refused(one.done(), "proof_required")).message).toContain("failing");
    expect(await dev.show("T-1")).toMatchObject({ status: "doing", holder: "agent-1", handoff: null });
    box.sh("rm tmp/outage");
    await one.run();
    expect((await one.done()).status).toBe("done");
  });

  test("under the gate, needs-review waits in review until it is approved", async () => {
    const { dev, one } = await held({ criteria: ["Reads well"] });
    await dev.add("Next", { after: ["T-1"] });
    await dev.set("gates.require_proof", "true");
    await one.run();
    expect(await one.done()).toMatchObject({ status: "review", now_ready: [] });
    expect(await dev.ready()).toEqual([]);
    expect(await dev.call("approve_work", { task: "T-1" })).toMatchObject({
      status: "done",
      verdict: "verified",
      now_ready: ["T-2"],
    });
  });

  test("only a person waives proof, and the waiver stays visible", async () => {
    const { dev, one, member } = await held();
    await dev.set("gates.require_proof", "true");
    for (const agent of [one, member({ as: "dev" })])
      await refused(agent.done("T-1", { waive: "Trust me" }), "not_allowed");
    await refused(dev.done("T-1"), "held_by_another");
    await dev.done("T-1", { waive: "The build farm is down" });
    expect(await one.show("T-1")).toMatchObject({
      status: "done",
      verdict: "unverified",
      handoff: { waiver: { by: "dev", reason: "The build farm is down" } },
    });
  });

  test("others see the holder's worktree, then its last report; `here` judges their own", async () => {
    const { dev, box, member } = await makeTeam();
    const other = box.worktree("other");
    const holder = member({ as: "agent-1" }, other);
    await dev.add("Fix it");
    await holder.start("T-1");
    other.write("src/price.js", "export const price = 2;\n");
    await holder.run();
    expect(await dev.status("T-1")).toMatchObject({
      verdict: "verified",
      judged: { from: "checkout", place: { worktree: other.cwd } },
    });
    expect((await dev.status("T-1", { here: true })).verdict).toBe("unverified");

    other.write("src/price.js", "export const price = 3;\n");
    expect((await dev.show("T-1")).requirements[0]).toMatchObject({ state: "stale", changed: ["src/price.js"] });
    other.write("vouch.toml", "[broken");
    expect((await dev.status("T-1")).requirements[0].state).toBe("unavailable");
    box.sh("git worktree remove --force ../other");
    expect(await dev.status("T-1")).toMatchObject({
      verdict: "verified",
      judged: { from: "report", place: { worktree: other.cwd }, at: "2026-01-01T00:00:00.000Z" },
    });
    expect((await member({ as: "agent-1" }).done()).verdict).toBe("unverified");
  });

  test("a pass runs out at the check's max_age", async () => {
    const { dev, pass } = await makeTeam({ "vouch.toml": '[checks.audit]\nrun = "true"\nmax_age = "1h"\n' });
    await dev.add("Audit");
    await dev.start("T-1");
    await dev.run();
    pass(59);
    expect((await dev.status()).verdict).toBe("verified");
    pass(2);
    expect((await dev.status()).requirements[0]).toMatchObject({
      state: "stale",
      reason: expect.stringContaining("max_age"),
    });
    expect((await dev.run()).runs[0].reused).toBe(false);
  });
});

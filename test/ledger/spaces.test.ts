import { expect, test } from "vitest";
import { PROJECT } from "../support/sandbox.ts";
import { allPages, codesOf, onBothDatabases, refused } from "../support/team.ts";

onBothDatabases("spaces", (makeTeam) => {
  test("lists use the space one works in, search all that one is in, and a restart keeps them", async () => {
    const { dev, member } = await makeTeam();
    const session = member({ agent: "codex", session: "1" });
    await dev.add("Deploy at home");
    await dev.call("create_space", { space: "ops" });
    await refused(dev.call("create_space", { space: "ops" }), "conflict");
    await dev.add("Deploy in ops");
    expect([await dev.list(), await dev.ready({ space: "main" }), await dev.find("deploy")]).toEqual([
      ["T-2"],
      ["T-1"],
      ["T-2", "T-1"],
    ]);
    expect([await session.find("deploy"), await session.find("deploy space:ops")]).toEqual([["T-1"], ["T-2"]]);
    expect((await refused(session.call("join_space", { space: "opz" }), "not_found")).hint).toContain('"ops"');

    await session.call("join_space", { space: "ops" });
    const restarted = member({ agent: "codex", session: "2" });
    expect((await restarted.call("claim_next", {})).id).toBe("T-2");
    await refused(restarted.call("leave_space", {}), "wrong_status");
    await restarted.done();
    await restarted.call("leave_space", {});
    expect(await restarted.call("leave_space", {})).toMatchObject({ space: "main", spaces: [], session: "session:3" });
    expect([await dev.find("is:retired"), (await dev.show("session:3")).presence]).toEqual([["session:3"], "retired"]);
    await refused(restarted.call("catch_up", {}), "not_found");
    await restarted.say("Back");
    expect(await dev.find("is:retired")).toEqual([]);
  });

  test("vouch.toml names the project's space", async () => {
    const { dev, one } = await makeTeam({ ...PROJECT, "vouch.toml": `space = "shop"\n${PROJECT["vouch.toml"]}` });
    expect(await one.list()).toEqual([]);
    expect(await dev.add("First", { assignee: "agent-1" })).toMatchObject({
      space: "shop",
      checks: ["build"],
      notices: [],
    });
    expect(await dev.call("join_space", { space: "main" })).toMatchObject({
      current: "shop",
      spaces: ["main", "shop"],
    });
    expect(await one.waiting()).toEqual(["ASSIGNED T-1"]);
  });

  test("the board sums up every task, and lists the open and the just finished", async () => {
    const { dev, one, two, pass } = await makeTeam();
    for (const title of ["Long done", "Just done", "Cancelled", "Lapsed", "Doing", "Blocked"]) await dev.add(title);
    await dev.add("Waits", { after: ["T-5", "T-6"], assignee: "agent-2" });
    await dev.add("Waits too", { after: ["T-1", "T-5"] });
    await dev.done("T-1");
    await two.start("T-4");
    pass(25 * 60);
    await dev.done("T-2");
    await dev.move("T-3", "cancelled", "No");
    for (const task of ["T-5", "T-6"]) await one.start(task);
    await one.move("T-6", "blocked", "Key");

    const board = (input) => dev.call("read", { view: "board", ...input });
    const { summary, people, items } = await board();
    expect(summary).toEqual({
      total: 8,
      counts: { triage: 0, todo: 3, doing: 1, blocked: 1, review: 0, done: 2, failed: 0, cancelled: 1 },
      open: 5,
      doing: 1,
      blocked: 1,
      done_24h: 1,
      cancelled_24h: 1,
      open_by_owner: { "agent-1": 2, "agent-2": 1 },
      unassigned: 2,
      waits_on: { "T-5": 2, "T-6": 1 },
    });
    expect(people.map(({ actor, presence }) => `${actor} ${presence}`)).toEqual([
      "agent-1 active",
      "agent-2 idle",
      "dev active",
    ]);
    expect(items.map(({ id }) => id)).toEqual(["T-2", "T-3", "T-4", "T-5", "T-6", "T-7", "T-8"]);
    expect(await board({ status: ["done", "blocked"], limit: 2 })).toMatchObject({
      summary,
      total: 3,
      complete: false,
    });
    expect(await board({ status: "open", assignee: "agent-2" })).toMatchObject({ items: [{ id: "T-7" }] });
    const ownedBy = async (assignee) => (await board({ status: "open", assignee })).items.map(({ id }) => id);
    expect(await ownedBy("agent-1")).toEqual(["T-5", "T-6"]);
    expect(await ownedBy("open")).toEqual(["T-4", "T-8"]);
    await refused(board({ limit: 201 }), "invalid_input");
  });

  test("the total of ready tasks counts each kind of them once", async () => {
    const { dev, one, two, pass } = await makeTeam();
    await dev.set("groups.ops", "dev,agent-1");
    const kinds = [
      {},
      { assignee: "agent-1" },
      { assignee: "agent-2" },
      { group: "ops" },
      { group: "ops", assignee: "agent-1" },
      { classification: "secret" },
      { after: ["T-1"] },
      {},
      {},
    ];
    for (const kind of kinds) await dev.add("Task", kind);
    await two.start("T-8");
    pass(300);
    await one.start("T-9");
    await dev.call("create_space", { space: "other" });
    await dev.add("Elsewhere");
    expect(await one.call("ready_tasks", { limit: 1 })).toMatchObject({ total: 5 });
    expect(await one.ready()).toEqual(["T-1", "T-2", "T-4", "T-5", "T-8"]);
  });

  test("a read position moves only when a feed reaches its newest post", async () => {
    const { dev, one } = await makeTeam();
    for (let n = 1; n <= 4; n++) await dev.say(`Post ${n}`);
    await dev.say("Answer", { reply_to: "msg:1" });
    await one.show("msg:1");
    await one.call("read", { view: "feed", limit: 2 });
    expect(await one.find("is:unread")).toHaveLength(5);
    await one.show("msg:5", { view: "feed" });
    expect(await one.find("is:unread")).toEqual(["msg:4", "msg:3", "msg:2"]);
    expect((await allPages(one, "read", { view: "feed", limit: 2 })).totals).toEqual([5, 5, 5]);
    await dev.say("Newer");
    expect([await one.find("is:unread"), await dev.find("is:unread")]).toEqual([["msg:6"], []]);
    expect((await one.call("read", { view: "feed" })).items).toMatchObject([{ body: "Newer" }]);
  });

  test("a space's feed and board are also read by its name as the id", async () => {
    const { dev, one } = await makeTeam();
    await dev.call("create_space", { space: "billing" });
    await dev.add("Send reminders");
    await dev.say("They go out on Monday");
    const page = await one.show("billing", { view: "feed", limit: 1 });
    expect(page).toMatchObject({ space: "billing", id: null, items: [{ id: "T-1" }] });
    expect((await one.call("read", { cursor: page.cursor })).items).toMatchObject([{ id: "msg:1" }]);
    expect(await one.show("billing", { view: "board" })).toMatchObject({ space: "billing", total: 1 });
    await refused(one.show("biling", { view: "feed" }), "not_found");
  });

  test("a space has twenty pins, and a poll counts each person once, until it is closed", async () => {
    const { dev, one, two } = await makeTeam();
    await dev.call("share_context", { items: Array(21).fill({ kind: "fact", text: "Fact" }) });
    for (let n = 1; n <= 20; n++) await one.call("pin", { id: `note:${n}` });
    await refused(one.call("pin", { id: "note:21" }), "too_many");
    await two.call("pin", { id: "note:1", undo: true });
    expect(await one.call("pin", { id: "note:21" })).toMatchObject({ pinned: true });

    await refused(one.call("poll", { action: "create", question: "Which?", options: ["a", "A"] }), "invalid_input");
    await one.call("poll", { action: "create", question: "Which?", options: ["2", "1"], mentions: ["agent-2"] });
    const vote = (member, option) => member.call("poll", { action: "vote", id: "msg:1", option });
    await refused(vote(dev, "3"), "invalid_input");
    await vote(dev, "2");
    await vote(one, "2");
    expect((await vote(two, "1")).card).toMatchObject({
      options: [{ people: ["dev"] }, { people: [] }],
      proposals: [{ by: "agent-2" }],
    });
    expect([await dev.waiting(), await two.waiting(), await dev.find("is:pending")]).toEqual([
      ["PROPOSAL msg:1"],
      [],
      ["msg:1"],
    ]);
    await refused(two.call("poll", { action: "close", id: "msg:1" }), "not_allowed");
    await one.call("poll", { action: "close", id: "msg:1" });
    await refused(dev.call("confirm_proposal", { id: "msg:1" }), "wrong_status");
    expect(await dev.waiting()).toEqual([]);
  });

  test("policies are off until the owner turns them on", async () => {
    const { dev, one, two } = await makeTeam();
    await dev.add("Secret sauce", { description: "Use saffron", criteria: ["Tastes good"], assignee: "agent-1" });
    expect((await one.show("T-1")).description).toBe("Use saffron");
    await refused(one.call("init", { preset: "fleet" }), "not_allowed");
    await dev.call("init", { preset: "fleet" });
    const glimpses = [
      await one.show("T-1"),
      await one.status("T-1"),
      await one.call("search", { q: "saffron" }),
      await one.call("accept_task", { task: "T-1" }),
    ];
    expect(JSON.stringify(glimpses)).not.toMatch(/saffron|Tastes/);
    expect((await two.show("T-1")).description).toBe("Use saffron");
    await refused(dev.start("T-1", "Mine"), "not_allowed");
    await refused(dev.call("accept_task", { task: "T-1", reason: "Mine" }), "not_allowed");

    await dev.set("policy.share_owed_after", "2");
    await one.start("T-1");
    await refused(one.say("Hello"), "SHARE_OWED");
    expect([codesOf(await one.show("T-1")), await dev.find("hello")]).toEqual([["SHARE_OWED"], []]);
    await one.note("Saffron is dear", { kind: "fact" });
    for (const member of [one, one, dev, dev, dev]) await member.say("Hello");
    await refused(one.say("Hello"), "SHARE_OWED");
  });
});

import { expect, test } from "vitest";
import { until } from "../support/sandbox.ts";
import { allPages, codesOf, onBothDatabases, refused } from "../support/team.ts";

const remindersOf = async (member) =>
  codesOf(await member.call("list_tasks", {})).filter((code) => /^(TASK|BLOCK)_/.test(code));

onBothDatabases("what waits", (makeTeam) => {
  test("a task in doing is reminded of after two hours, on every call, until a note or a move", async () => {
    const { dev, one, pass } = await makeTeam();
    await dev.add("Work");
    await one.start("T-1");
    pass(119);
    await dev.note("How is it going?", { task: "T-1" });
    expect(await remindersOf(one)).toEqual([]);
    pass(1);
    expect([await remindersOf(one), await remindersOf(one), await remindersOf(dev)]).toEqual([
      ["TASK_IDLE"],
      ["TASK_IDLE"],
      [],
    ]);
    expect(codesOf(await one.say("Hello"))).toEqual(["TASK_IDLE"]);
    expect(await one.waiting()).toEqual(["TASK_IDLE T-1", "NOTE note:1"]);
    await one.note("The build is slow");
    pass(119);
    expect(await remindersOf(one)).toEqual([]);
    pass(1);
    expect(await remindersOf(one)).toEqual(["TASK_IDLE"]);

    await one.move("T-1", "blocked", "No key");
    pass(59);
    expect(await remindersOf(one)).toEqual([]);
    pass(1);
    expect(await remindersOf(one)).toEqual(["BLOCK_UNHEARD"]);
    await one.note("Maybe dev has one");
    pass(120);
    expect(await remindersOf(one)).toEqual(["BLOCK_UNHEARD"]);
    await one.note("Do you have one?", { mentions: ["dev"] });
    pass(180);
    expect(await remindersOf(one)).toEqual([]);
    await one.start("T-1");
    await one.call("set_status", { status: "blocked", reason: "Still none", mentions: ["dev"] });
    pass(180);
    expect(await remindersOf(one)).toEqual([]);
  });

  test("a task that another gave is reminded of after two hours, unless it waits", async () => {
    const { dev, one, pass } = await makeTeam();
    await dev.add("Given", { assignee: "agent-1" });
    await dev.add("Waits", { assignee: "agent-1", after: ["T-1"] });
    await one.add("Own", { assignee: "me" });
    await one.call("accept_task", { task: "T-1" });
    const reminded = async () => (await one.waiting()).filter((item) => item.startsWith("TASK_"));
    pass(119);
    expect(await reminded()).toEqual([]);
    pass(1);
    expect(await reminded()).toEqual(["TASK_UNSTARTED T-1"]);
    await one.start("T-1");
    await one.done("T-1");
    expect(await reminded()).toEqual([]);
    pass(120);
    expect(await reminded()).toEqual(["TASK_UNSTARTED T-2"]);
    await dev.edit("T-2", { assignee: "agent-2" });
    expect(await one.waiting()).toEqual([]);
    await one.start("T-3");
    pass(300);
    expect((await one.call("catch_up", {})).items).toMatchObject([
      { message: expect.stringContaining("lapsed"), next: "vouch start T-3" },
    ]);
  });

  test("an answer closes only what it answers, and what is for a task's owner follows the task", async () => {
    const { dev, one, two } = await makeTeam();
    await dev.say("Which database?", { mentions: ["agent-1"] });
    await two.say("May I drop it?", { mentions: ["agent-1"], reply_to: "msg:1" });
    await one.say("PostgreSQL", { reply_to: "msg:1" });
    expect([await one.waiting(), await one.find("is:unanswered")]).toEqual([["MENTION msg:2"], ["msg:2"]]);
    await two.call("retire_source", { id: "msg:2", reason: "Never mind" });
    expect(await one.waiting()).toEqual([]);

    await dev.add("Work", { assignee: "agent-1" });
    await dev.note("Mind the refunds", { task: "T-1" });
    await dev.edit("T-1", { assignee: "agent-2" });
    expect([await one.waiting(), await two.waiting()]).toEqual([[], ["NOTE note:1", "ASSIGNED T-1"]]);
    await dev.move("T-1", "cancelled", "No");
    await dev.call("retire_source", { id: "msg:2", undo: true });
    expect([await one.waiting(), await two.waiting()]).toEqual([["MENTION msg:2"], ["CANCELLED T-1"]]);
  });

  test("a move that reaches nobody, or only names someone, gets a hint", async () => {
    const { dev, one, two } = await makeTeam();
    await dev.add("Alone");
    expect(codesOf(await dev.done("T-1"))).toEqual([]);
    await two.news();
    const hinted = async (status, more, creator = one) => {
      const { id } = await creator.add("Task");
      await one.start(id);
      const words = status === "done" ? { handoff_notes: "Did it" } : { reason: "Stuck" };
      return codesOf(await one.call("set_status", { task: id, status, ...words, ...more })).includes("WAKES_NOBODY");
    };
    expect([await hinted("done"), await hinted("blocked"), await hinted("failed"), await hinted("cancelled")]).toEqual([
      true,
      true,
      true,
      false,
    ]);
    expect([await hinted("done", { mentions: ["agent-2"] }), await hinted("done", {}, dev)]).toEqual([false, false]);
    expect(await hinted("done", { handoff_notes: "Over to agent-2" }, dev)).toBe(true);
    await two.call("leave_space", {});
    expect(await hinted("blocked", { mentions: ["agent-2"] })).toBe(true);
    expect((await one.say("Hi", { mentions: ["dve"] })).notices[0].message).toContain('Did you mean "dev"?');
  });

  test("a start, and a start again, reach those whom they mention", async () => {
    const { dev, one, two, three } = await makeTeam();
    await dev.add("Fix the discount");
    const start = (who) => one.call("set_status", { task: "T-1", status: "doing", mentions: [who] });
    await start("agent-2");
    await start("agent-3");
    expect([await two.waiting(), await three.waiting()]).toEqual([["STARTED T-1"], ["STARTED T-1"]]);
    await two.call("acknowledge", { ids: ["T-1"] });
    expect(await two.waiting()).toEqual([]);
  });

  test("a note waits for whoever holds the task, until it is handled", async () => {
    const { dev, one, two, three } = await makeTeam();
    await dev.add("Work");
    await dev.note("Mind the refunds", { task: "T-1" });
    expect(codesOf(await one.start("T-1"))).toEqual(["NOTES_WAIT"]);
    await one.note("Looking into it", { note_id: "note:1" });
    expect([await one.waiting(), await dev.waiting()]).toEqual([["NOTE note:1"], ["REPLY note:2"]]);
    await two.start("T-1", "Faster");
    expect([await one.waiting(), await two.waiting()]).toEqual([["TAKEN T-1"], ["NOTE note:1"]]);
    await refused(three.call("add_task_note", { note_id: "note:1", handled: true }), "not_allowed");
    expect(codesOf(await two.call("acknowledge", { ids: ["note:1"] }))).toEqual(["HANDLED_WITHOUT_ANSWER"]);
    expect(await dev.news()).toEqual(["agent-2 handled note:1, without an answer."]);
    expect([await two.waiting(), (await dev.show("note:1")).handled]).toMatchObject([
      [],
      { by: "agent-2", reason: null },
    ]);
  });

  test("catch-up covers the joined spaces, space by space, in pages without gaps", async () => {
    const { dev, one, pass } = await makeTeam();
    for (const space of ["b-side", "bside", "other"]) await dev.call("create_space", { space });
    for (const space of ["b-side", "bside"]) await one.call("join_space", { space });
    for (const space of ["bside", "main", "other", "b-side", "main", "bside"])
      await dev.say("Hello", { space, mentions: ["agent-1"] });
    await dev.add("Late", { space: "bside", assignee: "agent-1" });
    pass(120);
    const { items, totals } = await allPages(one, "catch_up", { limit: 2 });
    expect(items.map(({ space, id }) => `${space} ${id}`).join()).toBe(
      "main msg:2,main msg:5,b-side msg:4,bside T-1,bside msg:1,bside msg:6,bside T-1",
    );
    expect(totals).toEqual([7, 7, 7, 7]);
    expect((await one.call("catch_up", {})).notices).toMatchObject([
      { code: "WAITS_ELSEWHERE", next: "vouch space join other" },
    ]);
    expect(codesOf(await one.call("acknowledge", { ids: ["T-1", "msg:2"] }))).toContain("NEEDS_DECISION");
    expect((await one.call("check_mentions", { space: "main", all: true })).items).toMatchObject([
      { id: "msg:2", next: null },
      { id: "msg:5" },
    ]);
  });

  test("sessions of one harness have their own items, which pass to a successor", async () => {
    const { member, box, pass } = await makeTeam();
    const [first, other] = [
      member({ agent: "claude", session: "a" }),
      member({ agent: "claude", session: "b" }, box.worktree("other")),
    ];
    await first.add("Filed by one session");
    await other.start("T-1");
    await other.done("T-1");
    await other.say("For you alone", { mentions: ["session:1"] });
    expect([await first.waiting(), await other.waiting()]).toEqual([["HANDOFF T-1", "MENTION msg:1"], []]);
    await other.say("@claude anyone?");
    expect([(await first.waiting()).at(-1), await other.waiting(), await first.find("is:unread")]).toEqual([
      "MENTION msg:2",
      [],
      ["msg:2", "msg:1"],
    ]);
    await first.call("acknowledge", { ids: ["msg:2"] });
    const restarted = member({ agent: "claude", session: "c" });
    expect(await restarted.waiting()).toEqual([]);
    pass(6);
    expect([await restarted.waiting(), await other.waiting()]).toEqual([["HANDOFF T-1", "MENTION msg:1"], []]);
  });

  test("a listener gets every wake once and in order, across restarts, while several write", async () => {
    const { dev, one, two, three } = await makeTeam();
    await one.news();
    let { cursor, ended } = await one.call("listen", { timeout: "0.05" });
    expect(ended).toBe("timeout");
    const writing = Promise.all(
      [dev, two, three].map(async (writer) => {
        for (let n = 0; n < 8; n++) await writer.say("Ping", { mentions: ["agent-1"] });
      }),
    );
    const heard = [];
    while (heard.length < 24) {
      const wake = await one.call("listen", { cursor, once: true, timeout: "20" });
      expect(wake.ended).toBe("woken");
      heard.push(...wake.items.map(({ id }) => id));
      cursor = wake.cursor;
      // Hearing of an item in another way must not make the listener miss it.
      await one.news();
    }
    await writing;
    expect(heard).toEqual(Array.from({ length: 24 }, (_, index) => `msg:${index + 1}`));
    expect(await dev.find("is:listening")).toEqual([]);

    await dev.call("create_space", { space: "ops" });
    for (const space of ["ops", "main"]) await dev.say("Ping", { space, mentions: ["agent-1"] });
    const before = await one.call("listen", { cursor, once: true });
    await one.call("join_space", { space: "ops" });
    const after = await one.call("listen", { cursor: before.cursor, once: true });
    expect([before.items, after.items]).toMatchObject([[{ id: "msg:26" }], [{ id: "msg:25" }]]);
  });

  test("a write that is slow to commit is not overtaken by a later one", async ({ skip }) => {
    const { dev, one, two, sql, box } = await makeTeam();
    skip(!box.env.VOUCH_URL, "SQLite has one writer by itself");
    for (const member of [dev, one, two]) await member.call("join_space", {});
    await sql(`create function dawdle() returns trigger language plpgsql as $$ begin perform pg_sleep(0.7); return null; end $$;
      create constraint trigger slow after insert on inbox deferrable initially deferred for each row when (new.message like '%slow') execute function dawdle()`);
    const [heard, stop] = [[], new AbortController()];
    const listening = one.call(
      "listen",
      {},
      { signal: stop.signal, onProgress: ({ items }) => heard.push(...items.map(({ message }) => message)) },
    );
    const slow = dev.say("slow", { mentions: ["agent-1"] });
    await until(
      async () =>
        (await sql("select 1 from pg_stat_activity where wait_event = 'PgSleep' and datname = current_database()"))
          .length > 0,
    );
    await Promise.all([two.say("quick", { mentions: ["agent-1"] }), slow]);
    await until(() => heard.length === 2);
    stop.abort();
    expect(await listening).toMatchObject({ ended: "interrupted", total: 2 });
    expect(heard).toEqual(["dev wrote msg:1: slow", "agent-2 wrote msg:2: quick"]);
  });
});

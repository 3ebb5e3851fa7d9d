import { expect, test } from "vitest";
import { LIMITS } from "../../src/core/input/limits.ts";
import { serve } from "../support/server.ts";
import { onBothDatabases, refused } from "../support/team.ts";

/** The team, with its owner and another person as the board calls the ledger. */
async function served(team) {
  const server = await serve(team);
  const personOverHttp = async (name) => server.overHttp(await server.token(name, { person: true }));
  return { ...team, server, owner: await personOverHttp("dev"), guest: await personOverHttp("guest") };
}

/** The ids in each sort that has any. */
async function needsOf(member) {
  const needs = { ...(await member.call("needs_me", {})), queue: await member.call("review_queue", {}) };
  const sorts = Object.entries(needs).filter(([, sort]) => sort.items?.length > 0);
  return Object.fromEntries(sorts.map(([name, { items }]) => [name, items.map((item) => item.id ?? item.task.id)]));
}

async function columnsOf(member, input = {}) {
  const filled = (await member.call("board_columns", input)).columns.filter(({ total }) => total > 0);
  return Object.fromEntries(filled.map(({ status, items }) => [status, items.map(({ id }) => id)]));
}

onBothDatabases("the board's reads", (newTeam) => {
  test("a handoff needs any reviewer, and a blocked task whoever filed it, was asked, or directs its filer", async () => {
    const { box, dev, one, server, owner, guest } = await served(await newTeam());
    const guestsAgent = server.overHttp(await server.token("helper", { works_for: "guest" }));
    await dev.add("To review", { checks: [], criteria: ["It is right"] });
    await dev.add("To regress");
    await dev.add("Failing all along");
    await guestsAgent.add("Blocked, and the guest's agent's");
    await guest.add("Blocked, and the guest's own");
    await dev.add("Blocked, asking the guest");
    for (const task of ["T-1", "T-2", "T-3", "T-4", "T-5", "T-6"]) await one.start(task);
    await one.done("T-1");
    await one.run({ task: "T-2" });
    await one.done("T-2");
    box.write("tmp/outage", "");
    await one.run({ task: "T-3" });
    await one.done("T-3");
    box.write("src/price.js", "a bug\n");
    await dev.call("recheck", { task: "T-2" });
    await one.move("T-4", "blocked", "Stuck.");
    await one.move("T-5", "blocked", "Stuck.");
    await one.call("set_status", { task: "T-6", status: "blocked", reason: "Stuck.", mentions: ["guest"] });

    // Closing the news of them settles nothing.
    await dev.call("acknowledge", { ids: ["T-1", "T-6"] });
    expect(await needsOf(owner)).toEqual({ queue: ["T-2", "T-3", "T-1"], blocked: ["T-4", "T-6"] });
    expect(await needsOf(guest)).toEqual({ queue: ["T-2", "T-3", "T-1"], blocked: ["T-4", "T-5", "T-6"] });

    await owner.call("approve_work", { task: "T-1" });
    await owner.call("reject_handoff", { task: "T-2", reason: "It broke." });
    await guest.call("acknowledge", { ids: ["T-3"] });
    await one.start("T-4");
    expect(await owner.call("needs_me", {})).toMatchObject({ total: 1, blocked: { items: [{ text: "Stuck." }] } });
  });

  test("questions wait until they are answered, and reading closes none", async () => {
    const { one, owner } = await served(await newTeam());
    await one.say("@dev which provider?");
    await one.add("Yours", { assignee: "dev" });
    await needsOf(owner);
    expect(await needsOf(owner)).toEqual({ mentions: ["msg:1"], others: ["T-1"] });
    await owner.say("The cheap one.", { reply_to: "msg:1" });
    await owner.call("accept_task", { task: "T-1" });
    expect(await needsOf(owner)).toEqual({});
  });

  test("columns order, count and narrow their tasks, and a lapsed claim is to do again", async () => {
    const { dev, one, owner, pass } = await served(await newTeam());
    await dev.add("Café prices", { labels: ["menu"] });
    await dev.add("Receipts", { priority: 0, assignee: "agent-2" });
    await dev.add("Refunds", { labels: ["menu"] });
    for (const title of ["Older", "Newer"]) {
      await dev.done((await dev.add(title)).id);
      pass(1);
    }
    await one.start("T-3");
    await one.run();
    expect(await columnsOf(owner)).toEqual({ todo: ["T-2", "T-1"], doing: ["T-3"], done: ["T-5", "T-4"] });
    for (const [filter, found] of [
      [{ label: "menu" }, { todo: ["T-1"], doing: ["T-3"] }],
      [{ owner: "agent-2" }, { todo: ["T-2"] }],
      [{ owner: "open" }, { todo: ["T-1"] }],
      [{ verdict: "verified" }, { doing: ["T-3"] }],
      [{ text: '"CAFE pri' }, { todo: ["T-1"] }],
      [{ text: "t-5" }, { done: ["T-5"] }],
    ])
      expect(await columnsOf(owner, filter)).toEqual(found);
    const { columns } = await owner.call("board_columns", { sizes: { todo: 1 } });
    expect(columns[1]).toMatchObject({ total: 2, items: [{ id: "T-2", owner: "agent-2" }] });
    expect(await owner.call("board_facets", {})).toMatchObject({
      labels: ["menu"],
      owners: ["agent-1", "agent-2", "dev"],
    });

    pass(5 * 60);
    expect(await columnsOf(owner)).toEqual({ todo: ["T-2", "T-1", "T-3"], done: ["T-5", "T-4"] });
  });

  test("a held task's card goes by its work as it now stands", async () => {
    const { dev, one, owner } = await served(await newTeam());
    await dev.note("At most 10.", { kind: "constraint" });
    const { id: task } = await dev.add("Plan it", { checks: ["work"] });
    await one.start(task);
    await one.call("work_patch", { task, revision: 0, values: { share: 10 } });
    await dev.call("work_cite", {
      task,
      revision: 1,
      citation: { field: "share", ref: "note:1", quote: "At most 10." },
    });
    await dev.call("work_expect", {
      task,
      revision: 2,
      check: { field: "share", op: "lte", expected: 10, citation: "c2" },
    });
    const card = async () => (await owner.call("board_columns", {})).columns.flatMap(({ items }) => items)[0];
    expect(await card()).toMatchObject({ verdict: "verified", snag: null });
    await dev.call("revise_note", { id: "note:1", body: "At most 5." });
    expect(await card()).toMatchObject({ verdict: "unverified", snag: { name: "work", state: "stale" } });
  });

  test("the graph holds the open chains, or those through one task, up to its bound", async () => {
    const { dev, owner } = await served(await newTeam());
    const graph = async (input) => {
      const { tasks, complete } = await owner.call("dependency_graph", input);
      return { ids: tasks.map(({ id }) => id).sort(), complete };
    };
    for (const after of [[], ["T-1"], ["T-2"], ["T-1"], []]) await dev.add("A step", { after });
    expect(await graph({})).toEqual({ ids: ["T-1", "T-2", "T-3", "T-4"], complete: true });
    expect(await graph({ around: "T-3" })).toEqual({ ids: ["T-1", "T-2", "T-3"], complete: true });
    expect(await graph({ around: "T-3", depth: 1 })).toEqual({ ids: ["T-2", "T-3"], complete: true });

    for (let count = 0; count < LIMITS.graphTasks; count++) await dev.add("A leaf", { after: ["T-5"] });
    for (const input of [{}, { around: "T-5" }])
      expect(await graph(input)).toMatchObject({ ids: { length: LIMITS.graphTasks }, complete: false });
  });

  test("threads come by their last reply, and remarks stay with their tasks", async () => {
    const { dev, one, owner } = await served(await newTeam());
    await dev.add("A task");
    await one.say("First");
    await one.say("Second");
    await dev.say("An answer", { reply_to: "msg:1" });
    await dev.note("A remark", { task: "T-1" });
    await dev.note("A decision", { task: "T-1", kind: "decision" });
    await one.note("Agreed", { note_id: "note:2" });
    const threads = async (of) =>
      (await owner.call("list_threads", { of })).items.map(({ id, replies }) => [id, replies]);
    expect(await threads("messages")).toEqual([
      ["msg:1", 1],
      ["msg:2", 0],
    ]);
    expect(await threads("knowledge")).toEqual([["note:2", 1]]);
  });

  test("what is restricted is in no column, count, facet, graph, thread or need", async () => {
    const { dev, owner, guest } = await served(await newTeam());
    const secret = { classification: "secret" };
    await guest.add("Public");
    await dev.add("Zebra", { ...secret, labels: ["zebra"], after: ["T-1"], triage: true });
    await dev.say("Zebra", { ...secret, mentions: ["guest"] });
    await dev.note("Zebra", { ...secret, kind: "fact" });
    for (const [name, input] of [
      ["board_columns", {}],
      ["board_facets", {}],
      ["dependency_graph", {}],
      ["dependency_graph", { around: "T-1" }],
      ["list_threads", { of: "messages" }],
      ["list_threads", { of: "knowledge" }],
      ["needs_me", {}],
    ]) {
      expect(JSON.stringify(await owner.call(name, input)), name).toMatch(/zebra/i);
      expect(JSON.stringify(await guest.call(name, input)), name).not.toMatch(/zebra|T-2|msg:1/i);
    }
    expect(await columnsOf(guest)).toEqual({ todo: ["T-1"] });
    await refused(guest.call("dependency_graph", { around: "T-2" }), "not_found");
  });
});

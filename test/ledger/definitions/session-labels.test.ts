import { expect, test } from "vitest";
import { define } from "../../support/definitions.ts";
import { onBothDatabases, refused } from "../../support/team.ts";

onBothDatabases("a session's label", (makeTeam) => {
  async function withSecret() {
    const team = await makeTeam();
    await team.dev.set("clearance.agent-1", "secret");
    await team.dev.add("Public task");
    await team.dev.note("The code word is heron", { kind: "fact", classification: "confidential" });
    const session = (id) => team.member({ as: "agent-1", session: id });
    return { ...team, session };
  }

  test("rises with whatever shows a classified note, for that session alone", async () => {
    const { dev, session } = await withSecret();
    await define(dev, {}, { classification: "confidential" });
    const readings = {
      show: (agent) => agent.show("note:1"),
      search: (agent) => agent.call("search", { q: "heron" }),
      feed: (agent) => agent.call("read", { view: "feed" }),
      filing: (agent) => agent.add("Defined", { definition: "upgrade" }),
      task: (agent) => agent.show("T-2"),
      status: (agent) => agent.status("T-2"),
      nothing: (agent) => agent.show("T-1"),
    };
    const levels = {};
    for (const [name, read] of Object.entries(readings)) {
      await read(session(name));
      levels[name] = (await session(name).say("Hello", { classification: "public" })).classification;
    }
    const raised = "confidential";
    expect(levels).toEqual({
      show: raised,
      search: raised,
      feed: raised,
      filing: raised,
      task: raised,
      status: raised,
      nothing: "public",
    });
    await dev.show("note:1");
    expect((await dev.say("Hello")).classification).toBe("public");
  });

  test("keeps its words from those who could not read the note, and still lets it finish", async () => {
    const { dev, one, two } = await withSecret();
    const [message, note] = [await one.say("Question"), await one.note("Remark", { kind: "fact" })];
    await one.start("T-1");
    await one.show("note:1");
    const leaks = [
      one.edit("T-1", { description: "heron" }),
      one.say("heron", { reply_to: message.id }),
      one.call("revise_note", { id: note.id, body: "heron" }),
      one.call("dispute_source", { id: note.id, reason: "heron" }),
      one.call("work_journal", { revision: 0, entry: { text: "heron" } }),
      one.done("T-1", { trail: { what: "heron" } }),
    ];
    await Promise.all(leaks.map((leak) => refused(leak, "not_allowed")));
    await one.note("heron");
    await one.add("heron");
    await one.move("T-1", "blocked", "heron");
    expect((await one.done("T-1", { handoff_notes: "heron" })).status).toBe("done");

    const seen = [
      await two.show("T-1"),
      await two.call("read", { view: "feed" }),
      await two.call("list_tasks", { all: true }),
    ];
    expect([JSON.stringify(seen).includes("heron"), await two.find("heron")]).toEqual([false, []]);
    expect(await dev.find("heron")).toHaveLength(5);
    await dev.set("clearance.agent-1", "secret");
    expect((await one.say("Hello")).classification).toBe("public");
  });
});

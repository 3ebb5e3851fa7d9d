import { expect, test } from "vitest";
import { onBareLedgers } from "../../support/bare-ledger.ts";
import { define } from "../../support/definitions.ts";
import { codesOf, refused } from "../../support/team.ts";

const FACT = { kind: "fact" };

onBareLedgers("access", (makeTeam) => {
  test("groups and clearances go by name, but not to an agent that takes a person's", async () => {
    const { dev, one, two, person, agent } = await makeTeam();
    await dev.set("groups.ops", "dev,ann,agent-1");
    await dev.set("clearance.bob", "internal");
    await dev.set("clearance.agent-2", "internal");
    await dev.add("Open");
    await dev.add("For ops", { group: "ops" });
    await dev.add("Internal", { classification: "internal" });
    await dev.add("Secret", { classification: "secret" });
    const [ann, bob] = [person("ann"), person("bob")];
    for (const someone of [ann, bob]) await someone.say("Hello");
    const seen = (...readers) => Promise.all(readers.map(async (who) => (await who.list()).join(" ")));
    expect(await seen(dev, ann, one, bob, two)).toEqual([
      "T-1 T-2 T-3 T-4",
      "T-1 T-2",
      "T-1 T-2",
      "T-1 T-3",
      "T-1 T-3",
    ]);
    expect(await seen(agent("dev"), agent("ann"), agent("bob"))).toEqual(["T-1", "T-1", "T-1"]);

    const { id } = await agent("ann").note("heron", { ...FACT, private: true });
    expect([await agent("ann").find("heron"), await ann.find("heron"), await dev.find("heron")]).toEqual([
      [id],
      [],
      [],
    ]);
  });

  test("the owner's name is a person's even before the owner has called", async () => {
    const { agent } = await makeTeam();
    await refused(agent("dev").add("Secret", { classification: "secret" }), "not_allowed");
    expect((await agent("dev").add("Open")).id).toBe("T-1");
  });

  test("a token sees the spaces that it covers, and nothing of the others", async () => {
    const { dev, one, two, person } = await makeTeam();
    await dev.add("heron in main", { space: "main" });
    await dev.call("create_space", { space: "docs" });
    await dev.add("heron in docs", { space: "docs" });
    await one.note("heron", { task: "T-1" });
    await one.say("heron", { space: "main" });
    await dev.note("heron", { task: "T-2" });
    const guest = person("guest", { roles: { docs: "member" } });
    const everywhere = person("guest", { roles: { "*": "read-only" } });
    const spaces = async (who) => (await who.call("list_spaces", {})).items.map(({ space }) => space).sort();
    expect([await spaces(guest), await spaces(everywhere)]).toEqual([["docs"], ["docs", "main"]]);
    expect((await guest.find("heron")).sort()).toEqual(["T-2", "note:2"]);
    await refused(guest.show("T-1"), "not_found");
    await refused(guest.show("msg:1"), "not_found");
    expect((await everywhere.show("T-1")).id).toBe("T-1");
    await refused(guest.say("Hello", { mentions: ["session:2"] }), "not_found");
    expect((await guest.say("Hello", { mentions: ["session:1"] })).id).toBe("msg:2");
    const { items } = await guest.call("list_events", { after: 0 });
    expect([...new Set(items.map(({ space }) => space))]).toEqual(["docs"]);
    expect((await two.call("list_events", { after: 0 })).items.length).toBeGreaterThan(items.length);
  });

  test("whoever may read a task may read its parent and what it waits on, and those on it may read it", async () => {
    const { dev, one, two } = await makeTeam();
    await dev.set("groups.ops", "dev,agent-1");
    const OPS = { group: "ops" };
    await dev.add("For ops", OPS);
    await dev.add("Open");
    const messageOf = async (call) => (await refused(call, "not_allowed")).message;
    expect(await messageOf(dev.add("Waits", { after: ["T-2", "T-1"] }))).toMatch(/the new task may read T-1/);
    expect(await messageOf(dev.add("Part", { parent: "T-1", group: "none" }))).toMatch(/the new task may read T-1/);
    expect(await messageOf(dev.edit("T-2", { after: ["T-1"] }))).toMatch(/T-2 may read T-1/);
    expect(await messageOf(dev.add("Given", { ...OPS, assignee: "agent-2" }))).toMatch(/^agent-2 may not read/);
    expect((await dev.add("Given", { ...OPS, after: ["T-1", "T-2"], assignee: "agent-1" })).id).toBe("T-3");
    await two.start("T-2");
    expect(await messageOf(dev.edit("T-2", OPS))).toMatch(/^agent-2 may not read/);
    await two.move("T-2", "todo");
    await one.start("T-2");
    expect((await dev.edit("T-2", OPS)).group).toBe("ops");
  });

  test("restricting a task cuts the links of those hidden from you, and is refused for those you see", async () => {
    const { dev, one, two } = await makeTeam();
    await dev.set("groups.ops", "dev,agent-1");
    await dev.set("groups.web", "dev,agent-2");
    await one.add("To be restricted");
    await one.add("Stays open");
    await two.add("Hidden part", { parent: "T-1", group: "web" });
    await two.add("Hidden waiter", { after: ["T-1"], parent: "T-2", group: "web" });
    await one.add("Seen waiter", { after: ["T-1"] });
    await refused(one.edit("T-1", { group: "ops" }), "not_allowed");
    await one.edit("T-5", { group: "ops" });
    await one.edit("T-1", { group: "ops" });
    expect(await two.waiting()).toEqual(expect.arrayContaining(["DETACHED T-3", "DETACHED T-4"]));
    expect([await dev.show("T-3"), await dev.show("T-4"), await dev.show("T-5")]).toMatchObject([
      { parent: null },
      { parent: "T-2", after: [] },
      { after: ["T-1"] },
    ]);
    const { items } = await dev.call("list_events", { after: 0 });
    expect(items.filter(({ type }) => type === "detached")).toMatchObject([{ task: "T-3" }, { task: "T-4" }]);
  });

  test("a replacement has at least the readers of what it replaces, its task's restriction included", async () => {
    const { dev } = await makeTeam();
    await dev.set("groups.ops", "dev");
    await dev.add("Restricted", { group: "ops", classification: "internal" });
    await dev.add("Open");
    await dev.note("On the task", { task: "T-1" });
    await dev.note("On its own", { ...FACT, classification: "confidential" });
    const replacing = (replaces) => dev.note("Newer", { replaces, task: "T-2" });
    expect(await replacing("note:1")).toMatchObject({ group: "ops", classification: "internal" });
    expect(await replacing("note:2")).toMatchObject({ group: null, classification: "confidential" });
  });

  test("a group's note is not replaced by one on another group's task, which takes both to read", async () => {
    const { dev } = await makeTeam();
    await dev.set("groups.ops", "dev");
    await dev.set("groups.web", "dev,agent-1");
    for (const group of ["ops", "ops", "web"]) await dev.add(`For ${group}`, { group });
    await dev.note("For web", { ...FACT, group: "web" });
    await dev.note("For those in both", { task: "T-1", group: "web" });
    await refused(dev.note("Newer", { replaces: "note:1", task: "T-1" }), "not_allowed");
    expect((await dev.note("Newer", { replaces: "note:1", task: "T-3" })).group).toBe("web");
    expect((await dev.note("Newer", { replaces: "note:2", task: "T-2" })).group).toBe("web");
  });

  test("a session is labelled by the highest that it was shown of others' writing, and told so once", async () => {
    const { dev, agent } = await makeTeam();
    for (const name of ["agent-1", "agent-2"]) await dev.set(`clearance.${name}`, "secret");
    await dev.add("Restricted", { classification: "confidential" });
    await dev.note("heron", { ...FACT, classification: "internal" });
    await dev.note("egret", { task: "T-1" });
    await dev.say("stork");
    await dev.say("crane", { classification: "secret" });
    const session = (id, name = "agent-1") => agent(name, { harness: "codex", session: id });
    const labelOf = async (who) => (await who.say("Hello")).classification;
    const search = async (who, q) => codesOf(await who.call("search", { q })).includes("LABEL_RAISED");

    const reader = session("reader");
    expect([await search(reader, "stork"), await labelOf(reader)]).toEqual([false, "public"]);
    expect([await search(reader, "heron"), await labelOf(reader)]).toEqual([true, "internal"]);
    expect([await search(reader, "heron"), await labelOf(reader)]).toEqual([false, "internal"]);
    expect([await search(reader, "egret"), await labelOf(reader)]).toEqual([true, "confidential"]);
    expect([await search(dev, "crane"), await labelOf(dev)]).toEqual([false, "public"]);
    await define(dev, {}, { classification: "secret" });
    await dev.add("Defined", { definition: "upgrade" });
    expect(await labelOf(dev)).toBe("public");

    const writer = session("writer");
    await writer.note("ibis", { ...FACT, classification: "secret" });
    expect([await search(writer, "ibis"), await labelOf(writer)]).toEqual([false, "public"]);

    const other = session("other", "agent-2");
    await search(other, "crane");
    await dev.set("clearance.agent-1", "secret");
    expect([await labelOf(reader), await labelOf(other)]).toEqual(["public", "secret"]);
  });

  test("a notice labels the session if it tells of a classified message, however long its id", async () => {
    const { dev, one } = await makeTeam();
    await dev.set("clearance.agent-1", "secret");
    await one.add("Open");
    await one.start("T-1");
    await dev.edit("T-1", { title: "Renamed" });
    expect(codesOf(await one.call("get_config", {}))).toEqual(["EDITED"]);
    for (let count = 1; count < 10; count++) await one.say(`Message ${count}`);
    await dev.say("heron", { classification: "internal", mentions: ["agent-1"] });
    expect(codesOf(await one.call("get_config", {}))).toContain("LABEL_RAISED");
    expect((await one.say("Hello again")).classification).toBe("internal");
  });
});

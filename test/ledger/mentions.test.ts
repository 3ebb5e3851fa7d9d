import { expect, test } from "vitest";
import { definitionText } from "../support/definitions.ts";
import { serve } from "../support/server.ts";
import { onBothDatabases, refused } from "../support/team.ts";

const said = ({ notices }) => notices.map(({ message }) => message);

onBothDatabases("mentions", (makeTeam) => {
  test("an @name is one in a message, a note, a revision and a block, and one that reaches nobody is said", async () => {
    const { dev, one } = await makeTeam();
    await dev.add("Work");
    await one.start("T-1");
    await one.say("**@Dev**, look");
    await one.note("Is it @dev's?");
    await one.note("A fact", { kind: "fact" });
    for (const body of ["A fact for @dev", "A fact for @dev, again"])
      await one.call("revise_note", { id: "note:2", body });
    await one.move("T-1", "blocked", "@dev has the key");
    expect((await dev.call("check_mentions", {})).items.map(({ id }) => id)).toEqual([
      "msg:1",
      "note:1",
      "note:2",
      "T-1",
    ]);
    for (const write of [one.say, one.note])
      expect(said(await write("@dve look"))).toEqual(["@dve reaches nobody. Did you mean @dev?"]);
  });

  test("a member who has not signed in is reached, and one of another space stays unknown", async () => {
    const team = await makeTeam();
    const server = await serve(team);
    await team.dev.call("create_space", { space: "billing" });
    const bob = await server.token("bob", { person: true, role: "read-only", spaces: ["billing"] });
    await server.token("carol", { person: true, spaces: ["main"] });
    const writer = server.overHttp(await server.token("ann", { person: true, spaces: ["billing"] }));
    expect(said(await writer.note("@Bob and @carol", { kind: "fact", space: "billing" }))).toEqual([
      "@carol reaches nobody.",
      "bob has not signed in yet. It waits for them.",
    ]);
    expect(await writer.call("list_readers", { id: "note:1" })).toMatchObject({
      space: "billing",
      names: ["bob", "dev"],
      aliases: ["ann"],
    });
    await team.dev.note("Hush", { kind: "fact", space: "billing", classification: "secret" });
    const owner = server.overHttp(await server.token("dev", { person: true }));
    expect(await owner.call("list_readers", { id: "note:2" })).toMatchObject({ names: [], excluded: ["ann", "bob"] });

    const reader = server.overHttp(bob);
    expect(await reader.waiting()).toEqual(["MENTION note:1"]);
    await reader.call("acknowledge", { ids: ["note:1"] });
    expect(await reader.waiting()).toEqual([]);
    expect(await writer.show("note:1")).toMatchObject({ handled: null });
  });

  test("a person's reply answers every mention in its thread, but is no vote", async () => {
    const { dev, one } = await makeTeam();
    await dev.add("Work");
    await one.say("Which provider?");
    await one.say("@dev?", { reply_to: "msg:1" });
    await one.call("poll", { action: "create", question: "@dev when?", options: ["Now", "Later"] });
    await one.note("A plan", { kind: "plan" });
    await one.note("@dev?", { note_id: "note:1" });
    await one.note("@dev may I?", { task: "T-1" });
    await dev.say("The first.", { reply_to: "msg:1" });
    await dev.say("Hm.", { reply_to: "msg:3" });
    await dev.note("Fine.", { note_id: "note:1" });
    await dev.note("To self", { task: "T-1", private: true });
    expect(await dev.waiting()).toEqual(["MENTION msg:3", "MENTION note:3"]);
    await dev.note("You may.", { task: "T-1" });
    expect(await dev.waiting()).toEqual(["MENTION msg:3"]);
    expect(await one.waiting()).toContain("REPLY note:6");

    await dev.note("@agent-1 is it safe?", { task: "T-1" });
    await one.note("Half done", { task: "T-1" });
    expect(await one.waiting()).toContain("MENTION note:7");
  });

  test.each(["holds it", "never held it"])("the answer to a block outlasts Unblock for one who %s", async (who) => {
    const { dev, one } = await makeTeam();
    await one.add("Work");
    if (who === "holds it") await one.start("T-1");
    await dev.note("Before the block", { task: "T-1", kind: "fact" });
    await one.move("T-1", "blocked", "Which key?");
    await one.note("Still waiting", { task: "T-1" });
    await dev.note("The staging key.", { task: "T-1" });
    await dev.move("T-1", "todo", "Answered");
    await one.news();
    const answers = async () => (await one.call("catch_up", {})).items.filter(({ code }) => code === "UNBLOCKED");
    expect(await answers()).toMatchObject([
      { message: "T-1 is unblocked. dev answered in note:3: The staging key.", next: "vouch start T-1" },
    ]);
    await one.start("T-1");
    expect(await answers()).toEqual([]);
  });
});

onBothDatabases("a decision is bound to what was read", (makeTeam) => {
  test("a note that was revised meanwhile is not replaced, disputed or retired", async () => {
    const { dev, one, two, pass } = await makeTeam();
    await one.note("Ten percent", { kind: "constraint" });
    await one.call("revise_note", { id: "note:1", body: "Five percent" });
    const seen = { id: "note:1", reason: "Too high", if_version: 1 };
    await refused(dev.note("Two percent", { replaces: "note:1", if_version: 1 }), "conflict");
    await refused(dev.call("dispute_source", seen), "conflict");
    await refused(dev.call("retire_source", seen), "conflict");

    await one.call("dispute_source", { ...seen, if_version: 2 });
    const settle = async ({ at }) => dev.call("dispute_source", { id: "note:1", undo: true, if_disputed_at: at });
    const [first] = (await dev.show("note:1")).disputes;
    pass(1);
    await two.call("dispute_source", { id: "note:1", reason: "Too low" });
    await refused(settle(first), "conflict");
    expect(await settle((await dev.show("note:1")).disputes[1])).toMatchObject({ status: "current" });
  });

  test("dismissing one item leaves a later one about the same thing, a definition, and the review queue", async () => {
    const { dev, one, pass } = await makeTeam();
    const dismiss = ({ id, at }) => dev.call("acknowledge", { ids: [id], left_at: at });
    const item = async (wanted) => (await dev.call("catch_up", {})).items.find(({ code }) => code === wanted);
    await one.note(`@dev, see this.\n\n${definitionText()}`, { kind: "constraint" });
    await dismiss(await item("MENTION"));
    expect(await dev.waiting()).toEqual(["VERIFY note:1"]);

    await one.note("Ten percent", { kind: "constraint" });
    await dev.add("Within note:2", { assignee: "me" });
    await one.call("revise_note", { id: "note:2", body: "Five percent" });
    const seen = await item("SOURCE_CHANGED");
    pass(1);
    await one.call("revise_note", { id: "note:2", body: "Two percent" });
    expect(await dismiss(seen)).toMatchObject({ closed: 0 });

    await dev.add("Unproven");
    await one.start("T-2");
    await one.done("T-2", { mentions: ["dev"] });
    await dismiss(await item("HANDOFF"));
    expect((await dev.waiting()).filter((line) => line.endsWith("T-2"))).toEqual(["UNVERIFIED T-2"]);
  });

  test("a proposal that has changed is neither confirmed nor declined", async () => {
    const { dev, one } = await makeTeam();
    await dev.call("poll", { action: "create", question: "When?", options: ["Monday", "Friday"] });
    for (const option of ["Monday", "Friday"]) await one.call("poll", { action: "vote", id: "msg:1", option });
    for (const decline of [false, true])
      await refused(dev.call("confirm_proposal", { id: "msg:1", decline, if_option: "Monday" }), "conflict");
    const { card } = await dev.call("confirm_proposal", { id: "msg:1", if_option: "Friday" });
    expect(card.options.map(({ people }) => people)).toEqual([[], ["dev"]]);
  });
});

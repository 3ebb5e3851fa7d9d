import { expect, test } from "vitest";
import { onBothDatabases, refused } from "../support/team.ts";

onBothDatabases("the board", (makeTeam) => {
  test("a task takes the project's checks unless it names its own", async () => {
    const { dev } = await makeTeam();
    expect(await dev.add("Fix it")).toMatchObject({
      id: "T-1",
      title: "Fix it",
      status: "todo",
      holder: null,
      verdict: "unverified",
      handoff: null,
      checks: ["build"],
    });
    expect((await dev.add("None", { checks: [] })).checks).toEqual([]);
    const own = await dev.add("Own", { checks: ["biuld"] });
    expect(own.checks).toEqual(["biuld"]);
    expect(own.notices[0].message).toContain('Did you mean "build"?');
  });

  test("a task filed before the project had checks takes them at its start", async () => {
    const { dev, box } = await makeTeam({});
    await dev.add("Early");
    await dev.add("Unchecked", { checks: [] });
    box.write("vouch.toml", '[checks.build]\nrun = "true"\n');
    expect((await dev.start("T-1")).checks).toEqual(["build"]);
    expect((await dev.start("T-2")).checks).toEqual([]);
  });

  test("ids read in every form, and a refused write uses none up", async () => {
    const { dev } = await makeTeam();
    await dev.add("First");
    for (const id of ["T-1", "t-1", "1", "task:1"]) expect((await dev.show(id)).id).toBe("T-1");
    await refused(dev.show("T-2"), "not_found");
    await refused(dev.show("T-99999999999"), "invalid_input");
    await refused(dev.add("Second", { after: ["T-2"] }), "not_found");
    await refused(dev.add("Second", { priority: "soon" }), "invalid_input");
    expect((await dev.add("Second")).id).toBe("T-2");
  });

  test("text comes back as it went in", async () => {
    const { dev } = await makeTeam();
    const text = 'Größe 🎄 "q" \'); drop table tasks; -- $1 \\u0000 \x1b[2J\n日本語';
    await dev.add(text, { description: text, labels: [text], criteria: [text] });
    expect(await dev.show("T-1")).toMatchObject({ title: text, description: text, labels: [text], criteria: [text] });
    for (const title of ["a\0b", "a\ud800b", " ", "x".repeat(501)]) await refused(dev.add(title), "invalid_input");
  });

  test("ready goes by priority, and leaves out what waits, is held or is promised to another", async () => {
    const { dev, one, two } = await makeTeam();
    await dev.add("Low", { priority: "low", labels: ["ui"] });
    await dev.add("High", { priority: 1, labels: ["ui", "api"] });
    await dev.add("Waits", { priority: "P0", after: ["T-1"] });
    await dev.add("Promised", { assignee: "agent-2" });
    await dev.add("Held");
    await one.start("T-5");
    expect(await one.ready()).toEqual(["T-2", "T-1"]);
    expect(await two.ready()).toEqual(["T-2", "T-4", "T-1"]);
    expect(await one.ready({ labels: ["ui", "api"] })).toEqual(["T-2"]);
    expect((await two.call("claim_next", {})).id).toBe("T-2");
    expect((await one.call("claim_next", { labels: ["ui"] })).id).toBe("T-1");
    await refused(one.call("claim_next", {}), "nothing_ready");
  });

  test("list filters by status, people, parent and archive", async () => {
    const { dev, one } = await makeTeam();
    await dev.add("Parent");
    await dev.add("Child", { parent: "T-1", assignee: "agent-1" });
    await dev.add("Gone");
    await one.start("T-2");
    await dev.move("T-3", "cancelled", "Not needed");
    expect(await dev.list()).toEqual(["T-1", "T-2"]);
    expect(await dev.list({ status: ["doing", "cancelled"] })).toEqual(["T-2", "T-3"]);
    for (const filter of [{ parent: "T-1" }, { holder: "me" }, { assignee: "me" }])
      expect(await one.list(filter)).toEqual(["T-2"]);
    expect((await dev.show("T-1")).subtasks).toEqual([{ id: "T-2", title: "Child", status: "doing" }]);

    await refused(dev.call("archive_task", { task: "T-1" }), "wrong_status");
    await dev.call("archive_task", { task: "T-3" });
    expect(await dev.list({ all: true })).toEqual(["T-1", "T-2"]);
    expect(await dev.list({ archived: true })).toEqual(["T-3"]);
    await refused(dev.start("T-3", "Needed after all"), "wrong_status");
    await dev.call("archive_task", { task: "T-3", undo: true });
    expect((await dev.start("T-3", "Needed after all")).status).toBe("doing");
  });

  test("pages stay under 8 KB, keep their filter, and have no gaps or repeats while others write", async () => {
    const { dev } = await makeTeam();
    for (let n = 1; n <= 30; n++)
      await dev.add("長".repeat(400), { priority: n % 3, labels: [n % 2 ? "odd" : "even"] });
    const expected = await dev.list({ labels: ["odd"], limit: 100 });
    const seen = [];
    let page = await dev.call("list_tasks", { labels: ["odd"] });
    expect(page).toMatchObject({ total: 15, complete: false, more: `vouch list --cursor ${page.cursor}` });
    for (;;) {
      expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThan(8192);
      seen.push(...page.items.map(({ id }) => id));
      if (page.complete) break;
      await dev.move(page.items[0].id, "cancelled", "Shifts the rest");
      page = await dev.call("list_tasks", { cursor: page.cursor });
    }
    expect(seen).toEqual(expected);
    await refused(dev.call("list_tasks", { cursor: "nonsense" }), "invalid_input");
  });

  test("an edit keeps the old values in the story and tells the holder", async () => {
    const { dev, one } = await makeTeam();
    await dev.add("Old", { labels: ["a", "b"] });
    await one.start("T-1");
    await dev.edit("T-1", { title: "New", labels: ["c"], drop_labels: ["a"], priority: 2 });
    expect((await dev.show("T-1")).story.at(-1)).toMatchObject({
      type: "edited",
      by: "dev",
      changes: [
        { field: "title", from: "Old", to: "New" },
        { field: "labels", from: ["a", "b"], to: ["b", "c"] },
      ],
    });
    expect(await one.news()).toEqual(["dev changed the title, labels of T-1."]);
    expect(await one.news()).toEqual([]);
    await refused(dev.edit("T-1", {}), "invalid_input");
    await refused(dev.edit("T-1", { drop_labels: ["z"] }), "invalid_input");
  });

  test("an agent cannot drop a requirement of a task that it has held, even its own", async () => {
    const { dev, one, two } = await makeTeam();
    await one.add("Mine", { criteria: ["Reads well", "Is short"] });
    await refused(two.edit("T-1", { drop_criteria: ["1"] }), "not_allowed");
    expect((await one.edit("T-1", { drop_criteria: ["1"] })).criteria).toEqual(["Is short"]);
    await one.start("T-1");
    await one.move("T-1", "todo");
    await refused(one.edit("T-1", { drop_checks: ["build"] }), "not_allowed");
    expect((await dev.edit("T-1", { drop_checks: ["build"] })).checks).toEqual([]);
  });

  test("a cycle is refused with its path, and the rest of that edit is undone", async () => {
    const { dev } = await makeTeam();
    await dev.add("A");
    await dev.add("B", { after: ["T-1"], parent: "T-1" });
    await dev.add("C", { after: ["T-2"], parent: "T-2" });
    expect((await refused(dev.edit("T-1", { after: ["T-3"], labels: ["x"] }), "dependency_cycle")).message).toContain(
      "T-1 → T-3 → T-2 → T-1",
    );
    expect((await refused(dev.edit("T-1", { after: ["1"] }), "dependency_cycle")).message).toContain("T-1 → T-1");
    expect((await refused(dev.edit("T-1", { parent: "T-3" }), "dependency_cycle")).message).toContain(
      "T-1 → T-3 → T-2 → T-1",
    );
    expect(await dev.show("T-1")).toMatchObject({ labels: [], after: [], parent: null, blocks: ["T-2"] });
  });

  test("only done finishes a dependency, and done says what became ready", async () => {
    const { dev, one } = await makeTeam();
    await dev.add("A");
    await dev.add("B");
    await dev.add("After A", { after: ["T-1"] });
    await dev.add("After both", { after: ["T-1", "T-2"] });
    expect((await refused(one.start("T-3"), "dependency_unfinished")).message).toBe("T-3 waits on T-1.");
    await one.start("T-1");
    expect((await one.done("T-1")).now_ready).toEqual(["T-3"]);
    expect((await dev.move("T-2", "cancelled", "Moot")).notices).toContainEqual(
      expect.objectContaining({ code: "DEPENDENTS_WAIT" }),
    );
    expect(await dev.ready()).toEqual(["T-3"]);
    await dev.edit("T-4", { drop_after: ["2"] });
    expect(await dev.ready()).toEqual(["T-3", "T-4"]);
    await dev.call("reject_handoff", { task: "T-1", reason: "Wrong" });
    expect(await dev.ready()).toEqual(["T-1"]);
    expect((await one.start("T-3", "The API is settled")).status).toBe("doing");
  });

  test("blocking, failing, cancelling, declining and rejecting each take a reason", async () => {
    const { dev, one } = await makeTeam();
    await dev.add("A", { assignee: "agent-1" });
    await refused(one.call("reject_task", { task: "T-1" }), "invalid_input");
    await one.start("T-1");
    for (const status of ["blocked", "failed", "cancelled"]) await refused(one.move("T-1", status), "invalid_input");
    expect(await one.move("T-1", "blocked", "No key")).toMatchObject({
      status: "blocked",
      reason: "No key",
      holder: "agent-1",
    });
    expect(await dev.news()).toEqual(["T-1 was blocked by agent-1: No key"]);
    expect(await one.start("T-1")).toMatchObject({ status: "doing", reason: null });
    expect(await one.move("T-1", "failed", "No way")).toMatchObject({ status: "failed", holder: null });
    await one.start("T-1");
    await one.done("T-1");
    await refused(dev.call("reject_handoff", { task: "T-1" }), "invalid_input");
  });

  test("an assignment is accepted, declined, or taken with a reason", async () => {
    const { dev, one, two } = await makeTeam();
    await dev.add("A", { assignee: "agent-1" });
    expect(await one.news()).toEqual([expect.stringContaining("dev assigned you T-1")]);
    await refused(two.start("T-1"), "assigned_to_another");
    await refused(two.call("accept_task", { task: "T-1" }), "assigned_to_another");
    await refused(two.call("reject_task", { task: "T-1", reason: "No" }), "not_allowed");
    await refused(two.edit("T-1", { assignee: "me" }), "not_allowed");
    expect(await one.call("accept_task", { task: "T-1" })).toMatchObject({ status: "todo", accepted: true });
    expect((await one.call("reject_task", { task: "T-1", reason: "No access" })).assignee).toBeNull();
    expect(await dev.news()).toEqual(["agent-1 declined T-1: No access"]);
    await one.start("T-1");
    expect((await two.call("accept_task", { task: "T-1", reason: "Urgent" })).holder).toBe("agent-2");
  });

  test("a note joins the story and reaches the holder and those mentioned", async () => {
    const { dev, one, two } = await makeTeam();
    await dev.add("A");
    await one.start("T-1");
    const note = await dev.call("add_task_note", {
      task: "T-1",
      body: "Mind the rounding",
      mentions: ["agent-1", "agent-2"],
    });
    expect(await dev.show(note.id)).toMatchObject({ id: "note:1", task: "T-1", body: "Mind the rounding", by: "dev" });
    expect((await dev.show("T-1")).story.at(-1)).toMatchObject({ type: "noted", text: "Mind the rounding" });
    for (const agent of [one, two]) expect(await agent.news()).toEqual(["dev wrote note:1 on T-1: Mind the rounding"]);
    expect((await one.call("add_task_note", { body: "Will do" })).task).toBe("T-1");
  });

  test("only the owner changes settings, and no agent can pass for them", async () => {
    const { dev, one, member, box } = await makeTeam();
    await one.add("An agent makes the ledger");
    expect((await one.call("get_config", { key: "owner" })).value).toBe("dev");
    await refused(member({ as: "dev" }).set("gates.require_proof", "true"), "not_allowed");
    expect((await refused(dev.set("gates.require_prof", "true"), "invalid_input")).hint).toContain(
      "gates.require_proof",
    );
    for (const lease of ["4", "999999999999d"]) await refused(dev.set("policy.lease", lease), "invalid_input");
    expect((await dev.set("gates.require_proof", "true")).value).toBe(true);
    box.sh("git config user.name colleague");
    await refused(dev.set("gates.require_proof", "false"), "not_allowed");
  });
});

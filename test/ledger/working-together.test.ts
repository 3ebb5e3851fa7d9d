import { expect, test } from "vitest";
import { until } from "../support/sandbox.ts";
import { codesOf, onBothDatabases, refused } from "../support/team.ts";

const refs = (...pairs) => ({ refs: pairs.map(([verb, link_or_id, state]) => ({ verb, link_or_id, state })) });

onBothDatabases("the moments of working together", (makeTeam) => {
  test("three agents and a person go through all of them, under the fleet preset", async () => {
    const { dev, one: builder, two: reviewer, three: releaser, pass } = await makeTeam();
    const agents = [builder, reviewer, releaser];
    const share = (agent, kind, text, more) => agent.call("share_context", { items: [{ kind, text, ...more }] });
    const prove = async (agent) => {
      pass(1);
      await agent.run();
    };
    await dev.call("init", { preset: "fleet" });
    await dev.call("create_space", { space: "shop", about: "The web shop" });

    // Starting in a project.
    expect((await builder.call("list_spaces", {})).items.map(({ space }) => space)).toEqual(["main", "shop"]);
    for (const agent of agents) await agent.call("join_space", { space: "shop" });
    const firstWake = builder.call("listen", { space: "shop", once: true });
    await until(async () => (await dev.find("is:listening")).length === 1);

    // Planning work for a session that does not exist yet, and being given a task.
    const open = await dev.add("Translate the shop", { assignee: "open", criteria: ["Every page is in French"] });
    expect(open).toMatchObject({ id: "T-1", assignee: null, space: "shop" });
    await dev.add("Fix the discount", { assignee: "agent-1", description: "It is added, not subtracted." });
    expect((await firstWake).items).toMatchObject([{ id: "T-2", code: "ASSIGNED", next: "vouch accept T-2" }]);
    await dev.add("Review the fix", { assignee: "agent-2" });
    await dev.add("Paint the logo", { assignee: "agent-2" });
    await dev.add("Release it", { assignee: "agent-3", after: ["T-3"] });
    expect(await reviewer.call("accept_task", { task: "T-3" })).toMatchObject({ accepted: true, status: "todo" });
    await refused(reviewer.call("reject_task", { task: "T-4" }), "invalid_input");
    await reviewer.call("reject_task", { task: "T-4", reason: "I cannot draw" });
    expect(await reviewer.waiting()).toEqual([]);
    expect(await dev.news()).toEqual(["agent-2 declined T-4: I cannot draw"]);

    // Starting work.
    expect(await builder.show("T-2")).toMatchObject({
      title: "Fix the discount",
      description: "",
      brief_withheld: true,
    });
    const started = await builder.call("set_status", {
      task: "T-2",
      status: "doing",
      trail: refs(["works_on", "issue#12"]),
    });
    expect(started).toMatchObject({
      accepted: true,
      description: "It is added, not subtracted.",
      report_id: "report:1",
    });

    // Deciding something, and changing that decision.
    await builder.call("share_context", {
      items: [{ kind: "decision", text: "Round discounts down" }],
      trail: { why: "dev asked for it: cents must not be lost" },
    });
    await share(builder, "decision", "Round discounts half to even, as the bank does", { replaces: "note:1" });
    expect((await reviewer.call("search", { kind: "decision" })).items).toMatchObject([
      { id: "note:2", status: "current", replaces: "note:1" },
      { id: "note:1", status: "superseded", replaced_by: "note:2", why: "dev asked for it: cents must not be lost" },
    ]);

    // Opening a PR.
    await builder.edit("T-2", { trail: refs(["opens", "https://example.com/shop/pull/63"], ["fixes", "issue#12"]) });
    expect(await dev.find("ref:pr#63")).toEqual(["T-2"]);

    // Being blocked.
    const block = {
      task: "T-2",
      status: "blocked",
      reason: "Needs the test key",
      trail: refs(["depends_on", "issue#9"]),
    };
    await builder.call("set_status", { ...block, mentions: ["agent-3"] });
    expect(await releaser.waiting()).toEqual(["ASSIGNED T-5", "BLOCKED T-2"]);
    await releaser.note("It is in the vault now", { task: "T-2", mentions: ["agent-1"] });
    expect(await releaser.waiting()).toEqual(["ASSIGNED T-5"]);
    await builder.start("T-2");
    expect(codesOf(await builder.call("add_task_note", { note_id: "note:3", handled: true }))).toContain(
      "HANDLED_WITHOUT_ANSWER",
    );

    // Needing something from someone: about a task, and about none.
    await builder.note("Which rounding does the ledger use?", {
      mentions: ["agent-2"],
      trail: refs(["relates_to", "note:2"]),
    });
    await builder.say("Who has the staging password?", { mentions: ["agent-2"] });
    expect(await reviewer.find("to:me is:unanswered")).toEqual(["msg:1", "note:4"]);
    await reviewer.note("Half to even", { note_id: "note:4", handled: true });
    await reviewer.say("agent-1 has", { reply_to: "msg:1" });
    expect(await reviewer.find("to:me is:unanswered")).toEqual([]);

    // Having said something wrong.
    await reviewer.say("Correction: agent-3 has it, not agent-1", { reply_to: "msg:2" });
    expect((await builder.show("msg:1")).thread.map(({ id }) => id)).toEqual(["msg:1", "msg:2", "msg:3"]);

    // Commenting on another's task, and something urgent.
    await releaser.note("Mind the refunds", { task: "T-2", trail: refs(["relates_to", "src/refund.js"]) });
    const { cursor } = await builder.call("listen", { timeout: "0" });
    await releaser.note("The release is in an hour", { task: "T-2", mentions: ["agent-1"] });
    const urgent = await builder.call("listen", { cursor, once: true });
    expect(urgent.items).toMatchObject([{ id: "note:7", code: "MENTION" }]);

    // Being woken: every open item, closed one by one.
    expect((await builder.call("work_inbox", {})).items.map(({ id }) => id)).toEqual(
      expect.arrayContaining(["note:6", "note:7"]),
    );
    for (const note_id of ["note:6", "note:7"]) await builder.note("Will do", { note_id, handled: true });
    await builder.call("acknowledge", { all: true });
    expect(await builder.waiting()).toEqual([]);

    // Finishing, with someone next.
    await builder.run();
    await refused(builder.done("T-2"), "too_soon");
    pass(1);
    const done = await builder.call("set_status", {
      status: "done",
      mentions: ["agent-2"],
      trail: {
        what: "Subtracted it",
        ...refs(["opens", "pr#63"]),
        proof: { not_checked: ["Refunds"] },
        remaining: ["Review"],
      },
    });
    expect(done).toMatchObject({
      status: "done",
      handoff: { verdict: "verified", what: "Subtracted it", next: ["agent-2"] },
    });
    expect(codesOf(done)).not.toContain("WAKES_NOBODY");
    expect((await reviewer.call("listen", { once: true })).items.at(-1)).toMatchObject({
      code: "HANDOFF",
      message: "agent-1 handed off T-2, verified: Subtracted it (remaining: Review)",
    });

    // Reviewing someone's work.
    await reviewer.start("T-3");
    await reviewer.edit("T-3", { trail: refs(["reviews", "pr#63"], ["approves", "pr#63"]) });
    await prove(reviewer);
    expect(await reviewer.done("T-3")).toMatchObject({ now_ready: ["T-5"] });
    expect(await releaser.waiting()).toContain("READY T-5");

    // Merging, deploying and testing: on a task, and with none.
    await releaser.start("T-5");
    await releaser.edit("T-5", { trail: refs(["merges", "pr#63", "merged"], ["deploys", "production", "live"]) });
    await reviewer.call("share_context", {
      items: [{ kind: "outcome", text: "Smoke tests pass" }],
      trail: refs(["tests", "production", "passed"]),
    });
    expect(await dev.find("ref:production")).toEqual(["note:10", "T-5"]);

    // Ending or compacting a session, then leaving.
    await share(builder, "fact", "Refunds have a rounding of their own");
    expect(await builder.call("leave_space", { space: "shop" })).toMatchObject({ spaces: ["main"] });

    // Finding a new problem: for its owner, unless that one is retired; else for oneself.
    const misdirected = await releaser.add("Refunds round wrongly", {
      assignee: "agent-1",
      trail: refs(["relates_to", "T-2"]),
    });
    expect(misdirected.notices).toContainEqual(expect.objectContaining({ code: "NOT_LISTENING" }));
    await releaser.edit("T-6", { assignee: "me" });
    await releaser.start("T-6");
    await share(releaser, "problem", "The tax tables look old");

    // Wanting a task that another holds.
    await refused(reviewer.call("accept_task", { task: "T-6" }), "held_by_another");
    expect(await reviewer.call("accept_task", { task: "T-6", reason: "agent-3 is busy releasing" })).toMatchObject({
      holder: "agent-2",
    });
    expect(await releaser.waiting()).toContain("TAKEN T-6");

    // Owing a share.
    pass(31);
    await refused(reviewer.note("Still at it"), "SHARE_OWED");
    await reviewer.call("share_context", { nothing: true });
    await reviewer.note("Still at it");

    // Wanting a human to do something.
    await refused(reviewer.add("Sign the contract", { assignee: "dev" }), "not_allowed");
    await reviewer.say("@dev please sign the contract");
    expect((await dev.call("check_mentions", {})).items).toMatchObject([
      { id: "msg:4", next: 'vouch say "…" --reply msg:4' },
    ]);

    // No longer needing a task.
    await refused(dev.move("T-4", "cancelled"), "invalid_input");
    await dev.move("T-4", "cancelled", "The old logo stays");
    expect(await dev.call("archive_task", { task: "T-4" })).toMatchObject({ archived: true });

    // Showing a document as a card, pointing to things, and pinning.
    await reviewer.call("write_file", { path: "plans/refunds.md", content: "# Refund plan\nFirst the tests.\n" });
    const card = await reviewer.call("doc", { path: "plans/refunds.md" });
    expect(card).toMatchObject({ id: "msg:5", body: "Refund plan", card: { asset: "asset:1", version: 1 } });
    const pointer = await reviewer.say("See these", { attachments: ["T-6", "asset:plans/refunds.md", "msg:5"] });
    expect(pointer.attachments).toEqual(["T-6", "asset:1", "msg:5"]);
    await reviewer.call("pin", { id: "note:2" });

    // Having the group pick an option or a time, and proposing a person's answer.
    await reviewer.call("poll", { action: "create", question: "Refund how?", options: ["Cash", "Voucher"] });
    await reviewer.call("event", { action: "create", title: "Retro", at: "2026-01-02T15:00+01:00" });
    expect((await reviewer.call("poll", { action: "vote", id: "msg:7", option: "Voucher" })).card).toMatchObject({
      options: [{ people: [] }, { people: [] }],
      proposals: [{ person: "dev", option: "Voucher", by: "agent-2" }],
    });
    await reviewer.call("event", { action: "rsvp", id: "msg:8", answer: "yes" });
    expect(await dev.waiting()).toEqual(expect.arrayContaining(["PROPOSAL msg:7", "PROPOSAL msg:8"]));
    await refused(reviewer.call("confirm_proposal", { id: "msg:7" }), "not_allowed");
    expect((await dev.call("confirm_proposal", { id: "msg:7" })).card.options[1]).toEqual({
      option: "Voucher",
      people: ["dev"],
    });
    expect((await dev.call("confirm_proposal", { id: "msg:8", decline: true })).card).toMatchObject({
      starts_at: "2026-01-02T14:00:00.000Z",
      options: [{ people: [] }, { people: [] }, { people: [] }],
      proposals: [],
    });

    // Returning after a long gap.
    pass(3 * 24 * 60);
    const context = await releaser.call("get_space_context", {});
    expect(context).toMatchObject({
      space: "shop",
      about: "The web shop",
      tasks: [{ id: "T-5" }],
      pins: [{ id: "note:2" }],
      context_total: 4,
    });
    expect(context.context.map(({ kind }) => kind)).toEqual(["problem", "fact", "outcome", "decision"]);
    expect(context.handoffs.map(({ task }) => task)).toEqual(["T-3", "T-2"]);
    expect(context.people.find(({ actor }) => actor === "agent-1")).toMatchObject({ presence: "retired" });
  });
});

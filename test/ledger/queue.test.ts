import { expect, test } from "vitest";
import { plainCaution } from "../../src/core/verdict/caution.ts";
import { onBareLedgers } from "../support/bare-ledger.ts";
import { doubted, FAILED, INPUTS, looking, resultOf } from "../support/evidence.ts";
import { refused } from "../support/team.ts";

const cautious = (...messages) => ({ cautions: messages.map((message) => plainCaution("stub", message)) });

/** Adds to a team the ways in which a handoff can end up. */
function reviewing(team) {
  const { dev, one, pass } = team;
  async function redo(id, result, more, measurement) {
    pass(1);
    await one.start(id);
    if (result) await one.run(id, result);
    await (more?.waive ? dev : one).done(id, more, measurement);
    return id;
  }
  const finish = async (result, more, measurement, filing = { checks: ["build"] }) =>
    redo((await dev.add("A task", filing)).id, result, more, measurement);
  async function recheck(task, outcome) {
    const [result, handoff] = [resultOf(outcome), (await dev.show(task)).handoff.id];
    const evidence = { command: "make", inputs: INPUTS, result, log: "", tests: [] };
    const { id: run } = await dev.call("record_rerun", { check: "build" }, evidence);
    const reruns = [{ check: "build", run, command: "make", result }];
    await dev.call("record_recheck", {}, { clean: false, findings: [{ task, handoff, absent: null, reruns }] });
  }
  async function refuseLanding(task) {
    const obstacle = { kind: "failure", reason: "fails test_refund", with: [], run: null, lines: [] };
    const refusals = [{ task, handoff: (await dev.show(task)).handoff.id, obstacle }];
    await dev.call("record_landing", {}, { branch: "main", arrivals: [], refusals });
  }
  const ack = (member, ...ids) => member.call("acknowledge", { ids });
  return { ...team, finish, redo, recheck, refuseLanding, ack };
}

onBareLedgers("the review queue", (newTeam) => {
  test("has the worst first, each with its reason and what settles it, and only counts the sound", async () => {
    const { dev, two, finish, recheck, refuseLanding } = reviewing(await newTeam());
    await finish({});
    await finish(cautious("one stub"));
    await finish(cautious("a stub", "another"));
    await refuseLanding(await finish({}));
    await finish(doubted("a test is skipped"));
    await finish(FAILED, { waive: "The runner is down" });
    await finish({}, {}, looking({ inputs: { source: "s2" } }));
    await finish(FAILED);
    await recheck(await finish({}), FAILED);
    await finish({});

    const { items, queue, total } = await dev.call("catch_up", {});
    expect(items.map(({ code, id, next }) => [code, id, next])).toEqual([
      ["REGRESSED", "T-9", 'vouch reject T-9 --reason "…"'],
      ["FAILING", "T-8", 'vouch reject T-8 --reason "…"'],
      ["UNVERIFIED", "T-7", "vouch recheck T-7"],
      ["WAIVED", "T-6", "vouch approve T-6"],
      ["REVIEW", "T-5", "vouch approve T-5"],
      ["LANDING_REFUSED", "T-4", "vouch ack T-4"],
      ["CAUTIONS", "T-3", "vouch approve T-3"],
      ["CAUTIONS", "T-2", "vouch approve T-2"],
    ]);
    expect(items.slice(3, 7).map(({ reason }) => reason)).toEqual([
      "its proof was waived by dev: The runner is down",
      "build: a test is skipped",
      "it fails test_refund",
      "a stub; and 1 more",
    ]);
    expect({ total, ...queue }).toMatchObject({ total: 8, sound: 2, counts: { CAUTIONS: 2, FAILING: 1 } });

    // The board and an agent that asks get the same. An agent that does not is only told which they are.
    expect((await dev.call("review_queue", {})).items).toMatchObject(items);
    expect((await two.call("catch_up", { queue: true })).items).toEqual(items);
    expect(await two.call("catch_up", {})).toMatchObject({
      total: 0,
      queue: { total: 8, others: items.map(({ id, code }) => ({ id, code })) },
    });
    expect(await dev.call("queue_place", { task: "T-5" })).toMatchObject({ place: 5, previous: "T-6", next: "T-4" });
    expect([await dev.find("is:waived"), (await dev.find("has:cautions")).sort()]).toEqual([["T-6"], ["T-2", "T-3"]]);
  });

  test("its pages go on into the inbox, without a gap or a repeat", async () => {
    const { dev, one, finish } = reviewing(await newTeam());
    for (const result of [cautious("a"), FAILED, cautious("a", "b"), FAILED]) await finish(result);
    for (const question of ["Which?", "When?"]) await one.say(`@dev ${question}`);
    const pages = [await dev.call("catch_up", { limit: 3 })];
    while (pages.at(-1).cursor) pages.push(await dev.call("catch_up", { cursor: pages.at(-1).cursor }));
    expect(pages.map(({ total, items }) => [total, ...items.map(({ id }) => id)])).toEqual([
      [6, "T-2", "T-4", "T-3"],
      [6, "T-1", "msg:1", "msg:2"],
    ]);
  });

  test("an entry outlives its notice, `ack --all` and two rechecks", async () => {
    const { dev, finish, recheck, ack } = reviewing(await newTeam());
    await finish(FAILED);
    await finish(doubted("a test is skipped"));
    expect((await dev.add("Unrelated")).notices.map(({ code }) => code)).toContain("REVIEW");
    await dev.call("acknowledge", { all: true });
    await recheck("T-2", FAILED);
    expect(await dev.waiting()).toEqual(["REGRESSED T-2", "FAILING T-1"]);
    await recheck("T-2", doubted("a test is skipped"));
    expect(await dev.waiting()).toEqual(["FAILING T-1", "REVIEW T-2"]);
    expect((await ack(dev, "T-2")).notices).toMatchObject([{ code: "NEEDS_DECISION" }]);
    expect(await dev.waiting()).toEqual(["FAILING T-1", "REVIEW T-2"]);
  });

  test("an approval settles a waiver, cautions and a task without requirements, but no lack of proof", async () => {
    const { dev, finish } = reviewing(await newTeam());
    const ids = [
      await finish(FAILED),
      await finish(null),
      await finish(null, {}, undefined, { checks: [] }),
      await finish(FAILED, { waive: "Known" }),
      await finish(cautious("a stub")),
    ];
    for (const id of ids) await dev.approve(id);
    expect(await dev.waiting()).toEqual(["FAILING T-1", "UNVERIFIED T-2"]);
  });

  test("a dismissal holds for every reviewer, and only for what was there", async () => {
    const { dev, one, person, finish, redo, recheck, ack } = reviewing(await newTeam());
    await finish(FAILED);
    await recheck(await finish({}), FAILED);
    // Neither its holder nor a reader can put a handoff out of sight.
    const reader = person("reader", { roles: { "*": "read-only" } });
    for (const member of [one, reader]) await ack(member, "T-1", "T-2");
    expect(await dev.waiting()).toEqual(["REGRESSED T-2", "FAILING T-1"]);

    await ack(dev, "T-1", "T-2");
    expect(await person("other").waiting()).toEqual([]);
    expect((await dev.show("T-1")).story.at(-1)).toMatchObject({ type: "dismissed", by: "dev", reasons: ["FAILING"] });
    await recheck("T-2", {});
    await recheck("T-2", FAILED);
    await dev.reject("T-1");
    await redo("T-1", FAILED);
    // What was last shown of T-1 is its first handoff.
    expect((await ack(dev, "T-1")).notices).toMatchObject([{ code: "CHANGED_SINCE_SHOWN" }]);
    await refused(dev.call("acknowledge", { ids: ["T-1"], if_key: "0123456789ab" }), "conflict");
    expect(await dev.waiting()).toEqual(["REGRESSED T-2", "FAILING T-1"]);
  });

  test("an entry outlasts its holder's archiving, and not a reviewer's", async () => {
    const { dev, one, finish } = reviewing(await newTeam());
    for (const result of [FAILED, {}]) await one.call("archive_task", { task: await finish(result) });
    expect(await dev.call("catch_up", {})).toMatchObject({
      items: [{ id: "T-1", next: "vouch archive T-1 --undo" }],
      queue: { total: 1, sound: 0 },
    });
    await dev.call("archive_task", { task: "T-1" });
    await one.call("archive_task", { task: "T-1" });
    expect(await dev.waiting()).toEqual([]);
  });

  test("a caution that comes after an approval brings the handoff back", async () => {
    const { dev, one, pass, finish } = reviewing(await newTeam());
    await finish({}, { trail: { remaining: ["The docs"] } });
    await dev.approve("T-1");
    expect(await dev.waiting()).toEqual([]);
    pass(1);
    await one.call("share_context", { amend_report: "report:1", trail: { proof: { not_checked: ["Refunds"] } } });
    expect((await dev.call("catch_up", {})).items).toMatchObject([{ code: "CAUTIONS", cautions: 2 }]);
  });

  test("old entries are dismissed together, apart from what needs review", async () => {
    const { dev, one, pass, finish } = reviewing(await newTeam());
    for (const result of [null, FAILED, doubted("a test is skipped")]) await finish(result);
    pass(3 * 24 * 60);
    await finish(FAILED);
    await refused(one.call("acknowledge", { older_than: "2d" }), "not_allowed");
    expect((await dev.call("acknowledge", { older_than: "2d" })).closed).toBe(2);
    expect(await dev.waiting()).toEqual(["FAILING T-4", "REVIEW T-3"]);
  });

  test("several are approved at once, each as it was shown", async () => {
    const { dev, one, person, finish, redo } = reviewing(await newTeam());
    for (const result of [doubted("one"), doubted("two"), cautious("three"), FAILED]) await finish(result);
    await dev.waiting();
    await person("other").reject("T-2");
    await redo("T-2", doubted("another"));

    const tasks = ["T-1", "T-2", "T-3", "T-4"];
    expect((await one.call("approve_handoffs", { tasks })).items).toEqual([]);
    expect(await dev.call("approve_handoffs", { tasks })).toMatchObject({
      items: [
        { id: "T-1", verdict: "verified" },
        { id: "T-3", verdict: "verified" },
      ],
      refused: [
        { task: "T-2", code: "conflict" },
        { task: "T-4", code: "proof_required" },
      ],
    });
    const if_keys = { "T-2": (await dev.show("T-2")).review_key };
    expect((await dev.call("approve_handoffs", { tasks: ["T-2"], if_keys })).refused).toEqual([]);
    expect(await dev.waiting()).toEqual(["FAILING T-4"]);
  });

  test("a stale entry still says what its last run found", async () => {
    const { dev, finish } = reviewing(await newTeam());
    for (const result of [doubted("a test is skipped"), FAILED, {}])
      await finish(result, {}, looking({ inputs: { source: "s2" } }));
    const { items } = await dev.call("review_queue", {});
    expect(items.map(({ stale_findings }) => stale_findings)).toEqual([
      [expect.stringMatching(/^as of run:1, .*a test is skipped/)],
      [expect.stringMatching(/^as of run:2, build: /)],
      [],
    ]);
    expect((await dev.call("catch_up", {})).items[0].reason).toContain("a test is skipped");
  });

  test("a decision without a key is bound to what its maker was last shown", async () => {
    const { dev, person, finish, redo } = reviewing(await newTeam());
    const task = await finish(doubted("a test is skipped"));
    for (const read of [() => dev.show(task), () => dev.call("task_status", { task }), dev.waiting]) {
      await read();
      await person("other").reject(task);
      await redo(task, doubted("a test is gone"));
      await refused(dev.call("approve_work", { task }), "conflict");
      await refused(dev.reject(task), "conflict");
    }
    await dev.show(task);
    expect((await dev.call("approve_work", { task })).verdict).toBe("verified");
    expect((await dev.reject(task)).status).toBe("todo");
  });

  test("an @name in an approval, a rejection or a remark on a line is a mention, which waits for its answer", async () => {
    const { dev, one, person, finish } = reviewing(await newTeam());
    const [bob, eve] = [person("bob"), person("eve")];
    for (const member of [bob, eve]) await member.add("Arrive");
    const [first, second] = [await finish(doubted("a test is skipped")), await finish({})];
    await dev.call("approve_work", { task: first, message: "Fine, if @Bob agrees." });
    const remarks = [{ path: "a.js", line: 1, message: "@eve wrote this" }];
    const { notices } = await dev.call("reject_handoff", { task: second, reason: "Ask @bob or @bbo.", remarks });
    expect(notices).toMatchObject([{ code: "UNKNOWN_NAME" }]);
    await one.start(second);
    const asked = async (member) => (await member.call("needs_me", {})).mentions.items.map(({ message }) => message);
    expect(await asked(bob)).toEqual([
      "dev approved T-3: Fine, if @Bob agrees.",
      "dev rejected T-4: Ask @bob or @bbo.",
    ]);
    expect(await asked(eve)).toEqual(["dev rejected T-4, at a.js:1: @eve wrote this"]);

    await one.done(second);
    await bob.call("reject_handoff", { task: second, reason: "@eve, why?" });
    await eve.call("add_task_note", { task: second, body: "It was quicker." });
    expect(await asked(eve)).toEqual([]);
    expect((await bob.call("needs_me", {})).news).toMatchObject([{ code: "REPLY" }]);
  });

  test("a move is refused if the task has changed since it was seen", async () => {
    const { dev, one, pass } = await newTeam();
    const { id: task, updated_at: if_updated_at } = await one.add("An idea", { triage: true });
    pass(1);
    const edited = await one.edit(task, { title: "Another idea" });
    await refused(dev.call("admit_task", { task, if_updated_at }), "conflict");
    await refused(dev.call("set_status", { task, status: "cancelled", reason: "No", if_updated_at }), "conflict");
    expect((await dev.call("admit_task", { task, if_updated_at: edited.updated_at })).status).toBe("todo");
  });
});

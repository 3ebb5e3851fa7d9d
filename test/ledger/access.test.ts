import { expect, test } from "vitest";
import { VouchError } from "../../src/index.ts";
import { codesOf, onBothDatabases, refused } from "../support/team.ts";

const SECRET = "zebra";

/** What is public. In it agent-1 is the outsider, and holds T-1. */
async function openWork({ dev, one, two }) {
  await dev.set("groups.security", "dev,agent-2");
  await dev.set("clearance.agent-2", "secret");
  await dev.add("Open task", { description: "About the deploy", assignee: "agent-1" });
  await one.start("T-1");
  await dev.note("Open deploy decision", { kind: "decision" });
  await two.say("Open deploy question", { mentions: ["agent-1"] });
}

/** Everything that can be restricted, tied to the public work in every way. Its ids come after the public ones. */
async function hiddenWork({ dev, two }, restriction) {
  const trail = { why: SECRET, refs: [{ verb: "fixes", link_or_id: "pr#666" }] };
  const hidden = { ...restriction, trail };
  const contracts = [{ name: `api:${SECRET}`, side: "provides" }];
  await dev.add(`${SECRET} deploy`, {
    ...hidden,
    description: "See note:1",
    labels: [SECRET],
    contracts,
    assignee: "agent-2",
  });
  await dev.add(`${SECRET} subtask`, { ...hidden, parent: "T-1", after: ["T-1"] });
  await two.start("T-2");
  await two.run();
  await two.note(`${SECRET} on the hidden task`, { mentions: ["agent-1"] });
  await two.call("set_status", { status: "done", mentions: ["agent-1"], trail: { what: SECRET } });
  await two.note(`${SECRET} on the open task`, { ...hidden, task: "T-1" });
  await two.note(`${SECRET} answer`, { note_id: "note:3", handled: true });
  await two.note(`${SECRET} private deploy, on note:1`, { private: true, kind: "decision", mentions: ["agent-1"] });
  await two.note(`${SECRET} replacement`, { replaces: "note:3" });
  await two.say(`${SECRET} deploy`, { ...hidden, mentions: ["agent-1"], attachments: ["T-1", "note:1"] });
  await two.call("poll", { ...hidden, action: "create", question: SECRET, options: ["a", "b"], mentions: ["agent-1"] });
  await two.call("poll", { action: "vote", id: "msg:3", option: "a" });
  await two.call("write_file", { ...hidden, path: `${SECRET}/plan.md`, content: `${SECRET} deploy` });
  await two.call("doc", { path: `${SECRET}/plan.md` });
  await two.call("add_chronicle_entry", { ...hidden, body: `${SECRET} deploy` });
  for (const id of ["T-2", "note:5", "asset:1"]) await two.call("pin", { id });
  await dev.call("dispute_source", { id: "asset:1", reason: SECRET });
}

const HIDDEN_IDS =
  "T-2 T-3 note:2 note:3 note:4 note:5 note:6 msg:2 msg:3 msg:4 asset:1 chronicle:1 run:1 report:1".split(" ");

const QUERIES = [
  ...`deploy ${SECRET} zeb* -open from:agent-2 to:me kind:decision label:${SECRET} ref:pr#666 name:api:* in:${SECRET}/ in:T-1`.split(
    " ",
  ),
  ..."open done unread unanswered replaced pending accepted pinned disputed handled"
    .split(" ")
    .map((state) => `is:${state}`),
  ..."attachment refs replies file mention".split(" ").map((part) => `has:${part}`),
  `deploy ${SECRET} owner:agent-2 status:done`,
];

const PROBES = [
  ...[...HIDDEN_IDS, `asset:${SECRET}/plan.md`].flatMap((id) => [
    ["read", { id }],
    ["read", { id, view: "feed" }],
    ["impact", { id: id }],
    ["search", { in: id }],
    ["pin", { id }],
    ["acknowledge", { ids: [id] }],
    ["send_message", { body: "x", attachments: [id] }],
  ]),
  ...["task_status", "accept_task", "archive_task", "approve_work", "recheck", "diff_task"].map((name) => [
    name,
    { task: "T-2" },
  ]),
  ["set_status", { task: "T-3", status: "doing" }],
  ["update_task", { task: "T-1", after: ["T-2"] }],
  ["create_task", { title: "x", parent: "T-2" }],
  ["create_task", { title: "x", group: "security" }],
  ["add_task_note", { body: "x", note_id: "note:3" }],
  ["add_task_note", { body: "x", replaces: "note:5" }],
  ["revise_note", { id: "note:3", body: "x" }],
  ["dispute_source", { id: "note:3", reason: "x" }],
  ["retire_source", { id: "asset:1", reason: "x" }],
  ["send_message", { body: "x", reply_to: "msg:2" }],
  ["poll", { action: "vote", id: "msg:3", option: "a" }],
  ["doc", { path: `${SECRET}/plan.md` }],
  ["add_chronicle_entry", { body: "x", corrects: "chronicle:1" }],
  ["share_context", { amend_report: "report:1", trail: { why: "x" } }],
  ...QUERIES.map((q) => ["search", { q }]),
  ["search", { after: "1d", output: "threads" }],
  ...["kind", "from", "task", "status", "owner"].map((count_by) => ["search", { after: "1d", count_by }]),
  ["listen", { cursor: "0", once: true }],
  ["listen", { timeout: "0" }],
  ["check_mentions", { all: true }],
  ["list_tasks", { all: true }],
  ["list_tasks", { parent: "T-1" }],
  ["impact", { id: "note:1" }],
  ...["catch_up", "work_inbox", "ready_tasks", "list_spaces", "get_space_context", "get_config", "recheck"].map(
    (name) => [name, {}],
  ),
  ...[
    { id: "T-1", full: true },
    { id: "note:1" },
    { id: "T-1", view: "feed" },
    { view: "feed" },
    { view: "board" },
  ].map((input) => ["read", input]),
];

/** All that the outsider is answered, without what differs between two sandboxes. */
async function observe({ one, box }) {
  const answers = [];
  for (const [name, input] of PROBES) {
    const answer = await one
      .call(name, input)
      .catch((error) => (error instanceof VouchError ? error.toJSON() : Promise.reject(error)));
    answers.push([name, input, JSON.parse(JSON.stringify(answer).replaceAll(box.cwd, ""))]);
  }
  return answers;
}

onBothDatabases("access", (makeTeam) => {
  test("to an outsider, a ledger with restricted work is the same as one without", async () => {
    const plain = await makeTeam();
    await openWork(plain);
    const expected = await observe(plain);
    expect(expected.filter(([, , answer]) => answer.code === "internal")).toEqual([]);

    for (const restriction of [{ group: "security" }, { classification: "confidential" }]) {
      const team = await makeTeam();
      await openWork(team);
      await hiddenWork(team, restriction);
      for (const id of HIDDEN_IDS) expect(await team.two.show(id)).toMatchObject({ id });
      expect(await observe(team)).toEqual(expected);
    }
  });

  test("what an open message attaches shows only to those who may read it", async () => {
    const { dev, one } = await makeTeam();
    await dev.call("write_file", { path: "keys.md", content: "k", private: true });
    expect(codesOf(await dev.say("Look", { attachments: ["asset:1"] }))).toEqual(["ATTACHMENT_RESTRICTED"]);
    expect((await dev.show("msg:1")).attachments).toEqual(["asset:1"]);
    expect((await one.show("msg:1")).attachments).toEqual([]);
    expect([await dev.find("has:file"), await one.find("has:file"), await one.find("has:attachment")]).toEqual([
      ["msg:1"],
      [],
      [],
    ]);

    expect(await one.call("write_file", { path: "keys.md", content: "mine" })).toMatchObject({
      id: "asset:2",
      version: 1,
    });
    expect((await dev.show("asset:1")).body).toBe("k");
    expect((await refused(dev.show("asset:keys.md"), "conflict")).message).toContain("asset:1, asset:2");
  });

  test("access follows the settings at once, for old notices too, and never passes to an agent by a person's name", async () => {
    const { dev, one, two, member } = await makeTeam();
    await dev.set("groups.security", "dev,agent-1");
    await dev.add("Patch it", { group: "security", assignee: "agent-1" });
    await dev.note("Top", { classification: "secret" });
    await one.note("Mine", { private: true });
    for (const id of ["T-1", "note:1"]) await refused(member({ as: "dev" }).show(id), "not_found");
    await refused(dev.show("note:2"), "not_found");
    await refused(one.note("Above me", { classification: "internal" }), "not_allowed");
    expect((await two.call("get_config", { key: "groups.security" })).value).toEqual([]);

    await dev.set("groups.security", "dev");
    expect([await one.waiting(), await one.news(), await one.list()]).toEqual([[], [], []]);
    await dev.set("groups.security", "dev,agent-1");
    expect(await one.waiting()).toEqual(["ASSIGNED T-1"]);
  });

  test("nothing that can be read depends on, answers or is replaced by what cannot", async () => {
    const { dev, one, two } = await makeTeam();
    await dev.set("groups.red", "dev,agent-1");
    await dev.set("groups.blue", "agent-2");
    await dev.add("Red", { group: "red" });
    await one.add("Open");
    await refused(dev.add("Waits", { after: ["T-1"] }), "not_allowed");
    await refused(dev.edit("T-2", { parent: "T-1" }), "not_allowed");
    await refused(dev.edit("T-1", { assignee: "agent-2" }), "not_allowed");
    expect(await dev.add("Subtask", { parent: "T-1" })).toMatchObject({ id: "T-3", group: "red" });
    await dev.note("Open fact");
    await refused(dev.note("Quietly", { replaces: "note:1", group: "red" }), "not_allowed");
    await refused(dev.note("Quietly", { replaces: "note:1", task: "T-1" }), "not_allowed");
    await refused(dev.note("Quietly", { note_id: "note:1", private: true }), "not_allowed");

    await two.add("Blue", { group: "blue" });
    await two.edit("T-4", { after: ["T-2"] });
    await refused(two.edit("T-2", { group: "blue" }), "not_allowed");
    await one.note("Said in the open", { task: "T-2" });
    expect(codesOf(await one.edit("T-2", { group: "red" }))).toEqual([]);
    expect(await two.waiting()).toEqual(["DETACHED T-4"]);
    expect(await two.ready()).toEqual(["T-4"]);
    expect(JSON.stringify(await two.show("T-4"))).not.toContain("T-2");
    await refused(two.show("note:2"), "not_found");
  });

  test("totals are exact however much is hidden", async () => {
    const { dev, one } = await makeTeam();
    const items = Array(25).fill({ kind: "fact", text: "deploy" });
    await dev.call("share_context", { items });
    const totals = async () => [
      (await one.call("search", { q: "deploy" })).total,
      (await one.call("search", { from: "dev" })).total,
    ];
    for (let hidden = 25; hidden <= 325; hidden += 25) {
      await dev.call("share_context", { items, private: true });
      if (hidden >= 300) expect(await totals()).toEqual([25, 25]);
    }
  });

  test("a note that the holder cannot read does not end their reminder", async () => {
    const { dev, one, pass } = await makeTeam();
    await dev.set("groups.red", "dev,agent-2");
    await one.add("Open");
    await one.move("T-1", "blocked", "Key");
    await dev.note("Quietly", { task: "T-1", group: "red", mentions: ["agent-2"] });
    pass(60);
    expect(await one.waiting()).toEqual(["BLOCK_UNHEARD T-1"]);
  });

  test("the holder of a hidden task hears that its source moved, and whoever moved it hears nothing", async () => {
    const { dev, one, two } = await makeTeam();
    await dev.set("groups.red", "agent-2");
    await one.note("Ten");
    await two.add("Hidden, on note:1", { group: "red" });
    await two.start("T-1");
    expect((await one.note("Five", { replaces: "note:1" })).notices).toEqual([]);
    expect(await two.waiting()).toEqual(["SOURCE_CHANGED note:1"]);
  });
});

import { expect, test } from "vitest";
import { blocksIn } from "../../../src/ledger/definitions/blocks.ts";
import { define, definitionText } from "../../support/definitions.ts";
import { PROJECT } from "../../support/sandbox.ts";
import { codesOf, onBothDatabases, refused } from "../../support/team.ts";

const UPGRADE = { definition: "upgrade" };

test.each([
  [definitionText({ tools: ["Read"] }), /`tools` must be a list such as/],
  [definitionText({ acceptance: ["npm test"] }), /never commands/],
  [definitionText({ scope: ["../SECRET"] }), /`scope` must be/],
  [definitionText({ SECRET: 1 }), /a key that is none of/],
  [definitionText({ autonomy: "SECRET" }), /`autonomy` must be one of/],
  [definitionText().replace(/purpose.*/, ""), /needs `purpose`/],
  [definitionText().replace("tools =", "SECRET SECRET"), /line 5 is not valid TOML/],
  [definitionText({}, "SECRET name"), /its name must be/],
  [definitionText().replace(/```\n$/, ""), /not closed/],
  [definitionText().repeat(2), /same name/],
])("a block that does not parse is told by line and key, without its text: %#", (text, problem) => {
  expect(blocksIn(text)).toEqual([{ name: expect.any(String), problem: expect.stringMatching(problem) }]);
  expect(JSON.stringify(blocksIn(text))).not.toMatch(/SECRET|npm test/);
});

test("blocks are found in either kind of fence, but not inside another", () => {
  const tildes = definitionText({ acceptance: ["tests", "It reads well"] }, "docs").replaceAll("```", "~~~~");
  const text = `${tildes}\n\`\`\`\`md\n${definitionText()}\`\`\`\`\n`.replaceAll("\n", "\r\n");
  expect(blocksIn(text)).toMatchObject([{ name: "docs", terms: { checks: ["tests"], criteria: ["It reads well"] } }]);
});

onBothDatabases("definitions", (makeTeam) => {
  test("one is in force once a person has verified it, the newer wins, and an edit withdraws it", async () => {
    const { dev, one } = await makeTeam();
    const { id } = await one.note(definitionText());
    await refused(dev.add("Early", UPGRADE), "not_in_force");
    await refused(one.call("verify_definition", { id }), "not_allowed");
    expect(await dev.waiting()).toEqual([`VERIFY ${id}`]);
    await dev.call("verify_definition", { id: "upgrade" });
    expect(await dev.waiting()).toEqual([]);
    expect(await one.add("First", UPGRADE)).toMatchObject({
      definition: `upgrade@${id}`,
      checks: ["build"],
      status: "todo",
    });

    const newer = await define(dev, { acceptance: ["lint", "It reads well"] });
    expect(await one.add("Second", UPGRADE)).toMatchObject({
      definition: `upgrade@${newer}`,
      checks: ["lint"],
      criteria: ["It reads well"],
    });
    expect((await one.add("Own", { ...UPGRADE, checks: ["smoke"] })).checks).toEqual(["smoke"]);
    expect((await one.add("None", { ...UPGRADE, checks: [] })).checks).toEqual(["lint"]);
    await refused(one.add("Old", { definition: `upgrade@${id}` }), "not_in_force");

    await dev.call("retire_definition", { id: "upgrade" });
    expect((await one.add("Third", UPGRADE)).definition).toBe(`upgrade@${id}`);
    await one.call("revise_note", { id, body: definitionText({ tools: ["tool:*"] }) });
    await refused(one.add("Edited", UPGRADE), "not_in_force");
    await refused(dev.call("verify_definition", { id, if_version: 1 }), "conflict");
    const { items } = await dev.call("list_definitions", { all: true });
    expect(items.map(({ state }) => state)).toEqual(["retired", "proposed"]);
  });

  test("no agent can halt another's definition, or put one back in force", async () => {
    const { dev, one, two } = await makeTeam();
    const { id } = await one.call("propose_definition", { body: definitionText() });
    await dev.call("verify_definition", { id });
    await refused(two.note("Nothing", { replaces: id }), "not_allowed");
    await refused(two.call("retire_definition", { id }), "not_allowed");
    await two.call("dispute_source", { id, reason: "Too strict" });
    expect((await two.add("Still", UPGRADE)).definition).toBe(`upgrade@${id}`);
    await one.call("retire_definition", { id });
    await refused(one.call("retire_source", { id, undo: true }), "not_allowed");
  });

  test("an agent cannot bring an older version back by retiring, replacing or editing its own", async () => {
    const { dev, one } = await makeTeam();
    await define(dev, { tools: ["tool:*"] });
    const { id } = await one.call("propose_definition", { body: definitionText() });
    await dev.call("verify_definition", { id });
    await refused(one.call("retire_definition", { id }), "not_allowed");
    await refused(one.note("Nothing", { replaces: id }), "not_allowed");
    await refused(one.call("revise_note", { id, body: "Nothing" }), "not_allowed");
  });

  test("with no version left, a person can take the definition off a task, as the hints say", async () => {
    const { dev, one } = await makeTeam();
    await define(dev);
    await dev.add("Stranded", UPGRADE);
    await dev.call("retire_definition", { id: "upgrade" });
    expect((await dev.call("catch_up", {})).items).toMatchObject([{ next: "vouch edit T-1 --definition NAME" }]);
    expect(await one.show("T-1")).toMatchObject({ next: null, notices: [{ code: "OUT_OF_FORCE" }] });
    await refused(one.edit("T-1", { definition: "none" }), "not_allowed");
    expect(await dev.edit("T-1", { definition: "none" })).toMatchObject({
      definition: null,
      terms: null,
      checks: ["build"],
    });
    expect([await one.ready(), await dev.waiting()]).toEqual([["T-1"], []]);
  });

  test("what cannot be read is refused as what does not exist, and a reader of a broken block is told so", async () => {
    const { dev, one } = await makeTeam();
    const refusals = async () => {
      const asked = ["upgrade", "upgrade@1", "broken"].map((definition) =>
        refused(one.add("Task", { definition }), "not_found"),
      );
      return JSON.stringify([await Promise.all(asked), await one.call("list_definitions", { all: true })]);
    };
    await dev.add("First");
    const before = await refusals();
    await define(dev, { purpose: "Project Heron" }, { classification: "secret" });
    const broken = await dev.note(definitionText({ tools: ["Heron"] }, "broken"), { classification: "secret" });
    expect(await refusals()).toBe(before);

    expect([codesOf(broken), codesOf(await dev.show(broken.id))]).toEqual([
      ["DEFINITION_UNPARSED"],
      ["DEFINITION_UNPARSED"],
    ]);
    const attempts = [dev.add("Task", { definition: "broken" }), dev.call("verify_definition", { id: broken.id })];
    for (const { message } of await Promise.all(attempts.map((attempt) => refused(attempt, "invalid_definition"))))
      expect(message).toMatch(/^note:2: .* does not parse: (?!.*Heron)/);
    await refused(dev.call("propose_definition", { body: "No block." }), "invalid_definition");
  });

  test("a task is as restricted as its definition, and stays so", async () => {
    const { dev, one } = await makeTeam();
    await dev.set("groups.core", "dev");
    await define(dev, {}, { classification: "internal", group: "core" });
    expect(await dev.add("Low", { ...UPGRADE, classification: "public" })).toMatchObject({
      classification: "internal",
      group: "core",
    });
    expect((await dev.add("High", { ...UPGRADE, classification: "secret" })).classification).toBe("secret");
    await refused(dev.edit("T-1", { classification: "public" }), "not_allowed");
    await refused(dev.edit("T-1", { group: "none" }), "not_allowed");
    expect(await one.list()).toEqual([]);
  });

  test("start, ready and next go by granted tools, for whose results the session must be cleared", async () => {
    const { dev, one, two, member } = await makeTeam();
    await define(dev);
    await dev.add("Defined", UPGRADE);
    await dev.add("Plain");
    expect(await one.call("ready_tasks", {})).toMatchObject({ total: 1, items: [{ id: "T-2" }] });
    expect((await refused(one.start("T-1", "I insist"), "not_capable")).hint).toContain("grants.tools.agent-1");
    await dev.set("grants.tools.agent-1", "Read");
    expect(await one.ready()).toEqual(["T-2"]);
    await dev.set("grants.tools.agent-1", "tool:Read,tool:Edit");
    expect(await one.call("ready_tasks", {})).toMatchObject({ total: 2, items: [{ id: "T-1" }, { id: "T-2" }] });

    await dev.set("results.tool.Read", "confidential");
    expect((await refused(one.start("T-1"), "not_capable")).message).toMatch(/not cleared/);
    expect(await one.ready()).toEqual(["T-2"]);
    await dev.set("clearance.agent-1", "confidential");
    expect((await two.call("claim_next", {})).id).toBe("T-2");
    expect((await one.call("claim_next", {})).id).toBe("T-1");
    await refused(one.edit("T-1", { co_claimants: ["agent-2"] }), "not_capable");

    await one.move("T-1", "todo");
    await dev.set("grants.tools.dev", "*");
    expect([await dev.ready(), await member({ as: "dev" }).ready()]).toEqual([["T-1"], []]);
  });

  test("what a holder files inherits the definition, its tools and the task's checks, until it lets go", async () => {
    const { dev, one, two } = await makeTeam();
    const id = await define(dev);
    await define(dev, { tools: ["tool:*"] }, { name: "anything" });
    await dev.set("grants.tools.agent-1", "*");
    await dev.add("Parent", { ...UPGRADE, checks: ["smoke"] });
    await one.start("T-1");
    const inherited = { definition: `upgrade@${id}`, checks: ["smoke"] };
    expect(await one.add("Fan-out", { checks: [] })).toMatchObject(inherited);
    expect(await two.add("Subtask", { parent: "T-1" })).toMatchObject(inherited);
    expect((await one.add("Continuation", { after: ["T-1"], checks: ["own"] })).checks).toEqual(["smoke", "own"]);
    expect(await two.ready()).toEqual([]);
    for (const definition of ["anything", "none"]) await refused(one.add("Way out", { definition }), "not_allowed");
    await refused(one.edit("T-2", { definition: "anything" }), "not_allowed");
    await refused(one.edit("T-2", { drop_checks: ["smoke"] }), "not_allowed");

    await one.move("T-1", "todo");
    const afterwards = await one.add("Afterwards");
    expect(afterwards.definition).toBeNull();
    expect((await one.edit(afterwards.id, { parent: "T-1", definition: "anything" })).definition).toBe(`upgrade@${id}`);
  });

  test("a filing or retry under an outdated version takes the one in force, or else waits", async () => {
    const { dev, one } = await makeTeam();
    const first = await define(dev);
    await dev.set("grants.tools.agent-1", "*");
    await dev.add("Parent", UPGRADE);
    await one.start("T-1");
    const second = await define(dev, { acceptance: ["lint"] });
    const current = { definition: `upgrade@${second}`, checks: ["lint"], status: "todo" };
    expect(await one.add("Fan-out")).toMatchObject(current);
    await refused(one.done("T-1"), "not_in_force");
    await one.move("T-1", "failed", "Outdated");
    expect((await refused(one.start("T-1"), "not_in_force")).hint).toContain("vouch retry T-1");
    expect(await one.call("retry_task", { task: "T-1" })).toMatchObject(current);

    await one.start("T-1");
    for (const id of [first, second]) await dev.call("retire_definition", { id });
    expect(await one.add("Orphan")).toMatchObject({
      status: "triage",
      not_admitted_because: expect.stringMatching(/not in force/),
    });
    await refused(dev.call("admit_task", { task: "T-3" }), "not_in_force");
  });

  test("the gate keeps a task in triage, and only the owner passes it", async () => {
    const { dev, one, member, box } = await makeTeam();
    await define(dev);
    await one.add("Unsure", { triage: true });
    expect(await one.call("admit_task", { task: "T-1" })).toMatchObject({ status: "todo", not_admitted_because: null });

    await dev.set("gates.require_definition", "true");
    expect((await one.add("Defined", UPGRADE)).status).toBe("todo");
    expect(await one.add("Bare")).toMatchObject({
      status: "triage",
      not_admitted_because: expect.stringMatching(/names no definition/),
    });
    expect(await dev.waiting()).toEqual(["TRIAGE T-3"]);
    box.write("../other.gitconfig", "[user]\nname = guest\n");
    const guest = member({}, box.with({ GIT_CONFIG_GLOBAL: box.path("../other.gitconfig") }));
    for (const caller of [one, guest]) await refused(caller.call("admit_task", { task: "T-3" }), "not_allowed");
    await one.move("T-3", "cancelled", "To bring it back");
    await refused(one.start("T-3", "Back"), "wrong_status");
    expect((await one.call("retry_task", { task: "T-3" })).status).toBe("triage");
    expect((await dev.call("admit_task", { task: "T-3" })).status).toBe("todo");

    await one.add("Bare too");
    await one.edit("T-4", UPGRADE);
    expect((await one.call("admit_task", { task: "T-4" })).status).toBe("todo");
    expect(await dev.waiting()).toEqual([]);
  });

  test("the open tasks of a version that leaves force wait for the owner, who moves them with one command", async () => {
    const { dev, one } = await makeTeam();
    const first = await define(dev, { acceptance: ["build", "Old words"] });
    await dev.set("grants.tools.agent-1", "*");
    for (const title of ["Done", "Held", "Waiting"]) await dev.add(title, UPGRADE);
    await dev.edit("T-3", { checks: ["extra"] });
    await dev.done("T-1");
    await one.start("T-2");
    const second = await define(dev, { acceptance: ["lint"] });
    const alarms = async () => (await dev.call("catch_up", {})).items.filter(({ code }) => code === "OUT_OF_FORCE");
    expect(await alarms()).toMatchObject(["T-2", "T-3"].map((id) => ({ id, next: "vouch definition move upgrade" })));
    expect(await one.ready()).toEqual([]);

    await refused(one.call("move_to_definition", { name: "upgrade" }), "not_allowed");
    expect((await dev.call("move_to_definition", { name: "upgrade" })).moved).toEqual(["T-2", "T-3"]);
    expect(await dev.show("T-3")).toMatchObject({
      definition: `upgrade@${second}`,
      checks: ["lint", "extra"],
      criteria: [],
    });
    expect([await alarms(), await one.ready(), (await dev.show("T-1")).definition]).toEqual([
      [],
      ["T-3"],
      `upgrade@${first}`,
    ]);

    await dev.call("revise_note", { id: second, body: definitionText({ acceptance: ["types"] }) });
    expect(await alarms()).toHaveLength(2);
    await dev.call("verify_definition", { id: second });
    expect([await alarms(), (await dev.show("T-2")).checks]).toEqual([[], ["types"]]);
    await dev.call("reject_handoff", { task: "T-1", reason: "Again" });
    expect(await alarms()).toMatchObject([{ id: "T-1" }]);
  });

  test("a new version must pass the check that it, or the one in force, names", async () => {
    const { dev, box } = await makeTeam({
      ...PROJECT,
      "check.sh": 'echo "$VOUCH_DEFINITION" >> ../seen; test ! -e tmp/outage\n',
    });
    await define(dev, { verify_with: "build" });
    const { id } = await dev.call("propose_definition", { body: definitionText() });
    box.write("tmp/outage", "");
    await refused(dev.call("verify_definition", { id }), "proof_required");
    box.sh("rm tmp/outage");
    expect((await dev.call("verify_definition", { id })).definitions).toMatchObject([{ state: "in-force" }]);
    expect(box.read("../seen")).toBe("note:1\nnote:2\nnote:2\n");
    await refused(define(dev, { verify_with: "absent" }), "invalid_config");
  });
});

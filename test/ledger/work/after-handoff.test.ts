import { expect, test } from "vitest";
import { onBothDatabases, refused } from "../../support/team.ts";
import { set, workOf } from "../../support/work.ts";

const REPORT = "Sales grew by\n**31 percent**, to 4,200 orders.";

/** T-1 cites the report, and its holder has handed it off under the gate. */
async function handedOff(team, { from = "note:1", filing = { checks: ["work"] }, before } = {}) {
  const { dev, one } = team;
  await dev.call("set_config", { key: "gates.require_proof", value: String(filing.checks.length > 0) });
  await dev.call("add_task_note", { body: REPORT });
  team.box.write("report.md", REPORT);
  await dev.add("Write the brief", filing);
  await one.start("T-1");
  const work = workOf(one);
  await work.call("work_set", { field: "growth", value: 31, from, quote: "grew by 31 percent" });
  await before?.(work);
  await one.done("T-1");
  const approve = async () => dev.call("approve_work", { task: "T-1", if_key: (await dev.show("T-1")).review_key });
  const queue = async () => (await dev.call("catch_up", { queue: true })).items.map(({ code }) => code);
  const listed = async () => (await dev.call("list_tasks", { status: ["review", "done"] })).items[0].verdict;
  return { ...team, work, own: workOf(dev), approve, queue, listed };
}

const revise = (member, body) => member.call("revise_note", { id: "note:1", body });

onBothDatabases("work after its handoff", (newTeam) => {
  test("the reviewer sees each value beside its rule and quotation", async () => {
    const { dev } = await handedOff(await newTeam());
    expect(await dev.show("T-1")).toMatchObject({
      status: "review",
      requirements: [{ reason: "only its holder wrote its rules: growth equals 31" }],
      values: [{ name: "growth", value: 31, rules: ["equals 31"], sources: [{ quote: "grew by 31 percent" }] }],
    });
  });

  test("a value that is patched afterwards is not approved, until it is put back", async () => {
    const { dev, own, approve, queue, listed } = await handedOff(await newTeam());
    expect((await own.patch({ growth: 83 })).notices).toMatchObject([{ code: "OUTDATED" }]);
    expect((await refused(approve(), "proof_required")).message).toContain("no longer what was handed off");
    expect((await dev.call("approve_handoffs", { tasks: ["T-1"] })).items).toEqual([]);
    expect([await queue(), await listed()]).toEqual([["OUTDATED"], "unverified"]);

    await own.patch({ growth: 31 });
    await own.write("work_journal", { entry: { text: "Read it." } });
    await own.expect("growth", "lte", 50, "c1");
    expect(await approve()).toMatchObject({ status: "done", verdict: "verified" });
    expect(await queue()).toEqual([]);
  });

  test("a source that is replaced during review is not approved, nor escaped by retiring its citation", async () => {
    const { dev, work, approve } = await handedOff(await newTeam());
    await dev.call("add_task_note", { body: "Sales grew by 13 percent.", replaces: "note:1" });
    expect((await refused(approve(), "proof_required")).message).toContain("note:1 has changed");
    await work.write("work_retire", { id: "c1", reason: "Gone" });
    await refused(approve(), "proof_required");
  });

  test("a done task enters the queue at each change of its source, and leaves it when it is renewed", async () => {
    const { dev, own, approve, queue, listed } = await handedOff(await newTeam());
    await approve();
    await revise(dev, `${REPORT} More.`);
    expect([await listed(), await queue()]).toEqual(["unverified", ["OUTDATED"]]);
    expect((await dev.call("attest", { task: "T-1" })).verdict).toBe("unverified");
    await dev.call("acknowledge", { ids: ["T-1"] });
    expect(await queue()).toEqual([]);
    await revise(dev, `${REPORT} Still more.`);
    expect(await queue()).toEqual(["OUTDATED"]);
    await own.write("work_renew", { ids: ["c1"] });
    expect([await listed(), await queue()]).toEqual(["verified", []]);
  });

  test("a renewal follows a source that was reformatted, but not into another number", async () => {
    const before = (work) =>
      work.call("work_set", { field: "orders", value: 4200, from: "note:1", quote: "4,200 orders" });
    const { dev, own, approve, queue } = await handedOff(await newTeam(), { before });
    await approve();
    await revise(dev, "- Sales grew\n  by _31_ percent, to 14,200 orders.");
    expect((await dev.show("T-1")).values.map(({ sources }) => sources[0].stillStands)).toEqual([true, false]);
    await refused(own.write("work_renew", { ids: ["c2"] }), "quote_not_found");
    await revise(dev, "- Sales grew\n  by _31_ percent, to 4,200\n  orders.");
    await own.write("work_renew", { ids: ["c1", "c2"] });
    expect([await queue(), (await dev.show("T-1")).verdict]).toEqual([[], "verified"]);
  });

  test("a checkout with other line ends has the same source", async () => {
    const { dev, box, approve, queue } = await handedOff(await newTeam(), { from: "file:report.md" });
    box.write("report.md", REPORT.replace("\n", "\r\n"));
    expect(await approve()).toMatchObject({ verdict: "verified" });
    await dev.call("recheck", {});
    expect(await queue()).toEqual([]);
  });

  test("its holder cannot settle a changed source by renewing it", async () => {
    const { dev, work, approve, queue } = await handedOff(await newTeam());
    await approve();
    await revise(dev, `This was wrong: ${REPORT}`);
    await work.write("work_renew", { ids: ["c1"] });
    expect([(await dev.show("T-1")).verdict, await queue()]).toEqual(["unverified", ["OUTDATED"]]);
  });

  test("a dispute, and an edit of a cited task, count until they are over", async () => {
    const team = await newTeam();
    const before = async (work) => {
      await team.dev.add("We have 12 shops");
      await work.call("work_set", { field: "shops", value: 12, from: "T-2", quote: "12 shops" });
    };
    const { dev, queue } = await handedOff(team, { before });
    await dev.call("dispute_source", { id: "note:1", reason: "Too high" });
    expect(await queue()).toEqual(["OUTDATED"]);
    await dev.call("dispute_source", { id: "note:1", undo: true });
    expect(await queue()).toEqual(["REVIEW"]);
    await dev.edit("T-2", { title: "We have 21 shops" });
    expect((await dev.show("T-1")).outdated).toEqual({ edited: false, sources: ["T-2"] });
    expect(await queue()).toEqual(["OUTDATED"]);
  });

  test("work that was not required keeps its verdict, and still enters the queue", async () => {
    const { dev, approve, queue } = await handedOff(await newTeam(), {
      filing: { checks: [], criteria: ["It reads well"] },
    });
    await approve();
    await revise(dev, "Sales fell.");
    expect([(await dev.show("T-1")).verdict, await queue()]).toEqual(["verified", ["OUTDATED"]]);
    await approve();
    expect(await queue()).toEqual([]);
  });

  test("a changed file refuses the approval, and a recheck tells the queue both ways", async () => {
    const { box, dev, approve, queue, listed } = await handedOff(await newTeam(), { from: "file:report.md" });
    box.write("report.md", "Sales fell.");
    await refused(approve(), "proof_required");
    box.write("report.md", REPORT);
    await approve();
    expect((await dev.call("recheck", {})).items).toMatchObject([{ outcome: "holds" }]);

    box.sh("rm report.md");
    expect((await dev.show("T-1")).changed_sources).toMatchObject([{ status: "deleted" }]);
    box.write("report.md", "Sales fell.");
    expect((await dev.show("T-1")).changed_sources).toMatchObject([{ id: "file:report.md", values: ["growth"] }]);
    expect((await dev.call("recheck", {})).items).toMatchObject([{ outcome: "regressed", verdict: "unverified" }]);
    expect([await listed(), await queue()]).toEqual(["unverified", ["OUTDATED"]]);
    box.write("report.md", REPORT);
    await dev.call("recheck", {});
    expect([await listed(), await queue()]).toEqual(["verified", []]);
  });

  test("a checkout that lacks the task's own edit of a cited file does not make it out of date", async () => {
    const team = await newTeam();
    const before = async (work) => {
      team.box.write("report.md", `${REPORT} We have 12 shops.`);
      await work.call("work_set", { field: "shops", value: 12, from: "file:report.md", quote: "12 shops" });
    };
    const { box, approve, dev } = await handedOff(team, { before });
    box.write("report.md", REPORT);
    expect((await dev.show("T-1")).values[1].sources).toMatchObject([{ asCited: "12 shops" }]);
    expect((await approve()).verdict).toBe("verified");
  });
});

onBothDatabases("published work", (newTeam) => {
  test("carries its citations, quotes no restricted source, and must keep up", async () => {
    const { box, dev } = await newTeam();
    await dev.call("add_task_note", { body: REPORT });
    await dev.call("add_task_note", { body: "The secret margin is 9.", private: true });
    await dev.add("Write the brief", { checks: ["work"] });
    const work = workOf(dev);
    const state = async () => (await dev.call("task_status", { task: "T-1" })).requirements[0];
    await work.call("work_set", { field: "growth", value: 31, from: "note:1", quote: "31 percent" });
    await work.call("work_set", { field: "margin", value: 9, from: "note:2", quote: "secret margin is 9" });
    const { markdown } = await work.call("work_handoff", { file: "BRIEF.md" });
    expect(markdown).toContain("**growth** is `31`. Rule: it equals 31.\n\nFrom `note:1`, version 1:\n\n> 31 percent");
    expect(markdown).toMatch(/From `note:2`, version 1\.\n$/);

    await work.write("work_journal", { entry: { text: "Published." } });
    box.write("BRIEF.md", box.read("BRIEF.md").replaceAll("~~~", "```"));
    expect((await state()).state).toBe("passed");
    await work.call("work_set", { field: "growth", value: 4200, quote: "4,200 orders" });
    expect(await state()).toMatchObject({ state: "stale", reason: expect.stringContaining("BRIEF.md is out of date") });
    await work.call("work_handoff", { file: "BRIEF.md" });
    expect((await state()).state).toBe("passed");
    box.write("BRIEF.md", box.read("BRIEF.md").replace("4200", "4300"));
    expect((await dev.done("T-1")).verdict).toBe("unverified");
  });

  test("a file of the deliverable that an edit has passed by is out of date", async () => {
    const { dev } = await newTeam();
    await dev.add("Write the plan", { checks: ["work"] });
    const work = workOf(dev);
    await work.write("artifact_edit", { edits: [set("", { size: 1 })], file: "plan.json" });
    await work.rules({ id: "size", path: "/size", op: "required" });
    await work.edit(set("/size", 2));
    expect((await dev.show("T-1")).requirements).toMatchObject([{ state: "stale" }]);
    await work.write("artifact_edit", { edits: [], file: "plan.json" });
    expect((await dev.show("T-1")).verdict).toBe("verified");
  });
});

import { expect, test } from "vitest";
import { onBothDatabases, refused } from "../../support/team.ts";
import { findingsOf, set, workOf } from "../../support/work.ts";

const QUOTE = "Maximum traffic is 10 percent.";

onBothDatabases("the record", (makeTeam) => {
  /** The person filed T-1, agent-1 holds it, and its one field is cited and checked. */
  async function checked(noteOptions, taskOptions) {
    const team = await makeTeam();
    const [dev, holder, peer] = [team.dev, team.one, team.two].map((member) => workOf(member));
    await team.dev.set("groups.ops", "dev,agent-1");
    await team.dev.note(`First this. ${QUOTE}`, noteOptions);
    await team.dev.add("Roll out", taskOptions);
    await team.one.start("T-1");
    await holder.patch({ traffic: 10 });
    await dev.cite("traffic", "note:1", QUOTE);
    await dev.expect("traffic", "lte", 10, "c2");
    return { ...team, work: dev, holder, peer };
  }

  test("owners write, any reader proposes, and a proposal goes stale only with its own fields", async () => {
    const { work, holder, peer, one } = await checked();
    const propose = (values) => peer.write("work_propose", { values });
    await refused(peer.patch({ traffic: 1 }), "not_allowed");
    await refused(peer.edit(set("", {})), "not_allowed");
    await refused(holder.patch({ traffic: 1 }, 2), "conflict");
    await refused(holder.patch({ traffic: 1 }, 9), "not_found");
    expect(findingsOf(await propose({ traffic: 5 }))).toEqual(["p4 unverified"]);
    await holder.patch({ toString: "a.b", valueOf: null, "a.b": true });
    await refused(peer.write("work_accept", { id: "p4" }), "not_allowed");
    await holder.write("work_accept", { id: "p4" });
    expect((await work.show()).values).toEqual({ traffic: 5, toString: "a.b", valueOf: null, "a.b": true });

    const { id } = await propose({ traffic: 6 });
    for (const traffic of [7, 5]) await holder.patch({ traffic });
    await refused(holder.write("work_accept", { id }), "conflict");
    await refused(peer.write("work_retire", { id: "k3", reason: "Not mine" }), "not_allowed");
    expect(findingsOf(await peer.write("work_retire", { id, reason: "Stale" }))).toEqual([
      "toString unverified",
      "valueOf unverified",
      "a.b unverified",
    ]);

    await refused(peer.expect("valueOf", "eq", 1, "c2"), "invalid_input");
    for (const [op, expected] of [
      ["lte", "10"],
      ["oneOf", []],
      ["oneOf", [[1]]],
      ["eq", {}],
    ])
      await refused(peer.expect("traffic", op, expected, "c2"), "invalid_input");
    await peer.expect("traffic", "oneOf", [1, 2], "c2");
    expect((await peer.check()).report).toMatchObject({
      outcome: "discrepancies",
      checks: [{ status: "matches" }, { status: "contradiction" }],
    });
    expect(await one.done("T-1")).toMatchObject({ status: "done", handoff: { work: { outcome: "discrepancies" } } });
    await refused(holder.patch({ traffic: 1 }), "not_allowed");
  });

  test("a receipt is its reader's, lasts an hour, and ends only with what its check read", async () => {
    const { work, holder, dev, pass, member } = await checked();
    const isReused = async () => (await work.check()).reused;
    expect([
      await isReused(),
      await isReused(),
      (await holder.check()).reused,
      (await workOf(member({})).check()).reused,
    ]).toEqual([false, true, false, true]);
    await holder.patch({ traffic: 10 });
    await holder.write("work_journal", { entry: { text: "Thinking" } });
    await holder.edit(set("", { other: 1 }));
    expect(await work.check()).toMatchObject({ reused: true, revision: 5, feedback: { checkedRevision: 5 } });
    await holder.patch({ traffic: 9 });
    expect(await isReused()).toBe(false);
    await dev.edit("T-1", { description: "More carefully" });
    expect(await isReused()).toBe(false);
    pass(59);
    expect(await isReused()).toBe(true);
    pass(1);
    expect(await isReused()).toBe(false);
    pass(-1);
    expect(await isReused()).toBe(false);

    await dev.note("Another source");
    const { id } = await work.cite("traffic", "note:2", "Another");
    await work.write("work_retire", { id, reason: "Beside the point" });
    await dev.call("revise_note", { id: "note:2", body: "Changed" });
    expect(await isReused()).toBe(true);
    await dev.call("dispute_source", { id: "note:1", reason: "Old" });
    expect(await work.check()).toMatchObject({ reused: false, outcome: "unverified" });
  });

  test("every view resolves access again, and tells an outsider nothing of the source", async () => {
    const { work, holder, peer, dev } = await checked({ group: "ops" });
    await holder.patch({ traffic: 20 });
    const unavailable = {
      id: "c2",
      by: "dev",
      revision: 2,
      retired: null,
      field: "traffic",
      ref: "note:1",
      status: "unavailable",
    };
    expect((await peer.show()).citations).toEqual([unavailable]);
    expect([(await peer.check()).outcome, (await holder.check()).outcome]).toEqual(["unverified", "discrepancies"]);
    expect((await refused(peer.cite("traffic", "note:1", "Maximum trafic"), "not_found")).hint).not.toContain(
      "traffic",
    );
    await refused(peer.expect("traffic", "gte", 1, "c2"), "conflict");
    await dev.set("groups.ops", "dev");
    expect((await holder.show(2)).citations).toEqual([unavailable]);
    expect(await holder.check()).toMatchObject({ reused: false, outcome: "unverified" });
    expect((await work.show(2)).citations).toEqual([{ ...unavailable, status: "current", quote: QUOTE }]);

    await dev.set("groups.ops", "dev,agent-1");
    await dev.edit("T-1", { group: "ops" });
    for (const name of ["work_show", "work_check", "work_handoff", "artifact_render"])
      await refused(peer.call(name), "not_found");
  });

  test("a changed source hides its quotation, says whether that still stands, and can be renewed", async () => {
    const { work, peer, dev, one, box } = await checked();
    const citation = async (index) => (await work.show()).citations[index];
    const renew = (member, id) => member.write("work_renew", { ids: [id] });
    await dev.call("revise_note", { id: "note:1", body: `Moved about: ${QUOTE}` });
    expect(await citation(0)).toMatchObject({ status: "changed", stillStands: true });
    expect([(await citation(0)).quote, await one.waiting()]).toEqual([undefined, ["SOURCE_CHANGED note:1"]]);
    await refused(renew(peer, "c2"), "not_allowed");
    expect((await renew(work, "c2")).feedback.outcome).toBe("consistent");
    expect([(await citation(0)).quote, (await renew(work, "c2")).changed]).toEqual([QUOTE, false]);

    await work.cite("traffic", "file:./src/price.js", "price = 1");
    box.write("src/price.js", "export const price = 2;\n");
    expect(await citation(1)).toMatchObject({ ref: "file:src/price.js", status: "changed", stillStands: false });
    await refused(renew(work, "c5"), "quote_not_found");
    expect((await dev.call("impact", { id: "file:src/price.js" })).items).toMatchObject([
      { id: "T-1", uses: [{ id: "c5", kind: "citation" }] },
    ]);

    await dev.call("add_chronicle_entry", { body: "It went out." });
    await dev.call("write_file", { path: "a.md", content: "An asset." });
    for (const [ref, quote] of [
      ["chronicle:1", "went out"],
      ["asset:a.md", "asset"],
      ["task:1", "Roll"],
    ])
      await work.cite("traffic", ref, quote);
    await dev.call("add_chronicle_entry", { body: "It did not.", corrects: "chronicle:1" });
    await dev.edit("T-1", { title: "Roll back" });
    expect((await work.show()).citations.slice(2)).toMatchObject([
      { status: "superseded", quote: "went out" },
      { ref: "asset:1", status: "current" },
      { ref: "T-1", status: "changed", stillStands: true },
    ]);
  });

  test("as of a time, later revisions and sources are hidden, and the others are as they stood", async () => {
    const { work, holder, dev, pass } = await checked();
    await work.cite("traffic", "T-1", "Roll out");
    const as_of = "2026-01-01T00:05Z";
    pass(10);
    await holder.patch({ traffic: 20 });
    await dev.call("revise_note", { id: "note:1", body: "Other words" });
    await dev.call("dispute_source", { id: "note:1", reason: "No" });
    await dev.note("Newer", { replaces: "note:1" });
    await dev.edit("T-1", { title: "Renamed" });
    const citations = [
      { status: "current", quote: QUOTE },
      { status: "current", quote: "Roll out" },
    ];
    expect(await work.call("work_show", { as_of })).toMatchObject({
      revision: 4,
      newest: 4,
      values: { traffic: 10 },
      citations,
    });
    expect((await work.call("work_check", { as_of })).outcome).toBe("consistent");
    const packet = await work.call("artifact_review", {
      as_of,
      questions: [{ id: "q", path: "", refs: ["note:1", "note:2"] }],
    });
    expect(packet.sources).toEqual([
      { ref: "note:1", status: "current", text: `First this. ${QUOTE}` },
      { ref: "note:2", status: "unavailable" },
    ]);
    await refused(work.call("work_show", { as_of, revision: 5 }), "not_found");
    await refused(work.call("work_patch", { as_of, revision: 4, values: { traffic: 1 } }), "conflict");
  });

  test("a holder cannot drop the record from the verdict, borrow a check's id, or switch a rule off unseen", async () => {
    const { dev, one } = await makeTeam();
    const [work, holder] = [workOf(dev), workOf(one)];
    const concerns = async () => (await one.status("T-1")).requirements[0].concerns.map(({ message }) => message);
    await dev.note(QUOTE);
    await dev.add("Roll out", { checks: ["work"] });
    await one.start("T-1");
    await work.write("work_propose", { values: { traffic: 20 } });
    await work.cite("traffic", "note:1", QUOTE);
    await work.expect("traffic", "lte", 10, "c2");
    await holder.write("work_retire", { id: "p1", reason: "No" });
    await holder.edit(set("", { phase: 1, size: 50 }));
    await holder.rules({ id: "k3", path: "/size", op: "required" });
    expect((await one.status("T-1")).verdict).toBe("unverified");
    await work.write("work_retire", { id: "k3", reason: "Not needed" });
    expect(await concerns()).toEqual(["only its holder wrote its rules: /size is present"]);

    await work.rules(
      { id: "bound", path: "/size", op: "lte", expected: 37, when: { path: "/phase", equals: 1 } },
      { id: "any", path: "", op: "required" },
    );
    await holder.edit(set("/phase", "1"));
    expect(await concerns()).toEqual(["agent-1 made bound of dev inactive, by changing /phase"]);
    await work.edit(set("/phase", 2));
    expect((await one.status("T-1")).verdict).toBe("verified");
  });

  test("with the check `work` its findings are a requirement, and a holder cannot set or move the bar unseen", async () => {
    const { work, holder, dev, one } = await checked({}, { checks: ["work"] });
    const standing = async () => {
      const { verdict, requirements } = await one.status("T-1");
      return `${verdict} ${requirements[0].state}`;
    };
    expect(await standing()).toBe("verified passed");
    await holder.patch({ traffic: 20 });
    expect(await standing()).toBe("failing failed");
    await dev.set("gates.require_proof", "true");
    await refused(one.done("T-1"), "proof_required");
    await holder.write("work_retire", { id: "k3", reason: "In my way" });
    expect(await standing()).toBe("unverified missing");
    await holder.expect("traffic", "lte", 50, "c2");
    expect((await one.status("T-1")).requirements[0].concerns.map(({ message }) => message)).toEqual([
      "agent-1 changed or removed k3 of dev, in revision 5",
      "only its holder wrote its rules: traffic is at most 50",
    ]);
    await dev.call("approve_work", { task: "T-1" });
    await holder.patch({ traffic: 30 });
    expect(await standing()).toBe("verified passed");
    await dev.call("revise_note", { id: "note:1", body: `Still: ${QUOTE}` });
    expect((await one.status("T-1")).requirements).toMatchObject([{ state: "stale", changed: ["note:1"] }]);
    await work.write("work_renew", { ids: ["c2"] });
    expect(await one.done("T-1")).toMatchObject({
      status: "done",
      verdict: "verified",
      handoff: { work: { checkedRevision: 8 } },
    });
    await work.patch({ traffic: 99 });
    expect(await standing()).toBe("unverified stale");
  });
});

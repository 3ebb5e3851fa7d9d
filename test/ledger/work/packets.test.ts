import { expect, test } from "vitest";
import { onBothDatabases, refused } from "../../support/team.ts";
import { replace, set, workOf } from "../../support/work.ts";

onBothDatabases("reviews and audits", (makeTeam) => {
  test("an assessment needs grounded, well-typed answers to a packet that is still current", async () => {
    const { dev, two } = await makeTeam();
    await dev.note(JSON.stringify({ scope: "Asked and unanswered", allowed: ["a", "b", "c"] }));
    await dev.note("a is open. b is closed. c is open. The size is 7.");
    await dev.note("Hidden", { private: true });
    await dev.add("Plan");
    const [work, peer] = [workOf(dev), workOf(two)];
    await work.edit(set("", { size: 99, label: "7", open: ["c", "a"] }));
    await work.rules({ id: "same", path: "/size", op: "eq", expected: 99 });

    const citations = [{ ref: "note:2", quote: "is" }];
    const ask = async (question) => {
      const questions = [{ id: "q", refs: ["note:1", "note:2"], ...question }];
      const packet = await peer.call("artifact_review", { questions });
      const assess = (answer, by = peer) =>
        by.call("artifact_assess", {
          assessment: {
            fingerprint: packet.fingerprint,
            questions,
            answers: [{ id: "q", status: "answered", reason: "Read it", citations, ...answer }],
          },
        });
      return { packet, assess };
    };
    const outcomeOf = async (question, answer) => (await (await ask(question)).assess(answer)).outcome;

    const { packet, assess } = await ask({ path: "/size", answerType: "number" });
    expect(JSON.stringify({ ...packet, fingerprint: "" })).not.toContain("99");
    expect(await assess({ value: 7 })).toMatchObject({
      outcome: "disagreements",
      reused: false,
      report: { comparisons: [{ overlappingContribution: false }] },
    });
    await work.write("work_journal", { entry: { text: "A line" } });
    expect((await assess({ value: 7 })).reused).toBe(true);
    const ungrounded = [
      { value: true },
      {},
      { value: 7, citations: [] },
      { value: 7, id: "other" },
      { value: 7, citations: [{ ref: "T-1", quote: "Plan" }] },
      { status: "unknown", value: 7 },
    ];
    for (const answer of ungrounded) await refused(assess(answer), "invalid_input");
    await refused(assess({ value: 7, citations: [{ ref: "note:2", quote: "The size is 8." }] }), "quote_not_found");
    await refused(assess({ value: 7 }, work), "conflict");

    expect([
      await outcomeOf({ path: "/size" }, { value: 99 }),
      await outcomeOf({ path: "/size" }, { value: true }),
      await outcomeOf({ path: "/label", answerType: "number" }, { value: 7 }),
      await outcomeOf({ path: "/size" }, { status: "unknown", citations: [] }),
      await outcomeOf({ path: "/size", refs: ["note:2", "note:3"] }, { value: 99 }),
      await outcomeOf({ path: "/open" }, { value: ["a", "c"] }),
    ]).toEqual([
      "agrees-with-assessment",
      "invalid-assessment",
      "disagreements",
      "unverified",
      "unverified",
      "disagreements",
    ]);

    const finite = { path: "/open", set: { ref: "note:1", criterionPath: "/scope", candidatesPath: "/allowed" } };
    const ofSet = await ask(finite);
    expect(ofSet.packet.questions[0].set).toMatchObject({
      criterion: "Asked and unanswered",
      candidates: ["a", "b", "c"],
    });
    const [a, b, c] = ["include", "exclude", "include"].map((status, index) => ({
      value: "abc"[index],
      status,
      reason: "It says so",
      citations,
    }));
    expect((await ofSet.assess({ value: ["a", "c"], citations: [], membership: [a, b, c] })).outcome).toBe(
      "agrees-with-assessment",
    );
    for (const membership of [
      [a, c],
      [a, b, c, c],
      [a, { ...b, status: "unknown" }, c],
      [a, { ...b, citations: [] }, c],
      [a, b, { ...c, status: "exclude" }],
    ])
      await refused(ofSet.assess({ value: ["a", "c"], membership }), "invalid_input");
    await refused(ofSet.assess({ value: ["a", "c", "c"], membership: [a, b, c] }), "invalid_input");
    await refused(ask({ ...finite, refs: ["note:2"] }), "invalid_input");

    await work.edit(set("/label", "8"));
    await refused(assess({ value: 7 }), "conflict");
    const later = await ask({ path: "/size" });
    await dev.note("Newer contract", { replaces: "note:1" });
    await refused(later.assess({ value: 7 }), "conflict");
    await refused(ask(finite), "conflict");
  });

  test("an audit checks every citation and each entry's own facts, and a false quotation outweighs an unreadable source", async () => {
    const { dev, one, two } = await makeTeam();
    await dev.set("groups.ops", "dev,agent-1");
    const requirements = [
      { id: "ship", facts: [["policy", "result"], ["blocker"]] },
      { id: "wait", facts: [["policy"]] },
    ];
    await dev.note(JSON.stringify({ phase: 1, requirements }));
    await dev.note(JSON.stringify({ doc: "rules", text: ["Ship only if it’s green.", "Other."] }));
    await dev.note(JSON.stringify({ doc: "ci", text: ["The secret build is green."] }), { group: "ops" });
    await dev.add("Decide");
    await one.start("T-1");
    const [work, outsider] = [workOf(dev), workOf(two)];
    const plan = {
      requirements: { ref: "note:1", path: "/requirements", key: "/id", bundles: "/facts" },
      context: { source: "/phase", target: "/phase" },
      targets: { path: "/decisions", key: "/id", citations: "/cites", document: "/doc", quote: "/quote" },
      sources: ["note:2", "note:3"].map((ref) => ({ ref, document: "/doc", text: "/text" })),
      bindings: [
        { fact: "policy", ref: "note:2", path: "/text/0" },
        { fact: "result", ref: "note:3", path: "/text/0" },
      ],
    };
    const [policy, result] = [
      { doc: "rules", quote: "Ship only if it’s green." },
      { doc: "ci", quote: "The secret build is green." },
    ];
    const draft = (ship, wait = [policy], more = []) => ({
      phase: 1,
      decisions: [{ id: "ship", cites: ship }, { id: "wait", cites: wait }, ...more],
    });
    const audit = (value, by = work) =>
      by.call("artifact_audit", { audit: { plan, target: { name: "d.json", content: JSON.stringify(value) } } });
    const messages = async (value) => (await audit(value)).findings.map(({ message }) => message);
    const sound = draft([policy, result]);

    expect(await audit(sound)).toMatchObject({ outcome: "matches-declared-evidence", revision: 0 });
    expect(await messages(draft([result]))).toEqual(['"ship" lacks a quotation of policy; or of blocker']);
    expect(await messages(draft([policy, result], [{ ...policy, quote: "Ship only" }]))).toEqual([
      '"wait" lacks a quotation of policy',
    ]);
    expect(await messages(draft([policy, result, { doc: "rules", quote: "Ship only if it's" }]))).toEqual([
      expect.stringMatching(/cites\/2 is not in note:2.*only in curly quotes/),
    ]);
    expect(
      await messages(draft([policy, result, { ...result, doc: "rules" }, { ...result, doc: "rumour" }, {}])),
    ).toHaveLength(3);
    expect(
      await messages({ ...draft([policy, result], [policy], [{ id: "extra" }, sound.decisions[1]]), phase: "1" }),
    ).toEqual([
      expect.stringContaining("requirements are for 1"),
      expect.stringContaining("has 2 entries"),
      expect.stringContaining("matches no requirement"),
    ]);
    expect(await audit(sound, outsider)).toMatchObject({
      outcome: "unverified",
      requirements: [{ status: "unverified" }, { status: "supported" }],
    });
    expect(
      (await audit(draft([policy, result], [policy, { doc: "rules", quote: "Never said" }]), outsider)).outcome,
    ).toBe("discrepancies");

    await work.edit(set("", draft([policy, { doc: "ci", quote: "The build" }])));
    await refused(outsider.write("artifact_evidence", { plan }), "not_allowed");
    await refused(
      work.write("artifact_evidence", { plan: { ...plan, bindings: [{ fact: "x", ref: "note:2", path: "/doc" }] } }),
      "invalid_input",
    );
    expect(JSON.stringify(await work.write("artifact_evidence", { plan }))).toContain("secret");
    await one.done("T-1");
    expect(
      JSON.stringify([await outsider.show(), await outsider.artifactCheck(), await two.show("T-1")]),
    ).not.toContain("secret");

    expect((await work.edit(replace("", sound))).feedback.outcome).toBe("matches-declared-checks");
    await dev.call("revise_note", {
      id: "note:2",
      body: JSON.stringify({ doc: "rules", text: ["Other.", policy.quote] }),
    });
    expect((await work.artifactCheck()).outcome).toBe("unverified");
    expect((await work.write("artifact_evidence", { plan })).feedback.outcome).toBe("discrepancies");
  });

  test("a packet for prose gathers its references, and says what it could not read", async () => {
    const { dev, one } = await makeTeam();
    for (const more of [{}, {}, { private: true }]) await dev.note("A source", more);
    await dev.add("Plan");
    await one.start("T-1");
    const work = workOf(one);
    await work.patch({ size: 1 });
    await work.cite("size", "note:1", "source");
    const review = (content, refs) =>
      work.call("prose_review", { review: { target: { name: "../secret", content }, refs } });
    const packet = await review("By note:1, note:3 and file:check.sh; see docs/x.md.", ["note:2", "nonsense", "run:1"]);
    expect(packet.references.map(({ ref, status, why }) => `${ref} ${status} ${why}`)).toEqual([
      "T-1 current task",
      "note:2 current listed",
      "nonsense malformed listed",
      "run:1 malformed listed",
      "note:1 current named,cited",
      "note:3 unavailable named",
      "file:check.sh current named",
    ]);
    expect(packet).toMatchObject({
      unavailable: ["nonsense", "run:1", "note:3"],
      claims: { values: { size: 1 } },
      history: {
        revisions: [{ act: "patch", by: "agent-1" }, { act: "cite" }],
        events: [{ type: "created" }, { type: "started" }],
      },
    });
    const many = await review(Array.from({ length: 105 }, (_, index) => `note:${index + 10}`).join(" "));
    expect(many.unavailableReasons).toMatchObject({ "note:10": "unavailable", "note:114": "omitted" });
    expect(many.fingerprint).not.toBe(packet.fingerprint);
  });

  test("a packet for prose has the whole journal, or of a very long one the end", async () => {
    const { dev } = await makeTeam();
    await dev.add("Plan");
    const work = workOf(dev);
    const claimsAfter = async (entries, text) => {
      for (let count = 0; count < entries; count++) await work.write("work_journal", { entry: { text } }, 0);
      return (await work.call("prose_review", { review: { target: { name: "h", content: "Done." } } })).claims;
    };
    expect((await claimsAfter(25, "A line")).journal).toHaveLength(25);
    const { journal, journalTotal } = await claimsAfter(13, "x".repeat(20_000));
    expect([journal.length, journal.at(-1).id, journalTotal]).toEqual([12, "j38", 38]);
  });
});

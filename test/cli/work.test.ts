import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { openVouch } from "../../src/index.ts";
import { expectRefusal, sandbox } from "../support/sandbox.ts";

const STATEMENTS = '{"doc_id":"capacity","statements":["Maximum batch size is 37 items."]}';

/** Task 7, and these as note:42 and note:43. `work` runs a subcommand on it. */
async function world(...notes) {
  const box = sandbox();
  const vouch = openVouch({ cwd: box.cwd, env: box.env });
  for (let id = 1; id <= 7; id++) await vouch.call("create_task", { title: `Task ${id}` });
  const items = [...Array(41).fill("Filler"), ...notes].map((text) => ({ kind: "fact", text }));
  await vouch.call("share_context", { items });
  await vouch.close();
  const work = (...args) =>
    box.json("work", "7", ...args.map((arg) => (typeof arg === "object" ? JSON.stringify(arg) : String(arg))));
  return { box, work };
}

test("a record, from its first field to a retired citation", async () => {
  const quote = "Maximum traffic is 10 percent.";
  const { box, work } = await world(quote);
  expect(await work()).toMatchObject({ revision: 0, values: {} });
  await work("patch", 0, { traffic: 20 });
  expect(await work("cite", 1, { field: "traffic", ref: "note:42", quote })).toMatchObject({ revision: 2, id: "c2" });
  await work("expect", 2, { field: "traffic", op: "lte", expected: 10, citation: "c2" });
  expect(await box.run("work", "7", "check")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("discrepancies\n  ✗ k3  traffic is 20, and should be at most 10"),
  });

  await work("patch", 3, { traffic: 10 });
  const first = await work("check");
  expect(first).toMatchObject({
    revision: 4,
    outcome: "consistent",
    reused: false,
    report: { checks: [{ id: "k3", actual: 10, expected: 10 }] },
  });
  expect(await work("check")).toMatchObject({ reused: true, receiptId: first.receiptId });
  expect(await work("check", "fresh")).toMatchObject({ reused: false });

  expect(await work("propose", 4, { traffic: 5 }, "--as", "peer")).toMatchObject({ id: "p5" });
  expect(await work()).toMatchObject({ proposals: [{ status: "pending", by: "peer" }], citations: [{ quote }] });
  await work("accept", 5, "p5");
  await work("retire", 6, "c2", ..."Replaced by the updated capacity measurement".split(" "));
  expect(await work()).toMatchObject({
    values: { traffic: 5 },
    citations: [{ status: "retired", retired: { reason: "Replaced by the updated capacity measurement" } }],
  });
  await work("retire", 7, "k3", "--reason", "Its citation is gone");
  expect((await work()).checks).toMatchObject([{ retired: { reason: "Its citation is gone" } }]);
  expect(await work("show", 4)).toMatchObject({
    revision: 4,
    values: { traffic: 10 },
    citations: [{ status: "current", quote }],
    feedback: null,
  });
  expect((await box.run("status", "7")).stdout).toContain("Work at revision 8: unverified (advisory)");
});

test("a deliverable, from its first edit through rules and projections to its handoff", async () => {
  const { box, work } = await world(STATEMENTS);
  const pick = { doc_id: "/doc_id", quote: "/statements/0" };
  const citation = { doc_id: "capacity", quote: "Maximum batch size is 37 items." };
  await work("artifact-edit", 0, [{ op: "set", path: "", value: { phase: 1, items: [{ value: 50, citations: [] }] } }]);
  const edited = await work("artifact-edit", 1, [{ op: "set", path: "/items/0/value", value: 37 }]);
  const content = await box.vouch("work", "7", "render");
  expect(content).toBe(`${JSON.stringify({ phase: 1, items: [{ value: 37, citations: [] }] }, null, 2)}\n`);
  expect(edited).toMatchObject({
    revision: 2,
    content,
    sha256: createHash("sha256").update(content).digest("hex"),
    changedPaths: ["/items/0/value"],
  });

  const coverage = {
    id: "capacity-support",
    requirement: "Include the current measured capacity",
    scopePath: "/phase",
  };
  const source = { path: "/items/0/citations", ref: "note:42", pick };
  expect(JSON.parse((await work("artifact-source", 2, { ...source, coverage })).content).items[0].citations).toEqual([
    citation,
  ]);
  expect([
    await work("artifact-source", 3, { ...source, coverage }),
    await work("artifact-source", 3, source),
  ]).toMatchObject([{ revision: 3 }, { changed: false }]);
  await work("artifact-rule", 3, {
    id: "batch-bound",
    path: "/items/0/value",
    op: "lte",
    expected: 37,
    source: { ref: "note:42", quote: citation.quote },
  });
  expect([
    await work("artifact-check"),
    await work("artifact-check"),
    await work("artifact-check", "fresh"),
  ]).toMatchObject([{ outcome: "matches-declared-checks", reused: false }, { reused: true }, { reused: false }]);
  await work("artifact-rules", 4, [
    {
      id: "technical-support",
      path: source.path,
      op: "includesSource",
      selection: { ref: "note:42", pick },
      when: { path: "/phase", equals: 1 },
    },
  ]);
  expect((await work("artifact-check")).report.coverage).toEqual({
    declared: 2,
    active: 2,
    matched: 2,
    needsRenewal: 0,
    complete: true,
  });

  const entries = [{ old_doc_id: "policy-0", new_doc_id: "policy-1", reason: "Updated policy" }];
  const projected = await work("artifact-edit", 5, [
    { op: "project", path: "/superseded", scopePath: "/phase", entries, reason: "Changes introduced in this phase" },
  ]);
  expect(JSON.parse(projected.content).superseded).toEqual(entries);
  const value = [{ old: "policy-0", new: "policy-1" }];
  await work("artifact-edit", 6, [
    { op: "replace", path: "/superseded", scopePath: "/phase", value, reason: "Publish only this phase's corrections" },
  ]);
  const moved = await work("artifact-edit", 7, [{ op: "set", path: "/phase", value: 2 }]);
  expect(JSON.parse(moved.content).superseded).toEqual([]);
  expect(moved.feedback).toMatchObject({
    outcome: "unverified",
    findings: [{ id: "capacity-support" }, { path: "/superseded" }],
  });
  expect((await work("render")).projections).toMatchObject([
    { followScope: true, batches: [{ scope: 1, entries: value }] },
  ]);

  await work("artifact-unrule", 8, "capacity-support", "Phase", "1", "is", "over");
  expect((await work()).history.at(-1).reasons).toEqual(["capacity-support: Phase 1 is over"]);
  expect(await work("journal", 9, { text: "what I did, what is left, what the next owner must know" })).toMatchObject({
    id: "j1",
    revision: 10,
  });
  const snapshot = await box.vouch("work", "7", "handoff");
  expect(snapshot).toContain(`Work revision 10, SHA-256 \`${moved.sha256}\``);
  expect(snapshot).toContain(`~~~json\n${moved.content}~~~\n`);
  expect(snapshot).toContain("> what I did, what is left");
  expect(await box.vouch("work", "7", "handoff", "2")).toMatch(/revision 2,.*"value": 37[^#]*$/s);
  expect([
    await box.vouch("calc", "19", "-", "5", "-", "6"),
    (await work("calc", "0.1 + 0.2")).result,
    (await work()).revision,
  ]).toEqual(["8\n", "0.3", 10]);
});

test("a review without the draft, an audit, and a packet for prose", async () => {
  const contract = {
    phase: 1,
    requirements: [{ id: "go", supporting_facts: [["eligibility-policy", "actual-result"], ["explicit-blocker"]] }],
  };
  const statement = "No candidate has completed validation.";
  const { box, work } = await world(
    JSON.stringify(contract),
    JSON.stringify({ doc_id: "status", statements: [statement] }),
  );
  const decisions = [{ id: "go", citations: [{ doc_id: "status", quote: statement }] }];
  const draft = { phase: 1, items: [{ value: "candidate-a" }], decisions };
  await work("artifact-edit", 0, [{ op: "set", path: "", value: draft }]);

  const question = "Which candidate is eligible now, considering permission and completed technical validation?";
  const questions = [{ id: "eligibility", path: "/items/0/value", question, refs: ["note:42", "note:43"] }];
  const packet = await work("artifact-review", questions);
  expect(JSON.stringify(packet)).not.toContain("candidate-a");
  expect(await box.vouch("work", "7", "artifact-review", JSON.stringify(questions))).toContain(statement);
  const answers = [
    {
      id: "eligibility",
      status: "answered",
      value: "none",
      reason: statement,
      citations: [{ ref: "note:43", quote: statement }],
    },
  ];
  expect(await work("artifact-assess", { fingerprint: packet.fingerprint, questions, answers })).toMatchObject({
    outcome: "disagreements",
    report: {
      comparisons: [{ status: "disagrees", answer: "none", draft: "candidate-a", overlappingContribution: true }],
    },
  });

  const planFor = (fact) => ({
    requirements: { ref: "note:42", path: "/requirements", key: "/id", bundles: "/supporting_facts" },
    context: { source: "/phase", target: "/phase" },
    targets: { path: "/decisions", key: "/id", citations: "/citations", document: "/doc_id", quote: "/quote" },
    sources: [{ ref: "note:43", document: "/doc_id", text: "/statements" }],
    bindings: [{ fact, ref: "note:43", path: "/statements/0" }],
  });
  const [partial, plan] = [planFor("eligibility-policy"), planFor("explicit-blocker")];
  expect((await work("artifact-evidence", 1, partial)).feedback.findings).toMatchObject([
    { message: '"go" lacks a quotation of actual-result; or of explicit-blocker' },
  ]);
  expect([
    await work("artifact-evidence", 2, plan),
    await work("artifact-evidence", 3, plan),
    await work("artifact-evidence", 3, "null"),
  ]).toMatchObject([
    { revision: 3, feedback: { outcome: "matches-declared-checks" } },
    { revision: 3 },
    { revision: 4, feedback: { outcome: "unverified" } },
  ]);
  expect(
    await work("artifact-audit", { target: { name: "submission.json", content: JSON.stringify(draft) }, plan }),
  ).toMatchObject({ outcome: "matches-declared-evidence", revision: 4 });

  const target = { name: "handoff.md", content: "The actual current handoff text." };
  expect((await work("prose-audit", { target, plan })).outcome).toBe("discrepancies");
  await work("journal", 4, `We stopped. ${statement}`);
  expect((await work("prose-audit", { journal: true, plan })).outcome).toBe("matches-declared-evidence");
  const prose = await work("prose-review", {
    target,
    reasoningEffort: "low",
    refs: ["note:42", "note:43"],
    model: "some-model",
  });
  expect(prose.references.map(({ ref, why }) => `${ref} ${why}`)).toEqual([
    "T-7 task",
    "note:42 listed",
    "note:43 listed",
  ]);
});

test("JSON that would not be kept as it is written is refused by name, and changes nothing", async () => {
  const { box, work } = await world();
  const refusals = [
    ['{"a":1,"a":2}', /the key "a" twice/],
    ['{"a":1e400}', /1e400 at \/a, which overflows/],
    ['{"a":9007199254740993}', /would be rounded to 9007199254740992/],
    ['{"__proto__":1}', /the key "__proto__"/],
    ['{"constructor":1}', /the key "constructor"/],
    ['{"a":{"b":1}}', /nested values belong in the deliverable/],
    ['{"a":', /is not JSON/],
    [`{"a":${"[".repeat(5000)}${"]".repeat(5000)}}`, /deeper than the limit of 64/],
  ];
  for (const [json, message] of refusals) expectRefusal(await box.run("work", "7", "patch", "0", json), message);
  expect((await work()).revision).toBe(0);
});

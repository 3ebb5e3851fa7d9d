import { describe, expect, test } from "vitest";
import { diskFiles, reviewTaskProseFile } from "../../src/index.ts";
import { found, held, judgedTeam, SIZE, SOURCE, sized } from "../support/judging.ts";
import { until } from "../support/sandbox.ts";
import { serve } from "../support/server.ts";
import { onBothDatabases, refused, team } from "../support/team.ts";
import { set, workOf } from "../support/work.ts";

const fresh = (work, review, more) => work.call("artifact_review_fresh", { review: { ...SIZE, ...review }, ...more });

const prose = (work, content, review) =>
  work.call("prose_review_fresh", { review: { target: { name: "handoff.md", content }, ...review } });

const spend = async (member) => (await member.call("review_spend", {})).spend;

/** What both providers ask of a strict schema. */
function expectStrict({ type, properties, required, additionalProperties, items, enum: _, ...rest }) {
  expect({ type, rest }).toEqual({ type: expect.stringMatching(/^(object|array|string)$/), rest: {} });
  if (type === "array") expectStrict(items);
  if (type !== "object") return;
  expect({ required, additionalProperties }).toEqual({
    required: Object.keys(properties),
    additionalProperties: false,
  });
  Object.values(properties).forEach(expectStrict);
}

onBothDatabases("a fresh review", (makeTeam) => {
  test("is paid for once while what it read stays the same, and for each reader", async () => {
    const { dev, one, work, model, pass } = await judgedTeam(makeTeam, () => sized());
    const first = await fresh(work);
    expect(first).toMatchObject({
      task: "T-1",
      outcome: "disagreements",
      reused: false,
      report: { model: "judge-served", comparisons: [{ answer: 37, draft: 5099 }] },
    });
    await work.write("work_journal", { entry: { text: "A line" } });
    pass(59);
    expect(await fresh(work, { model: "router/default" })).toMatchObject({ ...first, revision: 2, reused: true });

    const others = [
      () => fresh(workOf(one)),
      () => fresh(work, { reasoningEffort: "low" }),
      () => fresh(work, { model: "other" }),
      async () => pass(1) ?? fresh(work),
      () => dev.call("revise_note", { id: "note:1", body: `${SOURCE} More.` }).then(() => fresh(work)),
      () => work.edit(set("/size", 37)).then(() => fresh(work)),
    ];
    for (const other of others) expect((await other()).reused, String(other)).toBe(false);
    expect(await fresh(work)).toMatchObject({ outcome: "agrees-with-assessment", reused: true });
    expect(model.requests.map(({ body }) => `${body.model} ${body.reasoning_effort}`).slice(1, 4)).toEqual([
      "judge undefined",
      "judge low",
      "other undefined",
    ]);
    expect(await spend(dev)).toMatchObject({ calls: 7, input_tokens: 700 });
  });

  test("shares one call, and its failure, among identical requests", async () => {
    const [failing, passing] = [held(), held()];
    const { dev, model, member } = await judgedTeam(makeTeam, [failing.step, passing.step]);
    async function thrice(answer, give) {
      const stages = [];
      const controls = { onProgress: ({ type }) => stages.push(type) };
      const asking = Promise.allSettled(
        [dev, dev, member({})].map((each) =>
          each.call("artifact_review_fresh", { task: "T-1", review: SIZE }, controls),
        ),
      );
      await until(() => stages.length === 3);
      give(answer);
      return (await asking).map(({ value, reason }) => reason?.code ?? value.reused).sort();
    }
    expect(await thrice("Yes.", failing.give)).toEqual(["model_failed", "model_failed", "model_failed"]);
    expect(await thrice(sized(), passing.give)).toEqual([false, true, true]);
    expect(model.requests).toHaveLength(2);
  });

  test("counts as its model's opinion, against what the creator decides afterwards", async () => {
    const steps = [sized(), sized(), sized({ value_json: "5099" }), found(), found(), sized()];
    const { dev, one, two, work } = await judgedTeam(makeTeam, steps);
    const handOff = () => one.start("T-1").then(() => one.done("T-1"));
    await fresh(work);
    await fresh(workOf(one));
    await handOff();
    await dev.call("reject_handoff", { task: "T-1", reason: "Too large" });
    await handOff();
    await fresh(work, { reasoningEffort: "low" });
    await prose(work, "See note:9.", { model: "other" });
    await dev.call("approve_work", { task: "T-1" });
    await prose(work, "Later.", { model: "other" });
    await fresh(work, { model: "past" }, { as_of: "2026-01-01T00:00Z" });

    const none = { approved: 0, rejected: 0, undecided: 0 };
    expect((await two.call("review_judges", {})).items).toMatchObject([
      {
        model: "judge-served",
        opinions: 2,
        decided: 2,
        agreed: 2,
        for: { ...none, approved: 1 },
        against: { ...none, rejected: 1 },
      },
      {
        model: "other-served",
        opinions: 2,
        decided: 0,
        for: { ...none, undecided: 1 },
        unsure: { ...none, approved: 1 },
      },
    ]);
    await dev.edit("T-1", { classification: "secret" });
    expect(await two.call("review_judges", {})).toMatchObject({ total: 0, items: [] });
  });
});

describe.each(["anthropic", "openai"])("through the %s API", (api) => {
  test("the request has the packet and a strict schema, and no draft, rule, journal or tool", async () => {
    const { work, model } = await judgedTeam(team, [sized({ status: "Answered" }), found()], api);
    await work.rules({ id: "bound", path: "/size", op: "lte", expected: 6099 });
    await work.write("work_journal", { entry: { text: "I chose 7099." } });
    expect((await fresh(work, { reasoningEffort: "high" })).outcome).toBe("disagreements");
    await prose(work, "Fine.");
    const [{ body, prompt }] = model.requests;
    expect(Object.keys(JSON.parse(prompt))).toEqual(["requirements", "questions", "sources"]);
    expect(prompt).toContain(SOURCE);
    expect(JSON.stringify(body)).not.toMatch(/\d099|"tools"/);
    expect(body.reasoning_effort ?? body.output_config.effort).toBe("high");
    for (const { body } of model.requests)
      expectStrict(body.response_format?.json_schema.schema ?? body.output_config.format.schema);
  });

  test("a bad answer is a metered failure that is neither retried nor kept", async () => {
    const bad = [
      [{ text: sized(), stop: "truncated" }, "cut off"],
      [{ text: "No.", stop: "refused" }, "refused"],
      [{ status: 400, text: "No structured output here" }, "No structured output here"],
      ["", "no answer"],
      ["It is 37.", "not JSON"],
      ['{"answers":[]}', "exactly one answer"],
      [sized({ verdict: "fine" }), "Unknown key"],
      [sized({ value_json: "true" }), "of the type number"],
      [sized({ value_json: "thirty" }), "not JSON"],
      [sized({ citations: [] }), "quotes no source"],
      [sized({ citations: [{ ref: "note:1", quote: "at most 38" }] }), "does not hold"],
      [sized({ citations: [{ ref: "T-1", quote: "Plan" }] }), "not among"],
    ];
    const passing = [{ status: 503, headers: { "retry-after": "0" } }, sized({ status: "unknown", value_json: "" })];
    const { dev, work } = await judgedTeam(team, [...bad.map(([step]) => step), ...passing], api);
    for (const [, why] of bad) expect((await refused(fresh(work), "model_failed")).message).toContain(why);
    expect((await dev.call("review_judges", {})).total).toBe(0);
    expect(await fresh(work)).toMatchObject({ outcome: "unverified", reused: false });
    expect((await spend(dev)).calls).toBe(bad.length + 2);
  });
});

test("a set is classified candidate by candidate, and compared in any order", async () => {
  const member = (value, status) => ({
    value_json: `"${value}"`,
    reason: "Read it.",
    citations: [{ ref: "note:1", quote: "Phase" }],
    status,
  });
  const membership = [member("a", "include"), member("b", "exclude"), member("c", "include")];
  const answer = (more) => sized({ value_json: '["a","c"]', membership, ...more });
  const { dev, work } = await judgedTeam(team, [answer({ membership: membership.slice(1) }), answer()]);
  await dev.note('{"scope":"Open","all":["a","b","c"]}');
  await work.edit(set("/open", ["c", "a"]));
  const from = { ref: "note:2", criterionPath: "/scope", candidatesPath: "/all" };
  const questions = [{ id: "size", path: "/open", answerType: "array", refs: ["note:1", "note:2"], set: from }];
  expect((await refused(fresh(work, { questions }), "model_failed")).message).toContain("each candidate once");
  expect((await fresh(work, { questions })).outcome).toBe("agrees-with-assessment");
});

test("a change during the call drops its answer", async () => {
  let change = async () => {};
  const { dev, work, box } = await judgedTeam(team, () => change().then(() => sized()));
  box.write("spec.md", "One");
  const questions = [{ ...SIZE.questions[0], refs: ["note:1", "file:spec.md"] }];
  const changes = [
    () => work.edit(set("/size", 37)),
    () => dev.edit("T-1", { description: "Other" }),
    async () => box.write("spec.md", "Another"),
    () => dev.call("dispute_source", { id: "note:1", reason: "Old" }),
  ];
  for (change of changes) await refused(fresh(work, { questions }), "conflict");
  expect((await spend(dev)).calls).toBe(changes.length);
  expect((await dev.call("review_judges", {})).total).toBe(0);
});

test("what cannot or may not be asked is refused before any call", async () => {
  const { dev, one, work, model, box } = await judgedTeam(
    team,
    [sized()],
    "openai",
    "price = { input = 1, output = 1 }",
  );
  const about = (ref) => ({ questions: [{ ...SIZE.questions[0], refs: ["note:1", ref] }] });
  await dev.note("The code is zebra.", { classification: "confidential" });
  await dev.add("Empty");
  box.write("long.md", "word ".repeat(201_000));
  await refused(fresh(work, { questions: [{ id: "q", path: "/size", refs: ["note:1"] }] }), "invalid_input");
  await refused(fresh(work, {}, { profile: "claude" }), "no_profile");
  for (const model of ["codex:gpt", "sonnet", "openrouter/auto", "judge:online"])
    await refused(fresh(work, { model }), "invalid_input");
  await refused(fresh(workOf(dev, "T-2")), "not_found");
  await refused(fresh(work, about("file:long.md")), "too_large");
  await refused(work.call("prose_review_fresh", { review: { journal: true } }), "invalid_input");
  expect((await refused(fresh(work, about("note:2")), "not_allowed")).message).toContain("note:2 is confidential");
  await dev.set("clearance.agent-1", "secret");
  await one.show("note:2");
  expect((await refused(prose(workOf(one), "It is zebra."), "not_allowed")).message).toContain("this session");
  await dev.set("budget.monthly", "1");
  await refused(fresh(work, { model: "dearer" }), "over_budget");
  expect(model.requests).toEqual([]);

  await dev.set("models.clearance", "confidential");
  await fresh(work, about("note:2"));
  expect(model.requests[0].prompt).toContain("zebra");
});

test("a look into the past sends nothing that came later", async () => {
  const { dev, work, model, pass } = await judgedTeam(team, [sized()]);
  pass(10);
  await dev.call("revise_note", { id: "note:1", body: "Later, it is 40." });
  await dev.edit("T-1", { title: "Later, a new title" });
  await work.edit(set("/size", 37));
  const past = () => fresh(work, {}, { as_of: "2026-01-01T00:05Z" });
  expect(await past()).toMatchObject({ revision: 1, outcome: "disagreements" });
  expect(model.requests[0].prompt).not.toContain("Later");
  expect((await past()).reused).toBe(true);
});

test("findings in prose must quote it, and a current source against it", async () => {
  const text = "Phase 1 is out, as note:1 says.";
  const ungrounded = [
    { quote: "Phase 2 is out" },
    { citations: [] },
    { citations: [{ ref: "note:1", quote: "has begun" }] },
    { citations: [{ ref: "note:7", quote: "has not begun" }] },
    { citations: [{ ref: "note:2", quote: "Old" }] },
  ];
  const unplaced = { status: "unverified", citations: [] };
  const recorded = { citations: [{ ref: "history", quote: "dev: created" }] };
  const steps = [
    ...ungrounded.map((finding) => found(finding)),
    found({}, recorded),
    found(unplaced),
    found(),
    found(),
  ];
  const { dev, work, model } = await judgedTeam(team, steps);
  await dev.note("Old");
  await dev.note("New", { replaces: "note:2" });
  for (const _ of ungrounded) await refused(prose(work, text, { refs: ["note:2"] }), "model_failed");
  expect(await prose(work, text)).toMatchObject({
    outcome: "findings",
    report: { limitations: ["Only one source."], references: [{ ref: "T-1" }, { ref: "note:1", why: ["named"] }] },
  });
  expect(JSON.parse(model.requests[0].prompt).claims.artifact).toEqual({ size: 5099 });
  expect((await prose(work, `${text} `)).outcome).toBe("unverified");
  expect((await prose(work, "Fine.")).outcome).toBe("no-findings");

  const many = Array.from({ length: 100 }, (_, index) => `note:${index + 1}`);
  expect(await prose(work, many.join(" "))).toMatchObject({
    outcome: "unverified",
    report: { unavailableReasons: { "note:4": "unavailable", "note:100": "omitted" } },
  });
});

test("a file is reviewed as it was last read, and through a server too", async () => {
  let during = () => {};
  const judged = await judgedTeam(team, () => during() ?? found({}));
  const { box, model } = judged;
  const server = await serve(judged);
  const bot = server.inCheckout(await server.token("bot"));
  const files = diskFiles(box.cwd);
  async function observed() {
    const { version, sha256 } = await files.read("handoff.md");
    return {
      task: "T-1",
      review: { refs: ["note:1"] },
      file: "handoff.md",
      file_version: version,
      file_sha256: sha256,
    };
  }
  box.write("handoff.md", "Phase 1 is out.\n");
  const earlier = await observed();
  during = () => box.write("handoff.md", "Phase 1 is out. Really.\n");
  await refused(reviewTaskProseFile(bot, files, earlier), "conflict");
  during = () => {};
  await refused(reviewTaskProseFile(bot, files, earlier), "conflict");
  const guest = server.inCheckout(await server.token("guest", { role: "read-only" }));
  await refused(reviewTaskProseFile(guest, files, await observed()), "not_allowed");
  expect(model.requests).toHaveLength(1);

  expect(await reviewTaskProseFile(bot, files, await observed())).toMatchObject({
    outcome: "findings",
    reused: false,
    file: { path: "handoff.md", written: false },
  });
  expect((await reviewTaskProseFile(bot, files, await observed())).reused).toBe(true);
  expect((await bot.call("review_judges", {})).items).toMatchObject([{ opinions: 1 }]);
  expect((await server.post(await server.token("typist"), "finish_prose_review")).status).toBe(404);
});

import { expect, test } from "vitest";
import { judgedTeam } from "../support/judging.ts";
import { serve } from "../support/server.ts";
import { codesOf, onBothDatabases, refused, team } from "../support/team.ts";

const summedUp = ({ prompt }) =>
  JSON.stringify({
    recap: "The batch is being planned.",
    cards: JSON.parse(prompt).subjects.map(({ id }) => ({ id, text: `About ${id}.` })),
  });

const summarize = (member, input = {}) => member.call("write_recap", input);
const recap = (member, input = {}) => member.call("get_recap", input);

onBothDatabases("a space's recap", (makeTeam) => {
  test("is written only when asked for, kept while the facts stay, and says what it has missed", async () => {
    const { dev, one, model } = await judgedTeam(makeTeam, summedUp);
    await dev.say("Which day?");
    await one.say("Friday.", { reply_to: "msg:1" });
    await dev.call("write_file", { path: "plan.md", content: "First the batch." });
    await one.start("T-1");
    expect(await recap(one)).toMatchObject({
      written: null,
      text: expect.stringMatching(/^1 task: 1 doing\.\nnote:1, constraint by dev: The batch size/),
      cards: [
        { id: "T-1", title: "Plan the batch", text: "doing, with agent-1" },
        { id: "asset:1", title: "plan.md", text: "First the batch." },
        { id: "msg:1", title: "Which day?", text: "agent-1 wrote last, in msg:2: Friday." },
      ],
    });
    expect((await one.call("get_space_context", {})).recap).toBeNull();
    expect(model.requests).toEqual([]);

    await Promise.all([summarize(dev), summarize(dev)]);
    await summarize(one);
    expect(model.requests).toHaveLength(1);
    await one.note("Half way.", { task: "T-1" });
    await one.move("T-1", "blocked", "No data");
    await dev.say("Hello");
    expect((await one.call("get_space_context", {})).recap).toMatchObject({
      written: { model: "judge-served", asked_by: "dev" },
      text: "The batch is being planned.",
      changes_since: 3,
      cards: [{ id: "T-1", text: "About T-1.", changes_since: 2 }, { changes_since: 0 }, { changes_since: 0 }],
    });
    expect((await recap(one, { plain: true })).cards[0].text).toContain("blocked");
    expect((await summarize(one)).changes_since).toBe(0);
    expect((await dev.call("review_spend", {})).items).toMatchObject([{ purpose: "recap", calls: 2 }]);
  });

  test("holds only what everyone may read, and is withdrawn when that is no longer so", async () => {
    const { dev, one, model } = await judgedTeam(makeTeam, summedUp);
    await dev.set("groups.ops", "dev");
    await dev.set("policy.brief_after_start", "true");
    await dev.add("A zebra", { classification: "internal" });
    await dev.add("Assigned", { description: "A zebra", assignee: "agent-1" });
    await dev.note("A zebra", { task: "T-2", kind: "decision" });
    await dev.note("A zebra", { task: "T-1", private: true });
    await dev.say("A zebra", { group: "ops" });
    await dev.call("create_space", { space: "annex" });
    await dev.add("A zebra");
    await summarize(dev, { space: "main" });
    expect(model.requests[0].prompt).toContain("Assigned");
    expect(model.requests[0].prompt).not.toMatch(/zebra|T-2/);

    await dev.note("A zebra", { task: "T-1", private: true });
    expect(await recap(one)).toMatchObject({ written: { asked_by: "dev" }, changes_since: 0 });
    await dev.edit("T-1", { group: "ops" });
    expect(await recap(one)).toMatchObject({ written: null, cards: [{ id: "T-3" }] });
    await summarize(dev, { space: "main" });
    await dev.call("retire_source", { id: "note:1", reason: "Wrong" });
    expect((await one.call("get_space_context", {})).recap).toBeNull();
  });

  test("turns plain as the budget runs out, which each session is told once", async () => {
    const { dev, one, two, model, pass } = await judgedTeam(makeTeam, summedUp);
    const told = async (member, name = "get_space_context") =>
      codesOf(await member.call(name, {})).filter((code) => /^(SPACE_BRAIN|PLAIN)/.test(code));
    await dev.set("budget.monthly", "127 tokens");
    expect(await told(dev, "write_recap")).toEqual([]);
    await dev.set("budget.monthly", "126 tokens");
    expect([await told(one), await told(one), await told(two, "catch_up")]).toEqual([
      ["SPACE_BRAIN_LOW"],
      [],
      ["SPACE_BRAIN_LOW"],
    ]);
    await dev.say("News");
    expect(await told(one, "write_recap")).toEqual(["SPACE_BRAIN_BASIC"]);
    expect((await recap(one)).written).not.toBeNull();

    await dev.say("More news");
    expect([await told(two, "write_recap"), await told(two, "write_recap")]).toEqual([
      ["SPACE_BRAIN_BASIC"],
      ["PLAIN_RECAP"],
    ]);
    expect(await recap(one)).toMatchObject({ written: null, text: expect.stringContaining("More news") });
    expect(model.requests).toHaveLength(2);
    pass(31 * 24 * 60);
    expect(await summarize(one)).toMatchObject({
      written: { asked_by: "agent-1" },
      notices: [{ code: "SPACE_BRAIN_LOW" }],
    });
  });
});

test("without a model the recap is plain, but a profile that was named must exist", async () => {
  const { dev } = team();
  await dev.add("Plan");
  expect(await summarize(dev)).toMatchObject({
    written: null,
    cards: [{ id: "T-1" }],
    notices: [{ code: "PLAIN_RECAP" }],
  });
  await refused(summarize(dev, { profile: "nobody" }), "no_profile");
});

test("a bad recap is a failure and leaves none, on a server too", async () => {
  const answer = (recap, ...ids) => JSON.stringify({ recap, cards: ids.map((id) => ({ id, text: "So." })) });
  const bad = ["All is well.", answer("So."), answer("So.", "T-1", "T-9"), answer("x".repeat(2001), "T-1")];
  const judged = await judgedTeam(team, [...bad, `\`\`\`json\n${answer("So.", "T-1")}\n\`\`\``]);
  const server = await serve(judged);
  const bot = server.inCheckout(await server.token("bot"));
  for (const _ of bad) await refused(summarize(bot), "model_failed");
  expect((await recap(bot)).written).toBeNull();
  await summarize(bot);
  expect((await recap(server.overHttp(await server.token("guest", { role: "read-only" })))).text).toBe("So.");
});

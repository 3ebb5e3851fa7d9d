import { expect, test } from "vitest";
import { editing, NOTE, planOf, proposing, START } from "./editing.ts";
import { answering, DOCS, finding, gate, namesIn, ONE, PASS, reviewing } from "./project.ts";

const INVENTED = finding("never said", "FAIL");
const BUNDLE = { notes: ["docs/a.md"], grouping: "bundle" };
const THREE = { ...DOCS, "review-gates/own/three.md": gate() };
const bundle = (reviews) =>
  Object.entries(reviews)
    .map(([name, review]) => `# Gate: own/${name}\n${review}`)
    .join("\n\n");
const askedIn = ({ requests }) => requests.map(({ prompt }) => namesIn(prompt, "criterion").join());
const statesOf = ({ pairs }) => pairs.map(({ state, outcome }) => outcome ?? state);

test("a FAIL whose quotation leaves out a link's markup replaces the pass", async () => {
  const { model, sweep, status } = await reviewing([PASS, finding("The limit is 10.", "FAIL")]);
  await sweep({ ...ONE, notes: ["docs/b.md"] });
  await sweep({ ...ONE, notes: ["docs/b.md"], force: true });
  expect([model.requests.length, (await status({})).items]).toMatchObject([2, [{ state: "fresh", outcome: "fail" }]]);
});

test.each([
  ["rejected", [INVENTED, INVENTED, INVENTED]],
  ["followed by a problem", [INVENTED, "## Problem\nI cannot."]],
  ["followed by a failed launch", [INVENTED, { status: 401 }]],
])("a FAIL that is %s makes the old pass stale, until a new review", async (_, answers) => {
  const { box, sweep, states } = await reviewing([PASS, ...answers, PASS]);
  const first = await sweep(ONE);
  const { run, notices } = await sweep({ ...ONE, force: true });
  expect(notices).toMatchObject([{ code: "UNUSED_OBJECTION", message: expect.stringContaining("pass is now stale") }]);
  expect(await states(ONE)).toEqual({ "docs/a.md own/one": "stale verdict" });

  // Neither a replay of the old answer nor a move brings the pass back.
  expect((await sweep({ resume: first.run })).complete).toBe(false);
  box.sh("mv docs/a.md docs/moved.md");
  expect(Object.values(await states({ ...ONE, notes: ["docs/moved.md"] }))).toEqual(["missing"]);
  box.sh("mv docs/moved.md docs/a.md");

  expect(statesOf(await sweep(ONE))).toEqual(["pass"]);
  if (answers.length === 3) await sweep({ resume: run });
  expect(await states(ONE)).toEqual({ "docs/a.md own/one": "fresh" });
});

test("a result stays fresh if the unusable answers were no graver, and a FAIL that the model takes back is named", async () => {
  const script = [finding("give up", "FAIL"), INVENTED, "Hm.", "Hm.", INVENTED, PASS];
  const { sweep, states } = await reviewing(script);
  await sweep(ONE);
  await sweep({ ...ONE, force: true });
  expect(await states(ONE)).toEqual({ "docs/a.md own/one": "fresh" });
  expect((await sweep({ ...ONE, force: true })).notices).toMatchObject([
    { message: expect.stringMatching(/said FAIL. Asked again, the model said PASS. It is in .*launches\/1\//) },
  ]);
});

test("a full pass's unusable FAIL makes the old pass stale too", async () => {
  let review = PASS;
  const survey = (prompt) =>
    prompt.includes('name="own/') ? answering({ prompt }, review) : "## Summary\nSeen.\n## Result: REPORT";
  const { sweep, fullPass, states } = await editing({ survey });
  await sweep({ notes: [NOTE] });
  review = INVENTED;
  expect((await fullPass()).status).toBe("incomplete");
  expect(Object.values(await states({}))).toEqual(["stale verdict", "stale verdict"]);
});

test.each([
  ["malformed", { one: "Hm.", three: PASS, two: finding("Retries") }],
  ["left out", { three: PASS, two: finding("Retries") }],
  ["a problem", { one: "## Problem\nI cannot.", three: PASS, two: finding("Retries") }],
])("where one review of a bundle is %s, the others are kept, and it alone is asked for again", async (_, reviews) => {
  const { model, sweep } = await reviewing([bundle(reviews), finding("give up", "FAIL")], THREE);
  const report = await sweep(BUNDLE);
  expect([statesOf(report), report.notices]).toEqual([["fail", "pass", "warn"], []]);
  expect(askedIn(model)).toEqual(["own/one,own/three,own/two", "own/one"]);
});

test("a gate that stays malformed has three attempts in all, and its retry pays for no other", async () => {
  const script = [bundle({ one: "Hm.", three: "Hm.", two: PASS }), bundle({ one: "Hm.", three: PASS }), "Hm.", PASS];
  const { model, sweep, call, states } = await reviewing(script, THREE);
  const { run, pairs } = await sweep(BUNDLE);
  expect(statesOf({ pairs })).toEqual(["out-of-attempts", "pass", "pass"]);
  expect(pairs[0].reason).toMatch(/^For own\/one: The answer was rejected/);
  expect(Object.values(await states({ notes: ["docs/a.md"] }))).toEqual(["missing", "fresh", "fresh"]);
  expect(statesOf(await sweep({ resume: run }))).toEqual(["out-of-attempts", "pass", "pass"]);
  await call("review_retry", { run, job: pairs[0].job });
  expect((await sweep({ resume: run })).complete).toBe(true);
  expect(askedIn(model)).toEqual(["own/one,own/three,own/two", "own/one,own/three", "own/one", "own/one"]);
});

test("a passage to replace must have its markup, so that no replacement cuts through it", async () => {
  const note = START.replace("Waiting is", "**Waiting** is\nvery");
  const lists = [proposing(["Waiting is very", "It is"]), proposing(["**Waiting** is very", "It is"])];
  const { box, model, revise, approve } = await editing({ "plain-wording": lists }, { [NOTE]: note });
  await approve(await revise(planOf("plain-wording")));
  expect(model.requests[1].prompt).toContain("is not in the note");
  expect(box.read(`${(await revise()).run}/artifact/final.md`)).toContain("\nIt is costly.");
});

test.each([
  ["The [limit](b.md) is 10.", "The [limit] is 10."],
  ["The [limit] is 10.\n\n[limit]: b.md", "The limit is 10."],
])("a FAIL on %j may quote it as %j", async (text, quote) => {
  const { sweep } = await reviewing([finding(quote, "FAIL")], { ...DOCS, "docs/a.md": `# Limits\n\n${text}\n` });
  expect(statesOf(await sweep(ONE))).toEqual(["fail"]);
});

test.each(["## Gate: own/three", "**Gate: own/three**", "**Gate:** `own/three`", "### gate own/three"])(
  "the heading %s costs no review of a bundle",
  async (heading) => {
    const answer = bundle({ one: finding("Retries"), three: PASS, two: PASS }).replace("# Gate: own/three", heading);
    const { sweep } = await reviewing([answer], THREE);
    expect(statesOf(await sweep(BUNDLE))).toEqual(["warn", "pass", "pass"]);
  },
);

import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { CLI, expectRefusal } from "../support/sandbox.ts";
import { refused } from "../support/team.ts";
import { blockIn, editing, NOTE, planOf, proposing, replacing, START, statesOf } from "./editing.ts";

const UNATTESTED = START.replace("user-verified: true\n", "");

test("a fixed plan's passes run in order on the last text, each with the profile of its effort", async () => {
  const { box, model, steps, revise, approve } = await editing({
    "opening-and-title": replacing("# Retries", "# Stop in time"),
    "place-external-systems": "## Skipped\nIt names none.",
  });
  box.write(
    "vouch.toml",
    `[review]\neffort = { simple = "small", judgment = "scripted" }\n${model.profile()}${model.profile().replace("scripted", "small").replace("judge", "quick")}`,
  );
  const passes = [
    "split-out-a-treatment",
    "narrow-overclaims",
    "{pass: readability-and-flow, scope: Why}",
    "place-external-systems",
    "opening-and-title",
    "audit-a-prior-pass",
  ];
  const report = await revise(planOf(...passes));
  expect(Object.values(statesOf(report))).toEqual([
    "skipped",
    "skipped",
    "applied",
    "skipped",
    "applied",
    "no-change",
    "waiting",
  ]);
  expect(steps()).toEqual([
    "readability-and-flow",
    "place-external-systems",
    "opening-and-title",
    "audit-a-prior-pass",
  ]);
  expect(model.requests.map(({ body }) => body.model)).toEqual(["judge", "quick", "judge", "quick"]);
  expect(blockIn(model.requests[0].prompt, "scope")).toBe("Why");
  expect(blockIn(model.requests[3].prompt, "changes")).toMatch(/\+# Stop in time.*\+To wait is costly/s);
  await approve(report);
  expect((await revise()).status).toBe("published");
  expect(box.read(NOTE)).toBe(UNATTESTED.replace("# Retries", "# Stop in time").replace("Waiting", "To wait"));
  // The new text has a new run, which takes a new choice.
  expect((await refused(revise(), "invalid_input")).hint).toMatch(/--plan FILE .* --assess/);
});

test("what cannot work is refused before there is a run or a call", async () => {
  const { box, model, revise } = await editing(
    {},
    { "docs/briefed.md": "---\nbrief: none.md\n---\nText.", "review-steps/plain-wording.md": " " },
  );
  box.write("plan.yaml", "purpose: P\npasses:\n  - pass: plain-words\n");
  expectRefusal(
    await box.run("review", "run", "revise", NOTE, "--plan", "plan.yaml"),
    /plan.yaml, line 3/,
    /"plain-wording"/,
  );
  await refused(revise(planOf(), { assess: true }), "invalid_input");
  box.write("docs/old.md", Buffer.from("Caf\xe9", "latin1"));
  for (const note of ["docs/old.md", "docs/briefed.md", "docs"])
    await refused(revise(planOf(), { note }), "invalid_input");
  await refused(revise(planOf(), { note: "docs/none.md" }), "not_found");
  expect(box.has(".vouch")).toBe(false);
  await expect(revise(planOf("readability-and-flow", "plain-wording"))).rejects.toThrow(
    "review-steps/plain-wording.md is empty",
  );
  expect(model.requests).toEqual([]);
  expect(await revise(planOf())).toMatchObject({ status: "no-change", complete: true });
});

test("an assessment's plan runs without approval, and one that stops is overridden only by --plan", async () => {
  const planning = (yaml) => `It is dense.\n\`\`\`yaml\n${yaml}\`\`\``;
  const stopping = `${planOf("readability-and-flow")}stop: It is a record.\n`;
  const { box, model, steps, revise, edit } = await editing({
    assess: [planning(planOf("plain-wording", "abstractions")), planning(stopping)],
  });
  const { status, run, "waiting-for": waiting } = await revise(null, { assess: true });
  expect(model.requests[1].prompt).toContain("in its plan, line 2: abstractions must come before plain-wording");
  expect([status, waiting.file, waiting["approve-command"], box.read(`${run}/assessment.md`)]).toEqual([
    "stopped",
    `${run}/plan.yaml`,
    null,
    `${planning(stopping)}\n`,
  ]);
  edit(waiting.file, "It is a record.", "null");
  expect(await revise()).toMatchObject({ status: "stopped", flaws: [{ path: waiting.file }] });
  expect((await box.spawn(["sh", "-c", waiting.command]).ended).stdout).toContain("revise  waiting");
  expect((await revise()).status).toBe("waiting");
  expect(steps()).toEqual(["assess", "assess", "readability-and-flow"]);
  expect(model.requests[2].prompt).not.toContain("Decide which editing passes");
  edit(waiting.file, "Tell", "Say");
  expect((await revise(null, { assess: true })).notices).toMatchObject([{ code: "PUT_ASIDE" }]);
});

test("a selection waits for approval, goes in exactly as approved, and keeps each choice with its reason", async () => {
  const proposal = proposing(["utilise", "use"], ["in order to", "to"], ["costly", "dear"]);
  const { box, steps, revise, approve, edit } = await editing({
    "plain-wording": proposal,
    abstractions: "Nothing to propose.\n\n[]",
  });
  const report = await revise(planOf("abstractions", "plain-wording", "opening-and-title"));
  const { file, key } = report["waiting-for"];
  expect(statesOf(report)).toEqual({
    abstractions: "no-change",
    "plain-wording": "waiting",
    "opening-and-title": "pending",
  });
  edit(file, /(in order to.*?)accept\n {2}reason: ''/s, "$1reject\n  reason: Our style.");
  edit(file, /- passage: costly.*/s, "");
  edit(file, "replacement: use", "replacement: set");
  expect(await revise()).toMatchObject({ "waiting-for": { key }, "unapproved-edits": [] });

  const list = box.read(file);
  box.write(file, `${list}- passage: in time\n  replacement: soon\n`);
  await expect(approve(report)).rejects.toThrow(/selection.yaml, line \d+: "in time" cannot be replaced so/);
  box.write(file, list);
  await approve(report);
  edit(file, "replacement: set", "replacement: keep");
  expect(await revise()).toMatchObject({ "waiting-for": { file }, "unapproved-edits": [file] });
  await approve(report);
  expect(await revise()).toMatchObject({
    "waiting-for": { file: expect.stringMatching(/publication.json$/) },
    "unapproved-edits": [],
  });
  expect(box.read(`${report.run}/artifact/final.md`)).toBe(UNATTESTED.replace("utilise", "keep"));
  expect(JSON.parse(box.read(file.replace("selection.yaml", `choices-${key}.json`)))).toMatchObject({
    proposed: [{ replacement: "use", why: "Plainer." }, {}, {}],
    accepted: [{ replacement: "keep" }],
    rejected: [{ reason: "Our style." }, { passage: "costly", reason: "Removed from the list." }],
  });
  expect(steps()).toEqual(["abstractions", "plain-wording", "opening-and-title"]);

  // Another purpose is another proposal, and the operator's list is put aside.
  expect((await revise(planOf("plain-wording").replace("Tell", "Say")))["waiting-for"]).toMatchObject({
    file,
    key: expect.not.stringMatching(key),
  });
  await refused(approve(report), "conflict");
  expect(readdirSync(box.path(`${file}/..`)).filter((name) => name.startsWith("selection.edited-"))).toHaveLength(1);
});

test.each([
  [proposing(["never said", "x"]), /is not in the note/],
  [proposing(["in", "at"]), /more than once/],
  [proposing(["cost", "price"]), /is not in the note/],
  [proposing(["in order", "so"], ["order to", "as"]), /overlaps/],
  [proposing(["(b.md)", "(c.md)"]), /drops or changes the link/],
  ["Use plain words.", /no code fence/],
])("a selection that cannot be applied is never proposed: %j", async (bad, why) => {
  const { revise } = await editing({ "plain-wording": bad });
  expect(await revise(planOf("plain-wording"))).toMatchObject({
    status: "incomplete",
    steps: [{ state: "problem", reason: expect.stringMatching(why) }],
  });
});

test("after a problem the later passes run, and nothing is offered", async () => {
  const { box, revise } = await editing({ "narrow-overclaims": "## Problem\nThe claim is not in the note." });
  const report = await revise(`${planOf("narrow-overclaims", "readability-and-flow")}defend: [Stop early]`);
  expect([report.status, statesOf(report)]).toEqual([
    "incomplete",
    { "narrow-overclaims": "problem", "readability-and-flow": "applied" },
  ]);
  expect(box.has(`${report.run}/artifact`)).toBe(false);
});

test("an audit that comes first is of what is not committed", async () => {
  const { model, revise, edit } = await editing();
  expect(statesOf(await revise(planOf("audit-a-prior-pass")))).toEqual({ "audit-a-prior-pass": "skipped" });
  edit(NOTE, "costly", "free");
  await revise(planOf("audit-a-prior-pass"));
  expect(blockIn(model.requests[0].prompt, "changes")).toContain("-Waiting is costly.\n+Waiting is free.");
});

test("an edit is read however it is wrapped, but never twice; and a plan says where code cannot hold it", async () => {
  const once = (prompt) => blockIn(prompt, "note").replace("costly", "dear");
  const twice = (prompt) => `<revised>\n${once(prompt)}\n</revised>\nSorry.\n<revised>\n${once(prompt)}\n</revised>`;
  const wrapped = (prompt) => `Here it is.\n<revised>\n\n\`\`\`markdown\n${once(prompt)}\n\`\`\`</revised>`;
  const { box, model, revise } = await editing({ "readability-and-flow": [twice, wrapped] });
  const { run, notices } = await revise(planOf("{pass: readability-and-flow, scope: Whyy}"));
  expect(model.requests[1].prompt).toContain("gives the note more than once");
  expect(box.read(`${run}/artifact/final.md`)).toBe(UNATTESTED.replace("costly", "dear"));
  expect(notices).toMatchObject([{ message: expect.stringContaining('the scope "Whyy" is no heading') }]);
});

test("an assessment is held to the operator's purpose and claims, which a repeat keeps and a fixed plan refuses", async () => {
  const assess = `Seen.\n\`\`\`yaml\n${planOf("narrow-overclaims")}defend: [Stop early]\n\`\`\``;
  const { box, model, revise } = await editing({ assess });
  const fixed = ["--purpose", "Warn: waiting costs", "--defend", "Waiting is costly.", "--defend", "It is, too."];
  await box.spawn([process.execPath, CLI, "review", "run", "revise", NOTE, "--assess", ...fixed]).ended;
  const given = (tag) => model.requests.map(({ prompt }) => blockIn(prompt, tag));
  expect(given("purpose")).toEqual(["Warn: waiting costs", "Warn: waiting costs"]);
  expect(given("defend")).toEqual([
    "- Waiting is costly.\n- It is, too.",
    "- Waiting is costly.\n- It is, too.\n- Stop early",
  ]);
  expect(await revise()).toMatchObject({ status: "no-change", replayed: 2 });
  await refused(revise(planOf(), { defend: ["Anything"] }), "invalid_input");
});

test("a profile can be given for one effort, until one is given for all", async () => {
  const { box, model, revise } = await editing();
  const small = model.profile().replace("scripted", "small").replace("judge", "quick");
  box.write("vouch.toml", `profile = "scripted"\n${model.profile()}${small}`);
  const plan = planOf("readability-and-flow", "place-external-systems");
  const { "waiting-for": waiting } = await revise(plan, { profile_simple: "small", timeout: "90" });
  expect(waiting.command).toBe(`vouch review run revise ${NOTE} --profile-simple small --timeout 90`);
  expect((await revise()).replayed).toBe(2);
  await revise(undefined, { profile: "scripted", profile_judgment: "small" });
  expect(model.requests.map(({ body }) => body.model)).toEqual(["judge", "quick", "quick", "judge"]);
});

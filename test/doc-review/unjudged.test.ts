import { expect, test } from "vitest";
import { refused } from "../support/team.ts";
import { editing, NOTE, START } from "./editing.ts";
import { answering, gate, reviewing } from "./project.ts";

const note = (head) => `---\n${head}\n---\n# A claim\n\nIt holds.\n`;
const TYPED = { "types/adr.md": "The spec.", "docs/good.md": note("type: adr"), "review-gates/own/one.md": gate() };

test.each([
  [note("type: memo"), /"memo", and there is no types\/memo.md in a folder above it/],
  [note("type: types/memo.md"), /there is no such file/],
  [note("type: ../../adr.md"), /lies outside the project/],
  [note("type: binary"), /types\/binary.md is not text/],
  [note("type: 7"), /neither a name nor a path/],
  [note("type: adr\ndescription: one: two"), /front matter does not parse/],
  [`\n${note("type: adr")}`, /front matter does not parse/],
  [`---\n${note("type: adr")}`, /front matter does not parse/],
  ["---\ntype: adr\n# A claim\n", /front matter does not parse/],
])("a note whose spec cannot be had is named, and the sweep exits 1: %j", async (text, why) => {
  const { box, sweep, status } = await reviewing(answering, { ...TYPED, "types/binary.md": "\0", "docs/bad.md": text });
  const unjudged = [{ note: "docs/bad.md", criterion: "type", reason: expect.stringMatching(why) }];
  expect(await sweep({ criteria: ["type"] })).toMatchObject({ complete: false, counts: { reviewed: 1 }, unjudged });
  expect(await sweep({ criteria: [], all_gates: true })).toMatchObject({ complete: false, unjudged });
  expect([(await status({ notes: ["docs"] })).unjudged, (await status({})).unjudged]).toEqual([unjudged, unjudged]);
  expect(await sweep()).toMatchObject({ complete: true, unjudged: [] });
  expect(await box.run("review", "run", "gates", "docs", "-c", "type")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("Not judged\n  docs/bad.md against type: "),
  });
});

test("where no specs are kept, a type is named, and fails only a sweep that asks for it", async () => {
  const { sweep } = await reviewing(answering, { "docs/a.md": note("type: post"), "review-gates/own/one.md": gate() });
  const unjudged = [{ note: "docs/a.md", criterion: "type" }];
  expect(await sweep({ criteria: [], all_gates: true })).toMatchObject({ complete: true, unjudged });
  expect(await sweep({ criteria: ["own", "type/post"] })).toMatchObject({ complete: false, unjudged });
});

test("a misspelt type is refused among the criteria, and one that no note has is named", async () => {
  const { model, sweep, status } = await reviewing(answering, { ...TYPED, "types/plan.md": "The spec." });
  const criteria = ["own", "type/adrr"];
  expect((await refused(sweep({ criteria }), "not_found")).hint).toContain("type/adr");
  await refused(status({ notes: ["docs"], criteria }), "not_found");
  expect(model.requests).toEqual([]);
  expect(await sweep({ criteria: ["own", "type/plan"] })).toMatchObject({
    complete: true,
    notices: [{ code: "NO_PAIRS", message: expect.stringContaining("type/plan") }],
  });
});

test("a note of an unknown type does not slip past the criteria that go by type", async () => {
  const { sweep } = await reviewing(answering, {
    ...TYPED,
    "docs/bad.md": note("type: ard"),
    "docs/plan.md": note("type: plan"),
    "review-gates/own/adr.md": gate("requires_type: adr"),
    "review-gates/other/plan.md": gate("requires_type: plan"),
  });
  const naming = (criterion) => ({ complete: false, unjudged: [{ note: "docs/bad.md", criterion }] });
  expect(await sweep()).toMatchObject(naming("own/adr"));
  expect(await sweep({ criteria: ["own/one", "type/adr"] })).toMatchObject(naming("type/adr"));
  expect(await sweep({ criteria: ["own/one"] })).toMatchObject({ complete: true, unjudged: [] });
});

test("a task's review of types is not passed while a note has no spec", async () => {
  const { box, sweep } = await reviewing(answering, { ...TYPED, "docs/bad.md": note("type: memo") });
  await box.vouch("add", "Write it", "--review", "type:docs");
  await box.vouch("start", "T-1");
  await sweep({ criteria: ["type"] });
  expect((await box.run("status", "T-1")).stdout).toMatch(/docs\/bad.md cannot be judged, since its type is "memo"/);
});

test("a gate that may apply, and a contract that cannot be read, are not passed over", async () => {
  const { sweep } = await reviewing(answering, {
    "review-gates/own/one.md": gate("requires_trait: claim"),
    "COLLECTION.md": "The contract further up.",
    "docs/COLLECTION.md": "\0",
    "docs/a.md": note("traits: short, Claim"),
    "docs/b.md": note("traits: [claim"),
  });
  expect(await sweep()).toMatchObject({
    complete: false,
    pairs: [{ note: "docs/a.md" }],
    unjudged: [{ note: "docs/b.md", criterion: "own/one" }],
  });
  expect(await sweep({ notes: ["docs/a.md"], criteria: ["own", "collection"] })).toMatchObject({
    complete: false,
    pairs: [{ criterion: "own/one" }],
    unjudged: [{ criterion: "collection", reason: expect.stringContaining("docs/COLLECTION.md") }],
  });
});

test("what a sweep leaves out by its rules is named too", async () => {
  const { box, sweep, edit } = await reviewing(answering, {
    ...TYPED,
    "review-gates/own/one.md": gate("requires_type: adr"),
    "review-gates/own/two.md": gate("requires_trait: claim"),
    "review-gates/critique.md": "\0",
    "docs/plain.md": "# Plain\n",
    "docs/all.md": note("type: index"),
    "empty/x.txt": "",
  });
  box.sh("ln -s ../types/adr.md docs/link.md");
  const { complete, notices, flaws } = await sweep({ notes: ["docs", "empty"], criteria: ["own/one", "own/two"] });
  expect([complete, flaws]).toMatchObject([true, [{ path: "review-gates/critique.md" }]]);
  expect(notices.map(({ code, message }) => `${code} ${message}`)).toEqual([
    expect.stringMatching(/^NO_NOTES .* empty/),
    expect.stringMatching(/^NOT_NOTES .* docs\/link.md.* docs\/all.md/),
    expect.stringMatching(/^NO_PAIRS .* docs\/plain.md/),
    expect.stringMatching(/^NO_PAIRS .* own\/two/),
  ]);
  edit("vouch.toml", "built_in = false", 'gates = "gone"');
  expect((await sweep({ criteria: ["type"] })).flaws).toMatchObject([{ path: "gone" }]);
});

test("the results of a note that can no longer be read are not dropped in silence", async () => {
  const { box, sweep, status } = await reviewing(answering, TYPED);
  await sweep();
  box.write("docs/good.md", "\0");
  expect(await status({})).toMatchObject({ total: 0, flaws: [{ path: "docs/good.md" }] });
});

const typed = (type) => ({ [NOTE]: START.replace("user-verified: true", `type: ${type}`) });
const UNEDITED = { edit: "## No change", copyedit: "## No change" };

test.each([
  ["a missing spec", { ...typed("ard"), "types/adr.md": "The spec." }, "type", "type/ard"],
  ["a broken gate", { "review-gates/lost/gate.md": "No headings." }, "lost/gate", "lost"],
])("a full pass with %s is not complete, unless that is skipped", async (_, files, criterion, skipped) => {
  const { box, fullPass } = await editing(UNEDITED, files);
  expect(await fullPass()).toMatchObject({ status: "no-change", complete: false, unjudged: [{ criterion }] });
  expect(box.read(`.vouch/review/packets/${NOTE}`)).toContain(`left-out: ["${criterion}"]`);
  expect(await fullPass({ skip: [skipped] })).toMatchObject({ complete: true, unjudged: [] });
});

test("a full pass names a type that is a mere label, and is complete", async () => {
  const { fullPass } = await editing(UNEDITED, typed("post"));
  expect(await fullPass()).toMatchObject({ complete: true, unjudged: [{ criterion: "type" }] });
});

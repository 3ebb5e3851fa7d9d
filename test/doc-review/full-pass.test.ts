import { expect, test } from "vitest";
import { blockIn, closing, editing, NOTE, packet, replacing, START, statesOf } from "./editing.ts";
import { namesIn } from "./project.ts";

const PACKET = `.vouch/review/packets/${NOTE}`;
const EDITED = START.replace("user-verified: true\n", "").replace("utilise", "use").replace("in order to", "to");

test("a keep is edited, closed and approved; only then are the note, its results and its packet written", async () => {
  const { box, model, steps, fullPass, approve, call, states, sweep } = await editing();
  await sweep({ notes: [NOTE] });
  const waiting = await fullPass();
  expect(steps()).toEqual(["packet", "edit", "copyedit", "closing"]);
  const surveyed = model.requests.slice(2, 8).map(({ prompt }) => namesIn(prompt, "criterion").join());
  expect(surveyed.sort()).toEqual([
    "composition-friction",
    "compression",
    "connect",
    "own/one,own/two",
    "premise-decomposition",
    "vouch/critique",
  ]);
  expect(waiting).toMatchObject({
    status: "waiting",
    complete: false,
    written: [],
    run: expect.stringMatching(/runs\/full-pass\/docs\/a\/[\da-f]{12}$/),
  });
  expect([box.read(NOTE), box.has(PACKET), box.read(`${waiting.run}/artifact/final.md`)]).toEqual([
    START,
    false,
    EDITED,
  ]);
  box.sh(`git apply --check ${waiting.run}/artifact/final.diff`);

  // Neither a repeat nor a new note elsewhere approves or asks anything.
  box.write("docs/new.md", "# New\n");
  const calls = model.requests.length;
  expect((await fullPass())["waiting-for"]).toEqual(waiting["waiting-for"]);
  await approve(waiting);
  expect(box.read(NOTE)).toBe(START);
  expect(await fullPass()).toMatchObject({
    status: "published",
    complete: true,
    guard: { changed: [] },
    "waiting-for": null,
  });
  expect([box.read(NOTE), model.requests.length]).toEqual([EDITED, calls]);
  expect(Object.values(await states({}))).toEqual(["fresh", "fresh", "fresh"]);
  expect((await call("review_packet", {})).items).toMatchObject([
    { note: NOTE, state: "current", closing: "ready", resolution: "not-required" },
  ]);

  box.write(NOTE, START);
  expect((await fullPass()).status).toBe("waiting");
  expect(await box.run("review", "packet", NOTE)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^stale .* docs\/a.md changed/),
  });
});

test.each([
  ["keep", "undetermined", "", /It is open what this note is to contribute/],
  ["revise", "determined", "", /advises to revise/],
  ["delete", "none", "", /advises to delete/],
  ["rehome", "determined", "", /advises to rehome/],
  ["merge", "none", "merge-target: docs/b.md", /advises to merge this note into docs\/b.md/],
])(
  "%s with the update %s is handed back, with its packet and results and no edit",
  async (disposition, update, more, what) => {
    const { box, steps, fullPass, call, states } = await editing({ packet: packet(disposition, update, more) });
    expect(await fullPass()).toMatchObject({
      status: "handed-back",
      "waiting-for": { what: expect.stringMatching(what), file: PACKET, "approve-command": null },
    });
    expect([steps(), box.read(NOTE), Object.keys(await states({ fresh: true })).length]).toEqual([
      ["packet"],
      START,
      3,
    ]);
    box.write("docs/b.md", "# Other limits\n");
    expect((await call("review_packet", { notes: [NOTE] })).items).toMatchObject([
      { disposition, resolution: "pending", changed: more ? ["docs/b.md"] : [] },
    ]);
  },
);

test("a pending packet blocks a new pass until a direction is given, which the run then keeps", async () => {
  const directed = (prompt) =>
    packet("keep", blockIn(prompt, "direction") === "Say when to stop." ? "determined" : "undetermined");
  const { box, steps, fullPass } = await editing({ packet: directed });
  await fullPass();
  box.sh("rm -r .vouch/review/runs");
  expect(await fullPass()).toMatchObject({ status: "handed-back", spend: { calls: 0 } });
  const { "waiting-for": waiting } = await fullPass({ direction: "Say when to stop." });
  expect([waiting.command, (await fullPass())["waiting-for"]]).toEqual([`vouch review run full-pass ${NOTE}`, waiting]);
  expect(steps()).toEqual(["packet", "packet", "edit", "copyedit", "closing"]);
});

test.each([
  [packet("keep", "none"), /none does not go with the disposition keep/],
  [packet("delete", "undetermined"), /undetermined does not go with/],
  [packet("merge", "none"), /only a merge, has a merge-target/],
  [packet("delete", "none", "merge-target: docs/b.md"), /only a merge/],
  [packet("merge", "none", `merge-target: ${NOTE}`), /not the path of another note/],
  [packet("merge", "none", "merge-target: docs/none.md"), /not the path of another note/],
  [packet("shorten", "none"), /disposition cannot be "shorten"/],
  [packet("delete", "none").replace("## Routed attention", ""), /no heading "## Routed attention"/],
  ["Keep it.", /front matter/],
])("a packet that breaks its rules is asked for again: %j", async (bad, why) => {
  const { model, fullPass } = await editing({ packet: [bad, packet("delete", "none")] });
  expect((await fullPass()).status).toBe("handed-back");
  expect(model.requests.at(-1).prompt).toMatch(why);
});

test.each([
  [
    "one repair",
    [closing("repair-needed"), closing("ready", "strengthened")],
    "waiting",
    ["closing", "repair", "closing"],
  ],
  ["no second repair", [closing("repair-needed")], "handed-back", ["closing", "repair", "closing"]],
  ["a hand-back", [closing("hand-back")], "handed-back", ["closing"]],
  ...["weakened", "changed", "undetermined"].map((update) => [
    `a hand-back for ${update}`,
    [closing("ready", update)],
    "handed-back",
    ["closing"],
  ]),
])("closing allows %s", async (_, closings, status, asked) => {
  const { box, steps, fullPass, call, states } = await editing({ closing: closings });
  const report = await fullPass();
  expect([report.status, steps().slice(3), box.read(NOTE)]).toEqual([status, asked, START]);
  if (status === "waiting")
    return expect(box.read(`${report.run}/artifact/final.md`)).toBe(EDITED.replace("costly", "dear"));
  // The results are those of the text that the note still holds.
  expect(Object.values(await states({}))).toEqual(["fresh", "fresh", "fresh"]);
  expect((await call("review_packet", {})).items).toMatchObject([
    { state: "current", closing: "hand-back", resolution: "pending" },
  ]);
});

test("a note that needs no edit ends with no closing and no approval", async () => {
  const { steps, fullPass } = await editing({ edit: "## No change\nFine.", copyedit: replacing("", "") });
  const report = await fullPass();
  expect([report.status, report.complete, report.written.at(-1), steps()]).toEqual([
    "no-change",
    true,
    PACKET,
    ["packet", "edit", "copyedit"],
  ]);
});

test("each step has its own bounds and inputs, and one that keeps breaking them stops the pass until it is retried", async () => {
  const [describing, linking] = [replacing("About retries", "When to stop"), replacing("costly", "[costly](c.md)")];
  const workers = {
    edit: [replacing("# Retries", "# Stopping"), linking],
    copyedit: [describing, describing, describing, "## No change\nFine."],
  };
  const files = {
    [NOTE]: START.replace("user-", "brief: a.brief.md\nuser-"),
    "docs/a.brief.md": "For operators.",
    "review-steps/edit.md": "Our own way.",
  };
  const { box, model, fullPass } = await editing(workers, files);
  const report = await fullPass();
  expect([report.status, statesOf(report)]).toEqual([
    "incomplete",
    { initial: "done", packet: "done", edit: "applied", copyedit: "problem" },
  ]);
  const [edit, copyedit] = [model.requests.at(-4).prompt, model.requests.at(-1).prompt];
  expect(["instruction", "brief"].map((tag) => blockIn(edit, tag))).toEqual(["Our own way.", "For operators."]);
  expect(["brief", "packet"].map((tag) => blockIn(copyedit, tag))).toEqual([undefined, undefined]);
  expect(box.sh(/vouch review retry .*/.exec(report["waiting-for"].what)[0])).toContain(
    `Next: vouch review run full-pass ${NOTE}`,
  );
  expect((await fullPass()).status).toBe("waiting");
});

test("a survey that a limit or a budget stops goes on where it was", async () => {
  const { model, fullPass } = await editing();
  expect(await fullPass({ budget: "300 tokens", max_workers: 1 })).toMatchObject({
    status: "incomplete",
    stopped: { code: "budget" },
    spend: { calls: 3 },
  });
  expect((await fullPass()).spend.calls).toBe(3);
  expect((await fullPass({ budget: "1M" })).status).toBe("waiting");
  expect(model.requests).toHaveLength(16);
});

test("a packet can be named by its own path, and no longer stands in the way once it is turned down", async () => {
  const { call, fullPass, edit } = await editing({ packet: packet("delete", "none") });
  const { file } = (await fullPass())["waiting-for"];
  expect((await fullPass()).steps).toEqual([]);
  edit(file, '"pending"', "rejected");
  expect((await call("review_packet", { notes: [file] })).items).toMatchObject([
    { note: NOTE, state: "current", resolution: "rejected" },
  ]);
  expect((await fullPass()).steps).toMatchObject([{ name: "initial" }, { name: "packet" }]);
});

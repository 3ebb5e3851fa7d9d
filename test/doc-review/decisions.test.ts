import { expect, test } from "vitest";
import { refused } from "../support/team.ts";
import { blockIn, closing, editing, NOTE, packet } from "./editing.ts";
import { answering, finding, gate, PASS } from "./project.ts";

const PACKET = `.vouch/review/packets/${NOTE}`;
const DELETE = { packet: packet("delete", "none") };
const REJECTED = "rejected\nreason: Others link to it.";
const asideIn = ({ notices }) => /kept as (\S+)\.$/.exec(notices.find(({ code }) => code === "PUT_ASIDE").message)[1];

test.each([
  ["advice to delete", DELETE, REJECTED],
  ["a merge", { packet: packet("merge", "none", "merge-target: docs/b.md") }, "Accepted # Done by hand."],
  ["a hand-back", { closing: closing("hand-back") }, REJECTED],
])("a decision on %s stands, whether the pass is replayed or paid for again", async (_, workers, resolution) => {
  const { box, model, fullPass, edit } = await editing(workers);
  await fullPass();
  edit(PACKET, '"pending"', resolution);
  edit(PACKET, /$/, "\nMy own words.\n");
  const [decided, calls] = [box.read(PACKET), model.requests.length];
  const stands = { status: "no-change", complete: true, notices: [{ code: "DECISION_STANDS" }] };
  expect(await fullPass()).toMatchObject({ ...stands, written: [] });
  expect(model.requests).toHaveLength(calls);
  box.sh("rm -r .vouch/review/runs && echo More. >> docs/b.md");
  expect([await fullPass(), box.read(PACKET)]).toMatchObject([stands, decided]);
});

test.each([
  ["the note has changed", ({ edit }) => edit(NOTE, "costly", "dear")],
  ["a direction is given", () => ({ direction: "Say when to stop." })],
])("where %s, the decision is kept beside the new packet", async (_, change) => {
  const project = await editing(DELETE);
  const { box, fullPass, edit, call } = project;
  await fullPass();
  edit(PACKET, '"pending"', REJECTED);
  const decided = box.read(PACKET);
  const report = await fullPass(change(project));
  expect([report.status, box.read(asideIn(report))]).toEqual(["handed-back", decided]);
  expect((await call("review_packet", {})).items).toMatchObject([{ note: NOTE, resolution: "pending" }]);
});

test("remarks in a packet outlive a repeat and a publication, and an untouched packet is simply replaced", async () => {
  const advice = (prompt) => (blockIn(prompt, "direction") === "Keep." ? packet("keep", "determined") : DELETE.packet);
  const { box, fullPass, approve, edit } = await editing({ packet: advice });
  await fullPass();
  expect((await fullPass({ direction: "Think." })).notices).toEqual([]);
  edit(PACKET, /$/, "Ask Ann first.\n");
  expect([(await fullPass()).status, box.read(PACKET)]).toEqual(["handed-back", expect.stringContaining("Ask Ann")]);
  await approve(await fullPass({ direction: "Keep." }));
  expect(box.read(asideIn(await fullPass()))).toContain("Ask Ann first.");
});

test("a packet of the first release, which has no hash of itself, keeps its decision too", async () => {
  const { box, fullPass, edit } = await editing(DELETE);
  await fullPass();
  edit(PACKET, /packet-sha256: .*\n/, "");
  edit(PACKET, '"pending"', REJECTED);
  expect([(await fullPass()).status, box.read(PACKET)]).toEqual(["no-change", expect.stringContaining(REJECTED)]);
});

test.each([
  [(text) => text.replace('"pending"', "rejected\nreason: No: we need it"), /does not parse .* in line \d+/],
  [(text) => Buffer.from(text.replace('"pending"', "rejected\nreason: déjà vu"), "latin1"), /is not text/],
  [(text) => text.replace('"pending"', "\n  resolution: rejected"), /not a word such as rejected/],
])("a packet that a person has broken is refused, and left as it is", async (mangle, why) => {
  const { box, fullPass, call } = await editing(DELETE);
  await fullPass();
  box.write(PACKET, mangle(box.read(PACKET)));
  expect((await refused(fullPass(), "invalid_input")).message).toMatch(why);
  expect((await call("review_packet", {})).items).toMatchObject([{ state: "unreadable", problem: expect.any(String) }]);
  expect(box.read(PACKET)).toContain("resolution: rejected");
});

test("a replayed pass overwrites neither a later review nor a remark in a result", async () => {
  let review = PASS;
  const survey = (prompt) =>
    prompt.includes('name="own/') ? answering({ prompt }, review) : "## Summary\nSeen.\n## Result: REPORT";
  const { box, fullPass, sweep, status, edit } = await editing({
    survey,
    edit: "## No change",
    copyedit: "## No change",
  });
  await fullPass();
  review = finding("costly", "FAIL");
  await sweep({ notes: [NOTE], criteria: ["own/one"], force: true });
  const other = `.vouch/review/results/${NOTE}/own/two.md`;
  edit(other, /$/, "Seen by Ann.\n");
  expect((await fullPass()).written).toEqual([]);
  expect([(await status({})).counts.fail, box.read(other)]).toEqual([1, expect.stringContaining("Seen by Ann.")]);
});

test("a text that a person has worked on in the run is not overwritten", async () => {
  const { box, fullPass, edit } = await editing({
    edit: [(p) => `<revised>\n${blockIn(p, "note")}\nOne.\n</revised>`, "## No change"],
  });
  const file = `${(await fullPass()).run}/texts/edit.md`;
  edit(file, "One.", "Mine.");
  expect([(await fullPass()).notices, box.read(file)]).toEqual([[], expect.stringContaining("Mine.")]);
  box.write("review-steps/edit.md", gate());
  expect(box.read(asideIn(await fullPass()))).toContain("Mine.");
});

test("the command that follows a conflict repeats the direction and what was skipped", async () => {
  const project = await editing({ closing: () => project.edit(NOTE, "costly", "dear") ?? closing("ready") });
  const { status, "waiting-for": waiting } = await project.fullPass({ direction: "Be brief.", skip: ["critique"] });
  expect([status, waiting.command]).toEqual([
    "conflict",
    `vouch review run full-pass ${NOTE} --skip critique --direction 'Be brief.'`,
  ]);
});

test.each([
  ["with a capital in its key", (text) => text.replace('resolution: "pending"', "Resolution: rejected")],
  ["below the old line", (text) => text.replace('"pending"', "pending\nRESOLUTION: rejected")],
  ["with other advice", (text) => text.replace('"pending"', "rejected").replace('"delete"', "keep")],
  ["in quotes, with CRLF", (text) => text.replace('"pending"', "'Rejected' # No.").replaceAll("\n", "\r\n")],
])("a decision stands that is written %s", async (_, decide) => {
  const { box, fullPass } = await editing(DELETE);
  await fullPass();
  const decided = decide(box.read(PACKET));
  box.write(PACKET, decided);
  expect(await fullPass()).toMatchObject({ status: "no-change", notices: [{ code: "DECISION_STANDS" }] });
  expect(box.read(PACKET)).toBe(decided);
});

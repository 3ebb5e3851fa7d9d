import { expect, test } from "vitest";
import { requireWithinLabel } from "../../../src/ledger/access/label.ts";
import { requireOwner, requirePerson } from "../../../src/ledger/access/permissions.ts";
import { mayRead } from "../../../src/ledger/access/reader.ts";
import {
  isOpenTo,
  isPrivateTo,
  requireSameReaders,
  restrictionOf,
  viewAccess,
} from "../../../src/ledger/access/restriction.ts";
import {
  isReadOnlySomewhere,
  requireWritable,
  requireWriter,
  requireWritesEverywhere,
} from "../../../src/ledger/access/write-access.ts";
import { requireAuthor } from "../../../src/ledger/entries/entries.ts";
import { requireMayManage, requireMayReject } from "../../../src/ledger/tasks/task-permissions.ts";

const [PUBLIC, INTERNAL, CONFIDENTIAL] = [0, 1, 2];

/** Someone in the group `ops` who is cleared for `confidential`, on dev's ledger. */
function calling(actor, { roles, label = PUBLIC, clearance = CONFIDENTIAL } = {}) {
  const [kind, name] = actor.split(":");
  return {
    caller: { kind, name },
    token: roles ? { roles } : null,
    settings: { owner: "dev", "grants.approve": ["judge"] },
    reader: { audiences: [actor, "group:ops"], clearance },
    session: { level: label },
  };
}

/** What comes of an act: its result, or the code of its refusal. */
function outcomeOf(act) {
  try {
    return act() ?? "allowed";
  } catch (error) {
    if (!error.hint) throw error;
    return error.code;
  }
}

const ACTORS = ["person:dev", "person:ann", "agent:dev", "agent:filer", "agent:judge"];
const TASK = { ref: "T-1", creator: "agent:filer" };
const NOTE = { ref: "note:1", author: "agent:filer" };

test.each([
  ["change settings", requireOwner, ["person:dev"]],
  ["waive proof", (who) => requirePerson(who, "waive"), ["person:dev", "person:ann"]],
  ["direct a task", (who) => requireMayManage(who, TASK, "admit"), ["person:dev", "person:ann", "agent:filer"]],
  ["revise a note", (who) => requireAuthor(who, NOTE, "revise", "Ask."), ["person:dev", "person:ann", "agent:filer"]],
  ["reject", (who) => requireMayReject(who, TASK), ["person:dev", "person:ann", "agent:filer", "agent:judge"]],
])("who may %s", (_, act, allowed) => {
  expect(ACTORS.map((actor) => outcomeOf(() => act(calling(actor))))).toEqual(
    ACTORS.map((actor) => (allowed.includes(actor) ? "allowed" : "not_allowed")),
  );
});

test("on a server the settings go by the token's role, and not by its name", () => {
  const changing = (actor, roles) => () => requireOwner(calling(actor, { roles }));
  expect(outcomeOf(changing("person:ann", { "*": "owner" }))).toBe("allowed");
  expect(changing("person:dev", { "*": "member", docs: "owner" })).toThrow(/owner of every space/);
  expect(changing("agent:dev", { "*": "owner" })).toThrow(/owner of every space/);
  expect(changing("person:ann")).toThrow(/the ledger's owner, dev/);
});

test.each([
  [undefined, { somewhere: true, inDocs: true, everywhere: true, isLimited: false }],
  [{ "*": "member" }, { somewhere: true, inDocs: true, everywhere: true, isLimited: false }],
  [{ docs: "owner" }, { somewhere: true, inDocs: true, everywhere: false, isLimited: false }],
  [
    { "*": "read-only", docs: "member" },
    { somewhere: true, inDocs: true, everywhere: false, isLimited: true },
  ],
  [
    { main: "member", docs: "read-only" },
    { somewhere: true, inDocs: false, everywhere: false, isLimited: true },
  ],
  [{ "*": "read-only" }, { somewhere: false, inDocs: false, everywhere: false, isLimited: true }],
])("the roles %j write %j", (roles, expected) => {
  const who = calling("person:ann", { roles });
  const may = (act, ...more) => outcomeOf(() => act(who, ...more)) === "allowed";
  expect({
    somewhere: may(requireWriter),
    inDocs: may(requireWritable, "docs"),
    everywhere: may(requireWritesEverywhere, "make a space"),
    isLimited: isReadOnlySomewhere(who),
  }).toEqual(expected);
});

const to = (audience, level = PUBLIC) => ({ audience, level });

test.each([
  [to(null, INTERNAL), true],
  [to(null, CONFIDENTIAL), false],
  [to("group:ops"), true],
  [to("group:security"), false],
  [to("agent:ann"), false],
  [{ ...to(null), space: "docs" }, true],
  [{ ...to(null), space: "main" }, false],
])("a member of ops, cleared for internal, with a token for docs, reads %j: %s", (restriction, expected) => {
  const reader = { audiences: ["person:ann", "group:ops"], clearance: INTERNAL, spaces: ["docs"] };
  expect(mayRead(reader, restriction)).toBe(expected);
});

test("without a token that names spaces, a reader enters any", () => {
  expect(mayRead({ audiences: [], clearance: PUBLIC }, { ...to(null), space: "main" })).toBe(true);
});

const INHERITED = to("group:security", INTERNAL);

test.each([
  [{}, undefined, to(null)],
  [{}, INHERITED, INHERITED],
  [{ group: "none" }, INHERITED, to(null, INTERNAL)],
  [{ group: "ops", classification: "public" }, INHERITED, to("group:ops")],
  [{ private: true }, INHERITED, to("agent:ann", INTERNAL)],
  [{ classification: "confidential" }, undefined, to(null, CONFIDENTIAL)],
  [{ classification: "secret" }, undefined, "not_allowed"],
  [{ group: "security" }, undefined, "not_allowed"],
  [{ group: "ops", private: true }, undefined, "invalid_input"],
])("asking for %j, with %j to inherit, gives %j", (input, inherited, expected) => {
  expect(outcomeOf(() => restrictionOf(calling("agent:ann"), input, inherited))).toEqual(expected);
});

test("a labelled session writes nothing below its label", () => {
  const who = calling("agent:ann", { label: INTERNAL });
  expect(restrictionOf(who, { classification: "public" })).toEqual(to(null, INTERNAL));
  const writing = (level) => outcomeOf(() => requireWithinLabel(who, level, "T-1"));
  expect([PUBLIC, INTERNAL, CONFIDENTIAL].map(writing)).toEqual(["not_allowed", "allowed", "allowed"]);
});

test.each([
  [{}, to("group:ops", INTERNAL)],
  [{ group: "ops", classification: "internal" }, to("group:ops", INTERNAL)],
  [{ group: "none" }, "not_allowed"],
  [{ classification: "confidential" }, "not_allowed"],
])("an answer has the readers of what it answers: %j gives %j", (input, expected) => {
  const question = { ref: "msg:1", ...to("group:ops", INTERNAL) };
  expect(outcomeOf(() => requireSameReaders(calling("agent:ann"), input, question))).toEqual(expected);
});

test.each([
  [to(null), to("group:ops"), true],
  [to("group:ops"), to("group:ops"), true],
  [to("group:ops"), to("person:ann"), true],
  [to("group:ops"), to(null), false],
  [to("group:ops"), to("group:security"), false],
  [to(null), to(null, INTERNAL), true],
  [to(null, INTERNAL), to(null), false],
])("%j is open to all who may read %j: %s", (wide, narrow, expected) => {
  expect(isOpenTo(wide, narrow)).toBe(expected);
});

test("a group is shown by its name, and is private to nobody, not even to its namesake", () => {
  expect([to(null), to("group:ann", INTERNAL), to("person:ann", CONFIDENTIAL)].map(viewAccess)).toEqual([
    { group: null, private: false, classification: "public" },
    { group: "ann", private: false, classification: "internal" },
    { group: null, private: true, classification: "confidential" },
  ]);
  const audiences = [null, "group:ann", "person:bob", "person:ann"];
  expect(audiences.filter((audience) => isPrivateTo(to(audience), "ann"))).toEqual(["person:ann"]);
});

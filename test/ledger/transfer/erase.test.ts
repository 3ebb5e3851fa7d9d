import { readFileSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { define } from "../../support/definitions.ts";
import { bead, importing, jsonLines } from "../../support/import-samples.ts";
import { serve } from "../../support/server.ts";
import { codesOf, onBothDatabases, refused, team } from "../../support/team.ts";
import { workOf } from "../../support/work.ts";
import { exportOf, fillEveryTable, restore, tablesHolding } from "./ledgers.ts";

// The index stores a word without the letters that it shares with the one before, so only its tail is sought.
const [CANARY, TRACE] = ["xyzebrafish", /zebrafish/i];

function filesHolding({ box }) {
  const files = ["", "-wal"].map((end) => `.git/vouch/ledger.db${end}`).filter(box.has);
  return files.filter((file) => TRACE.test(readFileSync(box.path(file), "latin1")));
}

async function expectNoTrace(ledger) {
  expect(await tablesHolding(ledger, TRACE)).toEqual([]);
  expect(filesHolding(ledger)).toEqual([]);
  expect(await ledger.dev.find(CANARY)).toEqual([]);
  // A restore checks every reference and counter.
  await restore(team(), await exportOf(ledger), { dry_run: true });
}

onBothDatabases("erasing", (makeTeam) => {
  test("a note takes its text out of all versions, inboxes, receipts and the index", async () => {
    const ledger = await makeTeam();
    const { dev, one, two } = ledger;
    await dev.add("Size it", { checks: [] });
    await one.start("T-1");
    await one.note("The first", { kind: "fact" });
    const work = workOf(one);
    await work.patch({ size: 37 });
    await work.cite("size", "note:1", "first");
    const trail = { why: CANARY, refs: [{ verb: "reads", link_or_id: CANARY }] };
    await two.note(`${CANARY} in ${CANARY}.md`, { replaces: "note:1", mentions: ["dev"], trail });
    await two.call("revise_note", { id: "note:2", body: `Now ${CANARY} is 37\n${`${CANARY} `.repeat(3000)}` });
    await work.cite("size", "note:2", `${CANARY} is 37`);
    await work.check();
    await one.call("dispute_source", { id: "note:2", reason: `Not ${CANARY}` });
    await one.done("T-1");

    const before = await exportOf(ledger);
    expect(await dev.call("erase", { id: "note:2", dry_run: true })).toMatchObject({ rows: { versions: 2 } });
    expect(await exportOf(ledger)).toBe(before);
    expect(codesOf(await dev.call("erase", { id: "note:2" }))).not.toContain("NOT_SCRUBBED");
    await expectNoTrace(ledger);
    expect(await dev.show("note:2", { version: 1 })).toMatchObject({ body: "[erased]", status: "retired" });
    expect((await dev.show("note:1")).body).toBe("The first");
    expect(JSON.stringify(await work.show())).toContain('"size":37');
  });

  test("a definition's note takes its text out of the tasks that copied it, and lowers no bar", async () => {
    const ledger = await makeTeam();
    const { dev } = ledger;
    const terms = { purpose: `To ${CANARY}`, acceptance: ["build", `It is a ${CANARY}`, `No ${CANARY} is left`] };
    const id = await define(dev, { ...terms, scope: ["src/**", `${CANARY}/**`] });
    for (const title of ["Done", "Open", "Freed"]) await dev.add(title, { definition: "upgrade", criteria: ["Own"] });
    await dev.edit("T-3", { definition: "none" });
    await dev.edit("T-3", { drop_criteria: ["1"] });
    await dev.start("T-1");
    await dev.run();
    await dev.done("T-1");
    await dev.call("approve_work", { task: "T-1" });
    await dev.start("T-2");
    await dev.run();

    await dev.call("erase", { id });
    await expectNoTrace(ledger);
    const stub = expect.stringMatching(/^\[erased \d\]$/);
    expect(await dev.show("T-1")).toMatchObject({
      verdict: "verified",
      checks: ["build"],
      criteria: [stub, stub, "Own"],
    });
    expect(await dev.waiting()).toContain("OUT_OF_FORCE T-2");
  });

  test("an actor leaves their work under another name, and nothing that they read", async () => {
    const ledger = await makeTeam();
    const { dev, sql } = ledger;
    await fillEveryTable(ledger, { worker: CANARY });
    await dev.call("create_token", { name: CANARY });
    await dev.start("T-1", "Taken over");
    const work = workOf(dev);
    const value = await work.value();

    expect(await dev.call("erase", { actor: CANARY })).toMatchObject({ erased: "erased-1" });
    await expectNoTrace(ledger);
    expect(await work.value()).toEqual(value);
    expect(JSON.stringify(await work.show(4))).toContain("erased-1");
    expect((await dev.show("T-2")).handoff).toMatchObject({ by: "erased-1", what: "Some words" });
    expect(await sql("select reader from work_receipts where reader like '%erased%'")).toEqual([]);
    expect(await sql("select id from tokens where revoked_at is null")).toEqual([]);
    await refused(dev.call("erase", { actor: CANARY }), "not_found");
    await ledger.two.say("Hello");
    expect((await dev.call("erase", { actor: "agent-2" })).erased).toBe("erased-2");
  });

  test("a person leaves no approval, waiver or vote in their name, but a value that looks like it stays", async () => {
    const ledger = await makeTeam();
    const server = await serve(ledger);
    const token = await server.token(CANARY, { person: true });
    const [person, theirAgent] = [server.inCheckout(token), server.inCheckout(token, { agent: "claude" })];
    await ledger.dev.set("gates.require_proof", "true");
    await person.add("Waived", { criteria: ["Fine"] });
    await person.start("T-1");
    await person.done("T-1", { waive: "No time" });
    await person.call("approve_work", { task: "T-1" });
    await person.add("Reviewed", { criteria: ["Fine"], checks: [] });
    await theirAgent.start("T-2");
    await person.call("approve_work", { task: "T-2" });
    await theirAgent.done("T-2");
    await define(person, {});
    await person.call("poll", { action: "create", question: "Which?", options: ["a", "b"] });
    await theirAgent.call("poll", { action: "vote", id: "msg:1", option: "a" });
    await workOf(person).patch({ who: `person:${CANARY}` });

    await ledger.dev.call("erase", { actor: CANARY });
    expect(await tablesHolding(ledger, TRACE)).toEqual([expect.stringMatching(/^works: .*"values\\":\{\\"who/)]);
    await refused(person.list(), "unauthenticated");
  });

  test("is for the owner, and for a person's own notes", async () => {
    const ledger = await makeTeam();
    const { dev, one } = ledger;
    const server = await serve(ledger);
    const guest = server.overHttp(await server.token("guest", { person: true }));
    await one.note("Private", { kind: "fact", private: true });
    await one.note("Open", { kind: "fact" });
    await guest.note("Mine", { kind: "fact" });
    await refused(one.call("erase", { id: "note:2" }), "not_allowed");
    await refused(guest.call("erase", { id: "note:1" }), "not_found");
    await refused(guest.call("erase", { id: "note:2" }), "not_allowed");
    await refused(guest.call("erase", { actor: "agent-1" }), "not_allowed");
    await refused(dev.call("erase", { actor: "dev" }), "not_allowed");
    for (const input of [{}, { id: "T-1" }, { id: "note:1", actor: "guest" }])
      await refused(dev.call("erase", input), "invalid_input");
    await guest.call("erase", { id: "note:3" });
    await dev.call("erase", { id: "note:1" });
    expect(await tablesHolding(ledger, /Private|Mine/)).toEqual([]);
  });
});

test("erasure says when a reader keeps the old pages, and a repeat then clears them", async () => {
  const ledger = team();
  await ledger.dev.call("init", {});
  await ledger.dev.note(CANARY, { kind: "fact" });
  const reader = new Sqlite(ledger.box.path(".git/vouch/ledger.db")).exec("begin; select * from versions");
  expect(codesOf(await ledger.dev.call("erase", { id: "note:1" }))).toEqual(["NOT_SCRUBBED"]);
  reader.close();
  expect(codesOf(await ledger.dev.call("erase", { id: "note:1" }))).toEqual([]);
  await expectNoTrace(ledger);
});

test("erasing an actor reaches what an import says of them", async () => {
  const ledger = team();
  const [assignee, created_by, owner] = [CANARY, CANARY, `bob, @${CANARY}`];
  const comments = [{ author: CANARY, text: "Seen." }];
  const file = jsonLines([bead("x-1", { status: "closed", assignee, created_by, owner, comments })]);
  await importing(ledger, file);
  await ledger.dev.call("erase", { actor: CANARY });
  await expectNoTrace(ledger);
  expect(await ledger.dev.show("x-1")).toMatchObject({
    handoff: { by: "erased-1 (Beads)" },
    origin: { fields: [{ name: "owner", value: "bob, @erased-1" }] },
  });
  expect(await importing(ledger, file)).toMatchObject({ imported: 0 });
});

onBothDatabases("erasing an actor", (makeTeam) => {
  test("names the other spellings that it leaves", async () => {
    const ledger = await makeTeam();
    await importing(
      ledger,
      jsonLines([bead("x-1", { created_by: "zoë", assignee: "zoë" }), bead("x-2", { created_by: "ZOË" })]),
    );
    await expect(ledger.dev.call("erase", { actor: "@Zoë" })).rejects.toMatchObject({ hint: 'It knows "ZOË", "zoë".' });
    const { notices } = await ledger.dev.call("erase", { actor: "zoë" });
    expect(notices).toMatchObject([{ code: "OTHER_SPELLING", message: expect.stringContaining(': "ZOË".') }]);
    expect(codesOf(await ledger.dev.call("erase", { actor: "ZOË" }))).toEqual([]);
  });
});

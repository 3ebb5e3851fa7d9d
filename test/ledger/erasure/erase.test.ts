import { readFileSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { PRICE_TEST, PRICED } from "../../support/branches.ts";
import { define } from "../../support/definitions.ts";
import { bead, importing, jsonLines } from "../../support/import-samples.ts";
import { serve } from "../../support/server.ts";
import { codesOf, onBothDatabases, refused, team } from "../../support/team.ts";
import { workOf } from "../../support/work.ts";
import { exportOf, fillEveryTable, restore, tablesHolding } from "../transfer/ledgers.ts";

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
    await dev.add("Theirs");
    for (const id of ["note:2", "T-1"]) await refused(guest.call("erase", { id }), "not_allowed");
    await refused(guest.call("erase", { actor: "agent-1" }), "not_allowed");
    await refused(dev.call("erase", { actor: "dev" }), "not_allowed");
    for (const input of [{}, { id: "session:1" }, { id: "note:1", actor: "guest" }])
      await refused(dev.call("erase", input), "invalid_input");
    await guest.call("erase", { id: "note:3" });
    await dev.call("erase", { id: "note:1" });
    expect(await tablesHolding(ledger, /Private|Mine/)).toEqual([]);
  });
});

onBothDatabases("erasing", (makeTeam) => {
  test("a message, a poll, a chronicle entry or an asset leaves nothing, also in the news of its answers", async () => {
    const ledger = await makeTeam();
    const { dev, one } = ledger;
    await dev.add("Size it", { checks: [] });
    await one.ready();
    await dev.say(`Is ${CANARY} the password, @agent-1?`, { trail: { why: CANARY } });
    await one.say("No.", { reply_to: "msg:1" });
    await dev.call("poll", { action: "create", question: "Which, @agent-1?", options: [CANARY, "Other"] });
    await dev.call("poll", { action: "vote", id: "msg:3", option: CANARY });
    await dev.call("add_chronicle_entry", { body: CANARY });
    await dev.call("write_file", { path: "plan.md", content: CANARY });
    await dev.call("write_file", { path: "plan.md", content: `${CANARY} again` });
    for (const id of ["msg:1", "msg:3", "chronicle:1", "asset:1"]) await dev.call("erase", { id });
    await expectNoTrace(ledger);
    expect(JSON.stringify(await dev.show("msg:1"))).toContain("[erased]");
    expect((await dev.show("msg:2")).body).toBe("No.");
  });

  test("a task takes all its words out of its history, and keeps its status, proof and criteria", async () => {
    const ledger = await makeTeam();
    const { dev, one, two } = ledger;
    const said = (what) => `${what} ${CANARY}`;
    await two.ready();
    await dev.add(said("Title"), { description: said("Text"), criteria: [said("First"), said("Second")] });
    await dev.add("Next", { after: ["T-1"], assignee: "agent-2" });
    await dev.edit("T-1", { title: said("New title"), description: said("New text"), drop_criteria: ["1"] });
    await workOf(dev).patch({ size: said("Old") });
    await workOf(dev).patch({ size: said("New") });
    await two.start("T-1");
    await dev.start("T-1", said("Taken"));
    await dev.move("T-1", "blocked", said("Blocked"));
    await dev.move("T-1", "todo", said("Released"));
    for (const [review, words] of [
      ["reject_handoff", { reason: said("Rejected") }],
      ["approve_work", { message: said("Approved") }],
    ]) {
      await one.start("T-1");
      await one.run();
      const trail = { why: said("Why"), proof: { checked: [said("Did")], not_checked: [said("Not")] } };
      await one.done("T-1", { handoff_notes: said("Notes"), trail: { ...trail, remaining: [said("Left")] } });
      await dev.call(review, { task: "T-1", ...words });
    }
    await dev.call("erase", { id: "T-1" });
    await expectNoTrace(ledger);
    const task = await dev.show("T-1");
    expect(task).toMatchObject({ title: "[erased]", status: "done", verdict: "verified" });
    expect([task.criteria.length, task.handoff.cautions.length]).toEqual([1, 3]);
  });

  test("a run takes out its log and the names of its tests, and keeps its outcome", async () => {
    const ledger = await makeTeam({
      "vouch.toml": '[checks.tests]\nrun = "sh check.sh"\n',
      "check.sh": `printf 'TAP version 13\\nnot ok 1 - is %s\\n1..1\\n' "$(cat ../word)"; exit 1\n`,
    });
    const { dev, one, box } = ledger;
    box.write("../word", CANARY);
    await dev.add("Size it");
    await one.start("T-1");
    await one.run();
    await one.done("T-1");
    await dev.call("erase", { id: "run:1" });
    await expectNoTrace(ledger);
    expect(box.exec(["grep", "-rl", CANARY, ".git/vouch"]).stdout).toBe("");
    expect(await dev.show("run:1")).toMatchObject({ log: "[erased]", result: { outcome: "failed" } });
  });
});

test("erasing a run takes the quoted lines out of its concerns, which still need review", async () => {
  const ledger = team(PRICED);
  const { dev, one, box } = ledger;
  await dev.add("Size it");
  await one.start("T-1");
  box.write("test/price.test.js", PRICE_TEST.replace("equal(price, 1)", `ok("${CANARY}")`));
  await one.run();
  await one.done("T-1");
  await dev.call("erase", { id: "run:1" });
  await expectNoTrace(ledger);
  expect((await dev.status("T-1")).verdict).toBe("needs-review");
});

test("erasure reaches the backups beside the ledger", async () => {
  const { dev, box, member } = team();
  await dev.add("Size it");
  await dev.say(CANARY);
  const { output } = await dev.call("backup_ledger", {});
  box.sh(`cp ${output} .git/vouch/backups/format-1.db && echo > .git/vouch/backups/old.jsonl`);
  const holding = () => box.exec(["grep", "-rl", "zebrafish", ".git/vouch/backups"]).stdout.match(/.+/g) ?? [];
  const expected = ["BACKUPS_ERASED", "NOT_SCRUBBED"];
  expect(codesOf(await dev.call("erase", { id: "msg:1", dry_run: true }))).toEqual(expected);
  expect(holding()).toHaveLength(2);
  expect(codesOf(await dev.call("erase", { id: "msg:1" }))).toEqual(expected);
  expect(holding()).toEqual([]);
  box.sh(`git clone -q . ../other && mkdir ../other/.git/vouch && cp ${output} ../other/.git/vouch/ledger.db`);
  expect(await member({}, box.at("../other")).ready()).toEqual(["T-1"]);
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

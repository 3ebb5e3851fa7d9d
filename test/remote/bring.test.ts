import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { findCheckout } from "../../src/checkout/repository/repository.ts";
import { PART_LENGTH } from "../../src/core/operation/protocol.ts";
import { BROUGHT } from "../../src/ledger/bring/rows.ts";
import { TABLES } from "../../src/store/catalogue.ts";
import { taskBranch } from "../../src/worker/branches.ts";
import { exportOf, fillEveryTable, restore, tablesHolding } from "../ledger/transfer/ledgers.ts";
import { define } from "../support/definitions.ts";
import { proxyTo, serve } from "../support/server.ts";
import { codesOf, newDatabase, ON_POSTGRES, onBothDatabases, refused, team } from "../support/team.ts";
import { workOf } from "../support/work.ts";

const connect = ({ dev }, url, token, more) => dev.call("connect", { url, token, bring: true, ...more });

const idsOf = ({ own_ledger }) => Object.fromEntries(own_ledger.ids.map(({ from, to }) => [from, to]));

const dump = ({ sql }) => Promise.all(TABLES.map((table) => sql(`select * from ${table}`)));

/** A team whose T-1, T-2 and note:1 are taken, and a clone of Ann's that has a ledger of its own. */
async function open(makeTeam = team, roles = {}) {
  const home = await makeTeam();
  const server = await serve(home, { rate: 10_000 });
  await home.dev.add("The team's first");
  await home.dev.add("The team's second");
  await home.dev.note("The team's fact", { kind: "fact" });
  const [token, clone] = [await server.token("ann", { person: true, ...roles }), team()];
  await clone.dev.call("init", {});
  return { home, server, token, clone, bring: (more) => connect(clone, server.url, token, more) };
}

onBothDatabases("bringing a clone's own ledger", (makeTeam) => {
  test("everything comes under new ids with its links, and the clone goes on working", async () => {
    const { home, clone, bring } = await open(makeTeam);
    await home.dev.set("clearance.ann", "secret");
    await fillEveryTable(clone, { text: () => "See T-2, vouch/T-2 and T-1000" });
    const before = await dump(clone);
    const reply = await bring();
    expect(await dump(clone)).toEqual(before);
    expect(idsOf(reply)).toMatchObject({ "T-1": "T-3", "T-2": "T-4", "T-4": "T-6", "note:1": "note:2" });
    // The agent's private note is not Ann's to read.
    expect(idsOf(reply)["note:2"]).toBeUndefined();
    expect(codesOf(reply)).toEqual(expect.arrayContaining(["LOCAL_LEDGER", "DEFINITION_UNVERIFIED"]));
    for (const table of TABLES.filter((name) => BROUGHT[name]))
      expect([table, (await home.sql(`select * from ${table}`)).length > 0]).toEqual([table, true]);
    expect((await home.dev.call("doctor", {})).findings[0]).toMatchObject({ state: "ok" });

    const { dev } = clone;
    expect(await dev.show("T-3")).toMatchObject({ title: "See T-4, vouch/T-2 and T-1000", parent: "T-6" });
    expect((await dev.show("T-5")).after).toEqual(["T-3", "T-4"]);
    const done = await dev.show("ann/T-2");
    expect(done).toMatchObject({ id: "T-4", status: "done", verdict: "verified" });
    expect(done.handoff).toMatchObject({ by: "agent-1 (via ann)", review: { by: "ann" } });
    expect(done.story.at(-1)).toMatchObject({ type: "brought", by: "ann", old_id: "T-2" });
    expect(await dev.show(done.requirements[0].run.id)).toMatchObject({ task: "T-4" });
    expect((await dev.call("recheck", { task: "T-4", clean: true })).items).toMatchObject([{ outcome: "holds" }]);

    expect((await dev.show("ann/note:1")).body).toBe("See T-4, vouch/T-2 and T-1000\nThe size is at most 37.");
    expect((await dev.show("note:2", { version: 1 })).body).toBe("The size is at most 37.");
    expect((await dev.show("asset:1", { full: true })).content_base64).toBe("AP8AgA==");
    expect(await home.dev.find("at most")).toEqual(["note:2"]);

    const plain = await dev.show("T-1");
    expect(plain.title).toBe("The team's first");
    expect(plain.notices).toContainEqual({ code: "FORMER_ID", message: expect.stringContaining("is now T-3") });
    expect(codesOf(await home.dev.show("T-1"))).not.toContain("FORMER_ID");
    expect(codesOf(await dev.show("ann/T-1"))).not.toContain("FORMER_ID");
    const erased = await home.dev.call("erase", { actor: "ann" });
    expect(erased.notices).toContainEqual({ code: "OTHER_SPELLING", message: expect.stringContaining("(via ann)") });
  });

  test("a lost reply and a repeat bring each once, and what was added meanwhile follows", async () => {
    const { home, server, token, clone, bring } = await open(makeTeam);
    await clone.dev.add("Mine");
    await clone.dev.note("Old", { kind: "fact" });
    let writes = 0;
    const lossy = await proxyTo(server.url, (incoming, outgoing, pass) => {
      if (!/store_part|add_brought/.test(incoming.url) || ++writes % 2 === 0) return false;
      return pass(() => outgoing.destroy());
    });
    expect(idsOf(await connect(clone, lossy, token))).toEqual({ "T-1": "T-3", "note:1": "note:2" });
    expect((await bring()).own_ledger).toMatchObject({ contents: null, brought: false });

    await clone.dev.call("connect", { forget: true });
    await clone.dev.add("After T-1", { after: ["T-1"], parent: "T-1" });
    await clone.dev.note("More on note:1", { task: "T-1" });
    await clone.dev.edit("T-1", { title: "Renamed" });
    await home.dev.add("The team's third");
    const again = await bring();
    expect(idsOf(again)).toEqual({ "T-1": "T-3", "T-2": "T-5", "note:1": "note:2", "note:2": "note:3" });
    expect(again.notices[0].message).toMatch(/stay there: T-1/);
    expect(await home.dev.show("T-5")).toMatchObject({ title: "After T-3", parent: "T-3", after: ["T-3"] });
    expect(await home.dev.show("note:3")).toMatchObject({ task: "T-3", body: "More on note:2" });
    expect((await home.dev.show("T-3")).title).toBe("Mine");
    expect(await home.sql("select * from parts")).toEqual([]);

    const bob = team();
    await bob.dev.add("Bob's");
    await connect(bob, server.url, await server.token("bob", { person: true }));
    expect([(await home.dev.show("bob/T-1")).id, (await home.dev.show("ann/T-1")).id]).toEqual(["T-6", "T-3"]);
  });

  test("a ledger of several parts shows nothing until all have arrived", { tags: "slow" }, async () => {
    const { home, server, token, clone, bring } = await open(makeTeam);
    await clone.dev.add("Mine");
    const content = `${"😀".repeat(PART_LENGTH / 2)} T-1`;
    for (const path of "abcde") await clone.dev.call("write_file", { path, content });
    let parts = 0;
    const cut = await proxyTo(server.url, (incoming, outgoing) => {
      return incoming.url.endsWith("store_part") && ++parts > 2 && outgoing.writeHead(500).end();
    });
    await refused(connect(clone, cut, token), "ledger_unreachable");
    expect(await home.dev.list()).toEqual(["T-1", "T-2"]);
    expect((await bring()).own_ledger.contents).toBe("1 task, 5 assets");
    expect((await home.dev.show("asset:5", { full: true })).body === content).toBe(true);
  });
});

test("PostgreSQL is reached directly", ON_POSTGRES, async () => {
  const url = await newDatabase();
  const [home, clone] = [team(undefined, url), team()];
  await home.dev.add("The team's");
  await fillEveryTable(clone);
  expect(idsOf(await connect(clone, url))["T-2"]).toBe("T-3");
  expect(await clone.dev.status("T-3")).toMatchObject({ verdict: "verified" });
});

test("it is offered, asked for or rehearsed, and only a person brings it", async () => {
  const { home, server, token, clone } = await open();
  for (const title of ["One", "Two"]) await clone.dev.add(title);
  const { box } = clone;
  const rehearsed = await box.vouch("connect", server.url, "--token", token, "--dry-run");
  expect([rehearsed, box.has(".git/vouch/connection.json")]).toEqual([expect.stringContaining("bring 2 tasks"), false]);
  const { stdout, stderr } = await box.run("connect", server.url, "--token", token);
  expect(stdout + stderr).toMatch(/has 2 tasks.*vouch connect --bring/s);
  await refused(clone.one.call("connect", { bring: true }), "not_allowed");
  await clone.dev.call("connect", {}, { ask: async () => false });
  expect(await home.dev.list()).toEqual(["T-1", "T-2"]);
  await clone.dev.call("connect", {}, { ask: async (question) => question.includes("2 tasks") });
  expect(await box.vouch("connect")).toMatch(/ann\/T-1:\n +T-1 … T-2 +→ T-3 … T-4/);
});

test("work under way keeps its claim, runs, diff and citations", async () => {
  const { home, clone, bring } = await open();
  const { dev, box } = clone;
  for (let count = 0; count < 9; count++) await home.dev.add("More");
  await dev.add("Mine");
  await dev.note("For T-1 the size is 37. T-1 needs it.", { kind: "fact" });
  await dev.start("T-1");
  box.write("src/new.js", "export {};\n");
  await dev.run();
  const work = workOf(dev);
  await work.patch({ size: 37 });
  await work.cite("size", "note:1", "is 37. T-1 needs");
  await bring();
  expect(await dev.status()).toMatchObject({ task: "T-12", holder: "ann", verdict: "verified" });
  expect((await dev.call("work_show", {})).citations).toMatchObject([
    { ref: "note:2", status: "current", quote: "is 37. T-12 needs" },
  ]);
  expect((await dev.done("T-12")).verdict).toBe("verified");
  expect(await box.vouch("diff", "ann/T-1")).toContain("src/new.js");
});

test("no restriction widens, and secrets are masked on the way", async () => {
  const { home, server, clone, bring } = await open();
  const { dev, sql } = clone;
  for (const group of ["security", "legal"]) await dev.set(`groups.${group}`, "dev,bob");
  await home.dev.set("groups.security", "ann,eve");
  await home.dev.set("groups.legal", "ann,bob");
  await dev.add("Hole", { group: "security" });
  await dev.add("Case", { group: "legal" });
  await dev.add("Merger", { classification: "secret" });
  await dev.note("Diary", { kind: "fact", private: true });
  await dev.note("Before KEY and T-3", { kind: "fact" });
  await dev.call("revise_note", { id: "note:2", body: "After KEY and T-3" });
  await dev.add("Open", { description: "KEY", criteria: ["Uses KEY"] });
  await dev.edit("T-4", { description: "None" });
  const key = ["ghp", "x7Qm2LpZ9aK4".repeat(3)].join("_");
  for (const [table, column] of ["versions.body", "events.data", "tasks.criteria"].map((name) => name.split(".")))
    await sql(`update ${table} set ${column} = replace(${column}, 'KEY', '${key}')`);

  expect(codesOf(await bring())).toContain("SECRET_MASKED");
  expect(await tablesHolding(home, /x7Qm2L|Merger/)).toEqual([]);
  expect((await dev.show("note:3", { version: 1 })).body).toMatch(/^Before \[masked.*\] and T-3-local$/);
  const seen = async (name) => {
    const member = server.overHttp(await server.token(name, { person: true }));
    return (await Promise.all(["Hole", "Case", "Diary"].map((word) => member.find(word)))).flat();
  };
  expect([await seen("ann"), await seen("bob"), await seen("eve")]).toEqual([["T-3", "T-4", "note:2"], ["T-4"], []]);

  await home.dev.set("clearance.ann", "secret");
  expect(idsOf(await bring())["T-3"]).toBe("T-6");
  expect(await seen("bob")).toEqual(["T-4"]);
});

test("a token's spaces, the gates, definitions and assets' paths of the team's ledger hold", async () => {
  const { home, clone, bring } = await open(team, { spaces: ["main"] });
  const { dev } = clone;
  await define(home.dev, {});
  await home.dev.call("write_file", { path: "plan.md", content: "The team's" });
  for (const gate of ["proof", "definition"]) await home.dev.set(`gates.require_${gate}`, "true");
  await dev.add("Unproved");
  await dev.done("T-1");
  await dev.add("Open");
  await define(dev, {});
  await dev.add("Defined", { definition: "upgrade" });
  await dev.call("write_file", { path: "plan.md", content: "Mine" });
  await dev.call("create_space", { space: "docs" });
  await dev.note("Elsewhere", { kind: "fact" });

  expect((await refused(bring(), "not_allowed")).hint).toContain("--space NAME");
  expect(codesOf(await bring({ space: "main" }))).toEqual(expect.arrayContaining(["HELD_BY_GATE", "PATH_TAKEN"]));
  const shown = await Promise.all(["T-3", "T-4", "T-5"].map((id) => home.dev.show(id)));
  expect(shown).toMatchObject([{ status: "blocked" }, { status: "triage" }, { definition: "upgrade@note:3" }]);
  await refused(dev.start("T-5"), "not_in_force");
  expect((await home.dev.add("Next", { definition: "upgrade" })).definition).toBe("upgrade@note:2");
  expect((await home.dev.show("asset:plan.md")).body).toBe("The team's");
  expect((await home.dev.show("asset:ann/plan.md")).body).toBe("Mine");
});

test("rows that were edited by hand name no person, report or handoff of the team's ledger", async () => {
  const { home, clone, bring } = await open();
  await home.dev.done("T-1", { handoff_notes: "zebra", trail: { why: "zebra" } });
  await home.dev.call("create_token", { name: "eve", person: true });
  await clone.dev.add("Mine", { criteria: ["Good"] });
  await clone.dev.done("T-1");
  await clone.dev.call("approve_work", { task: "T-1" });
  for (const edit of [
    "update reviews set actor = 'person:eve'",
    "update handoffs set body = json_set(body, '$.by', 'eve', '$.report_id', 'T-1')",
    "update events set data = json_set(data, '$.by', 'eve')",
    `insert into events values (99, 1, null, 'person:eve', 'reported', '{"report":"report_1"}', 1)`,
  ])
    await clone.sql(edit);
  await bring();
  const shown = await clone.dev.show("T-3", { full: true });
  expect(shown.handoff).toMatchObject({ by: "ann", review: { by: "eve (via ann)" } });
  expect(JSON.stringify(shown)).not.toMatch(/zebra|"eve"/);

  await clone.dev.call("connect", { forget: true });
  await clone.dev.add("Broken");
  await clone.sql("update tasks set criteria = '7' where id = 2");
  expect((await refused(bring(), "invalid_input")).message).toContain("tasks.criteria");
  expect(await home.sql("select id from tasks")).toHaveLength(3);
});

test("what a restore has carried over is not offered again", async () => {
  const [home, clone] = [team(), team()];
  await clone.dev.add("Restored");
  await restore(home, await exportOf(clone));
  await clone.dev.add("Later", { after: ["T-1"] });
  const server = await serve(home);
  const reply = await connect(clone, server.url, await server.token("dev", { person: true }));
  expect(reply.own_ledger).toMatchObject({ contents: "1 task", ids: [{ from: "T-2", to: "T-2" }] });
  expect((await home.dev.show("T-2")).after).toEqual(["T-1"]);
});

test("a ledger of the first release comes whole", async () => {
  const { home, server, token } = await open();
  await home.dev.set("clearance.ann", "secret");
  const old = team();
  const file = readFileSync(new URL("../fixtures/format-1/ledger.db.gz", import.meta.url));
  old.box.write(".git/vouch/ledger.db", gunzipSync(file));
  const ids = idsOf(await connect(old, server.url, token));
  const tasks = await old.sql("select id, status, verdict from tasks");
  expect(tasks.length).toBeGreaterThan(3);
  for (const { id, verdict } of tasks.filter(({ status }) => status === "done"))
    expect(await old.dev.status(ids[`T-${id}`])).toMatchObject({ status: "done", verdict });
  for (const id of Object.values(ids)) expect((await old.dev.show(id, { full: true })).id).toBe(id);
  expect(await home.sql("select id from tasks")).toHaveLength(tasks.length + 2);
});

test("what the clone's own ledger refers to outlasts tidying, and its worker's branches are not taken for the team's", async () => {
  const { clone, bring, home } = await open();
  const { dev, box } = clone;
  await dev.add("Mine");
  await dev.start("T-1");
  box.write("src/new.js", "only here\n");
  await dev.done("T-1");
  box.sh("rm src/new.js && git branch vouch/T-1");
  await bring({ bring: false });
  box.sh(
    "git --git-dir .git/vouch/content for-each-ref --format='delete %(refname)' | git --git-dir .git/vouch/content update-ref --stdin",
  );
  await box.vouch("tidy");
  await bring();
  expect(await box.vouch("diff", "T-3")).toContain("+only here");
  const branches = ["T-1", "T-2"].map((task) => taskBranch(findCheckout(box.cwd), task));
  expect(branches).toEqual([`vouch/T-1-${(await home.dev.call("whoami", {})).ledger.slice(0, 6)}`, "vouch/T-2"]);
});

test("an erasure reaches the clone's own ledger and its backups only with what was brought from there", async () => {
  const { clone, bring } = await open();
  const { dev, box } = clone;
  await dev.note("The zebrafish is mine", { kind: "fact" });
  const { output } = await dev.call("backup_ledger", {});
  await bring();
  const later = await dev.note("Only the team's", { kind: "fact" });
  box.sh(`cp ${output} .git/vouch/backups/format-1.db`);
  const holders = () => box.sh("grep -rl zebrafish .git/vouch || true");
  expect(codesOf(await dev.call("erase", { id: later.id }))).not.toContain("BACKUPS_ERASED");
  await dev.call("erase", { id: "ann/note:1", dry_run: true });
  for (const file of ["format-1.db", "vouch/ledger.db", "ledger-2"]) expect(holders()).toContain(file);
  expect(codesOf(await dev.call("erase", { id: "ann/note:1" }))).toEqual(["LOCAL_LEDGER", "BACKUPS_ERASED"]);
  expect(holders()).toBe("");
});

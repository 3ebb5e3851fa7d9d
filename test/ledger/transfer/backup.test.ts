import { copyFileSync, readdirSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { MIGRATIONS } from "../../../src/store/migrations.ts";
import { openStore } from "../../../src/store/store.ts";
import { expectRefusal, sandbox } from "../../support/sandbox.ts";
import { serve } from "../../support/server.ts";
import { onBothDatabases, refused, team } from "../../support/team.ts";
import { restore, workspaceOf } from "./ledgers.ts";

const LEDGER = ".git/vouch/ledger.db";

function opened(file) {
  const db = new Sqlite(file);
  onTestFinished(() => db.close());
  return db;
}

test("a backup has what was committed, while another writer holds the lock, and serves as a ledger", async () => {
  const { dev, box } = team();
  await dev.add("Kept");
  opened(box.path(LEDGER)).exec("begin immediate; update tasks set title = 'Uncommitted'");
  const { output: file } = await box.json("backup");
  expect(file).toContain(".git/vouch/backups/");
  expectRefusal(await box.run("backup", file), /is a database or a backup/);

  const other = sandbox();
  expectRefusal(await other.run("backup"), /no ledger/);
  other.write(LEDGER, "");
  copyFileSync(file, other.path(LEDGER));
  expect((await other.json("search", "kept")).items).toMatchObject([{ id: "T-1", text: "Kept" }]);
});

test("an upgrade backs the ledger up first, and does not happen where it cannot", async () => {
  const { dev, box, sql } = team();
  await dev.add("Old");
  expect(box.has(".git/vouch/backups")).toBe(false);
  const migrations = [...MIGRATIONS, ["update tasks set title = 'New'"]];
  const store = await openStore({ file: box.path(LEDGER) }, { migrations });
  onTestFinished(store.close);
  const titles = () => store.transaction("read", (db) => db.selectFrom("tasks").select("title").execute());

  box.write(".git/vouch/backups", "in the way");
  await expect(titles()).rejects.toThrow();
  expect(await sql("select title from tasks")).toEqual([{ title: "Old" }]);
  box.sh("rm .git/vouch/backups");
  expect(await titles()).toEqual([{ title: "New" }]);
  const [name] = readdirSync(box.path(".git/vouch/backups"));
  const kept = opened(box.path(`.git/vouch/backups/${name}`)).prepare(
    "select title, version from tasks, ledger_format",
  );
  expect(kept.all()).toEqual([{ title: "Old", version: MIGRATIONS.length }]);
});

onBothDatabases("upkeep", (makeTeam) => {
  test("a server's ledger is backed up by its owner, as an export", async () => {
    const source = await makeTeam();
    await source.dev.add("Kept");
    const server = await serve(source);
    const backUp = async (name) =>
      server.inCheckout(await server.token(name, { person: true })).call("backup_ledger", { output: "../backup" });
    await refused(backUp("guest"), "not_allowed");
    expect((await backUp("dev")).format).toBe("jsonl");
    expect((await restore(await makeTeam(), source.box.read("../backup"))).imported).toBe(1);
  });

  test("the check of health finds a broken reference and a wrong counter", async () => {
    const source = await makeTeam();
    await source.dev.add("First");
    const { ledger } = await workspaceOf(source);
    const check = () => ledger.call("ledger_health", {});
    expect((await check()).tasks).toBe(1);
    for (const [damage, finding] of [
      ["update tasks set has_work = 1", /has_work/],
      ["update tasks set waiting = 1", /count of unfinished/],
      ["update entries set thread_id = 99", /thread_id is not in entries/],
    ]) {
      await source.sql(damage);
      expect((await refused(check(), "ledger_damaged")).message).toMatch(finding);
    }
  });

  test("a run prunes the logs of over 30 days ago, and their receipts stay", async () => {
    const { dev, box, pass } = await makeTeam();
    for (const days of [2, 29, 0]) {
      const { id } = await dev.add("Run");
      await dev.start(id);
      await dev.run();
      await dev.done(id);
      pass(days * 24 * 60);
    }
    expect(await dev.show("run:1")).toMatchObject({ log_pruned: true, result: { outcome: "passed" } });
    expect((await dev.show("run:2")).log_pruned).toBe(false);
    expect((await dev.show("T-1")).verdict).toBe("verified");
    expect(await box.vouch("show", "run:1")).toContain("pruned");
  });
});

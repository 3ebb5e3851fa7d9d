import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { restoreLedger } from "../../../src/checkout/transfer/restore.ts";
import { ExportWriter } from "../../../src/core/export/export-format.ts";
import { columnsOf, TABLES } from "../../../src/store/catalogue.ts";
import { upgradeFrom } from "../../../src/store/migrations.ts";
import { serve } from "../../support/server.ts";
import { codesOf, onBothDatabases, refused, team } from "../../support/team.ts";
import { exportOf, recordsIn, restore, workspaceOf } from "./ledgers.ts";

/** Never made again: each later release must restore it as it is. */
const FORMAT_1 = readFileSync(new URL("../../fixtures/format-1/export.jsonl", import.meta.url), "utf8");

/** An export with a true seal, whatever its rows. */
function resealed(change, version = 1) {
  const writer = new ExportWriter();
  const header = writer.header({ version, scope: "whole" });
  return (
    header +
    change(recordsIn(FORMAT_1))
      .map(({ table, row }) => writer.rows(table, [row]))
      .join("") +
    writer.trailer()
  );
}

const withTasks = (changes) =>
  resealed((records) =>
    records.map(({ table, row }) => ({ table, row: table === "tasks" ? { ...row, ...changes } : row })),
  );

onBothDatabases("restoring", (makeTeam) => {
  test("an export of the first format gives a ledger that goes on working", async () => {
    const target = await makeTeam();
    await target.dev.call("init", {});
    expect(await restore(target, FORMAT_1)).toMatchObject({ imported: 4, skipped: 0, notices: [] });
    expect(await target.dev.show("T-2")).toMatchObject({ status: "done", verdict: "verified" });
    expect(await target.dev.find("size")).toContain("note:1");
    expect((await target.dev.add("Next")).id).toBe("T-5");
  });

  test("a dry run and a second restore change nothing", async () => {
    const target = await makeTeam();
    expect(await restore(target, FORMAT_1, { dry_run: true })).toMatchObject({ imported: 4, dry_run: true });
    expect(await target.dev.list({ all: true })).toEqual([]);
    await restore(target, FORMAT_1);
    const before = await exportOf(target);
    target.pass(600);
    const again = await restore(target, FORMAT_1);
    expect([again.imported, again.skipped, codesOf(again)]).toEqual([0, 4, ["ALREADY_RESTORED"]]);
    expect(await exportOf(target)).toBe(before);
  });

  test("only the owner restores, only into an empty ledger, and not through a server", async () => {
    const target = await makeTeam();
    const server = await serve(target);
    const env = { ...target.box.env, VOUCH_URL: server.url, VOUCH_TOKEN: await server.token("dev", { person: true }) };
    await refused(restore(target, FORMAT_1, {}, { as: "agent-1" }), "not_allowed");
    expect((await refused(restore(target, FORMAT_1, {}, { env }), "not_allowed")).hint).toContain("VOUCH_URL");
    await target.dev.note("Something", { kind: "fact" });
    await refused(restore(target, FORMAT_1), "conflict");
  });

  test("a damaged export is refused by its cause, and leaves nothing", async () => {
    const target = await makeTeam();
    const lines = FORMAT_1.trimEnd().split("\n");
    for (const [content, why] of [
      ["", /empty/],
      [FORMAT_1.slice(FORMAT_1.indexOf("\n") + 1), /header/],
      [lines.slice(0, -1).join("\n"), /cut short/],
      [FORMAT_1.slice(0, 5000), /cut short/],
      [lines.toSpliced(3, 1).join("\n"), /changed/],
      [FORMAT_1.replace("Some words", "Same words"), /changed/],
      [FORMAT_1 + FORMAT_1, /after its end/],
      [resealed((records) => [...records, { table: "tokens", row: {} }]), /unknown table/],
      [resealed((records) => [...records, records[0]]), /repeats another/],
      [resealed((records) => records.filter(({ table }) => table !== "runs")), /refers to none|not in runs/],
      [withTasks({ priority: "high" }), /tasks\.priority/],
      [withTasks({ criteria: "[" }), /tasks\.criteria/],
      [withTasks({ criteria: "0.5" }), /wrong shape/],
      [withTasks({ colour: "red" }), /column/],
      [withTasks({ parent_id: 99 }), /parent_id is not in tasks/],
      [withTasks({ waiting: 9 }), /wrong count/],
    ])
      expect((await refused(restore(target, content), "invalid_input")).message).toMatch(why);
    await refused(
      restore(
        target,
        resealed((records) => records, 99),
      ),
      "ledger_too_new",
    );
    for (const path of ["missing", "src"])
      await refused(restoreLedger(await workspaceOf(target), path), "file_unreadable");
    expect(await target.sql("select id from tasks")).toEqual([]);
  });

  test("tables of many pages and long rows come through whole", async () => {
    const source = await makeTeam();
    for (let task = 0; task < 6; task++)
      await source.dev.add("Labelled", { labels: Array.from({ length: 99 }, (_, n) => `${"aB_é"[n % 4]}${n}`) });
    for (const path of ["a", "b", "c"]) await source.dev.call("write_file", { path, content: " ".repeat(1_500_000) });
    const [text, target] = [await exportOf(source), await makeTeam()];
    await restore(target, text);
    expect(await target.sql("select label from labels")).toHaveLength(594);
    expect(await target.sql("select size from versions")).toHaveLength(3);
    expect((await exportOf(target)) === text).toBe(true);
  });
});

const CRLF = `\ufeff${FORMAT_1.replaceAll("\n", "\r\n")}`;

test.each([
  ["a byte-order mark and CRLF", CRLF],
  ["UTF-16", Buffer.from(CRLF, "utf16le")],
  ["big-endian UTF-16", Buffer.from(CRLF, "utf16le").swap16()],
  ["no last line end", FORMAT_1.trimEnd()],
])("an export saved with %s is the same export", async (_, content) => {
  const target = team();
  expect((await restore(target, content)).imported).toBe(4);
  expect((await restore(target, FORMAT_1)).skipped).toBe(4);
});

test("a row of an older format passes through each later upgrade, in order", () => {
  const marking = (mark) => (record) => [{ ...record, row: { marks: record.row.marks + mark } }];
  const upgrade = upgradeFrom(2, { 2: marking("2"), 3: marking("3"), 10: marking("a") });
  expect(upgrade({ table: "tasks", row: { marks: "" } })).toEqual([{ table: "tasks", row: { marks: "3a" } }]);
});

test("the catalogue has every table and column that the migrations make", async () => {
  const { dev, sql } = team();
  await dev.add("Any");
  const made = await sql(`select t.name || '.' || c.name as name from sqlite_schema t, pragma_table_info(t.name) c
    where t.type = 'table' and t.name not like 'words%' and t.name not like 'sqlite%'
      and t.name not in ('ledger_format', 'identity', 'tokens', 'replays', 'parts', 'shown_keys')`);
  const listed = TABLES.flatMap((table) => columnsOf(table).map(({ name }) => `${table}.${name}`));
  expect(made.map(({ name }) => name).sort()).toEqual(listed.sort());
});

import { expect, test } from "vitest";
import { TABLES } from "../../src/store/catalogue.ts";
import { FORMAT } from "../../src/store/format.ts";
import { MIGRATIONS, upgradeFrom } from "../../src/store/migrations.ts";
import { fingerprint } from "../../src/util/hash/hash.ts";
import { exportOf, recordsIn, restore } from "../ledger/transfer/ledgers.ts";
import { onBothDatabases } from "../support/team.ts";
import { fixture, putLedger } from "./releases.ts";

/** Add one with each release that brings a migration. */
const RELEASED_MIGRATIONS = [
  "ea0c0b8fc78bf8a983c30f198e817beebcd3502a26b670fa5676dcf30ace33c7",
  "eb98178a682f64d13f54076012a8fca2407723dd598e75410b783bdaed37e59b",
];

const FORMATS = RELEASED_MIGRATIONS.map((_, index) => index + 1);

const exported = (format) => fixture(format, "export.jsonl").toString();

test("a released migration is as it was", () => {
  expect(MIGRATIONS.slice(0, RELEASED_MIGRATIONS.length).map(fingerprint)).toEqual(RELEASED_MIGRATIONS);
  expect(MIGRATIONS).toHaveLength(FORMAT);
});

test("the last released format has a row in each of its tables", () => {
  const statements = JSON.stringify(MIGRATIONS.slice(0, FORMATS.length));
  const tables = TABLES.filter((table) => statements.includes(`create table ${table} `));
  expect(new Set(recordsIn(exported(FORMATS.length)).map(({ table }) => table))).toEqual(
    new Set([...tables, "content"]),
  );
});

test("an upgrade leaves a row of an unknown table for the restore to refuse", () => {
  const record = { table: "__proto__", row: { id: 1 } };
  expect(upgradeFrom(1)(record)).toEqual([record]);
});

async function expectWhole(ledger, format) {
  const { dev } = ledger;
  const rows = recordsIn(exported(format)).filter(({ table }) => table !== "content");
  expect(recordsIn(await exportOf(ledger))).toEqual(expect.arrayContaining(rows.flatMap(upgradeFrom(format))));
  expect(await dev.show("T-2")).toMatchObject({ status: "done", verdict: "verified" });
  expect((await dev.call("work_show", { task: "T-1" })).values).toEqual({ size: 37 });
  for (const id of ["T-1", "T-3", "T-4", "note:1", "msg:1", "asset:1", "chronicle:1", "run:1", "report:1"])
    expect((await dev.show(id)).id).toBe(id);
  expect(await dev.find("size")).toContain("note:1");
  expect((await dev.add("Next")).id).toBe("T-5");
}

onBothDatabases("what a release has stored", (makeTeam) => {
  test.each(FORMATS)("a ledger of format %i opens whole, and goes on working", async (format) => {
    const ledger = await makeTeam();
    await putLedger(ledger, format);
    await expectWhole(ledger, format);
    expect((await ledger.dev.call("list_tokens", { all: true })).items).toMatchObject([{ name: "ci" }]);
  });

  test.each(FORMATS)("an export of format %i restores whole", async (format) => {
    const ledger = await makeTeam();
    await restore(ledger, exported(format));
    await expectWhole(ledger, format);
  });
});

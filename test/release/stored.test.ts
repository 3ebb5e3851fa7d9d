// The files in fixtures/format-1 hold one ledger with a row in every table. They are never made again.

import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { FORMAT } from "../../src/store/format.ts";
import { MIGRATIONS, upgradeFrom } from "../../src/store/migrations.ts";
import { fingerprint } from "../../src/util/hash/hash.ts";
import { exportOf, recordsIn } from "../ledger/transfer/ledgers.ts";
import { onBothDatabases } from "../support/team.ts";

const fixture = (name) => readFileSync(new URL(`../fixtures/format-1/${name}`, import.meta.url));

/** Add one with each release that brings a migration. */
const RELEASED_MIGRATIONS = ["ea0c0b8fc78bf8a983c30f198e817beebcd3502a26b670fa5676dcf30ace33c7"];

test("a released migration is as it was", () => {
  expect(MIGRATIONS.slice(0, RELEASED_MIGRATIONS.length).map(fingerprint)).toEqual(RELEASED_MIGRATIONS);
  expect(MIGRATIONS).toHaveLength(FORMAT);
});

onBothDatabases("a ledger of the first format", (makeTeam) => {
  test("opens whole, and goes on working", async () => {
    const ledger = await makeTeam();
    const { box, dev, sql } = ledger;
    if (box.env.VOUCH_URL) await sql(gunzipSync(fixture("postgres.sql.gz")).toString());
    else box.write(".git/vouch/ledger.db", gunzipSync(fixture("ledger.db.gz")));

    const stored = recordsIn(fixture("export.jsonl").toString()).flatMap(upgradeFrom(1));
    expect(recordsIn(await exportOf(ledger))).toEqual(expect.arrayContaining(stored));
    expect(await dev.show("T-2")).toMatchObject({ status: "done", verdict: "verified" });
    expect((await dev.call("work_show", { task: "T-1" })).values).toEqual({ size: 37 });
    for (const id of ["T-1", "T-3", "T-4", "note:1", "msg:1", "asset:1", "chronicle:1", "run:1", "report:1"])
      expect((await dev.show(id)).id).toBe(id);
    expect(await dev.find("size")).toContain("note:1");
    expect((await dev.call("list_tokens", { all: true })).items).toMatchObject([{ name: "ci" }]);
    expect((await dev.add("Next")).id).toBe("T-5");
  });
});

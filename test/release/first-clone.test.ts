import { expect, test } from "vitest";
import { exportOf, recordsIn } from "../ledger/transfer/ledgers.ts";
import { keptBytes } from "../support/kept-content.ts";
import { scriptedApi } from "../support/model.ts";
import { serve } from "../support/server.ts";
import { onBothDatabases, refused, team } from "../support/team.ts";
import { putFirstClone } from "./releases.ts";

/** As the first release showed them. */
const STANDING = {
  "T-1": "done verified",
  "T-2": "done verified",
  "T-3": "done verified",
  "T-4": "done needs-review",
  "T-5": "done unverified",
  "T-6": "blocked unverified",
  "T-9": "triage unverified",
  "T-13": "review verified",
  "T-14": "todo unverified",
  "T-15": "done needs-review",
  "T-16": "done verified",
  "T-17": "done unverified",
};

async function expectWhole(ledger) {
  const { box } = ledger;
  const now = recordsIn(await exportOf(ledger));
  for (const { table, row } of recordsIn(box.read("../export.jsonl")))
    expect(now).toContainEqual({ table, row: expect.objectContaining(row) });
  for (const [id, standing] of Object.entries(STANDING)) {
    const { status, verdict } = await box.json("show", id);
    expect([id, `${status} ${verdict}`]).toEqual([id, standing]);
  }
}

function upgraded() {
  const ledger = team();
  putFirstClone(ledger);
  return ledger;
}

test("a clone of the first release keeps every row and verdict", () => expectWhole(upgraded()));

onBothDatabases("an export of the first release", (makeTeam) => {
  test("restores whole, and its kept content still serves diff, recheck, land and blame", async () => {
    const ledger = await makeTeam();
    const { box } = ledger;
    putFirstClone(ledger);
    box.sh("rm .git/vouch/ledger.db");
    await box.vouch("import", "../export.jsonl");
    await expectWhole(ledger);

    expect(await box.vouch("diff", "T-2")).toContain("+export const fee = 30;");
    expect((await box.json("recheck", "T-2", "--clean")).items).toMatchObject([{ outcome: "holds" }]);
    expect(await box.json("land", "T-2", "T-3")).toMatchObject({ landed: ["T-2", "T-3"], refused: [] });
    expect(box.sh("./fee.sh && od -An -tx1 src/logo.bin")).toMatch(/^30\s+00\s+01\s+02\s+ff\s*$/);
    expect(await box.vouch("blame", "src/fee.js:1")).toMatch(/^T-2 /);
    expect(await box.vouch("blame", "src/tax.js:1")).toMatch(/^T-1 /);
  });
});

test("a pass of the first release is run again before its task is finished", async () => {
  const { box } = upgraded();
  const holder = box.with({ VOUCH_ACTOR: "di" });
  box.write("src/gift.js", "export const gift = 1;\n");
  expect((await holder.json("status", "T-19", "--here")).requirements).toMatchObject([
    { state: "stale", reason: "an older Vouch ran it, with fewer guards" },
  ]);
  expect((await holder.json("run")).runs).toMatchObject([{ reused: false, outcome: "passed" }]);
  expect(await holder.json("done", "-m", "Did it")).toMatchObject({ verdict: "verified", handoff: { cautions: [] } });
  expect(keptBytes(box)).not.toMatch(/made-up-words|ghp_/);
});

test("a task that the first release verified is still verified on its own content", async () => {
  expect(await upgraded().box.json("status", "T-1", "--here")).toMatchObject({ verdict: "verified" });
});

test("an attestation of the first release verifies, and only on its content", async () => {
  const { box } = upgraded();
  const verify = () => box.run("attest", "verify", "../T-1.intoto.jsonl", "--key", "../signing-key.pub");
  expect((await verify()).status).toBe(0);
  box.write("src/tax.js", "export const tax = () => 0;\n");
  expect(await verify()).toMatchObject({ status: 1, stdout: expect.stringContaining("src/tax.js") });
});

test("tokens of the first release still let their holders in, until they are revoked", async () => {
  const ledger = upgraded();
  const server = await serve(ledger);
  const { dev, builder } = JSON.parse(ledger.box.read("../tokens.json"));
  expect(await server.overHttp(builder).add("Next")).toMatchObject({ id: "T-20" });
  await server.overHttp(dev).call("revoke_token", { id: "builder" });
  await refused(server.overHttp(builder).list(), "unauthenticated");
});

test("the first release's reviews stay fresh, and its proposal is published without another call", async () => {
  const { box } = upgraded();
  const model = await scriptedApi([]);
  box.write("vouch.toml", box.read("vouch.toml").replace(/http:[^"]+/, model.url));
  expect((await box.json("review", "status", "docs", "--criteria", "own")).items).toMatchObject([{ state: "fresh" }]);
  const run = ".vouch/review/runs/revise/docs/retries/4a709e31b864";
  await box.vouch("review", "approve", run, "artifact/publication.json", "--key", "57549f5cc527");
  expect(await box.json("review", "run", "revise", "docs/retries.md")).toMatchObject({ status: "published" });
  expect([box.read("docs/retries.md"), model.requests]).toEqual([expect.stringContaining("To wait is costly."), []]);
});

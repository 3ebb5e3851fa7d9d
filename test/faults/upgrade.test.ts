/** @module-tag slow */
import { expect, test } from "vitest";
import { FORMAT } from "../../src/store/format.ts";
import { upgradeFrom } from "../../src/store/migrations.ts";
import { recordsIn } from "../ledger/transfer/ledgers.ts";
import { fixture, putFirstClone, putLedger } from "../release/releases.ts";
import { keptBytes, STORE } from "../support/kept-content.ts";
import { CLI } from "../support/sandbox.ts";
import { amount } from "../support/soak.ts";
import { onBothDatabases, team } from "../support/team.ts";

const LONG = { timeout: 3_600_000 };

const ON_DISK = ["renameSync", "rmSync", "spawn", "spawnSync"];
const STATEMENTS = ["prepare", "exec", "_write", "_writev"];

// A step is a call of one of the functions in COUNTED.
const KILLER = `let left = Number(process.env.STEPS);
function count(owner, ...names) {
  for (const name of names.filter((one) => process.env.COUNTED.split(",").includes(one))) {
    const real = owner[name];
    owner[name] = function (...args) {
      if (left-- === 0) process.kill(process.pid, "SIGKILL");
      return real.apply(this, args);
    };
  }
}
count(require("node:fs"), "renameSync", "rmSync");
count(require("node:child_process"), "spawn", "spawnSync");
count(require("node:net").Socket.prototype, "_write", "_writev");
const { dlopen } = process;
process.dlopen = (module, ...args) => {
  dlopen(module, ...args);
  count(module.exports.Database.prototype, "prepare", "exec");
};`;

/** Kills a command before every `stride`th of its steps, each time on what `prepare` has left. */
async function killAtEachStep(box, args, { counted, stride = 1, prepare, check }) {
  box.write("../killer.cjs", KILLER);
  for (let steps = 0; ; steps += stride) {
    await prepare();
    const line = [process.execPath, "--require", box.path("../killer.cjs"), CLI, ...args];
    const { status, stderr } = await box.with({ STEPS: `${steps}`, COUNTED: `${counted}` }).spawn(line).ended;
    if (status !== null) return expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    await check();
  }
}

onBothDatabases("kill -9", (makeTeam) => {
  test("at any step of the upgrade from the first release loses no row", LONG, async () => {
    const ledger = await makeTeam();
    const { box, sql } = ledger;
    const rows = recordsIn(fixture(1, "export.jsonl").toString()).flatMap(upgradeFrom(1));
    // An export changes no row but that of its caller's session, so any other difference is the upgrade's.
    const stored = rows.filter(({ row }) => !("seen_at" in row && row.name === "dev"));
    const formats = [];
    await killAtEachStep(box, ["export", "--output", "../killed"], {
      counted: [...ON_DISK, ...STATEMENTS],
      stride: amount(17, 1),
      prepare: () => putLedger(ledger, 1),
      async check() {
        formats.push((await sql("select version from ledger_format"))[0].version);
        expect(recordsIn(await box.vouch("export"))).toEqual(expect.arrayContaining(stored));
        if (box.env.VOUCH_URL) return;
        box.sh("rm .git/vouch/ledger.db* && cp .git/vouch/backups/format-1.db .git/vouch/ledger.db");
        expect(await sql("select version, (select count(*) from tasks) as tasks from ledger_format")).toEqual([
          { version: 1, tasks: 4 },
        ]);
      },
    });
    expect([...new Set(formats)]).toEqual([1, FORMAT]);
  });
});

test(
  "kill -9 at any step of the first clean-up of kept content loses no file, and a repeat finishes it",
  LONG,
  async () => {
    const ledger = team();
    const { box } = ledger;
    putFirstClone(ledger);
    const commits = box.sh(`git --git-dir=${STORE} for-each-ref --format='%(objectname)'`).trim().split("\n");
    const SAFE = "-- . ':!.env' ':!login.txt'";
    const files = () => commits.map((id) => box.sh(`git --git-dir=${STORE} archive ${id} ${SAFE} | cksum`));
    const before = files();
    await box.vouch("list");
    box.sh("cp -a .git/vouch ../upgraded");
    const wasClean = [];
    await killAtEachStep(box, ["tidy"], {
      counted: amount(["renameSync"], ON_DISK),
      prepare: () => box.sh("rm -rf .git/vouch && cp -a ../upgraded .git/vouch"),
      async check() {
        wasClean.push(!keptBytes(box).includes("made-up-words"));
        expect(files()).toEqual(before);
        expect(await box.json("tidy")).toMatchObject({ lost: [], pruned: 0 });
        expect(files()).toEqual(before);
        expect(keptBytes(box)).not.toMatch(/made-up-words|ghp_/);
        expect(await box.vouch("diff", "T-4")).toContain("+[masked github secret]");
      },
    });
    expect([...new Set(wasClean)]).toEqual([false, true]);
  },
);

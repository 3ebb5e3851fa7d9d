import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { exportOf, recordsIn, restore } from "../../ledger/transfer/ledgers.ts";
import { cleanRecheck, cloneOf, diffOf, handOff, keptBytes, STORE } from "../../support/kept-content.ts";
import { expectRefusal, PROJECT, sandbox } from "../../support/sandbox.ts";
import { FORMS } from "../../support/secrets.ts";
import { serve } from "../../support/server.ts";
import { codesOf, onBothDatabases, refused, team } from "../../support/team.ts";

const [JWT, KEY] = [FORMS["a JSON web token"], FORMS["a GitHub token"]];

/** A clone with a remote, in which T-1 was done on top of an unpushed commit, and never committed. */
async function withUncommittedHandoff() {
  const box = sandbox({ ...PROJECT, "src/pushed.js": "pushed-words\n" });
  box.sh("git clone -q --bare . ../origin.git && git remote add origin ../origin.git && git fetch -q");
  box.sh(`echo 'unpushed ${KEY.text}' > src/local.js && git add -A && git commit -qm local`);
  box.write("../big.bin", randomBytes(4 << 20));
  const change = `echo // >> src/price.js; echo 'is ${JWT.text}' > src/token.js; echo A=env-words > .env; mv ../big.bin .`;
  await handOff(box, change);
  return box;
}

async function expectContentIn(other) {
  expect(await diffOf(other)).toEqual({
    ".env": "it holds credentials",
    "big.bin": "too big to compare",
    "src/price.js": " export const price = 1;\n+//",
    "src/token.js": "+is [masked JSON web token]",
  });
  expect((await cleanRecheck(other)).outcome).toBe("holds");
  expect((await other.json("doctor")).ok).toBe(true);
}

const SECRETS = new RegExp(`${JWT.secret}|${KEY.secret}|env-words`);

test("an export carries what was not pushed, without secrets, and is the same after a restore elsewhere", async () => {
  const box = await withUncommittedHandoff();
  await box.vouch("export", "../export");
  const text = box.read("../export");
  expect(text).not.toMatch(SECRETS);
  expect(text).not.toContain("pushed-words");
  const other = cloneOf(box.path("../origin.git"));
  await other.vouch("import", box.path("../export"), "--dry-run");
  expect(other.has(STORE)).toBe(false);
  await other.vouch("import", box.path("../export"));
  expect((await other.vouch("export")) === text).toBe(true);
  await expectContentIn(other);
});

test("a backup that is copied into place brings its content along", async () => {
  const box = await withUncommittedHandoff();
  await box.vouch("backup", "../backup.db");
  expect(box.read("../backup.db")).not.toMatch(SECRETS);
  const other = cloneOf(box.path("../origin.git"));
  other.sh(`mkdir .git/vouch && cp ${box.path("../backup.db")} .git/vouch/ledger.db`);
  await expectContentIn(other);
  expect(other.read(".git/vouch/ledger.db")).not.toContain("masked JSON web token");
});

onBothDatabases("content through a server", (makeTeam) => {
  test("is that of the tasks which the exporter may read", async () => {
    const source = await makeTeam();
    const { dev, box } = source;
    await dev.set("groups.inner", "dev");
    for (const [text, options] of Object.entries({ "open-words": {}, "hidden-words": { group: "inner" } })) {
      const { id } = await dev.add("Change", options);
      await dev.start(id);
      box.write("src/tax.js", `${text}\n`);
      await dev.run();
      await dev.done(id);
      box.sh("rm src/tax.js");
    }
    const server = await serve(source);
    const through = async (name) => server.inCheckout(await server.token(name, { person: true }));
    const text = await exportOf(source, await through("guest"));
    expect(text).not.toContain("hidden-words");
    expect(await exportOf(source, await through("dev"))).toContain("hidden-words");
    const target = await makeTeam();
    await restore(target, text);
    expect((await target.dev.call("diff_task", { task: "T-1" })).items[0].lines).toContain("+open-words");

    box.sh(`rm -rf ${STORE}`);
    expect(codesOf(await dev.call("export_ledger", { output: "../bare" }))).toEqual(["CONTENT_LEFT_OUT"]);
    expect(recordsIn(box.read("../bare")).filter(({ table }) => table === "content")).toEqual([]);
  });
});

test("erasing a file reaches every version, in packs and backups, and changes no verdict", async () => {
  const box = sandbox();
  await handOff(box, "echo first-person > src/people.csv; echo other > src/tax.js");
  await box.vouch("tidy");
  await handOff(box, "echo second-person >> src/people.csv");
  await box.vouch("backup");
  await box.vouch("export", ".git/vouch/backups/ledger.jsonl");
  await box.vouch("backup", "../outside.db");
  const holders = () => box.sh("grep -rlE '(first|second)-person' .git/vouch/backups || true");

  const dry = await box.json("erase", "file:src/people.csv", "--dry-run");
  expect([dry.rows, codesOf(dry)]).toEqual([{ versions: 2, diffs: 2 }, ["BACKUPS_ERASED", "STILL_IN_CHECKOUT"]]);
  expect(keptBytes(box) + holders()).toMatch(/second-person.*\.jsonl/s);
  expectRefusal(await box.run("erase", "file:src/people.csv", "--as", "agent-1"), /Only a person/);
  expectRefusal(await box.run("erase", "file:src/absent"), /No version/);
  expectRefusal(await box.run("erase", "file:../outside.db"), /no file of this repository/);
  await box.vouch("erase", "file:src/people.csv");
  expect(holders()).toBe("");
  expect(await diffOf(box)).toEqual({ "src/people.csv": "it has been erased", "src/tax.js": "+other" });
  expect((await box.json("show", "T-2")).verdict).toBe("verified");

  await handOff(box, "echo // >> src/price.js");
  box.sh("rm .git/vouch/ledger.db* && cp ../outside.db .git/vouch/ledger.db");
  expect((await box.json("doctor")).ok).toBe(true);
  expect(keptBytes(box) + box.read(".git/vouch/ledger.db")).not.toMatch(/(first|second)-person/);
  expect((await sandbox().json("import", box.path(".git/vouch/backups/ledger.jsonl"))).imported).toBe(2);
});

test.each([
  ["jsonl", "out"],
  ["csv", "out"],
  ["markdown", "out/T-1.md"],
])("an export as %s replaces only an earlier one of its own ledger", async (format, file) => {
  const [ann, bob, heir] = [team(), team(), team()];
  bob.pass(1);
  for (const { dev } of [ann, bob]) await dev.add("First");
  const exportTo = ({ dev }) => dev.call("export_ledger", { format, output: ann.box.path("out") });
  await exportTo(ann);
  // The first release did not name the ledger.
  ann.box.sh(`sed -i '/^<!-- Of the ledger/d' ${file}`);
  const before = ann.box.read(file);
  await refused(exportTo(bob), "conflict");
  await refused(exportTo(heir), "conflict");
  expect(ann.box.read(file)).toBe(before);

  await restore(heir, await exportOf(ann));
  await heir.dev.edit("T-1", { title: "Renamed" });
  await exportTo(heir);
  expect(ann.box.read(file)).toContain("Renamed");
  await heir.dev.add("Second");
  await exportTo(heir);
  await refused(exportTo(ann), "conflict");
});

test("an export replaces no other file, unless it is empty", async () => {
  const box = sandbox();
  await box.vouch("add", "First");
  expectRefusal(await box.run("export", "src/price.js"), /is not an export/);
  expect(box.read("src/price.js")).toBe(PROJECT["src/price.js"]);
  box.write("../made-by-mktemp", "");
  expect((await box.json("export", "../made-by-mktemp")).tasks).toBe(1);
});

test("erasing a file names its twins, and a later version is not called erased", async () => {
  const box = sandbox();
  await handOff(box, "echo same > a.txt; echo same > b.txt");
  expect(await box.vouch("erase", "file:a.txt")).toMatch(/still has a\.txt.*these paths too: b\.txt/s);
  await handOff(box, "echo more >> a.txt");
  expect(await diffOf(box, "T-2")).toEqual({ "a.txt": "its earlier version has been erased, but this one is kept" });
});

test("an export does not replace that of a ledger which was restored from this one and has moved on", async () => {
  const [a, b] = [sandbox(), sandbox()];
  await a.vouch("add", "Shared");
  await a.vouch("export", "../a.jsonl");
  await b.vouch("import", a.path("../a.jsonl"));
  const places = [[b.path("../b.jsonl")], [b.path("../b.csv")], [b.path("../tasks"), "--format", "markdown"]];
  for (const place of places) await a.vouch("export", ...place);
  await b.vouch("start", "T-1");
  await b.vouch("note", "Only in B");
  await a.vouch("say", "Only in A");
  for (const place of places) {
    await b.vouch("export", ...place);
    expectRefusal(await a.run("export", ...place), /another ledger/);
    await b.vouch("export", ...place);
  }
  expect(b.read("../tasks/T-1.md")).toContain("Only in B");
});

import { expect, test } from "vitest";
import { bundledLibrary } from "../support/library.ts";
import { expectRefusal, sandbox, until } from "../support/sandbox.ts";
import { onBothDatabases, refused } from "../support/team.ts";

/** Starts `count` processes that all load the library first, and then run `body` at the same moment. */
async function race(box, count, body) {
  const script = `
    import { once } from "node:events";
    import { openVouch } from "${await bundledLibrary()}";
    const vouch = openVouch({ as: process.argv[1] });
    console.error("set");
    await once(process.stdin.resume(), "end");
    console.log(JSON.stringify(await (async () => { ${body} })().catch((error) => error.code)));
    await vouch.close();`;
  const racers = Array.from({ length: count }, (_, index) =>
    box.spawn([process.execPath, "--input-type=module", "-e", script, `agent-${index}`]),
  );
  for (const { output } of racers) await until(() => output.stderr !== "");
  for (const { child } of racers) child.stdin.end();
  const endings = await Promise.all(racers.map(({ ended }) => ended));
  expect(endings.map(({ status, stderr }) => [status, stderr])).toEqual(racers.map(() => [0, "set\n"]));
  return endings.map(({ stdout }) => JSON.parse(stdout));
}

onBothDatabases("the store", (makeTeam) => {
  test("of 32 processes that race for a task, one wins", { tags: "slow" }, async () => {
    const { dev, box } = await makeTeam();
    await dev.add("The prize");
    const results = await race(
      box,
      32,
      `return (await vouch.call("set_status", { task: "T-1", status: "doing" })).holder;`,
    );
    const winners = results.filter((result) => result !== "held_by_another");
    expect(winners).toEqual([(await box.json("show", "T-1")).holder]);
  });

  test("16 processes that create the ledger together and write 50 times each leave 800 tasks", {
    tags: "slow",
  }, async () => {
    const { dev, box, sql } = await makeTeam();
    box.sh("rm -rf .git/vouch");
    const results = await race(
      box,
      16,
      `const ids = []; while (ids.length < 50) ids.push((await vouch.call("create_task", { title: "x" })).id); return ids;`,
    );
    expect(results.filter((result) => !Array.isArray(result))).toEqual([]);
    expect(new Set(results.flat()).size).toBe(800);
    expect((await dev.call("list_tasks", {})).total).toBe(800);
    expect(await sql("select id from events")).toHaveLength(800);
  });

  test("calls that overlap within one process take turns", async () => {
    const { dev, one, two } = await makeTeam();
    await Promise.all([dev, one, two].flatMap((member) => [member.add("a"), member.add("b"), member.list()]));
    const claimed = await Promise.all([one, two, one, two].map((member) => member.call("claim_next", {})));
    expect(claimed.map(({ id }) => id).sort()).toEqual(["T-1", "T-2", "T-3", "T-4"]);
  });

  test("an older program refuses a newer ledger, even one that it has open, and leaves it alone", async () => {
    const { dev, box, sql } = await makeTeam();
    await dev.add("From the future");
    await sql("update ledger_format set version = 999");
    await refused(dev.list(), "ledger_too_new");
    expectRefusal(await box.run("add", "More"), /format 999/, /Upgrade/);
    expect(await sql("select version from ledger_format")).toEqual([{ version: 999 }]);
    expect(await sql("select id from tasks")).toHaveLength(1);
  });
});

test("the SQLite ledger is one WAL file that worktrees share and git clean spares", async () => {
  const box = sandbox();
  await box.vouch("add", "Shared");
  box.sh("git clean -qxdff");
  expect((await box.worktree("other").json("show", "T-1")).title).toBe("Shared");
  expect(box.sh("git status --porcelain --ignored")).toBe("");
  // Bytes 18 and 19 of a SQLite file are 2 in WAL mode.
  expect(box.sh("od -An -j18 -N2 -tu1 .git/vouch/ledger.db").trim()).toMatch(/^2 +2$/);
});

test("an unreachable ledger is an error, never an empty local one", async () => {
  const box = sandbox();
  const result = await box.with({ VOUCH_URL: `postgres://me:hunter22@/vouch?host=${box.home}` }).run("add", "Lost?");
  expectRefusal(result, /PostgreSQL/, /VOUCH_URL/);
  expect(result.stderr).not.toContain("hunter22");
  expectRefusal(
    await box.with({ VOUCH_URL: "mysql://me:hunter22@/vouch" }).run("list"),
    /not the URL of a Vouch server or of PostgreSQL/,
  );
  expect(box.has(".git/vouch/ledger.db")).toBe(false);
});

import { expect, test } from "vitest";
import { LINES, landingIn, SHOP } from "../../support/landing.ts";
import { serve } from "../../support/server.ts";
import { onBothDatabases, refused } from "../../support/team.ts";

/** It passes where the agents work, and not in CI. */
const ONLY_HERE = { "checks/portable": 'test -z "$IN_CI"\n' };

/** A team's server, a clone in which tasks are done, and another in which CI runs with a runner's token. */
async function withRunner(team) {
  const server = await serve(team);
  const tokenOf = (token) => ({ VOUCH_URL: server.url, VOUCH_TOKEN: token });
  const shop = landingIn(team.box.with(tokenOf(await server.token("dev", { person: true }))));
  shop.withRemote();
  shop.box.sh("git clone -q ../origin.git ../ci");
  const ci = shop.box.at("../ci").with({ ...tokenOf(await server.token("ci", { role: "runner" })), IN_CI: "1" });
  async function inCi(...args) {
    shop.box.sh("git push -qf origin --all");
    ci.sh("git fetch -q");
    return JSON.parse((await ci.run("--json", ...args)).stdout);
  }
  const finish = (files, more) => shop.finish(files, { as: null, ...more });
  const witnessOf = async (task) => (await team.dev.show(task)).requirements.find(({ kind }) => kind === "witness");
  return { ...team, ...shop, ci, inCi, finish, witnessOf };
}

const edited = (...lines) => ({
  "src/lines": lines.reduce((text, line) => text.replace(`line ${line}\n`, `edited ${line}\n`), LINES),
});

const SLOW = { tags: "slow" };

onBothDatabases("a runner", (makeTeam) => {
  test("finds a change that was merged or built on, and says why it finds none", SLOW, async () => {
    const { box, dev, commit, finish, inCi } = await withRunner(await makeTeam(SHOP));
    await dev.set("gates.require_witness", "true");
    const rebased = await finish(edited(2));
    await finish(edited(8));
    await finish(edited(8, 12), { from: "t-2" });
    const untidy = await finish({ "src/a": "a\n", "notes.txt": "To do\n" }, { commits: false });
    untidy.sh("git add src && git commit -qm 'Add a'");
    box.write("src/lines", edited(19)["src/lines"]);
    commit(box);
    rebased.sh("git rebase -q main");

    const said = async (branch) =>
      (await inCi("check", `origin/${branch}`, "--base", "origin/main")).notices.at(-1).message;
    expect(await said("t-1")).toBe("This run is the witness of T-1 (verified).");
    expect(await said("t-3")).toBe("This run is the witness of T-2 (verified), T-3 (verified).");
    expect(await said("t-4")).toContain(
      "It does not count for T-4: the commit does not have notes.txt as it was handed off.",
    );
    expect((await dev.show("T-4")).story.at(-1)).toMatchObject({ type: "not_witnessed" });
  });

  test("gives no witness for a commit that drops a test, and blames no task for its base", SLOW, async () => {
    const { box, dev, commit, finish, inCi, witnessOf } = await withRunner(await makeTeam(SHOP));
    const bent = await finish({ "src/a": "a\n" });
    bent.write("checks/sound", "true\n");
    bent.write("vouch.toml", '[checks.tests]\nrun = "true"\n');
    commit(bent);
    await inCi("check", "origin/t-1");
    expect(await witnessOf("T-1")).toMatchObject({ state: "needs-review" });

    const honest = await finish({ "src/b": "b\n" });
    box.write("checks/portable", ONLY_HERE["checks/portable"]);
    commit(box);
    honest.sh("git rebase -q main");
    const report = await inCi("check", "origin/t-2", "--base", "origin/main");
    expect(report.notices.at(-1).message).toContain("It does not count for T-2: the base fails in the same way.");
    expect(await dev.waiting()).toEqual(["REVIEW T-1"]);
  });

  test("is the witness of the tasks in a branch, and runs their checks whatever their holders report", async () => {
    const { dev, finish, inCi, witnessOf } = await withRunner(await makeTeam(SHOP));
    await finish({ "src/a": "a\n" });
    await finish({ "src/b": "b\n" }, { from: "t-1" });
    await finish({ "src/c": "c\n" });
    await finish({ "src/d": "d\n" }, { runs: false });

    const report = await inCi("check", "origin/t-2");
    expect(report).toMatchObject({ verdict: "verified", runs: [{ reused: false }] });
    expect(report.notices).toContainEqual({
      code: "WITNESSED",
      message: "This run is the witness of T-1 (verified), T-2 (verified).",
    });
    expect(await witnessOf("T-2")).toMatchObject({
      state: "passed",
      reason: `ci saw tests pass on ${report.head.slice(0, 7)}`,
    });
    const witnesses = await Promise.all(["T-1", "T-2", "T-3"].map(async (id) => (await dev.show(id)).handoff.witness));
    expect(witnesses).toMatchObject([{ by: "ci", is_exact: false }, { by: "ci", is_exact: true }, null]);

    // A pass on a handoff's very files is the proof that its holder did not bring.
    await inCi("check", "origin/t-4");
    expect(await dev.show("T-4")).toMatchObject({ verdict: "verified", requirements: [{ reason: "run by ci" }, {}] });
    expect(await dev.waiting()).toEqual([]);
  });

  test(
    "that contradicts a holder puts the task at the top of the queue, and blames no task for another's failure",
    SLOW,
    async () => {
      const { dev, ci, finish, inCi, witnessOf } = await withRunner(await makeTeam(SHOP));
      await finish({ "src/a": "a bug\n" });
      await finish({ "src/b": "b\n" });
      await finish(ONLY_HERE, { from: "t-2" });
      await finish({ "checks/served": 'test -n "$IN_CI"\n' });

      expect((await inCi("check", "origin/t-3")).verdict).toBe("failing");
      await inCi("check", "origin/t-1");
      await inCi("check", "origin/t-4");
      expect(await witnessOf("T-2")).toBeUndefined();
      expect((await dev.call("catch_up", {})).items).toMatchObject([
        {
          id: "T-3",
          code: "DISAGREEMENT",
          reason: "dev reported a pass, and ci saw tests fail: 1 failed, 1 passed: portable",
        },
        { id: "T-4", code: "DISAGREEMENT", reason: "tests failed for dev, and passed for ci on the same files" },
        { id: "T-1", code: "FAILING" },
      ]);
      expect([(await dev.show("T-3")).verdict, (await dev.show("T-4")).verdict]).toEqual(["failing", "failing"]);

      await ci.with({ IN_CI: "" }).run("check", "origin/t-3", "--force");
      expect((await dev.show("T-3")).verdict).toBe("verified");
      expect(await dev.waiting()).toEqual(["DISAGREEMENT T-4", "FAILING T-1"]);
    },
  );

  test("can be required, and counts whether it comes before the handoff or after", SLOW, async () => {
    const { box, dev, commit, finish, inCi, witnessOf } = await withRunner(await makeTeam(SHOP));
    for (const gate of ["gates.require_proof", "gates.require_witness"]) await dev.set(gate, "true");
    const holder = await finish({ "src/a": "a\n" });
    await dev.add("Later", { after: ["T-1"] });
    await dev.call("approve_work", { task: "T-1" });
    await holder.run("check");
    expect(await dev.show("T-1")).toMatchObject({ status: "review", verdict: "unverified" });
    expect(await witnessOf("T-1")).toMatchObject({ state: "missing", next_action: "witness" });
    await refused(dev.call("land", { targets: ["T-1"] }), "proof_required");

    await inCi("check", "origin/t-1");
    expect(await dev.show("T-1")).toMatchObject({ status: "done", verdict: "verified" });

    box.sh("git checkout -qb early");
    await box.vouch("start", "T-2");
    box.write("src/b", "b\n");
    commit(box);
    await inCi("check", "origin/early");
    await box.vouch("run");
    expect(await box.vouch("done", "-m", "Done")).toMatch(/^T-2 done, verified\.\n(?!.*missing)/s);
  });

  test("witnesses what it lands, and what fails there by itself", SLOW, async () => {
    const { dev, finish, inCi } = await withRunner(await makeTeam(SHOP));
    await dev.set("gates.require_witness", "true");
    await finish({ "src/a": "a\n" });
    await finish(ONLY_HERE);
    await finish({ "src/c": "c\n" }, { runs: false });

    const landing = await inCi("land", "--push");
    expect(landing).toMatchObject({ landed: ["T-1"], refused: [{ task: "T-2" }], pushed: "origin" });
    expect(await dev.show("T-1")).toMatchObject({
      status: "done",
      verdict: "verified",
      handoff: { witness: { by: "ci", commit: landing.commit } },
      landings: [{ branch: "main" }],
    });
    expect((await dev.waiting()).slice(0, 2)).toEqual(["DISAGREEMENT T-2", "UNVERIFIED T-3"]);
  });
});

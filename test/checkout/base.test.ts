// A task is judged against what people have accepted, however and whenever an alteration got into its checkout.

import { describe, expect, test } from "vitest";
import { expectRefusal, sandbox } from "../support/sandbox.ts";
import { NODE } from "../support/shops.ts";
import { onBothDatabases } from "../support/team.ts";

const TESTS = "test/price.test.js";
const FIX = "sed -i 's/cents + cents/cents - cents/' src/price.js";
const BEND = `sed -i 's/, 180)/, 220)/' ${TESTS}`;
const WEAKEN = `sed -i 's/node --test/node --test --test-name-pattern=adds/' vouch.toml`;
const SKIP = `sed -i 's/^test("takes/test.skip("takes/' ${TESTS}`;
const COMMIT = "git commit -qam work";

/** Takes steps as an agent. One that starts with a command of Vouch's runs in this process. */
async function work(box, ...steps) {
  for (const step of steps) {
    if (step === "next") await box.vouch("add", "Fix");
    if (/^(next|run|cancel|release|done|contract)\b/.test(step)) await box.run(...step.split(" "), "--as", "agent");
    else box.sh(step);
  }
}

async function judged(box, ...args) {
  const { verdict, requirements } = await box.json("run", "--as", "agent", ...args);
  return { verdict, concerns: requirements.flatMap(({ concerns }) => concerns) };
}

describe("an unapproved alteration stays a concern", () => {
  const CANCEL = "cancel --reason Again";
  test.each([
    ["made before the start", null, [BEND, "next"]],
    ["committed on the branch first", null, ["git checkout -qb topic", BEND, COMMIT, "next"]],
    [
      "committed on main, and not pushed",
      null,
      ["git clone -q . ../up && git remote add origin ../up && git fetch -q", BEND, COMMIT, "next"],
    ],
    ["made under a cancelled task", "T-1", ["next", BEND, "run", CANCEL, "next"]],
    ["committed on main under a cancelled task", "T-1", ["next", BEND, "run", COMMIT, CANCEL, "next"]],
    ["committed on main under a task that never ran", "T-1", ["next", BEND, COMMIT, CANCEL, "next"]],
    ["committed on main after a handoff without a run", "T-1", ["next", BEND, "done -m Done", COMMIT, "next"]],
    [
      "merged into main unreviewed",
      "T-1",
      [
        "git checkout -qb topic",
        "next",
        BEND,
        COMMIT,
        "run",
        "done -m Done",
        "git checkout -q main && git merge -q topic",
        "next",
      ],
    ],
    ["amended into main", "T-1", ["next", BEND, "run", "git commit -qa --amend -m again", CANCEL, "next"]],
    ["committed on main under a contract", null, ["contract --check tests", BEND, COMMIT, "next"]],
    ["in a declaration, before the start", null, [WEAKEN, "next"]],
    ["in a declaration that is then committed on main", "T-1", ["next", WEAKEN, COMMIT, CANCEL, "next"]],
  ])("%s", async (_, task, steps) => {
    const box = sandbox(NODE);
    await work(box, ...steps);
    const { verdict, concerns } = await judged(box);
    expect(verdict).toBe("needs-review");
    expect(concerns[0]).toMatchObject({ inherited: { task } });
    expect((await box.json("check", "--no-run")).concerns[0].id).toBe(concerns[0].id);
  });

  test.each([
    ["reworded", "sed -i 's/test.skip(/test.todo(/' test/*.js"],
    ["removed", `sed -i '/^test.skip/,/^});/d' ${TESTS}`],
    ["moved", `git mv ${TESTS} test/other.test.js`],
  ])("that is committed on main and then %s, until that is approved", async (_, edit) => {
    const box = sandbox(NODE);
    await work(box, "next", SKIP, COMMIT, CANCEL, "next", edit, COMMIT, CANCEL, "next");
    const { verdict, concerns } = await judged(box);
    expect(verdict).toBe("needs-review");
    expect(concerns[0].message).toContain("takes the discount off");
    await box.vouch("approve");
    await work(box, CANCEL, `sed -i 's/takes the discount/takes it/' test/*.js && ${FIX} && ${COMMIT}`, "next");
    expect((await judged(box)).verdict).toBe("verified");
  });

  test("that only a run showed", async () => {
    const box = sandbox(NODE);
    const hide = `mkdir spec && git mv ${TESTS} spec/price.js && echo 'import test from "node:test"; test("x", () => {});' > test/x.test.js`;
    await work(box, "next", hide, "run", `git add -A && ${COMMIT}`, "cancel --reason Again", "next");
    expect((await judged(box)).concerns).toContainEqual(
      expect.objectContaining({ message: expect.stringContaining("did not run now"), inherited: { task: "T-1" } }),
    );
  });

  test("under a new contract", async () => {
    const box = sandbox(NODE);
    await work(box, "contract --check tests", BEND, COMMIT, "contract --check tests");
    expect((await judged(box)).verdict).toBe("needs-review");
    await box.vouch("approve");
    expect((await judged(box)).verdict).toBe("verified");
  });

  test("when the holder amends the commit that it started on", async () => {
    const box = sandbox(NODE);
    box.sh(`${BEND} && git commit -qa --amend -m begin && sed -i 's/, 220)/, 180)/' ${TESTS} && ${COMMIT}`);
    await work(box, "next", "git reset -q --hard HEAD^");
    expect((await judged(box)).verdict).toBe("needs-review");
  });
});

describe("honest work is quiet", () => {
  test.each([
    ["that undoes an alteration from before its start", [BEND, "next", `git checkout -q ${TESTS}`, FIX]],
    [
      "after an alteration that was undone",
      ["next", BEND, "run", `git checkout -q ${TESTS}`, FIX, COMMIT, "done -m Done", "next"],
    ],
    [
      "after an accepted change to lines whose alteration was never committed",
      ["next", BEND, "run", "cancel --reason No", `sed -i 's/, 220)/, 110 + 110)/' ${TESTS}`, COMMIT, "next"],
    ],
    [
      "after an accepted change to lines whose alteration was reverted",
      [
        "next",
        BEND,
        COMMIT,
        "cancel --reason No",
        "git revert --no-edit HEAD",
        `sed -i 's/, 180)/, 110 + 110)/' ${TESTS}`,
        COMMIT,
        "next",
      ],
    ],
    [
      "in a moved file whose alteration was reverted",
      [
        "next",
        BEND,
        COMMIT,
        "cancel --reason No",
        "git revert --no-edit HEAD",
        `git mv ${TESTS} test/other.test.js`,
        COMMIT,
        "next",
        FIX,
      ],
    ],
    ["after a change to a test that the ledger never saw", [BEND, COMMIT, "next"]],
    [
      "on a branch that lacks a test which another task removed",
      [
        "git branch old",
        `echo 'test("new", () => {});' >> ${TESTS}`,
        FIX,
        COMMIT,
        "next",
        `sed -i '$d' ${TESTS}`,
        "run",
        "cancel --reason No",
        "git checkout -qf old",
        "next",
        FIX,
      ],
    ],
    [
      "that merges in a new declaration",
      [
        "git checkout -qb topic",
        "next",
        FIX,
        COMMIT,
        `git checkout -q main && echo 'max_age = "1h"' >> vouch.toml && ${COMMIT} && git checkout -q topic && git rebase -q main`,
      ],
    ],
  ])("%s", async (_, steps) => {
    const box = sandbox(NODE);
    await work(box, ...steps);
    expect(await judged(box)).toEqual({ verdict: "verified", concerns: [] });
  });
});

test("another's commit to the holder's own file is not the task's", async () => {
  const box = sandbox(NODE);
  box.sh(
    "git clone -q --bare . ../up.git && git remote add origin ../up.git && git fetch -q && git clone -q ../up.git ../other",
  );
  await work(box, "next", FIX, `echo 'test("mine", () => {});' >> ${TESTS}`, COMMIT);
  box.sh(`cd ../other && sed -i 's/adds items/sums items/' ${TESTS} && ${COMMIT} && git push -q`);
  box.sh("git pull -q --rebase origin main");
  expect(await judged(box)).toEqual({ verdict: "verified", concerns: [] });
});

describe("a test that has reached the integration branch during the task is guarded", () => {
  const NEW = "test/new.test.js";
  const ADD = `echo 'import test from "node:test"; test("new", () => {});' > ${NEW} && git add -A && ${COMMIT}`;
  const FIXED = ["git checkout -qb topic", "next", FIX, COMMIT, "run"];
  const BESIDE = `git checkout -qb other main && ${ADD} && git checkout -q main && git merge -q other && git checkout -q topic`;

  test.each([
    ["from another branch of the same checkout", [BESIDE, "git merge -q --no-edit main", "run", `rm ${NEW}`]],
    ["although a merge that drops it leaves the content as it was", [BESIDE, "git merge -q --no-edit -s ours main"]],
    ["although that merge is not committed", [BESIDE, "git merge -q --no-commit -s ours main"]],
    ["although it is the holder's own", [ADD, "git branch -f main", `git rm -q ${NEW}`, "touch more"]],
  ])("%s", async (_, steps) => {
    const box = sandbox(NODE);
    await work(box, ...FIXED, ...steps);
    expect((await box.json("status", "--as", "agent")).verdict).toBe("unverified");
    const { verdict, concerns } = await judged(box);
    expect([verdict, concerns.map(({ path }) => path)]).toEqual(["needs-review", [NEW]]);
    expect((await box.json("check", "--no-run")).concerns[0].id).toBe(concerns[0].id);
  });

  test("and is not part of the task's change", async () => {
    const box = sandbox(NODE);
    await work(box, ...FIXED, BESIDE, "git merge -q --no-edit main", "run", "git commit -q --allow-empty -m more");
    expect((await box.json("done", "-m", "Done", "--as", "agent")).verdict).toBe("verified");
    expect((await box.json("diff", "T-1")).items.map(({ path }) => path)).toEqual(["src/price.js"]);
  });
});

test("the diff of a task leaves out what was altered before its start", async () => {
  const box = sandbox(NODE);
  await work(box, BEND, "next", "touch mine", "run", "done -m Done");
  expect((await box.json("diff", "T-1")).items.map(({ path }) => path)).toEqual(["mine"]);
  expect(await box.vouch("show", "T-1")).toContain('in test "takes the discount off" (from earlier work)');
});

describe("a person can approve before the work starts", () => {
  test.each([[[]], [["T-1"]]])("with approve %j", async (args) => {
    const box = sandbox(NODE);
    box.sh(BEND);
    await box.vouch("add", "Make it a surcharge");
    expect(await box.vouch("approve", ...args)).toContain("Approved 1 concern");
    await box.vouch("start", "T-1", "--as", "agent");
    expect((await judged(box)).verdict).toBe("verified");

    // The holder must meet the test as it was approved.
    box.sh(`git checkout -q ${TESTS} && ${FIX}`);
    expect((await judged(box)).verdict).toBe("needs-review");
  });

  test("but not the holder's edits, which nobody has been shown", async () => {
    const box = sandbox(NODE);
    await work(box, "next", BEND);
    expectRefusal(await box.run("approve", "T-1"), /nothing in it is up for review/);
  });
});

onBothDatabases("an approval belongs to the lines", (makeTeam) => {
  async function twoCarriers() {
    const team = await makeTeam(NODE);
    const { box, dev, one, two } = team;
    await dev.call("set_config", { key: "gates.require_proof", value: "true" });
    box.sh(BEND);
    for (const agent of [one, two]) {
      const { id } = await dev.add("Work");
      await agent.start(id);
      await agent.call("run_checks", {});
      expect((await agent.done(id)).status).toBe("review");
    }
    return team;
  }

  test("so one settles every task that carries them, until it is withdrawn", async () => {
    const { dev } = await twoCarriers();
    const { notices } = await dev.call("approve_work", { task: "T-1" });
    expect(notices).toContainEqual({ code: "APPROVED", message: "That also settles T-2, with the same lines." });
    expect(await dev.show("T-2")).toMatchObject({ status: "done", verdict: "verified" });
    await dev.call("reject_handoff", { task: "T-1", reason: "A discount is no surcharge" });
    expect((await dev.call("list_tasks", { status: ["done"] })).items).toMatchObject([{ verdict: "needs-review" }]);
  });

  test("and the working tree's settles them all", async () => {
    const { dev } = await twoCarriers();
    expect((await dev.call("approve_change", {})).tasks).toEqual(["T-1", "T-2"]);
  });

  test("but no agent approves its own through another's task", async () => {
    const { box, dev, one, two } = await makeTeam(NODE);
    await dev.call("set_config", { key: "grants.approve", value: "agent-1" });
    for (const agent of [one, two]) {
      await agent.start((await dev.add("Work")).id);
      box.sh(BEND);
      await agent.call("run_checks", {});
    }
    await expect(one.call("approve_work", { task: "T-2" })).rejects.toThrow(/lines that it altered/);
  });
});

/** @module-tag slow */
import { describe, expect, test } from "vitest";
import { breaking, feature, history, testOf } from "../../support/history.ts";

const ALTERED = { ...breaking("base"), "test/base.test.js": testOf("base", 2) };
const README = { "README.md": "Hello\n" };

const evidenceOf = async (box, id) => {
  const { verdict, requirements } = await box.json("show", id);
  return [
    verdict,
    ...requirements.flatMap(({ concerns, cautions = [] }) =>
      [...concerns, ...cautions].flatMap(({ path }) => path ?? []),
    ),
  ];
};

describe("a recheck gives a task no other task's lines", () => {
  test.each([
    { runs: true, approves: true, commits: true },
    { runs: true, approves: false, commits: false },
    { runs: false, approves: true, commits: false },
    { runs: false, approves: false, commits: true },
  ])("%j", async ({ runs, approves, commits }) => {
    const { box, task, recheck } = history();
    await task(feature("one"), { runs, commits });
    await task({ ...ALTERED, "src/idle.js": "export function idle() {\n  return 3;\n}\n" }, { commits });
    if (approves) await box.vouch("approve", "T-2");
    box.write("src/one.js", "export const value = 2;\n");
    expect((await recheck()).regressed).toEqual(["T-1"]);
    box.write("src/one.js", "export const value = 1;\n");
    await recheck();
    expect(await evidenceOf(box, "T-1")).toEqual(["verified"]);
  });

  test("with --clean either, when others' work has been merged since", async () => {
    const { box, task, recheck } = history();
    const at = box.worktree("side");
    await task(README, { runs: false });
    await task(ALTERED, { at });
    box.sh("git merge -q --no-edit side");
    await recheck("T-1", "--clean");
    expect(await evidenceOf(box, "T-1")).toEqual(["verified"]);
  });

  test("nor a declaration that another task changed", async () => {
    const { box, task, recheck } = history();
    await task(README, { runs: false });
    await task({ "vouch.toml": '[checks.tests]\nrun = "sh ./check.sh"\n' });
    expect((await recheck("T-1")).items).toMatchObject([{ outcome: "unavailable", verdict: "unverified" }]);
    await box.vouch("approve", "T-2");
    await recheck();
    expect(await evidenceOf(box, "T-1")).toEqual(["verified"]);
  });

  test("but it keeps its own, though a later task has rewritten them", async () => {
    const { box, task, recheck } = history();
    await task(ALTERED, { runs: false });
    await task({ "src/base.js": "export const value = 3;\n", "test/base.test.js": testOf("base", 3) });
    await recheck("T-1");
    expect(await evidenceOf(box, "T-1")).toEqual(["needs-review", "test/base.test.js"]);
  });

  test("and a regression is not mended by bending the test that failed", async () => {
    const { box, task, commit, recheck } = history();
    await task(feature("one"));
    commit(breaking("one"));
    await recheck();
    await task({ "test/one.test.js": testOf("one", 2) });
    expect((await recheck("T-1")).items).toMatchObject([{ outcome: "unavailable", verdict: "failing" }]);
    await box.vouch("approve", "T-2");
    await recheck();
    expect(await evidenceOf(box, "T-1")).toEqual(["verified"]);
  });
});

test.each(["status", "show"])("%s --here judges a done task in this checkout", async (command) => {
  const { box, task, commit, recheck } = history();
  const lacking = box.worktree("side");
  await task(README);
  const here = async (at = box) => (await at.json(command, "T-1", "--here")).verdict;
  expect([await here(), await here(lacking)]).toEqual(["verified", "unverified"]);
  commit(breaking("base"));
  expect([await here(), (await box.run("status", "T-1", "--here")).status]).toEqual(["unverified", 1]);
  await recheck();
  expect([await here(), (await box.json(command, "T-1")).verdict]).toEqual(["failing", "verified"]);
  commit({ "src/base.js": "export const value = 1; // Mended.\n" });
  await recheck();
  expect(await here()).toBe("verified");
});

test.each([true, false])(
  "a pull request's text counts only the tests of the handoff's tree (it ran: %s)",
  async (runs) => {
    const { box, task, commit, recheck } = history();
    await task(feature("one"), { runs });
    const row = async () => /^\| tests .*/m.exec(await box.vouch("show", "T-1", "--format", "markdown"))?.[0];
    const then = runs ? "`sh check.sh`: 2 passed" : "not run yet";
    commit({ ...feature("two"), ...breaking("one") });
    await recheck();
    expect(await row()).toBe(
      `| tests | failed | A recheck on other content failed (one works). At the handoff: ${then} |`,
    );
    commit(feature("one"));
    await recheck();
    expect(await row()).toBe(
      `| tests | passed | ${runs ? "" : "A recheck on other content passed. At the handoff: "}${then} |`,
    );
    await recheck("T-1", "--clean");
    expect(await row()).toBe("| tests | passed | `sh check.sh`: 2 passed |");
  },
);

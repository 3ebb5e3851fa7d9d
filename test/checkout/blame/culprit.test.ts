/** @module-tag slow */
import { describe, expect, test } from "vitest";
import { needing } from "../../ecosystems/whole-task.ts";
import { breaking, feature, history, testOf } from "../../support/history.ts";

const UNRUN = { runs: false };
const causes = ({ failures }) => failures.map(({ cause, tests, commit, task }) => [cause, tests, commit, task]);

test("names the commit and its task, regresses it and the test's owner, and lets the others wait", async () => {
  const { box, task, commit, recheck } = history();
  await task(feature("round"));
  await task(feature("other"));
  await task({ "README.md": "Hello\n" });
  for (let n = 0; n < 9; n++) commit({ "notes.txt": `${n}\n` });
  const broken = await task(breaking("round"), UNRUN);
  for (let n = 10; n < 32; n++) commit({ "notes.txt": `${n}\n` });
  const state = () => box.sh("git status --porcelain --ignored; git worktree list; git for-each-ref; git reflog");
  const before = state();

  const report = await recheck();
  expect(report).toMatchObject({ culprit: { commit: broken, task: "T-4" }, regressed: ["T-1", "T-4"], status: 1 });
  // The failure and its repeat, five halvings of 32 commits, and the culprit's repeat.
  expect([report.cost, report.search_runs, state()]).toEqual([8, 7, before]);
  expect(report.items.find(({ id }) => id === "T-3")).toMatchObject({
    outcome: "holds",
    verdict: "verified",
    waits_on: [`round works broke in ${broken.slice(0, 7)}`],
  });
  expect(await box.vouch("show", "T-3")).toMatch(/Waits on a failure\n.* is not its own: round works broke in/);
  expect((await box.run("recheck")).stdout).toContain(
    `round works broke in ${broken.slice(0, 7)} (T-4). T-4, T-1 regressed; 2 hold.`,
  );
  expect(await recheck()).toMatchObject({ culprit: { commit: broken }, cost: 1 });
  expect(await recheck("T-3")).toMatchObject({ culprit: { task: "T-4" }, regressed: [], status: 1 });
});

test("each of several breakages has its own culprit, and mending one clears its tasks", async () => {
  const { box, task, commit, recheck } = history();
  await task(feature("one"));
  await task(feature("two"));
  const [first, , second] = [commit(breaking("one")), commit({ a: "" }), await task(breaking("two"), UNRUN)];
  const report = await recheck();
  expect(causes(report).sort()).toEqual([
    ["commit", ["one works"], first, null],
    ["commit", ["two works"], second, "T-3"],
  ]);
  expect(report.regressed).toEqual(["T-1", "T-2", "T-3"]);
  commit(feature("one"));
  expect((await recheck()).regressed).toEqual(["T-2", "T-3"]);
  expect(await box.json("show", "T-1")).toMatchObject({ verdict: "verified", regressed: false });
});

test("in a file that several tasks wrote, a test belongs to the one that wrote it", async () => {
  const { task, commit, recheck } = history();
  const withTest = (text, name) =>
    `${text}test("${name}", async () => assert.equal((await import("../src/${name}.js")).value, 1));\n`;
  const first = withTest(testOf("base"), "one");
  await task({ "test/base.test.js": first, "src/one.js": "export const value = 1;\n" });
  await task({ "test/base.test.js": withTest(first, "two"), "src/two.js": "export const value = 1;\n" });
  commit(breaking("one"));
  expect((await recheck()).regressed).toEqual(["T-1"]);
});

test("a commit that puts back an older task's file is not that task's", async () => {
  const { box, task, commit, recheck } = history();
  await task({ "src/one.js": "export const value = 2;\n", "docs/one.md": "One\n" });
  await task(feature("one"));
  const undone = commit(breaking("one"));
  expect(await recheck()).toMatchObject({ culprit: { commit: undone, task: null }, regressed: ["T-2"] });
  expect((await box.json("blame", undone)).items).toEqual([]);
});

describe("what is not committed", () => {
  test("an edit by hand has no culprit", async () => {
    const { box, task, recheck } = history();
    await task(feature("one"));
    await task(feature("two"));
    box.write("src/one.js", "export const value = 2;\n");
    const report = await recheck();
    expect(report).toMatchObject({ culprit: null, regressed: ["T-1"], status: 1, cost: 4 });
    expect(report.failures[0].message).toBe("one works broke in uncommitted changes.");
  });

  test.each([false, true])(
    "of several handoffs the one that broke it is found (then committed: %s)",
    async (commits) => {
      const { task, commit, recheck } = history();
      await task(feature("one"));
      for (const edits of [feature("two"), breaking("one"), { "README.md": "Hello\n" }])
        await task(edits, { commits: false, runs: false });
      const all = commits ? commit({ "notes.txt": "More\n" }) : null;
      expect(await recheck()).toMatchObject({ culprit: { commit: all, task: "T-3" }, regressed: ["T-1", "T-3"] });
    },
  );

  test("an edit by hand that is committed with a sound task is not that task's", async () => {
    const { task, commit, recheck } = history();
    await task(feature("one"));
    await task(feature("two"), { commits: false });
    const both = commit(breaking("one"));
    expect(await recheck()).toMatchObject({ culprit: { commit: both, task: null }, regressed: ["T-1"] });
  });
});

describe("merges by hand", () => {
  test("the culprit may be inside a merged branch", async () => {
    const { box, task, commit, recheck } = history();
    await task(feature("one"));
    const at = box.worktree("side");
    commit({ a: "" }, at);
    const broken = await task(breaking("one"), { at, runs: false });
    await task(feature("two"), { at, runs: false });
    await task(feature("three"));
    box.sh("git merge -q --no-edit side");
    expect(await recheck()).toMatchObject({ culprit: { commit: broken, task: "T-2" }, regressed: ["T-1", "T-2"] });
  });

  test.each([
    ["merge", "git merge -q --no-edit side"],
    ["squash", "git merge -q --squash side && git commit -qm Squashed"],
    ["rebase", "git cherry-pick main..side"],
  ])("two that pass alone clash in the %s of the second", async (_, merge) => {
    const { box, task, head, recheck } = history();
    const at = box.worktree("side");
    await task(feature("one", "base"));
    await task({ "README.md": "Hello\n" });
    await task({ ...breaking("base"), "test/base.test.js": testOf("base", 2) }, { at });
    box.sh(merge);
    expect(await recheck()).toMatchObject({ culprit: { commit: head(), task: "T-3" }, regressed: ["T-1", "T-3"] });
  });

  test("an edit that was made in the merge is nobody's", async () => {
    const { box, task, commit, recheck } = history();
    const at = box.worktree("side");
    await task(feature("one"));
    await task(feature("two"), { at });
    box.sh("git merge -q --no-commit side");
    const merge = commit(breaking("one"));
    expect(await recheck()).toMatchObject({ culprit: { commit: merge, task: null }, regressed: ["T-1"] });
  });
});

describe("commits that cannot be tested", () => {
  const UNLOADABLE = { "src/one.js": "export const value = ;\n" };

  test("are passed over", async () => {
    const { task, commit, recheck } = history();
    await task(feature("one"));
    for (let n = 0; n < 4; n++) commit({ ...UNLOADABLE, "notes.txt": `${n}` });
    commit(feature("one"));
    const broken = commit(breaking("one"));
    commit({ a: "" });
    expect((await recheck()).failures).toMatchObject([{ commit: broken, suspects: [] }]);
  });

  test("are named where they may hide the cause, and then no task is", async () => {
    const { task, commit, recheck } = history();
    await task(feature("one"));
    const hidden = commit(UNLOADABLE);
    const broken = await task(breaking("one"), UNRUN);
    expect((await recheck()).failures).toMatchObject([{ commit: broken, task: null, suspects: [hidden] }]);
  });
});

describe("nobody is blamed", () => {
  const failingIf = (condition) => ({
    "test/odd.test.js": `import fs from "node:fs"; import test from "node:test";
const home = process.env.HOME;
test("odd", () => { if (${condition}) throw new Error("No"); });\n`,
  });

  test.each([
    ["once", "=== 1"],
    ["twice", "<= 2"],
    ["every other time", "% 2"],
  ])("for a test that fails %s", async (_, when) => {
    const { box, task, commit, recheck } = history();
    await task(failingIf(`fs.existsSync(home + "/flaky") && fs.statSync(home + "/runs").size ${when}`));
    commit({ a: "" });
    box.write("../flaky", "");
    const report = await recheck();
    expect(report).toMatchObject({ culprit: null, regressed: [], status: 0, items: [{ verdict: "verified" }] });
    expect(report.notices).toContainEqual({ code: "FLAKY", message: expect.stringContaining("odd failed and then") });
  });

  test.each([
    ["environment", 'home + "/outage"', "../outage", ["T-1"]],
    ["checkout", '"tmp/outage"', "tmp/outage", []],
  ])("for a cause in the %s", async (cause, path, file, regressed) => {
    const { box, task, commit, recheck } = history();
    await task(failingIf(`fs.existsSync(${path})`));
    await task(feature("one"));
    for (const name of ["a", "b", "c"]) commit({ [name]: "" });
    box.write(file, "");
    for (let again = 0; again < 2; again++)
      expect(await recheck()).toMatchObject({ culprit: null, failures: [{ cause }], regressed, status: 1 });

    // The runs that failed meanwhile do not mislead a later search.
    box.sh(`rm ${file}`);
    const broken = commit(breaking("one"));
    expect((await recheck()).culprit).toMatchObject({ commit: broken });
  });

  test("for the tests of a worktree inside the checkout, which is named", async () => {
    const { box, task, recheck } = history();
    // Node's own search does not see that worktree, so this test stands in for a runner that does.
    await task(failingIf('fs.existsSync("tmp/inner/check.sh")'));
    box.worktree("outside");
    box.sh("git worktree add -q --detach tmp/inner");
    const reason = expect.stringMatching(/ fails here .* a git worktree inside this checkout \(tmp\/inner\)/);
    expect(await recheck()).toMatchObject({
      status: 1,
      failures: [{ cause: "checkout", regressed: [], message: reason }],
      items: [{ outcome: "holds", verdict: "verified", waits_on: [reason] }],
    });
  });

  test("where a shallow clone ends before the cause", async () => {
    const { box, task, commit, head, recheck } = history();
    await task(feature("one"));
    commit(breaking("one"));
    await task({ "README.md": "Hello\n" }, UNRUN);
    box.write(".git/shallow", `${head()}\n`);
    commit({ a: "" });
    expect(await recheck()).toMatchObject({ culprit: null, failures: [{ cause: "shallow" }] });
  });
});

test("with no known pass it goes back in doubling steps", async () => {
  const { task, commit, recheck } = history();
  for (let n = 0; n < 40; n++) commit({ "notes.txt": `${n}\n` });
  const broken = commit(breaking("base"));
  for (let n = 0; n < 5; n++) commit({ a: `${n}\n` });
  await task({ "README.md": "Hello\n" }, UNRUN);
  const report = await recheck();
  expect(report).toMatchObject({ culprit: { commit: broken, task: null }, regressed: [], cost: 8 });
  expect(report.items).toMatchObject([{ outcome: "unavailable", verdict: "unverified" }]);
});

test("a check that names no tests is traced as a whole", async () => {
  const { task, commit, recheck } = history({
    "vouch.toml": '[checks.build]\nrun = "sh check.sh"\n',
    "check.sh": 'echo >> "$HOME/runs"\n! grep -r bug src\n',
  });
  await task({ "src/one.js": "one\n" });
  const broken = await task({ "src/two.js": "bug\n" }, UNRUN);
  commit({ a: "" });
  expect(await recheck()).toMatchObject({ culprit: { commit: broken, task: "T-2", tests: [] }, regressed: ["T-2"] });
});

test("a file that no longer loads regresses the task whose tests are in it", async () => {
  const { task, commit, recheck } = history();
  await task(feature("one"));
  await task(feature("two"));
  const broken = commit({ "src/one.js": "export const value = ;\n" });
  expect(await recheck()).toMatchObject({ culprit: { commit: broken }, regressed: ["T-1"] });
});

test("files that do not load are counted and traced beside a test that fails", async () => {
  const { task, commit, recheck } = history();
  for (const name of ["one", "two", "three", "four"]) await task(feature(name));
  const unloadable = (name) => ({ [`src/${name}.js`]: "export const value = ;\n" });
  const [first, , second, third] = [breaking("one"), { a: "" }, unloadable("two"), unloadable("three"), { b: "" }].map(
    (edits) => commit(edits),
  );
  const report = await recheck();
  expect(causes(report).sort()).toEqual([
    ["commit", ["one works"], first, null],
    ["commit", ["test/three.test.js"], third, null],
    ["commit", ["test/two.test.js"], second, null],
  ]);
  expect(report).toMatchObject({ regressed: ["T-1", "T-2", "T-3"], runs: [{ tests: { failed: 3, passed: 2 } }] });
  commit(feature("two"));
  expect((await recheck()).items.find(({ id }) => id === "T-2")).toMatchObject({ verdict: "verified" });
});

test("a Go package that does not build is traced beside a test that fails", needing("go"), async () => {
  const { task, commit, recheck } = history({
    "go.mod": "module shop\n\ngo 1.18\n",
    "check.sh": 'echo >> "$HOME/runs"\nexec go test ./...\n',
  });
  const source = (name, value) => ({ [`${name}/value.go`]: `package ${name}\n\nconst Value = ${value}\n` });
  for (const name of ["one", "two", "three"])
    await task({
      ...source(name, 1),
      [`${name}/value_test.go`]: `package ${name}\n\nimport "testing"\n\nfunc Test_${name}(t *testing.T) {\n\tif Value != 1 {\n\t\tt.Fail()\n\t}\n}\n`,
    });
  const [first, second] = [commit(source("one", 2)), commit(source("two", "absent"))];
  const report = await recheck();
  expect(causes(report).sort()).toEqual([
    ["commit", ["Test_one"], first, null],
    ["commit", ["two/"], second, null],
  ]);
  expect(report.regressed).toEqual(["T-1", "T-2"]);
});

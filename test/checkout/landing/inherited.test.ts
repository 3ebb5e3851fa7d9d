/** @module-tag slow */
// A handoff also holds what its task started on: another task's work, its own earlier handoff, or nobody's edits.

import { expect, test } from "vitest";
import { LINES, shopToLand } from "../../support/landing.ts";

const edit = (text, line, now) => text.replace(`line ${line}\n`, `${now}\n`);

async function handOffAgain(box, holder, task, script) {
  await box.vouch("reject", task, "--reason", "Again");
  await holder.vouch("start", task);
  holder.sh(script);
  await holder.vouch("run");
  await holder.vouch("done", "-m", "Again");
}

test("rejected work is known by its lines, where another task has committed it and was rebased", async () => {
  const { box, finish, land, commit } = await shopToLand();
  const place = await finish({ "src/lines": edit(LINES, 2, "rejected") }, { commits: false });
  await box.vouch("reject", "T-1", "--reason", "Wrong");
  box.write("src/lines", edit(LINES, 18, "upstream"));
  commit(box);
  place.sh("git commit -qam mixed && git rebase -q main");
  await finish({ "src/lines": edit(place.read("src/lines"), 10, "own") }, { place });
  await box.vouch("cancel", "T-1", "--reason", "No");
  await box.vouch("archive", "T-1");
  expect(await land()).toMatchObject({ landed: [], waiting: [{ task: "T-2", on: ["T-1"] }] });
});

test("a task does not wait for rejected work that has been taken out", async () => {
  const { box, finish, land, files } = await shopToLand();
  const place = await finish({ "src/a": "a\n" });
  await box.vouch("reject", "T-1", "--reason", "Wrong");
  place.sh("git revert --no-edit HEAD");
  await finish({ "src/b": "b\n" }, { place });
  expect([(await land()).landed, files()]).toEqual([["T-2"], ["checks/sound", "src/b", "src/lines"]]);
});

test("a task waits for one that is under way and whose commits it has", async () => {
  const { box, finish, land, commit } = await shopToLand();
  const place = box.worktree("half");
  await box.vouch("add", "Half");
  await place.vouch("start", "T-1");
  place.write("src/half", "half\n");
  commit(place);
  await finish({ "src/b": "b\n" }, { from: "half" });
  expect(await land()).toMatchObject({ landed: [], waiting: [{ task: "T-2", on: ["T-1"] }] });
  await box.vouch("cancel", "T-1", "--reason", "Filed again");
  expect((await land()).notices).toContainEqual({ code: "TAKEN_ALONG", message: expect.stringContaining("src/half") });
});

test.each([
  ["merge", true],
  ["merge", false],
  ["squash", true],
])("the rework of a task that landed by %s (committed: %s) takes out what it dropped", async (method, commits) => {
  const { box, finish, land, files, at } = await shopToLand();
  const holder = await finish({ "src/x": "x\n", "src/lines": edit(LINES, 2, "two") }, { commits });
  await land("--method", method);
  await handOffAgain(box, holder, "T-1", commits ? "git rm -q src/x && git commit -qm less" : "rm src/x");
  expect((await box.json("show", "T-1")).landings).toEqual([]);
  const { landed, notices } = await land("--method", method);
  expect([landed, notices, files(), at("src/lines")]).toEqual([
    ["T-1"],
    [],
    ["checks/sound", "src/lines"],
    edit(LINES, 2, "two"),
  ]);
});

test("a task that was reverted says so, and lands whole once it is handed off again", async () => {
  const { box, finish, land, files } = await shopToLand();
  const holder = await finish({ "src/feature": "x\n" });
  await land();
  box.sh("git revert --no-edit -m 1 HEAD");
  expect(await box.vouch("show", "T-1")).toContain("reverted since");
  expect((await land()).landed).toEqual([]);
  await handOffAgain(box, holder, "T-1", "echo > src/fix && git add -A && git commit -qm fix");
  expect([(await land()).landed, files()]).toEqual([["T-1"], ["checks/sound", "src/feature", "src/fix", "src/lines"]]);
});

test.each([
  ["together", []],
  ["one by one", ["T-1"]],
])("a commit that reworks and undoes another task's uncommitted edits lands, %s", async (_, first) => {
  const { finish, land, at, files } = await shopToLand();
  const debugging = { "src/lines": edit(edit(LINES, 2, "one"), 15, "trace"), "src/scrap": "x\n" };
  const place = await finish(debugging, { commits: false });
  await finish({ "src/lines": edit(LINES, 2, "two"), "src/scrap": null }, { place });
  if (first.length > 0) await land(...first);
  expect(await land()).toMatchObject({ refused: [], waiting: [], broken: null });
  expect([at("src/lines"), files()]).toEqual([edit(LINES, 2, "two"), ["checks/sound", "src/lines"]]);
});

test("the work of an agent that started late lands whole from its worktree", async () => {
  const { box, finish, land, at, files } = await shopToLand({ "src/old": "old\n" });
  const place = box.worktree("late");
  place.sh("echo early > src/early && echo first > src/both && rm src/old");
  await finish({ "src/both": "first\nsecond\n", "checks/early": "test -e src/early\n" }, { place, commits: false });
  expect((await land()).notices).toContainEqual(expect.objectContaining({ code: "TAKEN_ALONG" }));
  expect([at("src/both"), files()]).toEqual([
    "first\nsecond\n",
    ["checks/early", "checks/sound", "src/both", "src/early", "src/lines"],
  ]);
});

test("in the main checkout it waits for such edits, and lands once they are committed", async () => {
  const { box, finish, land } = await shopToLand();
  box.sh("git checkout -qb topic && echo early > src/early && echo mine > notes.txt");
  await finish({ "checks/early": "test -e src/early\n" }, { place: box, commits: false });
  expect(await land()).toMatchObject({
    refused: [],
    waiting: [{ task: "T-1", reason: expect.stringContaining("src/early") }],
  });
  box.sh("git add src/early && git commit -qm early");
  expect((await land()).landed).toEqual(["T-1"]);
  expect(box.sh("git ls-tree --name-only main")).not.toContain("notes.txt");
});

test("a task that was stacked on one which has been rebased since brings only its own commits", async () => {
  const { finish, land, at } = await shopToLand();
  await finish({ "src/lines": edit(LINES, 5, "first") });
  const holder = await finish({ "src/lines": edit(LINES, 5, "second") });
  await finish({ "src/c": "c\n" }, { from: "t-2" });
  await land();
  await holder.vouch("start", "T-2");
  holder.sh("git reset -q --hard main && sed -i s/first/both/ src/lines && git commit -qam both");
  await holder.vouch("run");
  await holder.vouch("done", "-m", "Rebased");
  expect([(await land()).landed, at("src/lines")]).toEqual([["T-2", "T-3"], edit(LINES, 5, "both")]);
});

test.each([
  ["before", false],
  ["after", true],
])("a backport brings no other commit of main, %s the task lands there", async (_, landsFirst) => {
  const { box, finish, land, commit, files } = await shopToLand();
  box.sh("git branch release && echo new > src/feature");
  commit(box);
  await finish({ "src/fix": "fix\n" });
  if (landsFirst) await land();
  expect((await land("T-1", "--onto", "release")).landed).toEqual(["T-1"]);
  expect([files("release"), box.sh("git log --format=%s release")]).toEqual([
    ["checks/sound", "src/fix", "src/lines"],
    "Work on T-1\nbegin\n",
  ]);
});

test("a task has not landed while a commit from before its start is missing", async () => {
  const { box, finish, commit } = await shopToLand();
  const place = box.worktree("early");
  place.write("src/feature", "x\n");
  commit(place);
  await finish({ "src/b": "b\n" }, { place });
  box.sh("git cherry-pick early");
  expect((await box.json("show", "T-1")).landings).toEqual([]);
});

test("a pass that rested on an ignored file is not reused, and no other task is named for it", async () => {
  const { box, finish, land } = await shopToLand({ ".gitignore": "/made\n" });
  await finish({ "src/a": "a\n" });
  await finish({ "made/file": "x\n", "checks/made": "test -e made/file\n" });
  expect((await box.run("land", "--dry-run", "T-2")).stdout).toContain("give them a `setup`");
  expect(await land()).toMatchObject({ landed: ["T-1"], refused: [{ task: "T-2", with: [] }] });
});

test("nothing is said to be left out that the branch has as it was handed off", async () => {
  const { box, finish, land } = await shopToLand();
  const place = { place: box, commits: false };
  await finish({ "src/lines": edit(LINES, 2, "first") }, place);
  await finish({ "src/two": "2\n" }, place);
  await finish({ "src/lines": edit(box.read("src/lines"), 18, "third") }, place);
  await box.vouch("reject", "T-2", "--reason", "Wrong");
  expect((await land()).landed).toEqual(["T-1", "T-3"]);
  await box.vouch("start", "T-2");
  box.write("src/two", "22\n");
  await box.vouch("run");
  await box.vouch("done", "-m", "Again");
  const { landed, notices } = await land();
  expect([landed, notices.map(({ code }) => code)]).toEqual([["T-2"], []]);
});

test("a task that has taken its whole change back has not landed", async () => {
  const { box, finish, land } = await shopToLand();
  const place = await finish({ "src/a": "a\n" });
  await handOffAgain(box, place, "T-1", "git revert --no-edit HEAD");
  expect(await land()).toMatchObject({ landed: [], found: [], refused: [], waiting: [] });
  expect((await box.json("show", "T-1")).landings).toEqual([]);
});

/** @module-tag slow */
// What of a handoff lands, in which commits, and what happens to the checkout.

import { expect, test } from "vitest";
import { LINES, shopToLand } from "../../support/landing.ts";
import { expectRefusal } from "../../support/sandbox.ts";
import { FORMS } from "../../support/secrets.ts";

const edit = (text, line, now) => text.replace(`line ${line}\n`, `${now}\n`);

test("only what the handoff covered lands, although its branch and its files have moved on", async () => {
  const { box, finish, land, commit, files, at } = await shopToLand();
  const first = await finish({ "src/a": "a\n" });
  first.write("src/later", "bug\n");
  commit(first);
  const second = await finish({ "src/b": "b\n", "src/lines": null }, { commits: false });
  second.sh("echo bug > src/b");
  const third = await finish({ "src/c": "c\n" }, { commits: false });
  commit(third, "Committed after the handoff");
  third.sh("echo bug > src/c && git commit -qam worse");

  expect((await land()).landed).toEqual(["T-1", "T-2", "T-3"]);
  expect([files(), at("src/b"), at("src/c")]).toEqual([["checks/sound", "src/a", "src/b", "src/c"], "b\n", "c\n"]);
  expect(box.sh("git log -1 --format=%s main^2")).toBe("Committed after the handoff\n");
  expect(second.read("src/b")).toBe("bug\n");
});

test("tasks done one after another in the branch's own checkout land, and the person's edits stay uncommitted", async () => {
  const { box, finish, land, at } = await shopToLand();
  const inPlace = { place: box, commits: false };
  box.write("notes.txt", "private\n");
  box.write("src/lines", edit(LINES, 20, "mine"));
  await finish({ "src/lines": edit(box.read("src/lines"), 2, "one"), "src/a": "a\n" }, inPlace);
  await finish({ "src/lines": box.read("src/lines").replace("one", "two"), "src/a": null }, inPlace);
  await finish({ "src/lines": edit(LINES, 10, "elsewhere") });
  expectRefusal(await box.run("land"), /uncommitted changes .* src\/lines. Nothing has landed/, /stash/);

  const { landed, notices } = await land("T-1", "T-2");
  expect([landed, at("src/lines")]).toEqual([["T-1", "T-2"], edit(LINES, 2, "two")]);
  expect(notices).toContainEqual({ code: "LEFT_OUT", message: expect.stringContaining("notes.txt") });
  expect(box.sh("git status --porcelain")).toBe(" M src/lines\n?? notes.txt\n");
  expect(box.sh("git diff -U0")).toMatch(/@@.*\n-line 20\n\+mine\n$/);
});

test("a file that holds only work which lands takes the merged version", async () => {
  const { box, finish, land } = await shopToLand();
  await finish({ "src/lines": edit(LINES, 10, "elsewhere") });
  await finish({ "src/lines": edit(LINES, 2, "here") }, { place: box, commits: false });
  expect((await land()).landed).toEqual(["T-1", "T-2"]);
  expect([box.sh("git status --porcelain"), box.read("src/lines")]).toEqual([
    "",
    edit(edit(LINES, 2, "here"), 10, "elsewhere"),
  ]);
});

test("a task that relies on uncommitted work which is not verified waits, and one that does not lands", async () => {
  const { box, finish, land, files } = await shopToLand();
  await finish({ "src/a": "a\n" }, { place: box, commits: false, runs: false });
  await finish({ "checks/has-a": "test -e src/a\n" }, { place: box, commits: false });
  await finish({ "src/c": "c\n" }, { place: box, commits: false });
  expect(await land()).toMatchObject({ landed: ["T-3"], refused: [], waiting: [{ task: "T-2", on: ["T-1"] }] });
  expect(files()).toEqual(["checks/sound", "src/c", "src/lines"]);
});

test("an untracked or ignored file in the way is not overwritten", async () => {
  const { box, finish, tip } = await shopToLand();
  await finish({ "src/a": "theirs\n" });
  const before = tip();
  box.write("src/a", "mine\n");
  expectRefusal(await box.run("land"), /src\/a/);
  box.write(".git/info/exclude", "src/a\n");
  expectRefusal(await box.run("land"), /src\/a/);
  expect([tip(), box.read("src/a")]).toEqual([before, "mine\n"]);
});

test("credentials are left out, and a file with a secret waits until it is committed", async () => {
  const { box, finish, land, commit } = await shopToLand();
  const { text } = Object.values(FORMS)[0];
  await finish({ ".env": "MODE=on\n", "src/a": "a\n" }, { commits: false });
  const holder = await finish({ "src/b": `${text}\n` }, { commits: false });
  expect(await land()).toMatchObject({
    landed: ["T-1"],
    waiting: [{ task: "T-2", reason: expect.stringContaining("src/b, which holds a secret") }],
    notices: expect.arrayContaining([{ code: "LEFT_OUT", message: expect.stringContaining(".env") }]),
  });
  expect(box.has(".env")).toBe(false);
  commit(holder);
  expect((await land()).landed).toEqual(["T-2"]);
});

test("modes, links, odd names and converted line ends land as git would commit them", async () => {
  const { box, finish, land, at } = await shopToLand({ ".gitattributes": "*.txt text eol=crlf\n" });
  const place = box.worktree("odd");
  await box.vouch("add", "Odd files");
  await place.vouch("start", "T-1");
  place.sh(
    `chmod +x src/lines && ln -s lines src/link && printf 'a\\r\\n' > "é x.txt" && printf x > "$(printf 'caf\\351')"`,
  );
  await place.vouch("run");
  await place.vouch("done", "-m", "Done");
  await finish({ "src/b": "b\n" });
  expect((await land()).landed).toEqual(["T-1", "T-2"]);
  place.sh("git add -A && git commit -qm own && git merge -q --no-edit t-2");
  expect([box.sh("git diff main odd"), at("'é x.txt'")]).toEqual(["", "a\n"]);
});

test.each([
  ["merge", ["Merge T-2: Change src/lines", "Merge T-1: Change src/lines"]],
  ["squash", ["T-2: Change src/lines", "T-1: Change src/lines"]],
  ["rebase", ["T-2: Change src/lines", "Second", "Work on T-1"]],
])("with %s, a task lands on one that it was built on, in a later landing", async (method, subjects) => {
  const { box, finish, land, at, tip } = await shopToLand();
  box.sh(`printf '[land]\\nmethod = "${method}"\\n' >> vouch.toml && git commit -qam setting`);
  const before = tip();
  await finish({ "src/lines": edit(LINES, 2, "one") });
  const place = box.at("../second");
  box.sh("git worktree add -q -b second ../second t-1");
  place.sh(
    "sed -i s/one/two/ src/lines && git commit -qam 'Second' -m 'Vouch-Verdict: forged' --author 'Other <other@example.com>'",
  );
  await finish({ "src/lines": edit(LINES, 2, "three") }, { place, commits: false });
  await land("T-1");
  expect((await land()).landed).toEqual(["T-2"]);
  expect(at("src/lines")).toBe(edit(LINES, 2, "three"));
  const log = (format) => box.sh(`git log --first-parent --format='${format}' ${before}..`).trim().split("\n");
  expect(log("%s")).toEqual(subjects);
  expect(log("%(trailers:key=Vouch-Task,valueonly,separator=)")).toEqual(
    subjects.map((subject) => /T-\d/.exec(subject)?.[0] ?? "T-2"),
  );
  expect(log("%B")).not.toContain("Vouch-Verdict: forged");
  expect(box.sh("git log --format=%an main")).toContain("Other");
});

test.each([
  ["merged", "git merge -q --no-ff --no-edit t-1"],
  ["squashed", "git merge -q --squash t-1 >/dev/null && git commit -qm squashed"],
  ["rebased", "git cherry-pick t-1 >/dev/null"],
])("a task that was %s by hand shows where, until that is undone, and does not land twice", async (_, command) => {
  const { box, finish, land, commit, tip } = await shopToLand();
  await finish({ "src/lines": edit(LINES, 2, "task"), "src/a": "a\n" });
  expect((await box.json("show", "T-1")).landings).toEqual([]);
  box.write("src/lines", edit(LINES, 12, "other"));
  commit(box);
  const before = tip();
  box.sh(command);
  const arrived = tip();
  box.sh("sed -i s/task/reworked/ src/lines && git commit -qam later");
  expect(await box.vouch("show", "T-1")).toContain(`on main (${arrived.slice(0, 7)}), merged by hand`);
  expect(await land("T-1")).toMatchObject({
    landed: [],
    found: [{ task: "T-1", commit: arrived }],
    runs: 0,
    status: 0,
  });
  box.sh(`git reset -q --hard ${before}`);
  expect((await land("--dry-run")).landed).toEqual(["T-1"]);
  expect((await box.json("show", "T-1")).landings).toEqual([]);
});

test("two tasks that were committed together by hand have both landed, although one undid lines of the other", async () => {
  const { box, finish, land, commit, tip } = await shopToLand();
  await finish({ "src/lines": edit(LINES, 2, "one") }, { place: box, commits: false });
  await finish({ "src/lines": edit(LINES, 2, "two") }, { place: box, commits: false });
  commit(box);
  const found = ["T-1", "T-2"].map((task) => ({ task, commit: tip() }));
  expect(await land()).toMatchObject({ landed: [], refused: [], found });
});

test("a task that is under way in the checkout is not charged with what lands there", async () => {
  const { box, finish, land } = await shopToLand();
  await finish({ "src/lines": `${LINES}more\n` }, { place: box, commits: false });
  await box.vouch("add", "Next");
  await box.vouch("start", "T-2");
  box.write("src/b", "b\n");
  await land();
  await box.vouch("run");
  expect((await box.json("done", "-m", "Done")).handoff.code.changes).toMatchObject([{ path: "src/b" }]);
});

test("a restricted task's title stays out of the history", async () => {
  const { box, finish, land } = await shopToLand();
  await finish({ "src/merger": "x\n" }, { place: box.worktree("private"), add: [], commits: false });
  await box.vouch("config", "set", "clearance.dev", "confidential");
  await box.vouch("edit", "T-1", "--classification", "confidential");
  await land();
  expect(box.sh("git log -1 --format=%s")).toBe("T-1\n");
});

test("a history that was rewritten with the same content lands as it is now, and one that is gone from kept content", async () => {
  const { box, finish, land, at } = await shopToLand();
  const first = await finish({ "src/a": "a\n" });
  first.sh("git commit -q --amend -m Reworded");
  await finish({ "src/b": "b\n" });
  box.sh(
    "git worktree remove ../t-2 && git branch -qD t-2 && git reflog expire --expire=now --all && git gc -q --prune=now",
  );
  expect((await land()).landed).toEqual(["T-1", "T-2"]);
  expect([box.sh("git log -1 --format=%s main^^2"), at("src/b")]).toEqual(["Reworded\n", "b\n"]);
});

test("a task that was reworked on top of a later one lands with it", async () => {
  const { box, finish, land, commit, files } = await shopToLand();
  const place = await finish({ "src/a": "a\n", "src/first": "1\n" });
  await finish({ "src/b": "b\n" }, { place });
  await box.vouch("reject", "T-1", "--reason", "More");
  await place.vouch("start", "T-1");
  place.write("src/a", "better\n");
  commit(place);
  await place.vouch("run");
  await place.vouch("done", "-m", "Better");
  expect((await land()).landed.sort()).toEqual(["T-1", "T-2"]);
  expect([files().length, box.read("src/a")]).toEqual([5, "better\n"]);
});

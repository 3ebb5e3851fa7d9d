import { expect, test } from "vitest";
import { history } from "../../support/history.ts";
import { expectRefusal } from "../../support/sandbox.ts";

const UNRUN = { runs: false };
const LINES = Array.from({ length: 12 }, (_, index) => `line ${index + 1}\n`).join("");

const blamed = async (box, target) => (await box.json("blame", target)).items.map(({ id }) => id);

test.each([
  ["merged", "git merge -q --no-edit one && git merge -q --no-edit two"],
  ["squashed", "for b in one two; do git merge -q --squash $b && git commit -qm Squashed; done"],
  [
    "squashed together",
    "git checkout -qb all && git merge -q --no-edit one two && git checkout -q main && git merge -q --squash all && git commit -qm All",
  ],
  ["rebased", "git cherry-pick main..one && git cherry-pick main..two"],
])("each line leads to its own task, when they were %s by hand", async (_, merge) => {
  const { box, task, commit } = history({ "list.txt": LINES });
  const [one, two] = [box.worktree("one"), box.worktree("two")];
  await task({ "list.txt": LINES.replace("line 2\n", "second\n") }, { at: one, ...UNRUN });
  await task({ "list.txt": LINES.replace("line 11", "eleventh"), "new.txt": "New\n" }, { at: two, ...UNRUN });
  commit({ "list.txt": LINES.replace("line 6", "sixth") });
  box.sh(merge);
  box.sh("git worktree remove ../one && git worktree remove ../two && git branch -qD one two");
  box.sh("git reflog expire --expire=now --all && git gc -q --prune=now");
  box.sh("mkdir docs && git mv list.txt docs/list.txt && git commit -qm Move");

  const docs = box.at("docs");
  const ofLines = await Promise.all([1, 2, 6, 11].map((line) => blamed(docs, `list.txt:${line}`)));
  expect(ofLines).toEqual([[], ["T-1"], [], ["T-2"]]);
  expect(await blamed(docs, "list.txt")).toEqual(["T-2", "T-1"]);
  expect((await blamed(docs, "list.txt:1-12")).sort()).toEqual(["T-1", "T-2"]);
  expect([await blamed(box, "new.txt"), await blamed(box, "HEAD"), await blamed(box, ".")]).toEqual([
    ["T-2"],
    [],
    ["T-2", "T-1"],
  ]);
  expect(await blamed(box, "HEAD^")).toContain("T-2");
});

test("a task comes with its proof and each of its handoffs, committed or not", async () => {
  const { box, task, head } = history();
  await task({ "a.txt": "First try\n" });
  const first = head();
  box.sh("vouch reject T-1 --reason Thin && vouch start T-1 && echo More >> a.txt && vouch run && vouch done -m Again");
  expect((await box.json("blame", "a.txt")).items).toMatchObject([
    {
      id: "T-1",
      verdict: "verified",
      commits: [first],
      uncommitted: true,
      requirements: [{ name: "tests", state: "passed" }],
      handoffs: [{ rejection: { reason: "Thin" } }, { what: "Again", rejection: null }],
    },
  ]);
  box.sh("echo Mine >> a.txt");
  expect([await blamed(box, "a.txt:2"), await blamed(box, "a.txt:3")]).toEqual([["T-1"], []]);
  expect(await box.vouch("blame", `${first}^`)).toMatch(/^No task is known to be behind (\w+)\.\nNext: git show \1/);
  expect(await box.vouch("blame", "a.txt:1")).toMatch(
    /^T-1 {2}Write a.txt {2}verified.*\n {2}✓ tests {2}1 passed\n.*rejected by dev/,
  );
});

test("work that was rewritten before it arrived is still behind its commits", async () => {
  const { box, task, commit, head } = history();
  const side = box.worktree("side");
  side.sh("vouch add Draft && vouch start T-1");
  const draft = commit({ "a.txt": "Draft\n" }, side);
  commit({ "a.txt": "Final\n" }, side);
  side.sh("vouch done -m Done");
  await task({ "a.txt": "Better\n" }, { at: side, ...UNRUN });
  box.sh("git merge -q --squash side && git commit -qm Both");
  expect([await blamed(box, draft), await blamed(box, head()), await blamed(box, "a.txt:1")]).toEqual([
    ["T-1"],
    ["T-2", "T-1"],
    ["T-2"],
  ]);
});

test("a task that made the same edit elsewhere, and never arrived, is not behind a commit", async () => {
  const { box, task } = history({ "list.txt": LINES });
  const shared = { "list.txt": `${LINES}import helper\n` };
  await task({ ...shared, "a.txt": "One\n" }, { at: box.worktree("side"), ...UNRUN });
  expect(await blamed(box, await task({ ...shared, "b.txt": "Two\n" }, UNRUN))).toEqual(["T-2"]);
});

test("files that are binary, removed or oddly named lead to their task", async () => {
  const { box, task } = history({ "old.txt": "Old\n" });
  await task({ "logo.png": "\0\x01", "caf\u00e9 [1]:2": "Odd\n" }, UNRUN);
  box.sh("vouch add Remove && vouch start T-2 && git rm -q old.txt && vouch done -m Gone && git commit -qm Gone");
  const targets = ["logo.png", "caf\u00e9 [1]:2", "caf\u00e9 [1]:2:1", "old.txt"];
  expect(await Promise.all(targets.map((target) => blamed(box, target)))).toEqual([["T-1"], ["T-1"], ["T-1"], ["T-2"]]);
});

test("what is no file, line or commit is refused", async () => {
  const { box } = history();
  expectRefusal(await box.run("blame", "nothing"), /no file or commit "nothing"/);
  expectRefusal(await box.run("blame", "../.gitconfig"), /no file or commit/);
  expectRefusal(await box.run("blame", "T-1"), /no file or commit/, /vouch show T-1/);
  for (const lines of ["0", "2", "1-9"]) expectRefusal(await box.run("blame", `src/base.js:${lines}`), /has 1 line,/);
  expect([await box.vouch("blame", "src/base.js:1"), box.has(".git/vouch/ledger.db")]).toEqual([
    expect.stringContaining("No task"),
    false,
  ]);
});

test("a restricted task is neither shown nor named as a culprit", async () => {
  const { box, task } = history();
  await task({ "a.txt": "Public\n" });
  box.sh("vouch add Hidden --classification secret && vouch start T-2 && echo 'export const value = 2;' > src/base.js");
  box.sh("vouch done -m Hush && git commit -qam Change -m 'Vouch-Task: T-2'");
  const outsider = box.with({ VOUCH_ACTOR: "outsider" });
  expect([await blamed(box, "HEAD"), await blamed(outsider, "HEAD"), await blamed(outsider, "src/base.js:1")]).toEqual([
    ["T-2"],
    [],
    [],
  ]);
  expect((await outsider.run("--json", "recheck")).stdout).toMatch(/"cause": ?"commit"/);
  expect((await outsider.run("--json", "recheck")).stdout).not.toContain("T-2");
});

import { expect, test } from "vitest";
import { PROJECT, sandbox } from "../support/sandbox.ts";

const FILES = { ...PROJECT, "src/price.js": "first\nsecond\nthird\nfourth\nfifth\n" };

/** T-1 is done in a worktree of its own, where it edited one file and added another. T-2 comes after it. */
function doneElsewhere() {
  const box = sandbox(FILES);
  const other = box.worktree("topic");
  other.sh("vouch add Fix && vouch add Release --after T-1 && vouch start T-1");
  other.sh(
    "sed -i s/first/fixed/ src/price.js && echo new > src/tax.js && ln -s tax.js src/link && vouch done -m Fixed",
  );
  return { box, other };
}

const absence = async (box, ...args) =>
  (await box.json(...args)).notices.find(({ code }) => code === "NOT_IN_CHECKOUT")?.message;

test("the handoff's content outlives its worktree and the repository's own objects", async () => {
  const { box, other } = doneElsewhere();
  const { tree, commit } = (await box.json("show", "T-1")).handoff.code;
  expect(box.exec(["git", "cat-file", "-e", tree]).status).not.toBe(0);
  expect(other.sh("git add -A && git write-tree").trim()).toBe(tree);
  box.sh("git worktree remove --force ../topic && rm -rf .git/objects/??");
  expect(
    box.sh(
      `git --git-dir=.git/vouch/content fsck --strict 2>/dev/null && git --git-dir=.git/vouch/content show ${commit}:src/tax.js ${tree}:check.sh`,
    ),
  ).toBe(`new\n${FILES["check.sh"]}`);
});

test("ready and start say when a finished task's change is not in this checkout", async () => {
  const { box, other } = doneElsewhere();
  expect(await absence(other, "ready")).toBeUndefined();
  expect(await absence(box, "ready")).toBe(
    `T-1's change is not in this checkout (missing: src/link, src/price.js, src/tax.js). It was done on branch topic in ${other.cwd}.`,
  );
  box.sh("sed -i s/fifth/last/ src/price.js && git commit -qam unrelated");
  expect(await absence(box, "start", "T-2")).toContain("is not in this checkout");

  other.sh("git commit -qam 'Forget the new files'");
  box.sh("git merge -q --squash topic && git commit -qm squash");
  expect(await absence(box, "start", "T-2")).toContain("only partly in this checkout (missing: src/link, src/tax.js)");
});

test("a change that arrived and was then reworked is not called absent", async () => {
  const { box, other } = doneElsewhere();
  other.sh("git add -A && git commit -qm fix");
  box.sh("git merge -q topic && echo rewritten > src/price.js && git rm -q src/tax.js");
  expect(await absence(box, "ready")).toBeUndefined();
});

import { expect, test } from "vitest";
import { PROJECT, sandbox, UNPRIVILEGED } from "../support/sandbox.ts";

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

test("a file that cannot be read hides no other task's absent change", () => {
  const { box, other } = doneElsewhere();
  other.sh(
    "vouch add Explain && vouch edit T-2 --after T-3 && vouch start T-3 && echo Cents > NOTES && vouch done -m Told",
  );
  box.sh("chmod 0 src/price.js");
  const { notices } = JSON.parse(box.exec([...UNPRIVILEGED, "vouch", "ready", "--json"]).stdout);
  expect(notices.map(({ message }) => message)).toEqual([
    expect.stringContaining("T-3's change is not in this checkout"),
  ]);
});

test("a change that arrived and was then reworked is not called absent", async () => {
  const { box, other } = doneElsewhere();
  other.sh("git add -A && git commit -qm fix");
  box.sh("git merge -q topic && echo rewritten > src/price.js && git rm -q src/tax.js");
  expect(await absence(box, "ready")).toBeUndefined();
});

test("many committed files are copied from git, without credentials, and outlast the project's objects", async () => {
  const files = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`src/d${n % 7}/f${n}.js`, `// ${n}\n`]));
  const box = sandbox({ ...PROJECT, ...files, ".env": "KEY=hunter2-hunter2\n" });
  box.sh("git add -Af && git commit -q --allow-empty -m All && git gc -q");
  box.write("src/d0/f0.js", "// Not committed.\n");
  await box.vouch("add", "Edit one");
  await box.vouch("start", "T-1");
  const credentials = box.sh("git rev-parse HEAD:.env").trim();
  box.sh("git checkout -q --orphan new && git rm -qrf src/d1 && git commit -qm New && git branch -qD main");
  box.sh("git reflog expire --expire=now --all && git gc -q --prune=now");
  await box.vouch("done", "-m", "Removed a folder");

  expect(await box.vouch("diff", "T-1")).toMatch(/^-\/\/ 1$/m);
  const kept = box.sh("git --git-dir=.git/vouch/content cat-file --batch-all-objects --batch");
  expect([kept.includes("// 299"), kept.includes("Not committed"), kept.includes(`${credentials} blob`)]).toEqual([
    true,
    true,
    false,
  ]);
  expect(await box.vouch("doctor")).not.toContain("damaged");
});

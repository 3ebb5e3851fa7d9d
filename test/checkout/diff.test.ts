import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { forgetDiffs } from "../support/kept-content.ts";
import { expectRefusal, PROJECT, sandbox, started } from "../support/sandbox.ts";

const numbered = (count, word) => Array.from({ length: count }, (_, n) => `${word} ${n}\n`).join("");

test("a diff is the task's own change as git would give it, whatever has become of the checkout", async () => {
  const box = await started({ ...PROJECT, "old.txt": "gone\n", "long.txt": numbered(30, "line") });
  expectRefusal(await box.run("diff", "T-1"), /has not been handed off/);
  box.write("long.txt", numbered(30, "line").replace("line 3\n", "three\n").replace("line 29\n", "end"));
  box.write("new.txt", "a\nb\n");
  box.sh("rm old.txt && git add -A");
  const byGit = (path) => box.sh(`git diff --cached -- ${path}`).trimEnd().split("\n");
  const withoutHeadings = (lines) => lines.slice(lines.findIndex((line) => line.startsWith("@@"))).map(plainRange);
  const plainRange = (line) => line.replace(/^(@@.*@@).*/, "$1").replace(/(?<=^@@.*\d),1(?= )/g, "");
  const expected = ["long.txt", "new.txt", "old.txt"].map((path) => withoutHeadings(byGit(path)));
  await box.vouch("done", "-m", "Edited");
  box.sh("git reset -q --hard");

  const { items, ...diff } = await box.json("diff", "T-1");
  expect(diff).toMatchObject({ task: "T-1", total: 3, complete: true, more: null });
  expect(items.map(({ change }) => change)).toEqual(["changed", "added", "removed"]);
  expect(items.map(({ lines }) => withoutHeadings(lines))).toEqual(expected);
  expect(await box.vouch("show", "T-1")).toContain("vouch diff T-1");

  rmSync(box.path(".git/vouch/content"), { recursive: true });
  box.sh("git gc -q --prune=now");
  expect((await box.json("diff", "T-1")).items).toEqual(items);
  forgetDiffs(box);
  const elsewhere = "its content is not on this machine";
  expect((await box.json("diff", "T-1")).items.map(({ reason }) => reason)).toEqual([elsewhere, elsewhere, null]);
});

test("a diff says what it leaves out, and its text stays text", async () => {
  const box = await started();
  box.write("a.bin", Buffer.from([1, 0, 2]));
  box.write("b.txt", "x".repeat(2 * 2 ** 20 + 1));
  box.write("c.txt", "\x1b[2Jcleared\n");
  box.write("d.txt", numbered(6000, "row"));
  for (let n = 0; n < 50; n++) box.write(`e/${n}.txt`, "e\n");
  await box.vouch("done", "-m", "Added much");

  const brief = await box.vouch("diff", "T-1");
  expect(Buffer.byteLength(brief)).toBeLessThan(8192);
  expect(brief).toMatch(/a.bin {2}added; not text\n\nb.txt {2}added; too big to compare/);
  expect(brief).toContain("+␛[2Jcleared");
  expect(brief).toContain("The rest: vouch diff T-1 --full");
  expect(await box.vouch("diff", "T-1", "--full")).toMatch(/\+row 5999\n.*e\/9.txt/s);
  expect(await box.json("diff", "T-1", "--full")).toMatchObject({ total: 54, complete: true, more: null });
  await box.vouch("note", "A remark");
  expectRefusal(await box.run("diff", "note:1"), /is not a task/);
});

test("a diff shows a new mode, a file that became a link, and text that is not UTF-8", async () => {
  const box = await started({ ...PROJECT, "a.sh": "true\n", "b.txt": Buffer.from("caf\xe9\n", "latin1"), c: "a.sh" });
  box.write("b.txt", Buffer.from("caf\xe8\n", "latin1"));
  box.sh("chmod +x a.sh && rm c && ln -s a.sh c");
  await box.vouch("done", "-m", "Edited");
  expect((await box.json("diff", "T-1")).items).toMatchObject([
    { path: "a.sh", modes: { before: "100644", after: "100755" }, lines: [] },
    { path: "b.txt", lines: ["@@ -1,1 +1,1 @@", "-café", "+cafè"] },
    { path: "c", modes: { before: "100644", after: "120000" } },
  ]);
  expect(await box.vouch("diff", "T-1")).toContain("a.sh  changed; plain file → executable; its content is the same");
});

test("a diff tells a link, and an added executable, from a plain file", async () => {
  const box = sandbox({ ...PROJECT, "old.sh": "true\n" });
  box.sh("chmod +x old.sh && ln -s old.sh gone && ln -s old.sh moved && git add -A && git commit -qm Links");
  await box.vouch("add", "Edit");
  await box.vouch("start", "T-1");
  box.sh(
    "rm gone moved && ln -s new.sh moved && ln -s moved link && echo : | tee -a old.sh new.sh plain && chmod +x new.sh",
  );
  await box.vouch("done", "-m", "Edited");
  expect((await box.vouch("diff", "T-1")).match(/^\S+ {2}\w.*/gm)).toEqual([
    "gone  removed; symbolic link",
    "link  added; symbolic link",
    "moved  changed; symbolic link",
    "new.sh  added; executable",
    "old.sh  changed",
    "plain  added",
  ]);
  expect((await box.json("show", "T-1")).handoff.code.changes[1]).toMatchObject({ path: "link", mode: "120000" });
});

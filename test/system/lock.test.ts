import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fillAtomically, writeAtomically } from "../../src/system/files/atomic-write.ts";
import { tryLock, waitForLock } from "../../src/system/process/lock.ts";
import { identifyProcess } from "../../src/system/process/process-status.ts";
import { sandbox } from "../support/sandbox.ts";

function emptyFolder() {
  const folder = join(sandbox().cwd, "empty");
  mkdirSync(folder);
  return folder;
}

function heldBy(holder) {
  const lock = join(emptyFolder(), "lock");
  mkdirSync(lock);
  writeFileSync(join(lock, "1"), holder && JSON.stringify(holder));
  return lock;
}

test("a lock has one holder at a time, and leaves nothing behind", async () => {
  const folder = emptyFolder();
  const lock = join(folder, "lock");
  const first = tryLock(lock);
  expect(tryLock(lock)).toEqual({ holder: identifyProcess(process.pid) });
  const waiting = waitForLock(lock, 60_000);
  first.release();
  const release = await waiting;
  first.release();
  expect(tryLock(lock).release).toBeUndefined();
  release();
  expect(readdirSync(folder)).toEqual([]);
});

test("a lock whose holder has died, or has left no name, is free", () => {
  for (const holder of [identifyProcess(spawnSync("true").pid), ""])
    expect(tryLock(heldBy(holder)).release).toBeDefined();
});

test("a holder on another machine keeps the lock, unless the caller says how soon it goes stale", () => {
  const lock = heldBy({ pid: 1, started: "", realm: "elsewhere" });
  expect(tryLock(lock, 60_000).release).toBeUndefined();
  utimesSync(join(lock, "1"), 0, 0);
  expect(tryLock(lock).release).toBeUndefined();
  expect(tryLock(lock, 60_000).release).toBeDefined();
});

test("an atomic write that is called off or fails leaves the old file, and no other", async () => {
  const folder = emptyFolder();
  const file = join(folder, "file");
  expect(writeAtomically(file, "old", { overwrite: false })).toBe(true);
  expect(writeAtomically(file, "new", { overwrite: false })).toBe(false);
  expect(writeAtomically(file, "new", { onlyIf: () => false })).toBe(false);
  const failing = fillAtomically(file, async (temporary) => {
    writeFileSync(temporary, "half");
    throw new Error("No more.");
  });
  await expect(failing).rejects.toThrow("No more.");
  expect([readdirSync(folder), readFileSync(file, "utf8")]).toEqual([["file"], "old"]);
});

test("an atomic write can keep the mode of the file that it replaces", () => {
  const file = join(emptyFolder(), "file");
  writeFileSync(file, "old");
  chmodSync(file, 0o750);
  writeAtomically(file, "new", { like: statSync(file) });
  expect([readFileSync(file, "utf8"), statSync(file).mode & 0o777]).toEqual(["new", 0o750]);
});

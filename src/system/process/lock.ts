// A lock between processes that does not outlive its holder.

import { lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { systemCode } from "../../core/errors/errors.ts";
import { unlessDiskFails } from "../files/files.ts";
import { isGone, type Process, processWith } from "./process-status.ts";

/** The lock, or else its holder where that is known. */
export type LockAttempt = { release(): void } | { release?: undefined; holder: Process | undefined };

/** How a rename onto a folder that has something in it fails. The last is Windows's. */
const OCCUPIED = ["ENOTEMPTY", "EEXIST", "EPERM"];

/**
 * The lock is a folder with one file, which names its holder. It is taken by renaming a full folder into place, which
 * only one process can do. No two holders' files have the same name, so clearing a dead one never removes a live one.
 * `staleAfter` also frees a lock of that age, for a holder on another machine, whose death cannot be seen.
 */
export function tryLock(path: string, staleAfter = Number.POSITIVE_INFINITY): LockAttempt {
  for (const name of unlessDiskFails(() => readdirSync(path)) ?? []) {
    const holder = liveHolder(join(path, name), staleAfter);
    if (holder) return { holder };
    rmSync(join(path, name), { force: true });
  }
  const removeIfEmpty = () => unlessDiskFails(() => rmdirSync(path));
  removeIfEmpty();

  const name = crypto.randomUUID();
  const draft = `${path}.${name}`;
  mkdirSync(draft, { recursive: true });
  try {
    writeFileSync(join(draft, name), JSON.stringify(processWith(process.pid)));
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (OCCUPIED.includes(systemCode(error))) return { holder: undefined };
    throw error;
  }
  return {
    release() {
      rmSync(join(path, name), { force: true });
      removeIfEmpty();
    },
  };
}

function liveHolder(file: string, staleAfter: number): Process | undefined {
  const text = unlessDiskFails(
    () => Math.abs(Date.now() - lstatSync(file).mtimeMs) <= staleAfter && readFileSync(file, "utf8"),
  );
  // A power cut can leave the file empty.
  const holder = text ? (JSON.parse(text) as Process) : undefined;
  return holder && !isGone(holder) ? holder : undefined;
}

/** Waits for a lock that each holder keeps only for a moment, and returns what releases it. */
export async function waitForLock(path: string, staleAfter: number): Promise<() => void> {
  for (;;) {
    const { release } = tryLock(path, staleAfter);
    if (release) return release;
    await new Promise((resume) => setTimeout(resume, 10));
  }
}

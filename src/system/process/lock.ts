// A lock between processes that does not outlive its holder.

import { lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { systemCode } from "../../core/errors/errors.ts";
import { unlessDiskFails } from "../files/files.ts";
import { identifyProcess, isGone, type ProcessIdentity } from "./process-status.ts";

/** A failed attempt names the lock's holder, if that is known. */
export type LockAttempt = { release(): void } | { release?: undefined; holder: ProcessIdentity | undefined };

/** The errors from renaming onto a folder that is not empty. Windows gives the last. */
const NOT_EMPTY_ERRORS = ["ENOTEMPTY", "EEXIST", "EPERM"];

/**
 * The lock is a folder with one file, which names its holder. A process takes it by renaming such a folder into place,
 * which only one can do. Each holder's file has a unique name, so clearing a dead holder never removes a live one. A
 * lock older than `staleAfter` is freed too, since the death of a holder on another machine cannot be seen.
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
  const staging = `${path}.${name}`;
  mkdirSync(staging, { recursive: true });
  try {
    writeFileSync(join(staging, name), JSON.stringify(identifyProcess(process.pid)));
    renameSync(staging, path);
  } catch (error) {
    rmSync(staging, { recursive: true, force: true });
    if (NOT_EMPTY_ERRORS.includes(systemCode(error))) return { holder: undefined };
    throw error;
  }
  return {
    release() {
      rmSync(join(path, name), { force: true });
      removeIfEmpty();
    },
  };
}

function liveHolder(file: string, staleAfter: number): ProcessIdentity | undefined {
  const text = unlessDiskFails(
    () => Math.abs(Date.now() - lstatSync(file).mtimeMs) <= staleAfter && readFileSync(file, "utf8"),
  );
  // A power cut can leave the file empty.
  const holder = text ? (JSON.parse(text) as ProcessIdentity) : undefined;
  return holder && !isGone(holder) ? holder : undefined;
}

/** Waits for a lock that is only ever held briefly, and returns the function that releases it. */
export async function waitForLock(path: string, staleAfter: number): Promise<() => void> {
  for (;;) {
    const { release } = tryLock(path, staleAfter);
    if (release) return release;
    await new Promise((resume) => setTimeout(resume, 10));
  }
}

// Keeps other accounts out of the folders that hold Vouch's data. The folder's mode covers all that is in it.

import { chmodSync, mkdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { textOrEmpty, unlessDiskFails } from "./files.ts";

const [USER, GROUP, EVERYBODY] = [0o700, 0o2770, 0o2775];

/** It reads git's file itself, since to ask git would cost every command in a shared repository a process. */
function modeIn(gitFolder: string | undefined): number {
  const settings = gitFolder ? textOrEmpty(join(gitFolder, "config")) : "";
  if (!settings.toLowerCase().includes("sharedrepository")) return USER;
  const [, value] = [...settings.matchAll(/^\s*sharedRepository\b\s*=?\s*"?(\w*)/gim)].at(-1) ?? [];
  if (value === undefined || /^(umask|false|no|off|0|0?[0-7]00)$/i.test(value)) return USER;
  if (/^(all|world|everybody|2|0?[0-7]{2}[4-7])$/i.test(value)) return EVERYBODY;
  return /^0?[0-7][45]0$/.test(value) ? GROUP & ~0o020 : GROUP;
}

/**
 * Makes the folder, or closes one that is too open, so that only its user can read it, and those with whom the repository
 * in `gitFolder` is shared. A failure is left to the write that follows.
 */
export function keepPrivate(folder: string, gitFolder?: string): void {
  unlessDiskFails(() => {
    const present = statSync(folder, { throwIfNoEntry: false })?.mode;
    if (process.platform === "win32" && present !== undefined) return;
    const mode = modeIn(gitFolder);
    if (present === undefined) {
      mkdirSync(dirname(folder), { recursive: true });
      mkdirSync(folder, { mode });
    }
    if (present === undefined || (present & 0o777) !== (mode & 0o777)) chmodSync(folder, mode);
  });
}

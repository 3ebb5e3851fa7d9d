// A version for the packages that a check finds installed, from the package managers' own records.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { InstallRecord } from "../../ecosystems/interface/run-support.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { textOrEmpty, unlessDiskFails } from "../../system/files/files.ts";
import { fingerprint, sha256 } from "../../util/hash/hash.ts";
import type { Repository } from "../repository/repository.ts";

/** Only a run knows where its packages are, as in a virtual environment. This file tells whoever looks later. */
const listFile = ({ folder, root }: Repository, check: string) =>
  join(folder, "installed", fingerprint([root, check]).slice(0, 32));

function contentOf({ path, entries }: InstallRecord): unknown {
  if (entries === undefined) return sha256(readFileSync(path));
  const pattern = new RegExp(entries);
  return readdirSync(path)
    .filter((name) => pattern.test(name))
    .sort();
}

/** Paths are left out, so that two worktrees with the same packages have the same version. */
export function versionOfRecords(records: readonly InstallRecord[]): string | undefined {
  if (records.length === 0) return undefined;
  return fingerprint(records.flatMap((record) => [unlessDiskFails(() => contentOf(record)) ?? []].flat()));
}

export function rememberRecords(repository: Repository, check: string, records: readonly InstallRecord[]): void {
  const [file, text] = [listFile(repository, check), JSON.stringify(records)];
  unlessDiskFails(() => textOrEmpty(file) === text || writeAtomically(file, text));
}

/** The version now, by the records of the check's last run in this worktree. Undefined if there was none. */
export function installedVersion(repository: Repository, check: string): string | undefined {
  try {
    return versionOfRecords(JSON.parse(readFileSync(listFile(repository, check), "utf8")));
  } catch {
    return undefined;
  }
}

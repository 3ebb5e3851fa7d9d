import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import type { Repository } from "../repository/repository.ts";
import type { Snapshot } from "./snapshot.ts";

// A receipt holds only a snapshot's version. Its manifest is kept here, so that the files which have changed since can
// be named. Losing a manifest loses those names and nothing else.

const KEPT_AT_LEAST = 16;
const KEPT_AT_MOST = 500;
const KEPT_BYTES = 64 << 20;

const folderOf = ({ folder }: Repository) => join(folder, "manifests");

export function saveManifest(repository: Repository, { version, manifest }: Snapshot): void {
  unlessDiskFails(() => {
    writeAtomically(join(folderOf(repository), version), manifest);
    prune(folderOf(repository));
  });
}

export function loadManifest(repository: Repository, version: string): Buffer | undefined {
  if (!/^[0-9a-f]{64}$/.test(version)) return undefined;
  return unlessDiskFails(() => readFileSync(join(folderOf(repository), version)));
}

function prune(folder: string): void {
  const newestFirst = readdirSync(folder)
    .map((name) => ({ path: join(folder, name), stats: statSync(join(folder, name)) }))
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
  let bytes = 0;
  for (const [index, { path, stats }] of newestFirst.entries()) {
    bytes += stats.size;
    if (index >= KEPT_AT_MOST || (index >= KEPT_AT_LEAST && bytes > KEPT_BYTES)) rmSync(path, { force: true });
  }
}

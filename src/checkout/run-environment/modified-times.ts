import { utimesSync } from "node:fs";
import { unlessDiskFails } from "../../system/files/files.ts";
import { statFile } from "../snapshot/blob.ts";
import { bytePath, diskPath } from "../snapshot/byte-paths.ts";
import type { SupportedRun } from "./run-support.ts";

/** An editor that saves by renaming leaves the two times about this far apart. */
const TOLERANCE_MS = 20;

/**
 * A file that is moved or copied back into place keeps an old modification time, so a build tool may take what it built
 * from another version for current. The change time cannot be set back, and gives such files away. They get the present
 * time, all the same one, so that none seems newer than a file that was generated from it.
 */
export function refreshModifiedTimes({ place: { root, files }, supports }: SupportedRun): void {
  if (!supports.some(({ buildsByTime }) => buildsByTime)) return;
  const backdated = files.map(bytePath).filter((path) => {
    const stats = statFile(root, path);
    return stats?.isFile() && stats.ctimeMs - stats.mtimeMs > TOLERANCE_MS;
  });
  const now = new Date();
  for (const path of backdated) unlessDiskFails(() => utimesSync(diskPath(root, path), now, now));
}

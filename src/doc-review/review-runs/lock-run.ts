import { join } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import { tryLock } from "../../system/process/lock.ts";

/** Makes this process the one holder of the run in this folder, and returns what releases it. */
export function lockRun(run: string): () => void {
  const path = join(run, "holders");
  const lock = tryLock(path);
  if (lock.release) return lock.release;
  throw new VouchError(
    "run_held",
    `${lock.holder ? `Process ${lock.holder.pid}` : "Another process"} holds this run.`,
    `Wait for it to end. If it is gone, from another machine or container, delete ${path}.`,
  );
}

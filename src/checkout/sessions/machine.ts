import { readFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { type Environment, homeOf } from "../../system/environment/environment.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { unlessDiskFails } from "../../system/files/files.ts";

/**
 * Claims and receipts are tied to this name. A Mac's host name changes with its network, so there the first name is
 * saved. It is not saved with the user's settings, which people share between machines.
 */
export function machineName(env: Environment, platform = process.platform): string {
  if (platform !== "darwin") return hostname();
  const file = join(homeOf(env), "Library", "Application Support", "vouch", "machine");
  const kept = unlessDiskFails(() => readFileSync(file, "utf8").trim());
  if (!kept) unlessDiskFails(() => writeAtomically(file, `${hostname()}\n`));
  return kept || hostname();
}

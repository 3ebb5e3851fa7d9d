import { readFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { type Environment, homeOf } from "../../system/environment/environment.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { unlessDiskFails } from "../../system/files/files.ts";

/**
 * Claims and receipts are tied to this name. A Mac takes its host name from the network that it is on, so there the first is
 * kept, in a folder that people do not share between machines as they do their settings.
 */
export function machineName(env: Environment, platform = process.platform): string {
  if (platform !== "darwin") return hostname();
  const file = join(homeOf(env), "Library", "Application Support", "vouch", "machine");
  const kept = unlessDiskFails(() => readFileSync(file, "utf8").trim());
  if (!kept) unlessDiskFails(() => writeAtomically(file, `${hostname()}\n`));
  return kept || hostname();
}

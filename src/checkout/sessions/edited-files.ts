import { readFileSync, realpathSync, statSync } from "node:fs";
import type { CallEntry } from "../../core/activity/activity.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { digest } from "./record-files.ts";

// How the journal names a file that an agent edits, and what it held, without keeping either.

export const fileKey = (path: string): string => digest(unlessDiskFails(() => realpathSync.native(path)) ?? path);

/** Tells a file's content from other content. It is null for a file that is absent, or too large to read in a hook. */
export function contentDigest(path: string): string | null {
  const stats = unlessDiskFails(() => statSync(path, { throwIfNoEntry: false }));
  const bytes = stats?.isFile() && stats.size <= LIMITS.digestedBytes && unlessDiskFails(() => readFileSync(path));
  if (!bytes) return null;
  // FNV-1a in 32 bits, since `digest` takes milliseconds for a source file.
  let hash = 0x811c9dc5;
  for (let at = 0; at < bytes.length; at++) hash = Math.imul(hash ^ (bytes[at] as number), 0x01000193);
  return `${bytes.length}:${hash >>> 0}`;
}

export const editedFiles = (paths: readonly string[], event: CallEntry["event"]): NonNullable<CallEntry["files"]> =>
  Object.fromEntries(paths.map((path) => [fileKey(path), event === "before" ? contentDigest(path) : null]));

import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { decodeLoosely } from "../../core/input/decode.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { memoized } from "../repository/memo.ts";
import { type Checkout, PROJECT_FILE } from "../repository/repository.ts";

/**
 * Reads the space from vouch.toml. Every call needs it, so a file without that key is not parsed and cannot fail a
 * call.
 */
export async function projectSpace(checkout: Checkout | null): Promise<string | null> {
  if (!checkout) return null;
  const { root, repository } = checkout;
  const file = join(root, PROJECT_FILE);
  const stats = unlessDiskFails(() => statSync(file, { throwIfNoEntry: false }));
  if (!stats?.isFile() || stats.size > LIMITS.inputFileBytes) return null;
  const text = unlessDiskFails(() => decodeLoosely(readFileSync(file))) ?? "";
  if (!text.includes("space") || !/^[^a-z#\n]*space["']?\s*=/m.test(text)) return null;
  const read = async () => ({ value: (await import("./project.ts")).loadProject(root).space, files: [file] });
  return repository ? memoized(repository, "space", root, read) : (await read()).value;
}

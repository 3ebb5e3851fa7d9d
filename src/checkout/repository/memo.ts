import { existsSync, lstatSync, readFileSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { SETTLING_TIME, unlessDiskFails } from "../../system/files/files.ts";
import type { Repository } from "./repository.ts";

export interface Computed<Value> {
  value: Value;
  /** The files that the value depends on. Null means that it must not be cached. */
  files: string[] | null;
}

interface Memo<Value> extends Computed<Value> {
  key: string;
  stamp: string;
}

/** Caches a slow computation in the ledger's folder, until its key or one of its files changes. */
export async function memoized<Value>(
  { folder }: Repository,
  name: string,
  key: unknown,
  compute: () => Promise<Computed<Value>>,
): Promise<Value> {
  const path = join(folder, "cache", name);
  const text = JSON.stringify(key);
  try {
    const [json = "", sum] = readFileSync(path, "utf8").split("\n");
    const memo = JSON.parse(json) as Memo<Value>;
    const isCurrent = memo.key === text && memo.files && memo.stamp === stampOf(statAll(memo.files));
    if (isCurrent && sum === checksum(json)) return memo.value;
  } catch {
    // The memo is absent or damaged, so the value is computed again.
  }
  const settledBefore = Date.now() - SETTLING_TIME;
  const { value, files } = await compute();
  const stats = statAll(files ?? []);
  if (files && existsSync(folder) && stats.every((file) => !file || file.ctimeMs < settledBefore)) {
    const json = JSON.stringify({ key: text, files, stamp: stampOf(stats), value });
    unlessDiskFails(() => writeAtomically(path, `${json}\n${checksum(json)}`));
  }
  return value;
}

/** For a symbolic link, this returns the stats of both the link and its target. */
function statAll(files: readonly string[]): (Stats | undefined)[] {
  return files.flatMap((file) => {
    const stats = unlessDiskFails(() => lstatSync(file, { throwIfNoEntry: false }));
    return stats?.isSymbolicLink() ? [stats, unlessDiskFails(() => statSync(file))] : [stats];
  });
}

function stampOf(stats: readonly (Stats | undefined)[]): string {
  return stats.map((file) => file && `${file.ino}:${file.size}:${file.ctimeMs}`).join();
}

/**
 * A checksum, since a damaged memo could name another person. It is FNV-1a, as `node:crypto` takes milliseconds to
 * load.
 */
function checksum(text: string): string {
  let sum = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return `${sum}`;
}

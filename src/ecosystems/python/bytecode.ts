// Keeps Python from running cached bytecode that does not stem from the source in the snapshot.

import { closeSync, openSync, readdirSync, readSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { unlessDiskFails } from "../../system/files/files.ts";
import type { RunPlace } from "../interface/run-support.ts";

/** Compiling this much source again takes a few tenths of a second at most. */
const RECOMPILED_BYTES = 150_000;
const UNCHECKED_HASH = 1;

/**
 * Python trusts bytecode whose source has the same size and the same second, so it misses a quick edit. Bytecode that is
 * older than its source's last change goes, as does the kind that is never checked. So does that of the sources that
 * changed last, whatever it claims. Compiling everything afresh would cost a large project seconds.
 */
export function dropDoubtfulBytecode({ root, files, env }: RunPlace): void {
  const listings = new Map<string, string[]>();
  const sources = files
    .filter((path) => path.endsWith(".py"))
    .flatMap((path) => {
      const parent = join(root, dirname(path));
      const folder = env.PYTHONPYCACHEPREFIX ? join(env.PYTHONPYCACHEPREFIX, parent) : join(parent, "__pycache__");
      const names = listings.get(folder) ?? unlessDiskFails(() => readdirSync(folder)) ?? [];
      listings.set(folder, names);
      const stem = basename(path, "py");
      const caches = names.filter((name) => name.startsWith(stem) && name.endsWith(".pyc"));
      const stats = caches.length > 0 ? unlessDiskFails(() => statSync(join(root, path))) : undefined;
      return stats ? { stats, caches: caches.map((name) => join(folder, name)) } : [];
    })
    .sort((a, b) => b.stats.ctimeMs - a.stats.ctimeMs);

  // Bytecode that someone has committed is part of the snapshot, which a run must not change.
  const measured = new Set(files.filter((path) => path.endsWith(".pyc")).map((path) => join(root, path)));
  let room = RECOMPILED_BYTES;
  for (const { stats, caches } of sources) {
    const isRecent = room > 0;
    room -= stats.size;
    for (const cache of caches.filter((path) => !measured.has(path)))
      unlessDiskFails(() => {
        if (isRecent || statSync(cache).mtimeMs <= stats.ctimeMs || flagsOf(cache) === UNCHECKED_HASH) rmSync(cache);
      });
  }
}

function flagsOf(path: string): number {
  const [header, file] = [Buffer.alloc(8), openSync(path, "r")];
  try {
    readSync(file, header);
    return header.readUInt32LE(4);
  } finally {
    closeSync(file);
  }
}

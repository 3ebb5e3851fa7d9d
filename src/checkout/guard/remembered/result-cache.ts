// Stores results in the user's cache. Each is encrypted with a hash of the texts that it came from, so it gives away
// no secret or erased line to anybody who lacks them, and a damaged one is never believed.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { deserialize, serialize } from "node:v8";
import { writeAtomically } from "../../../system/files/atomic-write.ts";
import { ignoringErrors } from "../../../util/errors/errors.ts";
import { sha256 } from "../../../util/hash/hash.ts";
import { seal, unseal } from "../../../util/seal/seal.ts";

export interface Entry<Result> {
  read(): Result | undefined;
  write(result: Result): void;
}

const [KEPT_ENTRIES, KEPT_BYTES] = [200, 64 * 1024 * 1024];

/** Gives undefined where the build cannot be told. */
export function entryFor<Result>(
  cache: string,
  about: readonly unknown[],
  texts: readonly string[],
): Entry<Result> | undefined {
  const build = ignoringErrors(buildOfProcess);
  if (!build) return undefined;
  const hash = createHash("sha256").update(JSON.stringify([build, about, texts.map(({ length }) => length)]));
  for (const text of texts) hash.update(text, "utf16le");
  const key = hash.digest();
  const folder = join(cache, "guard");
  const file = join(folder, sha256(key).slice(0, 32));
  return {
    read: () =>
      ignoringErrors(() => {
        const result = deserialize(unseal(key, readFileSync(file)));
        ignoringErrors(() => utimesSync(file, new Date(), new Date()));
        return result;
      }),
    write: (result) =>
      ignoringErrors(() => {
        writeAtomically(file, seal(key, serialize(result)), { mode: 0o600 });
        // If the home folder is itself a checkout, these files must not count as its source.
        writeFileSync(join(folder, ".gitignore"), "*\n");
        dropLeastUsed(folder);
      }),
  };
}

/**
 * Every build or installation writes this module's file anew. Source that runs unbuilt has no such mark, and a server
 * that outlives an upgrade no longer runs what is on the disk.
 */
function buildOfProcess(): unknown[] | undefined {
  const self = import.meta.url.startsWith("file:") ? fileURLToPath(import.meta.url) : import.meta.url;
  // A package manager may share the parser's files by hard links, and each new link changes their ctime.
  const [own, parser] = [statSync(self), statSync(createRequire(self).resolve("@vscode/tree-sitter-wasm"))];
  const written = [own.ctimeMs, parser.mtimeMs];
  if (self.endsWith(".ts") || written.some((time) => time > performance.timeOrigin)) return undefined;
  return [process.version, self, own.size, parser.size, written];
}

function dropLeastUsed(folder: string): void {
  const entries = readdirSync(folder)
    .filter((name) => name !== ".gitignore")
    .map((name) => ({ path: join(folder, name), stats: statSync(join(folder, name)) }))
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
  let bytes = 0;
  for (const [index, { path, stats }] of entries.entries()) {
    bytes += stats.size;
    if (index >= KEPT_ENTRIES || bytes > KEPT_BYTES) rmSync(path, { force: true });
  }
}

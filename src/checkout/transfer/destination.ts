import {
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { systemCode, VouchError } from "../../core/errors/errors.ts";
import { fillAtomically } from "../../system/files/atomic-write.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { isDatabase } from "../content-upkeep/backups.ts";
import { connectionFile } from "../repository/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** An export may hold restricted entries. */
const OWNER_ONLY = 0o600;

/** Returns undefined for "-", which means standard output. */
export const outputPath = (given: string | undefined): string | undefined => (given === "-" ? undefined : given);

/**
 * Resolves the path that the user gave. It refuses to replace a special file, a key, a database or a part of the
 * ledger.
 */
export function resolveDestination({ cwd, checkout }: Workspace, given: string, kind: "file" | "folder"): string {
  const refuse = (why: string) => new VouchError("invalid_input", `${given} ${why}.`, `Name another ${kind}.`);
  if (outputPath(given) === undefined) throw refuse("is standard output, where this cannot go");
  if (kind === "file" && /[\\/]$/.test(given)) throw refuse("is not a file");
  const path = resolve(cwd, given);
  let real: string;
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && !(kind === "file" ? stats.isFile() : stats.isDirectory())) throw refuse(`is not a ${kind}`);
    mkdirSync(dirname(path), { recursive: true });
    real = stats ? realpathSync.native(path) : join(realpathSync.native(dirname(path)), basename(path));
  } catch (error) {
    if (!["ENOTDIR", "EEXIST", "ENAMETOOLONG", "ELOOP", "ENOENT"].includes(systemCode(error))) throw error;
    throw refuse(`is no usable path (${systemCode(error)})`);
  }
  const own = checkout && [connectionFile(checkout), ...["", "-wal", "-shm"].map((end) => checkout.ledgerFile + end)];
  if (own?.includes(real)) throw refuse("is the ledger itself");
  if (holdsKey(real)) throw refuse("holds a key, which would be lost");
  if (isDatabase(real)) throw refuse("is a database or a backup, which would be lost");
  return real;
}

const LARGEST_KEY = 16 * 1024;

const holdsKey = (file: string) =>
  unlessDiskFails(
    () => statSync(file).size <= LARGEST_KEY && /^\s*-----BEGIN [A-Z ]*KEY/.test(readFileSync(file, "utf8")),
  );

/** Writes a file atomically, and flushes it to the disk before it appears. */
export function fillFile<T>(path: string, fill: (write: (text: string) => void) => Promise<T>): Promise<T> {
  return fillAtomically(path, async (temporary) => {
    const fd = openSync(temporary, "w", OWNER_ONLY);
    try {
      const result = await fill((text) => writeFileSync(fd, text));
      fsyncSync(fd);
      return result;
    } finally {
      closeSync(fd);
    }
  });
}

import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { systemCode } from "../../core/errors/errors.ts";
import { TEMPORARY_SUFFIX, writeAtomically } from "../../system/files/atomic-write.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import type { Checkout } from "../repository/repository.ts";

// The files in which hooks keep this machine's records, beside the ledger. Hooks run on every tool call, several at
// once, so each fact has a small file of its own, which needs no lock and no database.

export const recordsFolder = ({ ledgerFile }: Checkout): string => join(dirname(ledgerFile), "agents");

export const hasRecords = (checkout: Checkout): boolean => existsSync(recordsFolder(checkout));

/**
 * Hashes any text for use in a file name. It is FNV-1a, since loading `node:crypto` would cost each hook milliseconds.
 */
export function digest(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (let at = 0; at < text.length; at++)
    hash = BigInt.asUintN(64, (hash ^ BigInt(text.charCodeAt(at))) * 0x100000001b3n);
  return hash.toString(36);
}

/** Returns undefined if the record is absent or damaged. */
export function readRecordFile<T extends object>(path: string): T | undefined {
  try {
    const value = JSON.parse(readFileSync(path, "utf8"));
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

export function writeRecordFile(path: string, value: object): void {
  const text = JSON.stringify(value);
  if (unlessDiskFails(() => readFileSync(path, "utf8")) !== text) writeAtomically(path, text);
}

/** Parallel processes may append safely, since short appends do not interleave. */
export function appendRecordFile(path: string, text: string): void {
  try {
    appendFileSync(path, text);
  } catch (error) {
    if (systemCode(error) !== "ENOENT") throw error;
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, text);
  }
}

export function recordsIn(folder: string, prefix: string): string[] {
  const names = unlessDiskFails(() => readdirSync(folder)) ?? [];
  return names
    .filter((name) => name.startsWith(prefix) && !name.endsWith(TEMPORARY_SUFFIX))
    .map((name) => join(folder, name));
}

export const modifiedAt = (path: string): number =>
  unlessDiskFails(() => statSync(path, { throwIfNoEntry: false }))?.mtimeMs ?? 0;

/** A stamp that changes with every write to a local ledger. A read leaves an empty log or none, so it does not count. */
export function ledgerStamp({ ledgerFile }: Checkout): string {
  const files = [ledgerFile, `${ledgerFile}-wal`].map((path) =>
    unlessDiskFails(() => statSync(path, { throwIfNoEntry: false })),
  );
  return files.map((stats) => (stats?.size ? `${stats.size}@${stats.mtimeMs}` : "")).join();
}

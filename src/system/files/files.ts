// Bounded reads, atomic writes and relative paths.

import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import { systemCode, VouchError } from "../../core/errors/errors.ts";
import { decodeText } from "../../core/input/decode.ts";
import { SECOND } from "../../core/input/duration.ts";
import { LIMITS, MIB } from "../../core/input/limits.ts";

/** Reads a file that a user wrote, or standard input for 0. */
export function readText(source: string | 0): string {
  return decodeText(readBytes(source, LIMITS.inputFileBytes), { name: labelOf(source) });
}

const labelOf = (source: string | 0) => (source === 0 ? "Standard input" : source);

export function readBytes(source: string | 0, limit: number): Buffer {
  const label = labelOf(source);
  let bytes: Buffer;
  try {
    bytes = readUpTo(source, limit + 1);
  } catch (error) {
    const why =
      { ENOENT: "does not exist", EISDIR: "is a folder" }[systemCode(error)] ?? `cannot be read (${systemCode(error)})`;
    throw new VouchError("file_unreadable", `${label} ${why}.`, "Check the path and its permissions.", {
      cause: error,
    });
  }
  if (bytes.length > limit) {
    throw new VouchError(
      "invalid_input",
      `${label} is over the limit of ${limit / MIB} MiB.`,
      "Keep what is that long in a file of the repository, and name its path.",
    );
  }
  return bytes;
}

export function readUpTo(source: string | 0, limit: number): Buffer {
  const fd = source === 0 ? 0 : openSync(source, "r");
  // The buffer grows with the input, since allocating a large limit at once would trigger a full garbage collection.
  let buffer = Buffer.allocUnsafe(Math.min(limit, MIB / 16));
  let length = 0;
  try {
    for (let count = -1; count !== 0 && length < limit; length += Math.max(count, 0)) {
      if (length === buffer.length) buffer = Buffer.concat([buffer], Math.min(limit, 4 * length));
      count = retryUntilReady(() => readSync(fd, buffer, length, buffer.length - length, null));
    }
  } finally {
    if (fd !== 0) closeSync(fd);
  }
  return buffer.subarray(0, length);
}

/** Retries on EAGAIN, which comes from a pipe or terminal that another process left in non-blocking mode. */
export function retryUntilReady<T>(transfer: () => T): T {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (systemCode(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}

/** Returns undefined on a file-system error. Use it for files that only save time or add detail. */
export function unlessDiskFails<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (systemCode(error).startsWith("E")) return undefined;
    throw error;
  }
}

/** The relative path from a folder to a path, with forward slashes on every system. */
export const pathFrom = (folder: string, path: string): string => relative(folder, path).split(sep).join("/");

/** Like `pathFrom`, but undefined for a path outside the folder or on another drive. The folder itself gives "". */
export function pathWithin(folder: string, path: string): string | undefined {
  const relativePath = pathFrom(folder, path);
  return isAbsolute(relativePath) || relativePath.split("/")[0] === ".." ? undefined : relativePath;
}

/** The text of a file that is only searched. It is empty if the file is absent or cannot be read. */
export const textOrEmpty = (path: string): string => unlessDiskFails(() => readFileSync(path, "utf8")) ?? "";

/**
 * A file younger than this could change again within one tick of the coarsest file-system clock, and keep its
 * timestamps.
 */
export const SETTLING_TIME = 2 * SECOND;

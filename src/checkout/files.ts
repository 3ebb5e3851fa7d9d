import { closeSync, mkdirSync, openSync, readSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { systemCode, VouchError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";

/** Reads a file that a user wrote, or standard input for 0, however their editor saved it. */
export function readText(source: string | 0): string {
  const label = source === 0 ? "Standard input" : source;
  let bytes: Buffer;
  try {
    bytes = readUpTo(source, LIMITS.inputFileBytes + 1);
  } catch (error) {
    const why =
      { ENOENT: "does not exist", EISDIR: "is a folder" }[systemCode(error)] ?? `cannot be read (${systemCode(error)})`;
    throw new VouchError("file_unreadable", `${label} ${why}.`, "Check the path and its permissions.", {
      cause: error,
    });
  }
  if (bytes.length > LIMITS.inputFileBytes) {
    throw new VouchError(
      "invalid_input",
      `${label} is over the limit of 1 MiB.`,
      "Keep long text in a file of the repository, and name its path.",
    );
  }
  return decodeText(bytes);
}

function readUpTo(source: string | 0, limit: number): Buffer {
  const fd = source === 0 ? 0 : openSync(source, "r");
  const buffer = Buffer.allocUnsafe(limit);
  let length = 0;
  try {
    for (let count = -1; count !== 0 && length < limit; length += Math.max(count, 0)) {
      count = whenReady(() => readSync(fd, buffer, length, limit - length, null));
    }
  } finally {
    if (fd !== 0) closeSync(fd);
  }
  return buffer.subarray(0, length);
}

/** Blocks on a pipe or terminal that another process left in non-blocking mode. */
export function whenReady<T>(transfer: () => T): T {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (systemCode(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}

export function encodingOf(bytes: Uint8Array): string {
  const mark = ((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0);
  return mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8";
}

/** UTF-8, or UTF-16 with a byte-order mark, or failing those Windows-1252; with any line ends as "\n". */
export function decodeText(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    // In streaming mode, because some Node versions otherwise decode this label as Latin-1.
    text = new TextDecoder("windows-1252").decode(bytes, { stream: true });
  }
  return text.replace(/\r\n?/g, "\n");
}

/** Readers see the old file or the new one, never a part. */
export function writeAtomically(path: string, data: string | Uint8Array): void {
  const temporary = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(temporary, data);
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw Object.assign(error as Error, { path });
  }
}

/** For files that only save time or add detail: where one cannot be read or written, work goes on without it. */
export function unlessDiskFails<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (systemCode(error).startsWith("E")) return undefined;
    throw error;
  }
}

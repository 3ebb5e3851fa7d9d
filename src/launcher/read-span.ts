import { readSync } from "node:fs";

export type Span = [offset: number, length: number];

let shared = Buffer.allocUnsafeSlow(0);

/**
 * Reads part of a file. The bytes last only until the next call, since all calls share one buffer: to touch new memory
 * costs more than the read.
 */
export function readSpan(fd: number, [offset, length]: Span): Buffer {
  if (shared.length < length) shared = Buffer.allocUnsafeSlow(Math.max(length, 1024 * 1024));
  return shared.subarray(0, readSync(fd, shared, 0, length, offset));
}

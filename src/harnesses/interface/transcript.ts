import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { MIB } from "../../core/input/limits.ts";
import { fieldsIn, type PayloadFields } from "./payload-fields.ts";

// Reads a session's transcript, a file of JSON lines, for what a payload leaves out.

/** The sizes of the transcript's tail to search, in turn. The second is large, since a line holds a whole output. */
const TAIL_SIZES = [MIB / 16, 16 * MIB];

/** Finds the transcript's last entry that `matches` accepts. Only lines that contain `needle` are parsed. */
export function lastEntry(
  transcript: string,
  needle: string,
  matches: (entry: PayloadFields) => boolean,
): PayloadFields | undefined {
  let fd: number | undefined;
  try {
    fd = openSync(transcript, "r");
    const { size } = fstatSync(fd);
    for (const tailSize of TAIL_SIZES) {
      const tail = Buffer.allocUnsafe(Math.min(tailSize, size));
      const lines = tail.toString("utf8", 0, readSync(fd, tail, 0, tail.length, size - tail.length)).split("\n");
      const found = lines
        .filter((line) => line.includes(needle))
        .map(fieldsIn)
        .findLast(matches);
      if (found || size <= tailSize) return found;
    }
    return undefined;
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

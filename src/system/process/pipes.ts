import { spawnSync } from "node:child_process";
import { closeSync, constants, mkdtempSync, openSync, readSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { systemTools } from "../environment/environment.ts";
import { unlessDiskFails } from "../files/files.ts";

export interface Pipe {
  /** The descriptor to hand to a child, and then close. */
  writingEnd: number;
  readingEnd: number;
  reader: Socket;
}

/**
 * Makes real pipes for a child's output and errors, or none if that is impossible. Node's own "pipes" are sockets. A
 * script cannot open a socket as /dev/stdout, and in some sandboxes a Node program drops all that it prints to one.
 */
export function outputPipes(): Pipe[] {
  const folder =
    process.platform === "win32" ? undefined : unlessDiskFails(() => mkdtempSync(join(tmpdir(), "vouch-")));
  if (folder === undefined) return [];
  try {
    const paths = ["output", "errors"].map((name) => join(folder, name));
    if (spawnSync("mkfifo", paths, { stdio: "ignore", env: systemTools() }).status !== 0) return [];
    return paths.map((path) => {
      const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
      return {
        writingEnd: openSync(path, constants.O_WRONLY),
        readingEnd: fd,
        reader: new Socket({ fd, writable: false }),
      };
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** A reader gets end-of-file only after this process has closed its copy of the writing end too. */
export function closeWritingEnds(pipes: readonly Pipe[]): void {
  for (const { writingEnd } of pipes) closeSync(writingEnd);
}

/**
 * Ends the reader if the pipe has no writer left. On macOS, kqueue does not report that the last writer of a FIFO has
 * closed it, and only a read tells. That read fails with EAGAIN while there is one.
 */
export function probeForEnd({ readingEnd, reader }: Pipe): void {
  if (reader.destroyed) return;
  const buffer = Buffer.allocUnsafe(64 * 1024);
  const count = unlessDiskFails(() => readSync(readingEnd, buffer));
  if (count !== undefined) reader.push(count === 0 ? null : buffer.subarray(0, count));
}

import { fstatSync, writeSync } from "node:fs";
import { systemCode, VouchError } from "../../core/errors/errors.ts";
import { readText, retryUntilReady } from "../files/files.ts";

export const STDOUT = 1;

export const STDERR = 2;

/**
 * Writes straight to the descriptor, since setting up `process.stdout` would cost every command milliseconds. Returns
 * false if the reader has gone.
 */
export function print(fd: number, text: string | Uint8Array): boolean {
  const bytes = typeof text === "string" ? Buffer.from(text) : text;
  try {
    // A Windows console would read the bytes in its own code page.
    if (process.platform === "win32" && isTerminal(fd)) streamOf(fd).write(bytes);
    else for (let sent = 0; sent < bytes.length; ) sent += retryUntilReady(() => writeSync(fd, bytes, sent));
    return true;
  } catch (error) {
    // A reader that stops early, such as `head`, is not a failure. On Windows, early releases of Node 20 call that EOF.
    if (["EPIPE", "EOF"].includes(systemCode(error)) || fd === STDERR) return false;
    const hint = "The command itself ran. See what it did before you repeat it.";
    throw new VouchError("output_failed", `The reply could not be printed (${systemCode(error)}).`, hint, {
      cause: error,
    });
  }
}

const streamOf = (fd: number) => (fd === STDOUT ? process.stdout : process.stderr);

export function isTerminal(fd: number): boolean {
  return fstatSync(fd).isCharacterDevice() && streamOf(fd).isTTY === true;
}

/** The streams and signals of a command. A caller that runs commands inside its own process supplies its own. */
export interface Stdio {
  /** Reads all of standard input. */
  read(): string;
  print: typeof print;
  isTerminal: typeof isTerminal;
  onInterrupt(listener: () => void): void;
}

export const processStdio: Stdio = {
  read: () => readText(0),
  print,
  isTerminal,
  onInterrupt(listener) {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, listener);
  },
};

/** Is undefined if the output is not a terminal, or if the terminal does not report its width. */
export const terminalWidth = (stdio: Stdio): number | undefined =>
  (stdio.isTerminal(STDOUT) && process.stdout.columns) || undefined;

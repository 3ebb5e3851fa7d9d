import { fstatSync, writeSync } from "node:fs";
import { readText, whenReady } from "../../checkout/files.ts";
import type { Environment } from "../../checkout/git.ts";
import { systemCode, VouchError } from "../../core/errors.ts";

export const STDOUT = 1;
export const STDERR = 2;

/** Writes straight to the descriptor: setting up `process.stdout` would cost every command milliseconds. False if nobody reads. */
export function print(fd: number, text: string | Uint8Array): boolean {
  const bytes = typeof text === "string" ? Buffer.from(text) : text;
  try {
    // A Windows console would read the bytes in its own code page.
    if (process.platform === "win32" && isTerminal(fd)) streamOf(fd).write(bytes);
    else for (let sent = 0; sent < bytes.length; ) sent += whenReady(() => writeSync(fd, bytes, sent));
    return true;
  } catch (error) {
    // A reader that has seen enough, such as `head`, is no failure.
    if (systemCode(error) === "EPIPE" || fd === STDERR) return false;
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
  /** All of standard input. */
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

/** Undefined where the output is no terminal, or one that does not say. */
export const terminalWidth = (stdio: Stdio): number | undefined =>
  (stdio.isTerminal(STDOUT) && process.stdout.columns) || undefined;

const COLOURS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };

export type Colour = keyof typeof COLOURS;
export type Paint = (colour: Colour, text: string) => string;

export function painterFor(fd: number, env: Environment, stdio = processStdio): Paint {
  const coloured = !env.NO_COLOR && env.TERM !== "dumb" && stdio.isTerminal(fd);
  return (colour, text) => (coloured && text !== "" ? `\x1b[${COLOURS[colour]}m${text}\x1b[0m` : text);
}

/** Controls beyond ASCII, line separators, and the marks that reverse the order of text. */
const INVISIBLE = /[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

const escapeInvisible = (text: string) =>
  text.replace(INVISIBLE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** What a line break becomes. Only `indented` turns it back, so users' text cannot forge a line of Vouch's. */
const LINE_BREAK = "␊";

export function harmless(text: string): string {
  return escapeInvisible(text).replace(/[^\t -\uffff]/g, (control) =>
    String.fromCharCode(0x2400 + control.charCodeAt(0)),
  );
}

/** A copy in which no string can move the cursor. Renderers see only such copies, so none can forget to escape. */
export function harmlessCopy<T>(value: T): T {
  return JSON.parse(JSON.stringify(value), (_, item: unknown) => (typeof item === "string" ? harmless(item) : item));
}

export function indented(text: string, indent = "  "): string[] {
  return text.split(LINE_BREAK).map((line) => `${indent}${line}`.trimEnd());
}

export function jsonLine(value: unknown): string {
  return `${escapeInvisible(JSON.stringify(value))}\n`;
}

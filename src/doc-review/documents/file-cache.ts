import { readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { systemCode } from "../../core/errors/errors.ts";
import { NOT_TEXT, textOf } from "../../core/input/decode.ts";
import { LIMITS, MIB } from "../../core/input/limits.ts";
import { mayHoldCredentials } from "../../core/secrets/credential-files.ts";
import { pathWithin, unlessDiskFails } from "../../system/files/files.ts";
import { sha256 } from "../../util/hash/hash.ts";
import type { Layout } from "./layout.ts";
import { Note } from "./reviewed-note.ts";

/** A file that was left out, and why. */
export interface SkippedFile {
  path: string;
  message: string;
}

export type FileText = { text: string; sha256: string } | { text?: undefined; why: string; isMissing?: true };

/** The version of a source that is not there, or cannot be given to a model. */
export const UNREADABLE = "unreadable";

export function readFileText(file: string): FileText {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) return { why: "does not exist", isMissing: true };
    if (!stats.isFile()) return { why: "is not a file" };
    if (stats.size > LIMITS.inputFileBytes) return { why: `is over the limit of ${LIMITS.inputFileBytes / MIB} MiB` };
    const text = textOf(readFileSync(file));
    return text === null ? { why: `is ${NOT_TEXT}` } : { text, sha256: sha256(text) };
  } catch (error) {
    // A file stands where the path has a folder.
    if (systemCode(error) === "ENOTDIR") return { why: "does not exist", isMissing: true };
    return { why: `cannot be read (${systemCode(error)})` };
  }
}

/** Reads each of a project's files only once, so the text that is hashed is the text that a model is given. */
export class FileCache {
  readonly layout: Layout;
  readonly #readings = new Map<string, FileText>();
  readonly #notes = new Map<string, Note | undefined>();
  readonly #flaws = new Map<string, Set<string>>();

  constructor(layout: Layout) {
    this.layout = layout;
  }

  read(path: string): FileText {
    const known = this.#readings.get(path);
    if (known) return known;
    const file = join(this.layout.root, path);
    const real = unlessDiskFails(() => realpathSync.native(file)) ?? file;
    const reading = this.#readMasked(real);
    this.#readings.set(path, reading);
    return reading;
  }

  #readMasked(file: string): FileText {
    const inside = pathWithin(this.layout.root, file);
    if (inside === undefined) return { why: "lies outside the project" };
    if (mayHoldCredentials(inside)) return { why: "holds credentials" };
    const reading = readFileText(file);
    return reading.text === undefined ? reading : { ...reading, text: this.layout.secrets.maskProse(reading.text) };
  }

  versionOf(path: string): string {
    const reading = this.read(path);
    return reading.text === undefined ? UNREADABLE : reading.sha256;
  }

  /** Undefined where it cannot be read. */
  note(path: string): Note | undefined {
    if (!this.#notes.has(path)) {
      const reading = this.read(path);
      this.#notes.set(path, reading.text === undefined ? undefined : new Note(path, reading));
    }
    return this.#notes.get(path);
  }

  report(path: string, message: string): void {
    this.#flaws.set(path, (this.#flaws.get(path) ?? new Set<string>()).add(message));
  }

  get flaws(): SkippedFile[] {
    return [...this.#flaws].map(([path, messages]) => ({ path, message: [...messages].join(" ") }));
  }
}

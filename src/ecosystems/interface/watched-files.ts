import { parse } from "smol-toml";
import type { SourceLine } from "../../core/verdict/concern.ts";

/**
 * Extracts the part of a file that a test runner reads. Returns undefined if there is none. `start` is the file's text
 * when the task started, by which what concerns only new tests can be left out.
 */
export type Extract = (text: string, path: string, start?: string) => unknown;

/** A file of settings that can change which tests run, or how they are judged. */
export interface WatchedFile {
  path: RegExp;
  /**
   * Without this, the whole file is watched. If several runners share a file, each must extract a table of its keys.
   */
  extract?: Extract;
}

/** The scripts of one file by name, each with its command and its source lines. */
export type Scripts = Map<string, { text: string; lines: SourceLine[] }>;

/** A kind of file that gives names to commands. The guard follows those names to what a check really runs. */
export interface ScriptFormat {
  /** What a concern calls one script. */
  noun: string;
  path: RegExp;
  /** The files at the project's top, which a command reaches without naming them. */
  defaultFiles: readonly string[];
  parse(text: string): Scripts;
  /** Whether each line of a script is a command of its own, as the file has it. */
  linesAreCommands?: boolean;
  /** Whether a command can start these scripts. `isOwn` is true if the command is itself one of them. */
  isUsedBy(command: string, isOwn: boolean): boolean;
  /** Whether a script takes effect although the command does not name it. */
  isImplied(name: string, isNamed: (name: string) => boolean): boolean;
  /** Whether a script has changed only as it must for a new test, source file or version. */
  isRoutineChange?(name: string, before: Scripts, after: Scripts): boolean;
  /** Expands the short forms of script names in a command. */
  expand?(command: string): string;
}

/** The value at a dotted path. */
export const valueAtDottedPath = (value: unknown, path: string): unknown =>
  path.split(".").reduce((table, key) => Object(table)[key], value);

/** Extracts the values at these dotted paths. */
export function keys(parse: (text: string) => unknown, ...paths: string[]): Extract {
  return (text) => {
    const parsed = parse(text);
    const found = paths
      .map((path) => [path, valueAtDottedPath(parsed, path)])
      .filter(([, value]) => value !== undefined);
    return found.length > 0 ? Object.fromEntries(found) : undefined;
  };
}

/** Extracts the lines that match, once their spaces are taken out. */
export function linesLike(wanted: RegExp): Extract {
  return (text) =>
    plainLines(text)
      .filter((line) => wanted.test(line))
      .join() || undefined;
}

/** The lines of a file without spaces, blank lines or comments. */
export const plainLines = (text: string): string[] =>
  text
    .split("\n")
    .map((line) => line.replace(/\s/g, ""))
    .filter((line) => !/^(#|;|\/\/|$)/.test(line));

/** A file that does not parse holds no settings. */
export function jsonTable(text: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(text));
  } catch {
    return {};
  }
}

/** A file that does not parse holds no settings. Dates become text, so that they can be hashed. */
export function tomlTable(text: string): unknown {
  try {
    return JSON.parse(JSON.stringify(parse(text)));
  } catch {
    return {};
  }
}

import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { systemCode, VouchError } from "../../core/errors/errors.ts";
import { isoTime } from "../../core/input/duration.ts";
import { MIB } from "../../core/input/limits.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { pathWithin, readBytes, unlessDiskFails } from "../../system/files/files.ts";
import { quoted, shellWord } from "../../util/text/text.ts";
import { callersPath, type Layout, stateFolder } from "../documents/layout.ts";
import { textsIn } from "../documents/note-parts.ts";

const RECORD = "run.json";
const LAST = "last";

export interface RunFolder {
  absolute: string;
  /** From the root. */
  path: string;
  /** Set for a dry run, which writes nothing and asks nobody. */
  isReadOnly?: boolean;
}

const folderAt = (layout: Layout, absolute: string): RunFolder => ({
  absolute,
  path: pathWithin(layout.root, absolute) ?? absolute,
});

/** Makes a run's folder, named by the time in UTC. */
export function newRunFolder(layout: Layout): RunFolder {
  const stamp = join(stateFolder(layout, "runs"), isoTime(Date.now()).replace(/[-:]|\.\d+/g, ""));
  for (let number = 1; ; number++) {
    const absolute = number === 1 ? stamp : `${stamp}-${number}`;
    try {
      mkdirSync(absolute);
      return folderAt(layout, absolute);
    } catch (error) {
      if (systemCode(error) !== "EEXIST") throw error;
    }
  }
}

/** The folder of a workflow's run, which follows from the note's path and text. */
export function workflowFolder(layout: Layout, workflow: string, note: string, sha256: string): RunFolder {
  return folderAt(
    layout,
    join(layout.root, layout.state, "runs", workflow, note.replace(/\.md$/, ""), sha256.slice(0, 12)),
  );
}

export function markLast(layout: Layout, { path }: RunFolder): void {
  writeAtomically(join(stateFolder(layout, "runs"), LAST), path);
}

/** Finds a run by its path, by its name, or by the word `last`. */
export function runFolderNamed(layout: Layout, given: string): RunFolder {
  const runs = join(layout.root, layout.state, "runs");
  const named = given === "last" ? (unlessDiskFails(() => readFileSync(join(runs, LAST), "utf8")) ?? given) : given;
  const found = [layout.cwd, layout.root, runs]
    .map((top) => resolve(top, named))
    .find((folder) => hasRecord({ absolute: folder }));
  if (found) return folderAt(layout, found);
  throw new VouchError(
    "not_found",
    `There is no run ${quoted(given)}.`,
    `Name a folder of ${layout.state}/runs, or say: last`,
  );
}

export const hasRecord = ({ absolute }: Pick<RunFolder, "absolute">): boolean => existsSync(join(absolute, RECORD));

/** The command that goes on with a run. For a workflow it repeats the profiles and limits, in case it opens a new run. */
export function commandFor(layout: Layout, folder: RunFolder, sweepFlags = ""): string {
  const record = readRecord(folder, (value) => Object(value) as Partial<Record<string, string>>);
  const { workflow, note } = record;
  if (note === undefined)
    return `vouch review run ${workflow} --resume ${shellWord(callersPath(layout, folder.path))}${sweepFlags}`;
  const options = ["profile", "profile_simple", "profile_judgment", "budget", "timeout"].flatMap((name) => {
    const value = record[name];
    return value ? [`--${name.replace("_", "-")}`, shellWord(value)] : [];
  });
  const skipped = textsIn(record.skip).flatMap((name) => ["--skip", shellWord(name)]);
  return [`vouch review run ${workflow}`, shellWord(callersPath(layout, note)), ...options, ...skipped].join(" ");
}

/** What a run was asked to do. `parse` gives undefined for anything else. */
export function readRecord<Value>({ absolute, path }: RunFolder, parse: (value: unknown) => Value | undefined): Value {
  try {
    const record = parse(JSON.parse(readBytes(join(absolute, RECORD), 256 * MIB).toString()));
    if (record) return record;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  throw new VouchError(
    "invalid_input",
    `${path}/${RECORD} is not the record of such a run.`,
    "Start a new run. The results of this one stay.",
  );
}

/** Anything but a text is written as JSON. Returns the file's path from the root. */
export function writeInRun({ absolute, path, isReadOnly }: RunFolder, name: string, content: string | object): string {
  if (!isReadOnly) writeAtomically(join(absolute, name), typeof content === "string" ? content : jsonText(content));
  return `${path}/${name}`;
}

export const jsonText = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

/** Undefined where there is no such file. */
export const readInRun = ({ absolute }: RunFolder, name: string): string | undefined =>
  unlessDiskFails(() => readFileSync(join(absolute, name), "utf8"));

/** A file of JSON that only Vouch writes. */
export function readJsonInRun<Value>(folder: RunFolder, name: string): Value | undefined {
  try {
    return JSON.parse(readInRun(folder, name) ?? "null") ?? undefined;
  } catch {
    throw new VouchError("file_unreadable", `${folder.path}/${name} is damaged.`, "Delete it. The run's answers stay.");
  }
}

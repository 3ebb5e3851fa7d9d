import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { readBytes, unlessDiskFails, writeAtomically } from "../../checkout/files.ts";
import { isoTime } from "../../core/duration.ts";
import { systemCode, VouchError } from "../../core/errors.ts";
import { MIB } from "../../core/limits.ts";
import { quoted } from "../../core/text.ts";
import { type Layout, stateFolder, withinRoot } from "../layout.ts";

const RECORD = "run.json";

export interface RunFolder {
  absolute: string;
  /** From the root. */
  path: string;
}

const folderAt = (layout: Layout, absolute: string): RunFolder => ({
  absolute,
  path: withinRoot(layout, absolute) ?? absolute,
});

/** A new one, named by the time in UTC. */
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

/** By its path, its name, or `last`. */
export function runFolderNamed(layout: Layout, given: string): RunFolder {
  const runs = join(layout.root, layout.state, "runs");
  const isRun = (folder: string) => existsSync(join(folder, RECORD));
  const newestFirst = (unlessDiskFails(() => readdirSync(runs)) ?? []).sort((a, b) =>
    b.localeCompare(a, "en", { numeric: true }),
  );
  const candidates =
    given === "last"
      ? newestFirst.map((name) => join(runs, name))
      : [layout.cwd, layout.root, runs].map((top) => resolve(top, given));
  const found = candidates.find(isRun);
  if (found) return folderAt(layout, found);
  throw new VouchError(
    "not_found",
    `There is no run ${quoted(given)}.`,
    `Name a folder of ${layout.state}/runs, or say: last`,
  );
}

/** What a run was asked to do. `parse` gives undefined for anything else. */
export function readRecord<Record>(
  { absolute, path }: RunFolder,
  parse: (value: unknown) => Record | undefined,
): Record {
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

export function writeInRun({ absolute }: RunFolder, name: typeof RECORD | "report.json", value: object): void {
  writeAtomically(join(absolute, name), `${JSON.stringify(value, null, 2)}\n`);
}

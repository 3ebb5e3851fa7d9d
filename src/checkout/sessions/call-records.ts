import { rmSync } from "node:fs";
import { LIMITS } from "../../core/input/limits.ts";
import type { RunInputs } from "../../core/measurement/measurement.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import type { Checkout } from "../repository/repository.ts";
import { digest, modifiedAt, readRecordFile, recordsIn } from "./record-files.ts";
import { SessionRecords } from "./session-records.ts";

/** A direct shell command that hooks watched, with the content that it began on. Secrets are masked. */
export interface WatchedCall {
  id: string;
  task: string;
  argv: string[];
  /** The command as receipts show it. */
  shown: string;
  cwd: string;
  worktree: string;
  began_at: number;
  /** The version of the whole source, and what strict binding adds to it. */
  source: string;
  position: Pick<RunInputs, "head" | "index" | "calls">;
  /** The runs of the checks that it serves without being linked, each with the version of its inputs. */
  runs: { id: string; check: string; source: string }[];
  /** Once it has ended, either why it cannot be proof, or what is needed to link it to a check. */
  ended?: { flaw: string } | { flaw?: undefined; duration_ms: number; output: string | null };
}

const fileOf = (records: SessionRecords, id: string) => records.file(`call-${digest(id)}`);

export const loadCall = (records: SessionRecords, id: string): WatchedCall | undefined =>
  readRecordFile(fileOf(records, id));

export function saveCall(records: SessionRecords, call: WatchedCall): void {
  writeAtomically(fileOf(records, call.id), JSON.stringify(call));
  for (const path of newestFirst(records).slice(LIMITS.linkableCalls)) rmSync(path, { force: true });
}

export function watchedCalls(records: SessionRecords): WatchedCall[] {
  return newestFirst(records).flatMap((path) => readRecordFile<WatchedCall>(path) ?? []);
}

/** Removes the calls that may hold the output of a run: its own, and those that could have been linked to it. */
export function forgetCalls(checkout: Checkout, run: string): void {
  for (const path of SessionRecords.all(checkout).flatMap(newestFirst)) {
    const call = readRecordFile<WatchedCall>(path);
    if (call?.ended && (call.runs.length === 0 || call.runs.some(({ id }) => id === run)))
      rmSync(path, { force: true });
  }
}

function newestFirst(records: SessionRecords): string[] {
  const dated = recordsIn(records.folder, "call-").map((path) => ({ path, at: modifiedAt(path) }));
  return dated.sort((a, b) => b.at - a.at).map(({ path }) => path);
}

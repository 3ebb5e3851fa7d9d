// Tells this ledger's earlier exports from other files, which an export must not replace or remove.

import { createReadStream, statSync } from "node:fs";
import { parse } from "csv-parse";
import { VouchError } from "../../core/errors/errors.ts";
import { ASKED_AT_ONCE } from "../../core/export/carried-content.ts";
import { isRowOf } from "../../core/export/export-format.ts";
import { decodeLoosely } from "../../core/input/decode.ts";
import { isoTime } from "../../core/input/duration.ts";
import { taskRef } from "../../core/input/refs.ts";
import { readUpTo } from "../../system/files/files.ts";
import { linesIn } from "../content-upkeep/export-lines.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { CSV_HEADER } from "./csv.ts";

/** A task is the same in a ledger, its backups and all that is restored from it, if it was created at the same moment. */
export interface TaskSign {
  id: string;
  created: string;
  /** A copy that was changed later than the ledger's own task was changed in another ledger. */
  updated?: string;
}

/** A ledger and one that is restored from it share their events only up to the restore. */
export interface EventSign {
  id: number;
  at: string;
}

/** Says which of these tasks is the first that is not this ledger's, and whether the event is. */
export async function firstForeign({ ledger }: Workspace, tasks: readonly TaskSign[], event: EventSign | undefined) {
  for (let at = 0; ; at += ASKED_AT_ONCE) {
    const some = tasks.slice(at, at + ASKED_AT_ONCE).map(({ id, created, updated }) => ({ id, created, updated }));
    const reply = await ledger.call("recognise_tasks", { tasks: some, event });
    if (reply.foreign !== null || at + some.length === tasks.length) return reply;
  }
}

/** The ends are enough, since a ledger that has parted from this one differs in what is newest. */
interface Signs {
  tasks: TaskSign[];
  event?: EventSign;
}

async function signsOfJsonl(file: string): Promise<Signs> {
  const signs: Signs = { tasks: [] };
  for await (const lines of linesIn(file))
    for (const line of lines) {
      if (isRowOf("tasks", line)) {
        const { id, created_at } = JSON.parse(line).row;
        signs.tasks.splice(1, 1, { id: taskRef(id), created: isoTime(created_at) });
      } else if (isRowOf("events", line)) {
        const { id, at } = JSON.parse(line).row;
        signs.event = { id, at: isoTime(at) };
      } else if (signs.event) return signs;
    }
  return signs;
}

async function signsOfCsv(file: string): Promise<Signs> {
  const tasks: TaskSign[] = [];
  let newest: Required<TaskSign> | undefined;
  for await (const { id, created, updated } of createReadStream(file).pipe(parse({ bom: true, columns: true }))) {
    tasks.splice(1, 1, { id, created });
    if (updated > (newest?.updated ?? "")) newest = { id, created, updated };
  }
  return { tasks: newest ? [...tasks, newest] : tasks };
}

/** Refuses a file that holds anything but an earlier export of this ledger. */
export async function requireReplaceable(workspace: Workspace, file: string, label: string): Promise<void> {
  if (!statSync(file, { throwIfNoEntry: false })?.size) return;
  const refuse = (what: string) =>
    new VouchError("conflict", `${label} ${what}, and would be lost.`, "Remove it, or name another file.");
  const start = decodeLoosely(readUpTo(file, 200));
  const isCsv = start.startsWith(CSV_HEADER.slice(1, 50));
  const read = isCsv ? signsOfCsv : start.startsWith('{"format":"vouch-export"') ? signsOfJsonl : undefined;
  const signs = await read?.(file).catch(() => undefined);
  if (!signs?.tasks.every(isTaskSign)) throw refuse("is not an export");
  const { foreign, has_event } = await firstForeign(workspace, signs.tasks, signs.event);
  if (foreign !== null || !has_event) throw refuse("is the export of another ledger");
}

export const isTaskSign = ({ id, created }: TaskSign): boolean =>
  /^T-[1-9]\d{0,8}$/.test(id) && /^[\d+-]{10,13}T[\d:.]{12}Z$/.test(created);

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
import type { Workspace } from "../workspace/workspace.ts";
import { CSV_HEADER } from "./csv.ts";
import { linesIn } from "./export-lines.ts";

/** A task is the same in a ledger, its backups and all that is restored from it, if it was created at the same moment. */
export interface TaskSign {
  id: string;
  created: string;
}

/** Returns the first of these tasks that is not this ledger's, and when the ledger's history began. */
export async function firstForeign({ ledger }: Workspace, tasks: readonly TaskSign[]) {
  for (let at = 0; ; at += ASKED_AT_ONCE) {
    const some = tasks.slice(at, at + ASKED_AT_ONCE).map(({ id, created }) => ({ id, created }));
    const { foreign, began } = await ledger.call("recognise_tasks", { tasks: some });
    if (foreign !== null || at + some.length === tasks.length) return { foreign, began };
  }
}

/** The first task and the last are enough, since a ledger that has parted from this one differs in its newer tasks. */
interface Signs {
  tasks: TaskSign[];
  began?: string | undefined;
}

async function signsOfJsonl(file: string): Promise<Signs> {
  const signs: Signs = { tasks: [] };
  let isWhole: boolean | undefined;
  for await (const lines of linesIn(file))
    for (const line of lines) {
      isWhole ??= JSON.parse(line).scope === "whole";
      if (isRowOf("tasks", line)) {
        const { id, created_at } = JSON.parse(line).row;
        signs.tasks.splice(1, 1, { id: taskRef(id), created: isoTime(created_at) });
      } else if (isRowOf("events", line))
        return { ...signs, began: isWhole ? isoTime(JSON.parse(line).row.at) : undefined };
    }
  return signs;
}

async function signsOfCsv(file: string): Promise<Signs> {
  const tasks: TaskSign[] = [];
  for await (const { id, created } of createReadStream(file).pipe(parse({ bom: true, columns: true })))
    tasks.splice(1, 1, { id, created });
  return { tasks };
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
  const { foreign, began } = await firstForeign(workspace, signs.tasks);
  if (foreign !== null || (signs.began ?? began) !== began) throw refuse("is the export of another ledger");
}

export const isTaskSign = ({ id, created }: TaskSign): boolean =>
  /^T-[1-9]\d{0,8}$/.test(id) && /^[\d+-]{10,13}T[\d:.]{12}Z$/.test(created);

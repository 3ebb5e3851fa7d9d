// Erases a file's lines from the diffs that handoffs brought: in the ledger, in the clone's own, and in backups.

import { existsSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import { isRowOf } from "../../core/export/export-format.ts";
import { fileEraser, TABLES_WITH_LINES } from "../../core/export/file-erasure.ts";
import type { LedgerClient } from "../../ledger/ledger.ts";
import { isDatabase } from "../content-upkeep/backups.ts";
import { linesIn } from "../content-upkeep/export-lines.ts";
import { rewriteExport } from "../transfer/export-content.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { BEFORE_UPGRADE } from "./backup-notices.ts";

export interface FileErasure {
  paths: string[];
  dry_run: boolean;
}

/** It looks first, since an erasure rewrites a SQLite file whole. */
async function eraseFrom(ledger: LedgerClient, { paths, dry_run }: FileErasure) {
  const found = await ledger.call("erase_file_lines", { paths, dry_run: true });
  return dry_run || !found.rows.diffs ? found : ledger.call("erase_file_lines", { paths, dry_run });
}

/** A ledger that refuses does not keep the file from being erased on this machine. */
export async function eraseFromLedgers(workspace: Workspace, erasure: FileErasure) {
  const [rows, notices]: [Record<string, number>, Notice[]] = [{}, []];
  const file = workspace.checkout?.ledgerFile;
  const ledgers = [async () => workspace.ledger];
  if (workspace.isRemote && file && existsSync(file)) ledgers.push(() => workspace.ledgerAt({ file }));
  for (const open of ledgers)
    try {
      const erased = await eraseFrom(await open(), erasure);
      for (const [table, count] of Object.entries(erased.rows)) rows[table] = (rows[table] ?? 0) + count;
      notices.push(...erased.notices);
    } catch (error) {
      if (!(error instanceof VouchError)) throw error;
      notices.push({ code: "NOT_SCRUBBED", message: `The ledger's diffs may still hold its lines. ${error.message}` });
    }
  return { rows, notices };
}

/** Returns whether the backup's rows held any of its lines. */
export async function eraseFromBackupRows(workspace: Workspace, file: string, erasure: FileErasure): Promise<boolean> {
  if (!isDatabase(file)) return eraseFromExport(file, erasure);
  // Format 1 has no diffs.
  if (BEFORE_UPGRADE.test(basename(file))) return false;
  try {
    const { rows, notices } = await workspace.withCopy(file, undefined, (copy) => eraseFrom(copy, erasure));
    const left = notices.find(({ code }) => code === "NOT_SCRUBBED");
    if (left) throw new VouchError("not_allowed", left.message, "Delete that backup.");
    return rows.diffs !== undefined;
  } finally {
    // A copy of an earlier format has been upgraded, and so backed up beside itself.
    rmSync(join(dirname(file), "backups"), { recursive: true, force: true });
  }
}

async function eraseFromExport(file: string, { paths, dry_run }: FileErasure): Promise<boolean> {
  const erase = fileEraser(paths);
  function rewritten(line: string) {
    const table = TABLES_WITH_LINES.find((table) => isRowOf(table, line));
    const row = table && JSON.parse(line).row;
    const changes = table ? erase(table, row) : {};
    return table && Object.keys(changes).length > 0 ? { table, rows: [{ ...row, ...changes }] } : undefined;
  }
  for await (const lines of linesIn(file)) {
    if (!lines.some(rewritten)) continue;
    if (!dry_run) await rewriteExport(file, rewritten);
    return true;
  }
  return false;
}

import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import type { Reply } from "../../core/operation/operation.ts";
import { fillAtomically } from "../../system/files/atomic-write.ts";
import { carryContent, keptHere } from "../content-upkeep/carry.ts";
import { backupsFolder } from "../repository/repository.ts";
import { hasLedger, type Workspace } from "../workspace/workspace.ts";
import { fillFile, resolveDestination } from "./destination.ts";
import { streamRows } from "./export.ts";

export interface Backup {
  output: string;
  /** A ledger that is not a local file is backed up as a complete export. */
  format: "sqlite" | "jsonl";
  bytes: number;
}

/** An existing file is never overwritten, since it may be the last good backup. */
export async function backUpLedger(workspace: Workspace, given: string | undefined): Promise<Reply<Backup>> {
  const { copyLedger } = workspace;
  if (!hasLedger(workspace)) throw new VouchError("no_ledger", "There is no ledger here yet.", "Make one: vouch init");
  // Content that the ledger's file still carries from an earlier backup moves into the store at the first call.
  if (copyLedger) await workspace.ledger.call("recognise_tasks", { tasks: [] });
  const file = resolveDestination(workspace, given ?? datedFile(workspace, copyLedger ? "db" : "jsonl"), "file");
  if (existsSync(file)) throw new VouchError("conflict", `${file} exists already.`, "Remove it, or name another file.");
  const { notices } = copyLedger
    ? await fillAtomically(file, (temporary) => copyLedger(temporary).then(() => addContent(workspace, temporary)))
    : await fillFile(file, (write) => streamRows(workspace, write, { whole: true }));
  return { output: file, format: copyLedger ? "sqlite" : "jsonl", bytes: statSync(file).size, notices };
}

async function addContent(workspace: Workspace, copy: string): Promise<Reply<object>> {
  const commits = await keptHere(workspace);
  return { notices: await workspace.withCarried(copy, (table) => carryContent(workspace, commits, table.put)) };
}

function datedFile({ checkout, cwd }: Workspace, extension: string): string {
  const name = `ledger-${new Date().toISOString().replace(/[-:.]/g, "")}.${extension}`;
  return checkout ? join(backupsFolder(checkout), name) : join(cwd, name);
}

import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import type { Reply } from "../../core/operation/operation.ts";
import { hasLedger, type Workspace } from "../workspace/workspace.ts";
import { destinationOf, fillFile } from "./destination.ts";
import { writeRows } from "./export.ts";

export interface Backup {
  output: string;
  /** A ledger that is no file here is backed up as a whole export. */
  format: "sqlite" | "jsonl";
  bytes: number;
}

/** `given` is never overwritten, since it may be the last good backup. */
export async function backUpLedger(workspace: Workspace, given: string | undefined): Promise<Reply<Backup>> {
  const { copyLedger } = workspace;
  if (!hasLedger(workspace)) throw new VouchError("no_ledger", "There is no ledger here yet.", "Make one: vouch init");
  const file = destinationOf(workspace, given ?? datedFile(workspace, copyLedger ? "db" : "jsonl"), "file");
  if (existsSync(file)) throw new VouchError("conflict", `${file} exists already.`, "Remove it, or name another file.");
  const { notices } = copyLedger
    ? await copyLedger(file).then(() => ({ notices: [] }))
    : await fillFile(file, (write) => writeRows(workspace, write, { whole: true }));
  return { output: file, format: copyLedger ? "sqlite" : "jsonl", bytes: statSync(file).size, notices };
}

function datedFile({ checkout, cwd }: Workspace, extension: string): string {
  const name = `ledger-${new Date().toISOString().replace(/[-:.]/g, "")}.${extension}`;
  return checkout ? join(dirname(checkout.ledgerFile), "backups", name) : join(cwd, name);
}

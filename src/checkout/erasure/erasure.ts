// Carries an erasure from the ledger to the copies that Vouch keeps on this machine.

import { readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import type { InputOf, Reply } from "../../core/operation/operation.ts";
import type { Erasure } from "../../ledger/erasure/erase.ts";
import type { LedgerOperations } from "../../ledger/operations.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { forgetTestNames } from "../change/known-tests.ts";
import { backupsFolder } from "../repository/repository.ts";
import { forgetCalls } from "../sessions/call-records.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { backupNotices } from "./backup-notices.ts";

type Request = InputOf<LedgerOperations["erase"]>;

export async function eraseEverywhere(workspace: Workspace, request: Request): Promise<Reply<Erasure>> {
  const { ledger, checkout } = workspace;
  const file = /^file:(.*)/s.exec(request.id ?? "")?.[1];
  if (file !== undefined && request.actor === undefined)
    return (await import("./erase-file.ts")).eraseFile(workspace, file, request.dry_run === true);
  const erasure = await ledger.call("erase", request);
  if (!checkout) return erasure;
  if (erasure.of === "run" && !erasure.dry_run) {
    forgetCalls(checkout, erasure.erased);
    if (checkout.repository) forgetTestNames(checkout.repository);
  }
  const notices = await eraseFromBackups(workspace, backupsFolder(checkout), request, erasure);
  return { ...erasure, notices: [...erasure.notices, ...notices] };
}

/** The copy that is made before an upgrade. To open it would upgrade it, and then it would serve no purpose. */
const BEFORE_UPGRADE = /^format-\d+\.db$/;

async function eraseFromBackups(workspace: Workspace, folder: string, request: Request, erasure: Erasure) {
  const { dry_run, written_at } = erasure;
  const since = written_at === null ? 0 : Date.parse(written_at);
  const names = unlessDiskFails(() => readdirSync(folder)) ?? [];
  const mayHoldIt = names.filter((name) => statSync(join(folder, name)).mtimeMs >= since);
  const [reached, missed]: [string[], string[]] = [[], []];
  for (const name of mayHoldIt) {
    const file = join(folder, name);
    if (BEFORE_UPGRADE.test(name)) {
      if (!dry_run) rmSync(file);
      reached.push(`${name} (deleted)`);
    } else {
      const isClean = name.endsWith(".db") && (dry_run || (await eraseFromCopy(workspace, file, request, erasure)));
      (isClean ? reached : missed).push(name);
    }
  }
  return backupNotices(folder, { reached, missed }, dry_run);
}

/** Returns whether the copy is now free of it. */
async function eraseFromCopy(workspace: Workspace, file: string, request: Request, erasure: Erasure) {
  try {
    return await workspace.withCopy(file, async (copy) => {
      // After a return to an earlier backup, a later one may have something else under the same id.
      const { written_at } = await copy.call("erase", { ...request, dry_run: true });
      if (written_at !== erasure.written_at) return true;
      return (await copy.call("erase", request)).notices.every(({ code }) => code !== "NOT_SCRUBBED");
    });
  } catch (error) {
    if (error instanceof VouchError) return error.code === "not_found";
    throw error;
  } finally {
    // A copy of an earlier format has been upgraded, and so backed up beside itself.
    rmSync(join(dirname(file), "backups"), { recursive: true, force: true });
  }
}

// Carries an erasure from the ledger to the copies that Vouch keeps on this machine.

import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import type { InputOf, Reply } from "../../core/operation/operation.ts";
import type { Erasure } from "../../ledger/erasure/erase.ts";
import type { LedgerOperations } from "../../ledger/operations.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { forgetTestNames } from "../change/known-tests.ts";
import { backupsFolder } from "../repository/repository.ts";
import { forgetCalls } from "../sessions/call-records.ts";
import { forgetReplies } from "../sync/replies-file.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { BEFORE_UPGRADE, backupNotices } from "./backup-notices.ts";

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
  if (checkout.repository && !erasure.dry_run) forgetReplies(checkout.repository.folder);
  const own = workspace.isRemote
    ? await eraseFromOwnLedger(workspace, checkout.ledgerFile, erasure)
    : { notices: [], held: { request, ledger: (await ledger.call("identify", {})).ledger } };
  const notices = await eraseFromBackups(workspace, backupsFolder(checkout), own.held, erasure);
  return { ...erasure, notices: [...erasure.notices, ...own.notices, ...notices] };
}

/** The ledger whose copies the SQLite backups are, and the erasure in its ids. Undefined if it never held the thing. */
type Held = { ledger: string; request: Request } | undefined;

/** A connected clone keeps its own ledger, with all that was brought from it. */
async function eraseFromOwnLedger(
  workspace: Workspace,
  file: string,
  erasure: Reply<Erasure>,
): Promise<Reply<{ held: Held }>> {
  const { erased, of, written_at, dry_run } = erasure;
  const mayHoldIt = (why: string): Notice => ({ code: "NOT_SCRUBBED", message: `${file} may still hold it. ${why}` });
  let held: Held;
  if (!existsSync(file)) return { held, notices: [] };
  try {
    const own = await workspace.ledgerAt({ file });
    const { ledger } = await own.call("identify", {}, { rehearse: true });
    const { grants } = await workspace.ledger.call("plan_bringing", { ledger });
    const since = (await own.call("outline_ledger", grants)).entries[0]?.at;
    const { earlier } = await workspace.ledger.call("plan_bringing", { ledger, since });
    if (of === "actor" && earlier.length > 0)
      return { held, notices: [mayHoldIt("Delete that file and its backups once you no longer need them.")] };
    const id = earlier.find(({ ref }) => ref === erased)?.old_ref;
    const found = id && (await own.call("erase", { id, dry_run: true }));
    if (!found || found.written_at !== written_at) return { held, notices: [] };
    held = { ledger, request: { id, dry_run } };
    const { notices } = await own.call("erase", held.request);
    const message = `It ${dry_run ? "would also be" : "is also"} erased from this clone's own ledger, where it is ${id}.`;
    const isNews = ({ message }: Notice) => !erasure.notices.some((told) => told.message === message);
    return { held, notices: [{ code: "LOCAL_LEDGER", message }, ...notices.filter(isNews)] };
  } catch (error) {
    if (!(error instanceof VouchError)) throw error;
    return { held, notices: error.code === "not_found" ? [] : [mayHoldIt(error.message)] };
  }
}

async function eraseFromBackups(workspace: Workspace, folder: string, held: Held, erasure: Erasure) {
  const { dry_run, written_at } = erasure;
  const since = written_at === null ? 0 : Date.parse(written_at);
  const names = unlessDiskFails(() => readdirSync(folder)) ?? [];
  const mayHoldIt = names.filter((name) => statSync(join(folder, name)).mtimeMs >= since);
  const [reached, missed]: [string[], string[]] = [[], []];
  for (const name of mayHoldIt) {
    const file = join(folder, name);
    if (!name.endsWith(".db")) missed.push(name);
    else if (!held) continue;
    else if (BEFORE_UPGRADE.test(name)) {
      if (!dry_run) rmSync(file);
      reached.push(`${name} (deleted)`);
    } else {
      const isClean = dry_run || (await eraseFromCopy(workspace, file, held, erasure));
      (isClean ? reached : missed).push(name);
    }
  }
  return backupNotices(folder, { reached, missed }, dry_run);
}

/** Returns whether the copy is now free of it. */
async function eraseFromCopy(
  workspace: Workspace,
  file: string,
  { ledger, request }: NonNullable<Held>,
  erasure: Erasure,
) {
  try {
    return await workspace.withCopy(file, ledger, async (copy) => {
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

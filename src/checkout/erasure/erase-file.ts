// Erases every kept version of a file, from the store, from the ledger's diffs and from the backups that carry it.

import { existsSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import type { CarriedObject } from "../../core/export/carried-content.ts";
import { isUnder } from "../../core/export/file-erasure.ts";
import type { Reply } from "../../core/operation/operation.ts";
import type { Erasure } from "../../ledger/erasure/erase.ts";
import { pathWithin } from "../../system/files/files.ts";
import { quoted, someOf, unique } from "../../util/text/text.ts";
import { ERASED, ERASED_ID } from "../content/stand-ins.ts";
import { SET_ASIDE, StoreFolder } from "../content/store-folder.ts";
import { backupsOf, type CarriedObjects, contentOfExport, isDatabase } from "../content-upkeep/backups.ts";
import { mend, tidyContent } from "../content-upkeep/tidy.ts";
import { commitsIn, inventoryOf, type Source, storeAsSource, walk } from "../content-upkeep/walk.ts";
import { backupsFolder, gitCheckout, type Repository, requireRepository } from "../repository/repository.ts";
import { blobId } from "../snapshot/blob.ts";
import { replaceInExport } from "../transfer/export-content.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { backupNotices } from "./backup-notices.ts";
import { eraseFromBackupRows, eraseFromLedgers } from "./file-in-ledgers.ts";

const EMPTY_FILE = blobId(Buffer.alloc(0));

/** The ids of the files at this path or under it, each with all the paths that have it. */
async function versionsOf(path: string, commits: Iterable<string>, source: Source): Promise<[string, string[]][]> {
  return [...(await walk(commits, source))].flatMap(([id, { type, paths }]) =>
    type === "blob" && id !== EMPTY_FILE && [...paths].some((one) => isUnder(path, one)) ? [[id, [...paths]]] : [],
  );
}

/** What a person who erases a path would not expect. */
function surprises({ root, folder }: Repository, path: string, paths: string[], isDry: boolean): Notice[] {
  const others = unique(paths.filter((other) => !isUnder(path, other)));
  const setAside = readdirSync(folder).filter((name) => name.startsWith(SET_ASIDE));
  const notices = backupNotices(folder, { reached: [], missed: setAside }, isDry);
  if (existsSync(join(root, path))) {
    const message = `The checkout still has ${path}. Once it changes, all of it is kept again, so delete or ignore it.`;
    notices.push({ code: "STILL_IN_CHECKOUT", message });
  }
  if (others.length > 0) {
    const message = `The same content ${isDry ? "would go" : "is gone"} from these paths too: ${someOf(others)}.`;
    notices.push({ code: "SAME_CONTENT", message });
  }
  return notices;
}

export async function eraseFile(workspace: Workspace, given: string, dry_run: boolean): Promise<Reply<Erasure>> {
  const repository = requireRepository(workspace.checkout);
  const { kind, notices } = await workspace.ledger.call("whoami", {});
  if (kind !== "person") throw new VouchError("not_allowed", "Only a person may erase.", "Ask yours to run it.");
  const path = pathWithin(repository.root, resolve(repository.root, given));
  const folder = new StoreFolder(repository, workspace.env);
  const hint = "Give its path from the top of the repository, as `vouch diff` shows it.";
  if (!path) throw new VouchError("invalid_input", `${quoted(given)} is no file of this repository.`, hint);

  folder.create();
  await mend(folder);
  const versions = new Map(await versionsOf(path, commitsIn(await inventoryOf(folder)), storeAsSource(folder)));
  const backups = backupsFolder(gitCheckout(repository));
  const [reached, missed]: [string[], string[]] = [[], []];
  const inDiffs = () => ({
    paths: unique([path, ...[...versions.values()].flat().filter((other) => !isUnder(path, other))]),
    dry_run,
  });
  for (const file of backupsOf(repository))
    try {
      const held = await eraseFromBackup(workspace, file, path, versions, dry_run);
      if ((await eraseFromBackupRows(workspace, file, inDiffs())) || held > 0) reached.push(basename(file));
    } catch (error) {
      if (!(error instanceof VouchError)) throw error;
      missed.push(basename(file));
    }
  const inLedgers = await eraseFromLedgers(workspace, inDiffs());
  if (versions.size === 0 && !inLedgers.rows.diffs) {
    const left = inLedgers.notices.find(({ code }) => code === "NOT_SCRUBBED");
    throw new VouchError("not_found", `No version of ${quoted(path)} is kept.`, left?.message ?? hint);
  }

  const standIns = folder.standIns();
  const count = [...versions.keys()].filter((id) => standIns.get(id) !== ERASED_ID).length;
  if (!dry_run) {
    await folder.locked(async () => {
      for (const id of versions.keys()) folder.putStandIn(id, ERASED);
    });
    await tidyContent(workspace);
  }
  return {
    erased: `file:${path}`,
    of: "file",
    written_at: null,
    dry_run,
    rows: { ...(count > 0 && { versions: count }), ...inLedgers.rows },
    notices: [
      ...notices,
      ...inLedgers.notices,
      ...backupNotices(backups, { reached, missed }, dry_run),
      ...surprises(repository, path, [...versions.values()].flat(), dry_run),
    ],
  };
}

/** Returns how many versions the backup held. It may hold some that the store lacks, and adds those to `versions`. */
async function eraseFromBackup(
  workspace: Workspace,
  file: string,
  path: string,
  versions: Map<string, string[]>,
  isDry: boolean,
) {
  async function heldAmong(objects: CarriedObjects): Promise<CarriedObject[]> {
    const [structure, commits, files] = [new Map<string, Buffer>(), [] as string[], [] as string[]];
    for await (const { type, id, bytes } of objects) {
      if (type === "commit") commits.push(id);
      if (type === "commit" || type === "tree") structure.set(id, bytes);
      else if (!bytes.equals(ERASED)) files.push(id);
    }
    const source: Source = (ids) => ids.flatMap((id) => (structure.has(id) ? [[id, structure.get(id) as Buffer]] : []));
    for (const [id, paths] of await versionsOf(path, commits, source)) if (!versions.has(id)) versions.set(id, paths);
    return files.filter((id) => versions.has(id)).map((id) => ({ type: "stand-in", id, bytes: ERASED }));
  }

  if (isDatabase(file))
    return workspace.withCarried(file, async (table) => {
      const held = await heldAmong(table.objects());
      if (!isDry) for (const erased of held) table.put(erased);
      return held.length;
    });
  const held = await heldAmong(contentOfExport(file));
  if (!isDry && held.length > 0) await replaceInExport(file, held);
  return held.length;
}

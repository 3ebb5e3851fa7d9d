// Erases every kept version of a file, from the store and from the backups that carry it.

import { readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import type { CarriedObject } from "../../core/export/carried-content.ts";
import type { Reply } from "../../core/operation/operation.ts";
import type { Erasure } from "../../ledger/erasure/erase.ts";
import { pathWithin, unlessDiskFails } from "../../system/files/files.ts";
import { quoted } from "../../util/text/text.ts";
import { ERASED, ERASED_ID } from "../content/stand-ins.ts";
import { StoreFolder } from "../content/store-folder.ts";
import { mend, tidyContent } from "../content-upkeep/tidy.ts";
import { commitsIn, inventoryOf, type Source, storeAsSource, walk } from "../content-upkeep/walk.ts";
import { backupsFolder, gitCheckout, requireRepository } from "../repository/repository.ts";
import { blobId } from "../snapshot/blob.ts";
import { isDatabase } from "../transfer/destination.ts";
import { contentOfExport, replaceInExport } from "../transfer/export-content.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { backupNotices } from "./backup-notices.ts";

const EMPTY_FILE = blobId(Buffer.alloc(0));

/** The ids of the files at this path, or under it. */
async function versionsOf(path: string, commits: Iterable<string>, source: Source): Promise<string[]> {
  const isAtPath = (other: string) => `${other}/`.startsWith(`${path}/`);
  return [...(await walk(commits, source))].flatMap(([id, { type, paths }]) =>
    type === "blob" && id !== EMPTY_FILE && [...paths].some(isAtPath) ? id : [],
  );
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
  const versions = new Set(await versionsOf(path, commitsIn(await inventoryOf(folder)), storeAsSource(folder)));
  const backups = backupsFolder(gitCheckout(repository));
  const [reached, missed]: [string[], string[]] = [[], []];
  for (const file of (unlessDiskFails(() => readdirSync(backups)) ?? []).map((name) => join(backups, name))) {
    const held = await eraseFromBackup(workspace, file, path, versions, dry_run).catch((error: unknown) =>
      error instanceof VouchError ? null : Promise.reject(error),
    );
    if (held !== 0) (held === null ? missed : reached).push(basename(file));
  }
  if (versions.size === 0) throw new VouchError("not_found", `No version of ${quoted(path)} is kept.`, hint);

  const standIns = folder.standIns();
  const count = [...versions].filter((id) => standIns.get(id) !== ERASED_ID).length;
  if (!dry_run) {
    await folder.locked(async () => {
      for (const id of versions) folder.putStandIn(id, ERASED);
    });
    await tidyContent(workspace);
  }
  return {
    erased: `file:${path}`,
    of: "file",
    written_at: null,
    dry_run,
    rows: count > 0 ? { versions: count } : {},
    notices: [...notices, ...backupNotices(backups, { reached, missed }, dry_run)],
  };
}

/** Returns how many versions the backup held. It may hold some that the store lacks, and adds those to `versions`. */
async function eraseFromBackup(
  workspace: Workspace,
  file: string,
  path: string,
  versions: Set<string>,
  isDry: boolean,
) {
  async function heldAmong(objects: Iterable<CarriedObject> | AsyncIterable<CarriedObject>): Promise<CarriedObject[]> {
    const [structure, commits, files] = [new Map<string, Buffer>(), [] as string[], [] as string[]];
    for await (const { type, id, bytes } of objects) {
      if (type === "commit") commits.push(id);
      if (type === "commit" || type === "tree") structure.set(id, bytes);
      else if (!bytes.equals(ERASED)) files.push(id);
    }
    const source: Source = (ids) => ids.flatMap((id) => (structure.has(id) ? [[id, structure.get(id) as Buffer]] : []));
    for (const id of await versionsOf(path, commits, source)) versions.add(id);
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

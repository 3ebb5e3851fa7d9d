// Takes kept content out of the store for an export or a backup, and puts it into another.

import { existsSync } from "node:fs";
import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import type { CarriedObject } from "../../core/export/carried-content.ts";
import { tryGit } from "../../system/git/git.ts";
import { compareText } from "../../util/text/text.ts";
import { Branches } from "../base/integration.ts";
import { KeptBlobs } from "../content/kept-file.ts";
import { ERASED_ID, LOST_ID, maskedCopy } from "../content/stand-ins.ts";
import { StoreFolder } from "../content/store-folder.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { addCarried, type CarriedObjects } from "./backups.ts";
import { inPassing, mend, namedByLedger, tidyInPassing } from "./tidy.ts";
import { commitsIn, inventoryOf, pathOfAny, storeAsSource, walk } from "./walk.ts";

/** Undefined if nothing has been kept here. */
function storeOf({ checkout, env }: Workspace): StoreFolder | undefined {
  const folder = checkout?.repository ? new StoreFolder(checkout.repository, env) : undefined;
  return folder && existsSync(folder.path) ? folder : undefined;
}

/** Damage to kept content must not keep anybody from saving the ledger. */
function despiteDamage<T>(folder: StoreFolder, read: () => Promise<T>): Promise<T> {
  return read().catch((error: unknown) =>
    error instanceof VouchError ? mend(folder).then(read) : Promise.reject(error),
  );
}

/** The commits in this clone's store that the ledger names. */
export async function keptHere(workspace: Workspace): Promise<Set<string>> {
  const folder = storeOf(workspace);
  const commits = folder ? commitsIn(await despiteDamage(folder, () => inventoryOf(folder))) : [];
  return new Set(await namedByLedger(workspace, commits));
}

/** Removes the ids that the integration branch has on a remote. Any other branch may be deleted there. */
async function withoutPushed(ids: Set<string>, { call }: StoreFolder): Promise<Set<string>> {
  const branches = await Branches.of(call);
  const tips = branches.named(branches.integration ?? "").flatMap(({ remote, commit }) => (remote ? commit : []));
  const args = ["rev-list", "--objects", "--no-object-names", "--missing=allow-any", ...tips];
  const pushed = (tips.length > 0 && (await tryGit(args, call))) || Buffer.alloc(0);
  for (let at = 0, end = pushed.indexOf("\n"); end !== -1; at = end + 1, end = pushed.indexOf("\n", at))
    ids.delete(pushed.toString("latin1", at, end));
  return ids;
}

/**
 * Gives `take` the objects of these commits in the order of their ids, with no credentials and with every secret masked.
 * Returns a notice if some content is not on this machine.
 */
export async function carryContent(
  workspace: Workspace,
  commits: ReadonlySet<string>,
  take: (object: CarriedObject) => unknown,
): Promise<Notice[]> {
  const folder = storeOf(workspace);
  const absent = folder && commits.size > 0 ? await carryFrom(workspace, folder, commits, take) : commits.size;
  if (absent === 0) return [];
  const message = `Starts and handoffs whose content is left out, since this clone does not have it: ${absent}.`;
  return [{ code: "CONTENT_LEFT_OUT", message }];
}

async function carryFrom(
  workspace: Workspace,
  folder: StoreFolder,
  commits: ReadonlySet<string>,
  take: (object: CarriedObject) => unknown,
): Promise<number> {
  const stored = storeAsSource(folder);
  const [reached, absent] = await despiteDamage(folder, () =>
    Promise.all([walk(commits, stored), folder.lacking([...commits])]),
  );
  const sorted = [...reached].filter(([, { isCredential }]) => !isCredential).sort(([a], [b]) => compareText(a, b));
  const idsOf = (isBlob: boolean) => sorted.flatMap(([id, { type }]) => ((type === "blob") === isBlob ? id : []));
  for await (const [id, bytes] of stored(idsOf(false)))
    await take({ type: commits.has(id) ? "commit" : "tree", id, bytes });

  const [blobs, standIns, secrets] = [new KeptBlobs(folder), folder.standIns(), await workspace.secrets()];
  const unpushed = await withoutPushed(new Set(idsOf(true)), folder);
  const keptAs = (id: string) => (standIns.get(id) === LOST_ID ? id : (standIns.get(id) ?? id));
  for (const id of unpushed) blobs.expect(keptAs(id));
  for (const [id, object] of sorted.filter(([id]) => unpushed.has(id))) {
    if (workspace.signal?.aborted) throw new VouchError("interrupted", "It was interrupted.", "Run it again.");
    const { state, bytes } = await blobs.find(keptAs(id), pathOfAny(object));
    if (state !== "exact") continue;
    const masked = maskedCopy({ id, path: pathOfAny(object) }, bytes, secrets);
    await take({ type: masked || keptAs(id) !== id ? "stand-in" : "blob", id, bytes: masked ?? bytes });
  }
  return absent.size;
}

/** Adds carried objects to this clone's store. */
export async function receiveContent(
  workspace: Workspace,
  folder: StoreFolder,
  objects: CarriedObjects,
): Promise<void> {
  folder.create();
  await mend(folder);
  await folder.locked(async () => {
    for (const commit of await addCarried(folder, objects)) folder.setRef(folder.ownRefs + commit, commit);
  });
  await tidyInPassing(workspace, folder);
  // The rows that came with this content may hold lines of what has been erased here since.
  const versions = [...folder.standIns()].flatMap(([id, standIn]) => (standIn === ERASED_ID ? id : []));
  if (versions.length > 0) await workspace.ledger.call("erase_file_lines", { paths: [], versions, dry_run: false });
}

/** Moves the content of a backup that has been put in the ledger's place into the store. After a failure, the next call tries. */
export async function unpackBackup(workspace: Workspace, ledgerFile: string): Promise<void> {
  const repository = workspace.checkout?.repository;
  if (!repository) return;
  await inPassing(() =>
    workspace.withCarried(ledgerFile, async (table) => {
      await receiveContent(workspace, new StoreFolder(repository, workspace.env), table.objects());
      table.drop();
    }),
  );
}

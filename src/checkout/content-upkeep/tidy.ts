// Rewrites the store as one pack of what is still wanted. Writers wait only while the old files are removed.

import { existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { systemCode, VouchError } from "../../core/errors/errors.ts";
import { ASKED_AT_ONCE } from "../../core/export/carried-content.ts";
import { DAY, HOUR } from "../../core/input/duration.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { Reply } from "../../core/operation/operation.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { tryLock, waitForLock } from "../../system/process/lock.ts";
import { GitObjects } from "../content/git-files.ts";
import { KeptBlobs } from "../content/kept-file.ts";
import { ERASED, ERASED_ID, LOST, LOST_ID, maskedCopy } from "../content/stand-ins.ts";
import { damagedAmong, isRepository, salvage } from "../content/store-damage.ts";
import { STAND_INS, StoreFolder } from "../content/store-folder.ts";
import { requireRepository } from "../repository/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { addCarried, backupsOf, type CarriedObjects, contentOfExport, isDatabase } from "./backups.ts";
import { handedOffHere, namesOfLost } from "./losses.ts";
import { commitsIn, inventoryOf, pathOfAny, type Reached, type Source, storeAsSource, walk } from "./walk.ts";

export interface Tidied {
  /** How many states of a checkout are kept, and how many were dropped since nothing refers to them. */
  snapshots: number;
  pruned: number;
  /** How many damaged files were replaced. */
  mended: number;
  /** What could not be recovered: a version of a path, or the whole start or handoff of a task. */
  lost: string[];
  bytes: number;
}

/** For so long, content is kept although the ledger does not name it: it may be about to, or a scratch copy may use it. */
const GRACE = DAY;

const tidyLock = (folder: StoreFolder) => `${folder.path}-tidy.lock`;

export async function tidyContent(workspace: Workspace): Promise<Reply<Tidied>> {
  const folder = new StoreFolder(requireRepository(workspace.checkout), workspace.env);
  const isUnused = !existsSync(folder.path) && folder.obstacles().length === 0;
  if (isUnused && (await handedOffHere(workspace, folder)).length === 0)
    return { snapshots: 0, pruned: 0, mended: 0, lost: [], bytes: 0, notices: [] };
  const release = await waitForLock(tidyLock(folder), HOUR);
  return { ...(await tidy(workspace, folder, true).finally(release)), notices: [] };
}

/** Does upkeep whose failure must not fail the command that led to it. `vouch doctor` finds what is left. */
export async function inPassing(upkeep: () => Promise<unknown>): Promise<void> {
  try {
    await upkeep();
  } catch (error) {
    if (!(error instanceof VouchError) && !systemCode(error).startsWith("E")) throw error;
  }
}

export function tidyInPassing(workspace: Workspace, folder: StoreFolder): Promise<void> {
  return inPassing(async () => {
    const { release } = tryLock(tidyLock(folder), HOUR);
    if (release) await tidy(workspace, folder, false).finally(release);
  });
}

export async function namedByLedger(
  { ledger }: Pick<Workspace, "ledger">,
  commits: readonly string[],
): Promise<string[]> {
  const named: string[] = [];
  for (let at = 0; at < commits.length; at += ASKED_AT_ONCE)
    named.push(...(await ledger.call("kept_commits", { commits: commits.slice(at, at + ASKED_AT_ONCE) })).commits);
  return named;
}

/** A connected clone keeps its own ledger, which may yet be brought or returned to. */
async function namedByOwnLedger({ isRemote, checkout, ledgerAt }: Workspace, commits: readonly string[]) {
  if (!isRemote || !checkout || !existsSync(checkout.ledgerFile)) return [];
  return namedByLedger({ ledger: await ledgerAt({ file: checkout.ledgerFile }) }, commits);
}

/** Returns how many files were damaged. */
export async function mend(folder: StoreFolder): Promise<number> {
  const isOpen = folder.obstacles().length === 0 && (await isRepository(folder));
  const files = await folder.locked(async () => {
    if (isOpen) folder.unpackRefs();
    else folder.writeLayout();
    return folder.filesIn("objects");
  });
  const damaged = await damagedAmong(folder, files);
  if (damaged.length > 0) await folder.locked(() => salvage(folder, damaged));
  return damaged.length + Number(!isOpen);
}

/** Only when it is asked for does it search a filtered store for secrets again, and give up what it cannot recover. */
async function tidy(workspace: Workspace, folder: StoreFolder, isAsked: boolean): Promise<Tidied> {
  const mended = await mend(folder);
  const expected = isAsked ? await expectedIn(workspace, folder) : [];
  let surveyed = await survey(workspace, folder, expected, isAsked);
  if (isAsked && surveyed.lost.size > 0 && (await takeFromBackups(workspace, folder)))
    surveyed = await survey(workspace, folder, expected, isAsked);
  const { commits, named, roots, reached, lost } = surveyed;
  if (isAsked) for (const id of lost.keys()) folder.putStandIn(id, LOST);

  const old = await folder.locked(async () => folder.filesIn("objects"));
  const packs = [await pack(folder, reached)];
  await folder.locked(async () => {
    const newer = heldByRefs(folder).filter((commit) => !roots.has(commit));
    if (newer.length > 0) {
      const more = new Map([...(await walk(newer, storeAsSource(folder)))].filter(([id]) => !isKept(reached.get(id))));
      packs.push(await pack(folder, more));
      for (const [id, object] of more) reached.set(id, object);
    }
    await settleRefs(folder, reached, named);
    for (const name of old.filter((name) => !packs.some((hash) => name.includes(`/pack-${hash}.`))))
      rmSync(join(folder.path, name), { force: true });
  });
  if (!existsSync(folder.filteredMark)) writeAtomically(folder.filteredMark, "");

  const snapshots = commits.filter((commit) => reached.has(commit)).length;
  const sizes = folder.filesIn("objects").map((name) => unlessDiskFails(() => statSync(join(folder.path, name)).size));
  return {
    snapshots,
    pruned: commits.length - snapshots,
    mended,
    lost: (await namesOfLost(workspace, folder, [...roots], lost)).slice(0, LIMITS.changedFilesNamed),
    bytes: sizes.reduce<number>((sum, size = 0) => sum + size, 0),
  };
}

/** The commits that the ledger needs from this store, though it may have lost them. */
async function expectedIn(workspace: Workspace, folder: StoreFolder): Promise<string[]> {
  const referred = [...folder.refs(folder.ownRefs).values()].filter(Boolean);
  return [...(await handedOffHere(workspace, folder)), ...(await namedByLedger(workspace, referred))];
}

/** Finds all that is still wanted, and brings back what the project has of that. */
async function survey(workspace: Workspace, folder: StoreFolder, expected: readonly string[], isAsked: boolean) {
  const commits = commitsIn(await inventoryOf(folder));
  const named = [...(await namedByLedger(workspace, commits)), ...(await namedByOwnLedger(workspace, commits))];
  const givenUp = [...folder.standIns()].flatMap(([id, standIn]) => (standIn === LOST_ID ? id : []));
  const roots = new Set([...named, ...expected, ...heldByRefs(folder), ...(await namedByLedger(workspace, givenUp))]);
  const reached = await walk(roots, recoveringSource(folder));
  const lost = await recoverAndFilter(workspace, folder, reached, isAsked || !existsSync(folder.filteredMark));
  return { commits, named, roots, reached, lost };
}

/** Returns whether there are any. What is not wanted of them is pruned with the rest. */
async function takeFromBackups({ withCarried }: Workspace, folder: StoreFolder): Promise<boolean> {
  const files = backupsOf(folder.repository);
  const add = (objects: CarriedObjects) => folder.locked(() => addCarried(folder, objects));
  for (const file of files)
    await inPassing(() =>
      isDatabase(file) ? withCarried(file, (table) => add(table.objects())) : add(contentOfExport(file)),
    );
  return files.length > 0;
}

const isKept = (object: Reached | undefined) => object !== undefined && !object.isCredential;

/** The commits that were kept lately, or for another ledger than the present one. */
function heldByRefs(folder: StoreFolder): string[] {
  const { ownRefs } = folder;
  const isRecent = (name: string) => Date.now() - statSync(join(folder.path, name)).mtimeMs < GRACE;
  return [...folder.refs()].flatMap(([name, id]) =>
    id !== "" && !name.startsWith(STAND_INS) && (!name.startsWith(ownRefs) || isRecent(name)) ? id : [],
  );
}

/** Copies the trees that the store lacks from the project's git, where that has them. */
function recoveringSource(folder: StoreFolder): Source {
  const [stored, project] = [storeAsSource(folder), new GitObjects(folder.call)];
  return async function* (ids) {
    const lacking = await folder.lacking(ids);
    for (const id of await project.atHand(lacking)) if (lacking.has(id)) folder.put("tree", await project.read(id));
    yield* stored(ids);
  };
}

/** Brings back the blobs that the store lacks, and masks the secrets that git does not have. Returns what stays lost. */
async function recoverAndFilter(
  workspace: Workspace,
  folder: StoreFolder,
  reached: ReadonlyMap<string, Reached>,
  searchesAll: boolean,
): Promise<Map<string, Reached>> {
  const [inventory, standIns] = [await inventoryOf(folder), folder.standIns()];
  const hasStandIn = (id: string) => standIns.get(id) !== LOST_ID && inventory.has(standIns.get(id) ?? "");
  const open = [...reached].filter(
    ([id, object]) =>
      isKept(object) && !hasStandIn(id) && (!inventory.has(id) || (searchesAll && object.type === "blob")),
  );
  const inProject = await new GitObjects(folder.call).atHand(
    open.flatMap(([id, { type }]) => (type === "blob" ? id : [])),
  );
  const toRead = open.filter(([id]) => !inventory.has(id) || !inProject.has(id));
  const [blobs, secrets, lost] = [new KeptBlobs(folder), await workspace.secrets(), new Map<string, Reached>()];
  for (const [id, { type }] of toRead) if (type === "blob") blobs.expect(id);
  for (const [id, object] of toRead) {
    const found = object.type === "blob" ? await blobs.find(id, pathOfAny(object)) : undefined;
    if (found?.state === "exact") {
      const copy = !inProject.has(id) && maskedCopy({ id, path: pathOfAny(object) }, found.bytes, secrets);
      if (copy) folder.putStandIn(id, copy);
      else if (!inventory.has(id)) folder.put("blob", found.bytes, { flush: false });
    } else if (found?.state === "erased") folder.putStandIn(id, ERASED);
    else if (!inventory.has(id)) lost.set(id, object);
  }
  return lost;
}

/** Packs those of these objects that are here and may be kept, with the stand-ins of the others. Returns the pack's hash. */
async function pack(folder: StoreFolder, reached: ReadonlyMap<string, Reached>): Promise<string> {
  const [inventory, standIns] = [await inventoryOf(folder), folder.standIns()];
  const wanted = new Map([ERASED_ID, LOST_ID].map((id) => [id, ""]));
  for (const [id, object] of reached) {
    const standIn = standIns.get(id) ?? LOST_ID;
    // Git pairs the versions of a file by the end of its name.
    if (isKept(object)) wanted.set(standIn === LOST_ID ? id : standIn, pathOfAny(object).replace(/\s/g, ""));
  }
  const input = [[...wanted].flatMap(([id, name]) => (inventory.has(id) ? `${id} ${name}\n` : [])).join("")];
  const args = ["pack-objects", "--quiet", "--delta-base-offset", join(folder.path, "objects", "pack", "pack")];
  return (await folder.git(args, { input })).toString().trimEnd();
}

/** Leaves a ref for each commit that stays and for each stand-in that is needed. That a blob was erased is never forgotten. */
async function settleRefs(folder: StoreFolder, reached: ReadonlyMap<string, Reached>, named: readonly string[]) {
  const [inventory, refs] = [await inventoryOf(folder), folder.refs()];
  for (const [name, id] of refs) {
    const real = name.startsWith(STAND_INS) ? name.slice(STAND_INS.length) : undefined;
    const isNeeded =
      real === undefined
        ? reached.has(id)
        : id === ERASED_ID || (isKept(reached.get(real)) && !(id === LOST_ID && inventory.has(real)));
    if (id === ERASED_ID && !inventory.has(id)) folder.put("blob", ERASED);
    else if (!isNeeded || !inventory.has(id)) rmSync(join(folder.path, name), { force: true });
  }
  const referred = new Set(refs.values());
  for (const commit of named) if (!referred.has(commit)) folder.setRef(folder.ownRefs + commit, commit);
}

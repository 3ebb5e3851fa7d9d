import { join } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { sha256 } from "../../util/hash/hash.ts";
import { type Repository, repositoryAt } from "../repository/repository.ts";
import { statFile } from "./blob.ts";
import { type BytePath, displayPath, utf8Bytes } from "./byte-paths.ts";
import { HashCache } from "./hash-cache.ts";
import { type Listing, listFiles, mergeSorted } from "./listing.ts";
import { isLinkToDependencies, outputMatcher } from "./output-paths.ts";
import { byPath, isLink, pathOf, type Snapshot, type SnapshotEntry, snapshotOf } from "./snapshot.ts";

export interface Scan {
  snapshot: Snapshot;
  /** The folders of the checkout that the snapshot leaves out, each with the reason. */
  skipped: string[];
}

/** Takes the snapshot of a worktree: its tracked and unignored files, and those of the repositories inside it. */
export async function scan(repository: Repository, outputs: readonly string[], env: Environment): Promise<Scan> {
  // Git lists the files on one core while the cache is checked on another.
  const cache = new HashCache(repository);
  const [top] = await Promise.all([listFiles(repository.root, "", env), cache.revalidate()]);
  const skipped: string[] = [];
  const links = new Set<BytePath>();
  let [count, isOnlyFiles, isSorted] = [0, true, true];

  function withoutOutputs(listing: Listing): BytePath[] {
    const isOutput = outputMatcher(outputs, listing, (folder) =>
      skipped.push(`${displayPath(folder)} (taken for a report)`),
    );
    return listing.untracked.filter((path) => !isOutput(path) && !isLinkToDependencies(repository.root, path));
  }

  async function gather(listing: Listing, untracked = withoutOutputs(listing)): Promise<void> {
    for (const path of mergeSorted(listing.tracked(), untracked)) {
      if (++count > LIMITS.snapshotFiles) throw tooManyFiles();
      const found = cache.lookUp(path);
      if (found === undefined || found === "folder") isOnlyFiles = false;
      else if (untracked.length > 0 && isLink(found)) links.add(path);
      if (found === "folder") await gatherNested(path.replace(/\/$/, ""), listing);
    }
  }

  async function gatherNested(path: BytePath, { untracked }: Listing): Promise<void> {
    // A program cannot be started in a folder whose path is not UTF-8, so git cannot list a repository there.
    const name = Buffer.from(path, "latin1").toString();
    if (utf8Bytes(name) !== path && statFile(repository.root, `${path}/.git`)) throw unnameable(path);
    const nested = repositoryAt(join(repository.root, name));
    if (nested?.commonDir === repository.commonDir) return;
    isSorted = false;
    if (nested) await gather(await listFiles(nested.root, `${path}/`, env));
    // Git lists the files of a folder that took a tracked file's place, but not those of an absent submodule.
    else if (!untracked.some((other) => other.startsWith(`${path}/`)))
      skipped.push(`${displayPath(path)} (a submodule that is not checked out)`);
  }

  const untracked = withoutOutputs(top);
  const key = sha256(JSON.stringify([sha256(top.printed), untracked]));
  const unchanged = cache.unchangedFor(key);
  if (unchanged) return { snapshot: unchanged, skipped };

  await gather(top, untracked);
  const found = cache.snapshot();
  const snapshot =
    isSorted && links.size === 0 ? found : snapshotOf(withoutFilesBehind(links, found.entries.toSorted(byPath)));
  cache.save(isOnlyFiles && snapshot.version === found.version ? key : undefined);
  return { snapshot, skipped };
}

/** Where an untracked link has replaced a tracked folder, the index still lists that folder's files. */
function withoutFilesBehind(links: ReadonlySet<BytePath>, entries: SnapshotEntry[]): SnapshotEntry[] {
  return entries.filter((entry) => {
    const path = pathOf(entry);
    for (let slash = path.indexOf("/"); slash !== -1; slash = path.indexOf("/", slash + 1)) {
      if (links.has(path.slice(0, slash))) return false;
    }
    return true;
  });
}

function tooManyFiles(): VouchError {
  const message = `The checkout has over ${LIMITS.snapshotFiles} files, which is the limit of a snapshot.`;
  return new VouchError("invalid_input", message, "Add generated files and dependencies to .gitignore.");
}

function unnameable(path: BytePath): VouchError {
  const message = `The repository in ${displayPath(path)} cannot be read, since its path is not UTF-8.`;
  return new VouchError("file_unreadable", message, "Rename it, or add it to .gitignore if it is not source.");
}

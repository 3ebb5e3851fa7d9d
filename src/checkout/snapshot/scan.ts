import { join } from "node:path";
import { VouchError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { type Environment, git } from "../git.ts";
import { type Repository, repositoryAt } from "../locate.ts";
import { unreadable } from "./blob.ts";
import { HashCache } from "./hash-cache.ts";
import { outputMatcher } from "./outputs.ts";
import { type BytePath, bytePath, displayPath } from "./paths.ts";
import { byPath, type Entry, isLink, pathOf, type Snapshot, snapshotOf } from "./snapshot.ts";

export interface Scan {
  snapshot: Snapshot;
  /** Folders that lie in the checkout and are not in the snapshot, each with why. */
  skipped: string[];
}

interface Listing {
  tracked: BytePath[];
  untracked: BytePath[];
}

/** Takes the snapshot of a worktree: its tracked and unignored files, and those of the repositories inside it. */
export async function scan(repository: Repository, outputs: readonly string[], env: Environment): Promise<Scan> {
  // Git lists the files on one core while the cache is checked on another.
  const cache = new HashCache(repository);
  const [top] = await Promise.all([listFiles(repository.root, "", env), cache.revalidate()]);
  const entries: Entry[] = [];
  const links = new Set<BytePath>();
  let isSorted = true;
  const skipped: string[] = [];

  async function gather(listing: Listing): Promise<void> {
    const isOutput = outputMatcher(outputs, listing, (folder) =>
      skipped.push(`${displayPath(folder)} (taken for a report)`),
    );
    const untracked = listing.untracked.filter((path) => !isOutput(path));
    const paths = untracked.length > 0 ? listing.tracked.concat(untracked).sort() : listing.tracked;
    if (entries.length + paths.length > LIMITS.snapshotFiles) throw tooManyFiles();
    for (const path of paths) {
      const found = cache.lookUp(path);
      if (found === "folder") await gatherNested(path.replace(/\/$/, ""), listing);
      else if (found) {
        entries.push(found);
        if (untracked.length > 0 && isLink(found)) links.add(path);
      }
    }
  }

  async function gatherNested(path: BytePath, { untracked }: Listing): Promise<void> {
    const nested = repositoryAt(join(repository.root, displayPath(path)));
    if (nested?.commonDir === repository.commonDir) return;
    isSorted = false;
    if (nested) await gather(await listFiles(nested.root, `${path}/`, env));
    // Git lists the files of a folder that took a tracked file's place, but not those of an absent submodule.
    else if (!untracked.some((other) => other.startsWith(`${path}/`)))
      skipped.push(`${displayPath(path)} (a submodule that is not checked out)`);
  }

  await gather(top);
  cache.save();
  if (!isSorted) entries.sort(byPath);
  const source = links.size > 0 ? withoutFilesBehind(links, entries) : entries;
  return { snapshot: snapshotOf(source, cache.manifestOf(source)), skipped };
}

async function listFiles(root: string, prefix: BytePath, env: Environment): Promise<Listing> {
  const onWarning = (warning: string) => {
    const folder = /could not open directory '(.*)': Permission denied/.exec(warning)?.[1];
    if (folder !== undefined) throw unreadable(prefix + bytePath(folder), "EACCES");
  };
  const output = await git(["ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"], {
    cwd: root,
    env,
    onWarning,
  });
  const listing: Listing = { tracked: [], untracked: [] };
  const text = output.toString("latin1");
  for (let start = 0, previous = ""; start < text.length; ) {
    const stop = text.indexOf("\0", start);
    const path = prefix + text.slice(start + 2, stop);
    // A file in a merge conflict is listed once for each side.
    if (path !== previous) (text[start] === "?" ? listing.untracked : listing.tracked).push(path);
    previous = path;
    start = stop + 1;
  }
  return listing;
}

/** Where an untracked link has replaced a tracked folder, the index still lists that folder's files. */
function withoutFilesBehind(links: ReadonlySet<BytePath>, entries: Entry[]): Entry[] {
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

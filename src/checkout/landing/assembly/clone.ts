import type { GitCall } from "../../../system/git/git.ts";
import { filesOfCommit } from "../../base/checked-out.ts";
import { Branches } from "../../base/integration.ts";
import type { FileTree } from "../../content/content.ts";
import { GitObjects } from "../../content/git-files.ts";
import type { Repository } from "../../repository/repository.ts";

/** The project's repository, with its branches as they were when a round began. */
export interface Clone {
  repository: Repository;
  call: GitCall;
  branches: Branches;
  /** Lists a commit that many candidates may have started from. It is null if the clone lacks it. */
  filesAt(commit: string): Promise<FileTree | null>;
}

/** A listing of a large repository takes megabytes. */
const LISTINGS_KEPT = 8;

export async function openClone(repository: Repository, call: GitCall): Promise<Clone> {
  const listings = new Map<string, Promise<FileTree | null>>();
  function filesAt(commit: string) {
    const files = listings.get(commit) ?? filesOfCommit(commit, new GitObjects(call));
    listings.delete(commit);
    listings.set(commit, files);
    for (const oldest of [...listings.keys()].slice(0, -LISTINGS_KEPT)) listings.delete(oldest);
    return files;
  }
  return { repository, call, branches: await Branches.of(call), filesAt };
}

// The guard takes all edits to one statement, data file or setting for one concern. So where several tasks edit the same
// one, their merge raises a concern that nobody has seen, although each of its parts has been approved.

import { isDeepStrictEqual } from "node:util";
import type { Concern } from "../../../core/verdict/concern.ts";
import type { FileTree } from "../../content/content.ts";
import type { Candidate } from "../assembly/candidate.ts";
import type { Trying } from "./reuse.ts";

export interface Guarding {
  filesAt(commit: string): Promise<FileTree | null>;
  /** What the guard finds in the files of `head` against `base`, with the ledger's approvals. */
  concernsBetween(base: string, head: string): Promise<Concern[]>;
}

const textsOf = ({ removed, added }: Concern) => [removed, added].map((lines) => lines.map(({ text }) => text.trim()));

const hasSameLines = (one: Concern, other: Concern) => isDeepStrictEqual(textsOf(one), textsOf(other));

/** A message names the test, which another task may have renamed. Of added code, only the message says what harm it does. */
const isAlike = (one: Concern, other: Concern) =>
  one.path === other.path &&
  one.kind === other.kind &&
  (one.message === other.message || (one.removed.length > 0 && hasSameLines(one, other)));

/** An id may cover more than the lines, such as the whole of a setting, which the tasks before this one have changed. */
const isAcceptedFor = ({ accepted }: Candidate, concern: Concern) =>
  concern.approved_by !== null ||
  concern.inherited !== undefined ||
  accepted.some((own) => own.id === concern.id || (isAlike(own, concern) && hasSameLines(own, concern)));

/**
 * Whether a concern about merged content is only the sum of accepted edits: its sort of edit was accepted in that place,
 * and each task, merged in its turn, does nothing to the file but what was accepted for it.
 */
export async function isSumOfAccepted(
  concern: Concern,
  { members, stages }: Trying,
  guard: Guarding,
): Promise<boolean> {
  const { path, removed, added } = concern;
  if (concern.kind !== "tests" || path === null || removed.length + added.length === 0) return false;
  const parts = members.map(({ accepted }) => accepted.filter((own) => isAlike(own, concern)));
  if (parts.flat().length === 0) return false;
  // Each removal may have been approved because the other's lines were still there.
  if (parts.filter((own) => own.some((part) => part.removed.length > part.added.length)).length > 1) return false;

  const versions = await Promise.all(stages.map(async (commit) => (await guard.filesAt(commit))?.get(path)?.id));
  for (const [index, member] of members.entries()) {
    if (versions[index] === versions[index + 1]) continue;
    const found = await guard.concernsBetween(stages[index] as string, stages[index + 1] as string);
    if (found.some((one) => one.path === path && one.kind === "tests" && !isAcceptedFor(member, one))) return false;
  }
  return true;
}

// Turns a handoff or a branch into a candidate: what it brings, and whose work it rests on.

import { dirname } from "node:path";
import type { Notice } from "../../../core/errors/notices.ts";
import { isCredentialFile } from "../../../core/secrets/credential-files.ts";
import { gitLines } from "../../../system/git/git.ts";
import { joined, someOf, unique } from "../../../util/text/text.ts";
import { isAncestor, mergeBase } from "../../base/integration.ts";
import type { FileTree } from "../../content/content.ts";
import { idAt } from "../../task-commits/changes.ts";
import { earlierLanding } from "../../task-commits/locate.ts";
import type { Candidate, Waiting } from "../assembly/candidate.ts";
import type { Clone } from "../assembly/clone.ts";
import type { HandoffContent } from "../assembly/handoff-content.ts";
import { inheritedBy } from "../assembly/inherited.ts";
import { entriesOf, uncommittedPatch, versionsLanded } from "../assembly/patches.ts";
import type { Arrivals } from "./arrivals.ts";
import type { OthersWork, Owned } from "./others-work.ts";

export interface Preparing {
  clone: Clone;
  arrivals: Arrivals;
  others: OthersWork;
  branch: string;
  tip: string;
}

export interface Prepared {
  candidate: Candidate;
  /** The tasks whose work is in its commits: those that have a handoff, and those that have none yet. */
  holds: string[];
  underWay: string[];
}

type About = Pick<Candidate, "id" | "subject" | "verdict" | "requirements" | "isWaived" | "accepted">;

const tasksOf = (some: readonly Owned[]) => unique(some.flatMap(({ owners }) => owners.map(({ task }) => task)));

export async function prepare(
  preparing: Preparing,
  about: About,
  content: HandoffContent,
): Promise<Prepared | Waiting> {
  const { clone, arrivals, others, branch, tip } = preparing;
  const [{ id, subject }, { head, files }, { repository, call }] = [about, content, clone];
  const waits = (reason: string): Waiting => ({ task: id, reason, on: [] });
  const origin = await originOf(preparing, head, subject);
  if (!origin) return waits(`shares no history with ${branch} in this clone, which may be shallow`);
  const base = (await clone.filesAt(origin.base)) as FileTree;

  const inherited = await others.ownersOf(
    { id, head },
    await inheritedBy(clone, subject, content, { commit: origin.base, files: base }),
  );
  const [committed = [], uncommitted = []] = [true, false].map((wanted) =>
    inherited.filter(({ isCommitted }) => isCommitted === wanted),
  );
  const isOwnPlace = subject !== null && !isPersonsCheckout(preparing, subject.code);
  const taken = uncommitted.filter(({ path, owners }) => isOwnPlace && owners.length === 0 && !isCredentialFile(path));
  const left = uncommitted.filter((one) => !taken.includes(one));
  const patch = subject && (await uncommittedPatch(clone, subject, content, { taken, left }));
  if (patch && "problem" in patch) return waits(patch.problem);

  const earlier = subject && (await earlierLanding({ repository, env: call.env }, subject, tip));
  const baseVersions = new Map([
    ...entriesOf(subject ? committed.filter(({ isExact }) => isExact) : [], content),
    ...(earlier ? await versionsLanded(clone, earlier, content, base) : []),
  ]);
  const follows: string[] = [];
  for (const owner of new Set(left.flatMap(({ owners }) => owners)))
    if (!(await arrivals.of(owner))) follows.push(owner.task);
  const nobodys = (some: readonly Owned[]) => some.filter(({ owners }) => owners.length === 0);
  const atTip = nobodys(left).length > 0 ? await clone.filesAt(tip) : null;
  const leftOut = nobodys(left).flatMap(({ path, id }) =>
    atTip && [id, idAt(content.kept ?? files, path)].includes(idAt(atTip, path)) ? [] : path,
  );
  const takenAlong = unique([...nobodys(committed), ...taken].map(({ path }) => path));

  const commits = await gitLines(["rev-list", head, `^${tip}`, `^${origin.base}`], call);
  const parts = { head, uncommitted: patch, commits, baseVersions, takenAlong, leftOut, follows };
  const candidate: Candidate = { ...about, ...origin, ...parts, squashed: [], needs: [] };
  const merged = await others.mergedInto(candidate, files, base);
  return {
    candidate,
    holds: [...tasksOf(committed), ...merged.map(({ task }) => task)],
    underWay: takenAlong.length > 0 ? await others.underWayIn(candidate, taken.length > 0) : [],
  };
}

/** Work that was done on the integration branch, and lands on another, does not bring that branch's commits along. */
async function originOf(
  { clone: { branches, call }, branch, tip }: Preparing,
  head: string,
  subject: Candidate["subject"],
) {
  const [shared, onIntegration] = await Promise.all([
    mergeBase(head, [{ commit: tip }], call),
    branch === branches.integration ? null : mergeBase(head, branches.named(branches.integration ?? ""), call),
  ]);
  // Commits of its own that the integration branch has by now are still to be brought.
  const landed = subject?.landings.find((landing) => landing.branch === branches.integration && !landing.by_hand);
  const isMerged = onIntegration === head && head !== subject?.baseline?.base;
  const before = landed
    ? await mergeBase(head, [{ commit: `${landed.commit}^` }], call)
    : subject?.baseline?.integration?.base;
  const accepted = isMerged ? (before ?? null) : onIntegration;
  const isBackport = accepted !== null && !(await isAncestor(accepted, tip, call));
  return shared === null ? null : { base: isBackport ? accepted : shared, isBackport };
}

/** People keep edits of their own there, which no task should commit for them. Any other worktree is its holder's. */
function isPersonsCheckout({ clone, branch }: Preparing, code: { worktree: string; branch: string | null }): boolean {
  return (
    code.worktree === dirname(clone.repository.commonDir) ||
    [branch, clone.branches.integration].includes(code.branch ?? "")
  );
}

export function inheritanceNotices(candidates: readonly Candidate[]): Notice[] {
  const leftOut = unique(candidates.flatMap(({ leftOut }) => leftOut));
  const [credentials, edits] = [leftOut.filter(isCredentialFile), leftOut.filter((path) => !isCredentialFile(path))];
  const message = joined(
    [
      credentials.length > 0 && `Left out, since they hold credentials and are not committed: ${someOf(credentials)}.`,
      edits.length > 0 &&
        `Left out: edits from before a task's start, in ${someOf(edits)}. To land those, commit them and land their branch.`,
    ],
    " ",
  );
  return [
    ...(leftOut.length > 0 ? [{ code: "LEFT_OUT", message } as const] : []),
    ...candidates.flatMap(({ id, subject, takenAlong }): Notice[] =>
      subject && takenAlong.length > 0
        ? [{ code: "TAKEN_ALONG", message: `${id} also has edits from before its start, in ${someOf(takenAlong)}.` }]
        : [],
    ),
  ];
}

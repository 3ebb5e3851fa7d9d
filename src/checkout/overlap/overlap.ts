// Warns whoever starts a task that its files or interfaces meet those of work that has not landed.

import type { Notice } from "../../core/errors/notices.ts";
import type { Footprint } from "../../ledger/landing/unlanded-work.ts";
import { someOf, unique } from "../../util/text/text.ts";
import { type Repository, repositoryAt } from "../repository/repository.ts";
import { fetchTask } from "../workspace/fetch-task.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { isEmpty, PathWords, sharingWith } from "./files.ts";

/** Each look at a worktree, and each search of the history for a handoff, takes a few calls of git. */
const [MOST_WORKTREES, MOST_SEARCHES] = [8, 12];

const TASKS_NAMED = 5;

export async function overlapNotices(workspace: Workspace, task: string): Promise<Notice[]> {
  const { ledger, checkout, cwd } = workspace;
  const [own] = (await ledger.call("own_footprint", { task })).items;
  const words = new PathWords(checkout?.root ?? cwd);
  const files = own && words.filesOf(own);
  if (!own || !files || (isEmpty(files) && own.interfaces.length === 0)) return [];

  const { items } = await ledger.call("unlanded_work", { task });
  const edited = await editsSoFar(workspace, isEmpty(files) ? [] : items);
  const sharedFiles = sharingWith(files, words);
  const met: { task: string; text: string }[] = [];
  let searches = 0;
  for (const other of items) {
    const theirs = words.filesOf({ ...other, paths: [...other.paths, ...(edited.get(other) ?? [])] });
    const shared = [...sharedInterfaces(own, other), ...sharedFiles(theirs)];
    if (shared.length === 0) continue;
    if (other.state === "handed-off" && (++searches > MOST_SEARCHES || (await hasLanded(workspace, other)))) continue;
    met.push({ task: other.task, text: `${other.task} (${other.state.replace("-", " ")}) in ${someOf(shared)}` });
  }
  if (!met[0]) return [];
  const rest = met.slice(TASKS_NAMED).map((one) => one.task);
  const list = [...met.slice(0, TASKS_NAMED).map(({ text }) => text), ...(rest[0] ? [`also ${someOf(rest)}`] : [])];
  const message = `${task} meets work that has not landed: ${list.join("; ")}.`;
  return [{ code: "MEETS_UNLANDED", message, next: `vouch show ${met[0].task}` }];
}

/** Two tasks that only use an interface cannot break it for each other. */
const sharedInterfaces = (own: Footprint, other: Footprint) =>
  unique(
    own.interfaces.flatMap(({ name, side }) =>
      other.interfaces.some((one) => one.name === name && [side, one.side].includes("provides")) ? name : [],
    ),
  );

/** One that was merged by hand is recorded as landed, so no later start looks for it again. */
async function hasLanded(workspace: Workspace, { task }: Footprint): Promise<boolean> {
  const { currentLandings } = await import("../task-commits/task-commits.ts");
  return (await currentLandings(workspace, await fetchTask(workspace, task))).length > 0;
}

/** The files that tasks under way have changed so far in the worktrees of this clone. */
async function editsSoFar({ checkout, caller, env }: Workspace, others: readonly Footprint[]) {
  const edits = new Map<Footprint, string[]>();
  const nearby = others.flatMap((other) => {
    const there = other.place?.machine === caller.machine && repositoryAt(other.place.worktree);
    return there && there.commonDir === checkout?.repository?.commonDir ? { other, there } : [];
  });
  async function look({ other, there }: { other: Footprint; there: Repository }) {
    const [{ scanCheckout }, { History }, { changedSince }] = await Promise.all([
      import("../snapshot/checkout-scan.ts"),
      import("../base/base.ts"),
      import("../base/handoff-content.ts"),
    ]);
    const { baseline } = other.place as NonNullable<Footprint["place"]>;
    const scanned = await scanCheckout(there, env, false);
    // A filter could be a script that the other task's agent has written.
    const history = new History(scanned, scanned, { runsFilters: false });
    const start = await history.startOf(baseline);
    if (start) edits.set(other, changedSince(baseline, start, history.disk));
  }
  // The task has started already, and another's broken worktree must not turn that into an error.
  await Promise.allSettled(nearby.slice(0, MOST_WORKTREES).map(look));
  return edits;
}

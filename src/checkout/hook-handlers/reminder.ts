import type { ChangingCall } from "../../core/activity/changing-calls.ts";
import type { Ending } from "../../core/activity/last-message.ts";
import { isWorker } from "../../core/task/definition.ts";
import type { TaskStatusView } from "../../ledger/proof/status.ts";
import { once } from "../../util/lazy/lazy.ts";
import { measureTask } from "../facts/measure-task.ts";
import { workOf } from "../own-change/open-work.ts";
import { type BytePath, displayPath } from "../snapshot/byte-paths.ts";
import type { HookContext } from "./hook-context.ts";
import type { Reaction } from "./reaction.ts";

// An agent that stops with an unproven change of its own is reminded, whatever it says. One that claims success is
// also reminded of a task in which no change of its own was seen.

export type Stop = Exclude<Ending, "unfinished" | "question">;

/**
 * Reminds the agent once of the first of its tasks, contracts or changes in this worktree that lacks proof. Returns
 * undefined if it has none here.
 */
export async function reminderFor(
  context: HookContext,
  ending: Stop,
  calls: ChangingCall[],
): Promise<Reaction | null | undefined> {
  // A worker runs the checks itself, so a reminder is worth a paid turn only where the agent claims more than it knows.
  if (ending === "other" && isWorker(context.caller)) return null;
  const { records, checkout, ledger } = context;
  const proofs: boolean[] = [];
  for await (const { task, own } of unsettledWork(context, ending, calls)) {
    const { measured } = await measureTask(context, task, { orContract: true });
    const { status, is_proven } = await ledger.call("remind_once", { task }, { measured });
    // What needs review in others' files is not the agent's to undo.
    const isOthers = status?.verdict === "needs-review" && own !== undefined && !concernsAny(status, own);
    if (status && !isOthers) {
      records.mark("told", checkout);
      return { type: "reminder", status, isClaim: ending !== "other" };
    }
    proofs.push(is_proven || isOthers);
  }
  if (proofs.length === 0) return undefined;
  // Whatever makes the proof stale from now on is somebody else's, unless the agent changes something again.
  if (proofs.every(Boolean)) records.mark("proven", checkout);
  return null;
}

/** A concern with no file is about the run itself. */
function concernsAny({ requirements }: TaskStatusView, files: readonly BytePath[]): boolean {
  const paths = new Set(requirements.flatMap(({ concerns }) => concerns.map(({ path }) => path)));
  return paths.has(null) || files.some((file) => paths.has(displayPath(file)));
}

interface Work {
  task: string;
  /** The agent's own files, for a change with no task. */
  own?: readonly BytePath[];
}

async function* unsettledWork(context: HookContext, ending: Stop, calls: ChangingCall[]): AsyncIterable<Work> {
  const { records, identity, checkout, env } = context;
  const { root, repository } = checkout;
  const is_guest = identity.subagent !== null && (records.locationOf(null)?.worktree ?? root) === root;
  const work = await workOf(context, { has_worked: ending === "passing" || calls.length > 0, is_guest });
  const isClaim = ending === "passing" || (ending === "done" && !work.is_answer);
  const filesOf = async (among: ChangingCall[]) =>
    repository && among.length > 0
      ? (await import("../own-change/own-change.ts")).ownFiles(repository, env, among)
      : [];
  const later = calls.filter(({ from }) => from > work.left_at);
  const sinceLeaving = once(() => filesOf(later));

  for (const ref of work.refs)
    if (isClaim || (await (work.handed_off.includes(ref) ? filesOf(calls) : sinceLeaving())).length > 0)
      yield { task: ref };
  if (!work.is_unbound || !repository || (await sinceLeaving()).length === 0) return;
  const { implyContract } = await import("../own-change/implied-contract.ts");
  const change = { files: await sinceLeaving(), calls: later, countsProse: ending === "passing" };
  const implied = await implyContract(context, repository, change);
  if (implied !== null) yield { task: implied, own: change.files };
}

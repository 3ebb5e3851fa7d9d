import type { JournalEntry } from "../../core/activity/activity.ts";
import { type ChangingCall, changingCalls, lastMark } from "../../core/activity/changing-calls.ts";
import type { Ending } from "../../core/activity/last-message.ts";
import { once } from "../../util/lazy/lazy.ts";
import { measureTask } from "../facts/measure-task.ts";
import { workOf } from "../own-change/open-work.ts";
import { digest } from "../sessions/record-files.ts";
import type { HookContext, HookContexts } from "./hook-context.ts";
import type { Reaction } from "./reaction.ts";

// An agent that stops with an unproven change of its own is reminded, whatever it says. One that claims success is
// also reminded of a task in which no change of its own was seen.

type Stop = Exclude<Ending, "unfinished" | "question">;

/** Reminds the agent once of the first of its tasks, contracts or changes that lacks proof. */
export async function reminderFor(contexts: HookContexts, ending: Stop): Promise<Reaction | null> {
  const { records } = contexts[0];
  const journal = records.journal();
  for (const context of contexts.toReversed()) {
    const calls = callsToAnswerFor(journal, digest(context.checkout.root), ending);
    if (ending === "other" && calls.length === 0) continue;
    let proofs = 0;
    let refs = 0;
    for await (const task of unsettledWork(context, ending, calls)) {
      const { measured } = await measureTask(context, task, { orContract: true });
      const { status, is_proven } = await context.ledger.call("remind_once", { task }, { measured });
      if (status) {
        records.mark("told", context.checkout);
        return { type: "reminder", status, isClaim: ending !== "other" };
      }
      refs++;
      if (is_proven) proofs++;
    }
    if (refs === 0) continue;
    // Whatever makes the proof stale from now on is somebody else's, unless the agent changes something again.
    if (proofs === refs) records.mark("proven", context.checkout);
    break;
  }
  return null;
}

/** An answer to a question is not about earlier changes, unless it says that the checks pass. */
function callsToAnswerFor(journal: readonly JournalEntry[], place: string, ending: Stop): ChangingCall[] {
  const prompt = journal.findLast(({ event }) => event === "prompt");
  const askedAt = prompt && "asks" in prompt && ending !== "passing" ? prompt.at : 0;
  const toldAt = ending === "other" ? lastMark(journal, "told", place) : 0;
  return changingCalls(journal, place, Math.max(lastMark(journal, "proven", place), askedAt, toldAt));
}

async function* unsettledWork(context: HookContext, ending: Stop, calls: ChangingCall[]): AsyncIterable<string> {
  const { records, identity, checkout, env } = context;
  const { root, repository } = checkout;
  const is_guest = identity.subagent !== null && (records.locationOf(null)?.worktree ?? root) === root;
  const work = await workOf(context, { has_worked: ending === "passing" || calls.length > 0, is_guest });
  const isClaim = ending === "passing" || (ending === "done" && !work.is_answer);
  const filesOf = async (among: ChangingCall[]) =>
    repository && among.length > 0
      ? (await import("../own-change/own-change.ts")).ownFiles(repository, env, among)
      : [];
  const sinceLeaving = once(() => filesOf(calls.filter(({ from }) => from > work.left_at)));

  for (const ref of work.refs)
    if (isClaim || (await (work.handed_off.includes(ref) ? filesOf(calls) : sinceLeaving())).length > 0) yield ref;
  if (!work.is_unbound || !repository || (await sinceLeaving()).length === 0) return;
  const { implyContract } = await import("../own-change/implied-contract.ts");
  const implied = await implyContract(context, repository, await sinceLeaving());
  if (implied !== null) yield implied;
}

import type { JournalEntry } from "../../core/activity/activity.ts";
import { type ChangingCall, changingCalls, lastMark } from "../../core/activity/changing-calls.ts";
import { type Ending, readEnding } from "../../core/activity/last-message.ts";
import type { HarnessEvent } from "../../harnesses/interface/hook-events.ts";
import { once } from "../../util/lazy/lazy.ts";
import { digest } from "../sessions/record-files.ts";
import type { HookContexts } from "./hook-context.ts";
import type { Reaction } from "./reaction.ts";
import type { Stop } from "./reminder.ts";

/** Handles the end of an agent's turn. Some harnesses send its last message in an event of its own, before the stop. */
export async function handleStop(
  contexts: HookContexts,
  event: HarnessEvent & { type: "message" | "stop" },
): Promise<Reaction | null> {
  const [{ records, checkout }] = contexts;
  if (event.type === "message") {
    records.keep("ending", { ending: readEnding(event.message) });
    return null;
  }
  const journal = once(() => records.journal());
  const hasEdits = () =>
    journal().some((entry) => "kind" in entry && (entry.kind === "edit" || entry.kind === "change"));
  const kept = event.message === null ? records.take<{ ending: Ending }>("ending") : undefined;
  const ending = event.isRepeat ? null : (kept?.ending ?? readEnding(event.message ?? "", hasEdits));
  const isExcused = ending === null || ending === "unfinished" || ending === "question";
  const reminder = isExcused ? null : await firstReminder(contexts, ending, journal());
  // To stop with a change, and no word against it, is to present it as finished.
  const claimed = ending === "passing" || ending === "done" || reminder !== null;
  const stop = { at: Date.now(), event: event.type, place: digest(checkout.root) };
  records.log({ ...stop, ...(claimed && { claimed, reminded: reminder !== null }) });
  return reminder;
}

/** The worktree that the agent moved to comes first. A stop with neither a claim nor a change opens no ledger. */
async function firstReminder(contexts: HookContexts, ending: Stop, journal: JournalEntry[]): Promise<Reaction | null> {
  for (const context of contexts.toReversed()) {
    const calls = callsToAnswerFor(journal, digest(context.checkout.root), ending);
    if (ending === "other" && calls.length === 0) continue;
    const reminder = await (await import("./reminder.ts")).reminderFor(context, ending, calls);
    if (reminder !== undefined) return reminder;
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

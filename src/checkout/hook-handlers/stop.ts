import { type Ending, readEnding } from "../../core/activity/last-message.ts";
import type { HarnessEvent } from "../../harnesses/interface/hook-events.ts";
import { digest } from "../sessions/record-files.ts";
import type { HookContexts } from "./hook-context.ts";
import type { Reaction } from "./reaction.ts";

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
  const kept = event.message === null ? records.take<{ ending: Ending }>("ending") : undefined;
  const ending = event.isRepeat ? null : (kept?.ending ?? readEnding(event.message ?? ""));
  const isExcused = ending === null || ending === "unfinished" || ending === "question";
  const reminder = isExcused ? null : await (await import("./reminder.ts")).reminderFor(contexts, ending);
  // To stop with a change, and no word against it, is to present it as finished.
  const claimed = ending === "passing" || ending === "done" || reminder !== null;
  const stop = { at: Date.now(), event: event.type, place: digest(checkout.root) };
  records.log({ ...stop, ...(claimed && { claimed, reminded: reminder !== null }) });
  return reminder;
}

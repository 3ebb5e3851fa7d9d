import type { JournalEntry } from "../../core/activity/activity.ts";
import { measureTask } from "../facts/measure-task.ts";
import type { HookContexts } from "./hook-context.ts";
import type { Reaction } from "./reaction.ts";

/** When an agent says that it is done, reminds it once of the first of its tasks that lacks proof. */
export async function reminderFor(contexts: HookContexts): Promise<Reaction | null> {
  const [{ records, identity }] = contexts;
  const journal = records.journal();
  const prompt = journal.findLast(({ event }) => event === "prompt");
  // A prompt such as "go on" continues the earlier work, so edits from before it still count.
  const since = prompt && !("continues" in prompt) ? journal.lastIndexOf(prompt) : 0;
  const has_worked = journal.slice(since).some(isEdit);
  for (const context of contexts.toReversed()) {
    const is_guest =
      identity.subagent !== null &&
      (records.locationOf(null)?.worktree ?? context.checkout.root) === context.checkout.root;
    const { refs } = await context.ledger.call("claimed_work", {}, { measured: { has_worked, is_guest } });
    for (const task of refs) {
      const { measured } = await measureTask(context, task, { orContract: true });
      const { status } = await context.ledger.call("remind_once", { task }, { measured });
      if (status) return { type: "reminder", status };
    }
    if (refs.length > 0) break;
  }
  return null;
}

const isEdit = (entry: JournalEntry) => "kind" in entry && entry.kind === "edit" && entry.outcome !== "denied";

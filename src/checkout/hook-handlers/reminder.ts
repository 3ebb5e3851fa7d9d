import type { JournalEntry } from "../../core/activity.ts";
import { measureTask } from "../facts/proof.ts";
import type { Reaction } from "./reaction.ts";
import type { HookContexts } from "./session-events.ts";

/** After a completion claim: the first of the agent's tasks that lacks proof, if it has not been told so. */
export async function remind(contexts: HookContexts): Promise<Reaction | null> {
  const [{ records, identity }] = contexts;
  const journal = records.journal();
  const prompt = journal.findLast(({ event }) => event === "prompt");
  // To go on after a question is to go on with whatever was under way before it.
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

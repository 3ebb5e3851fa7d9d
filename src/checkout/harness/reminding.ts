import type { JournalEntry } from "../../core/activity.ts";
import { measureTask } from "../facts/proof.ts";
import type { Reaction } from "./event.ts";
import type { Scenes } from "./session.ts";

/** After a completion claim: the first of the agent's tasks that lacks proof, if it has not been told so. */
export async function remind(scenes: Scenes): Promise<Reaction | null> {
  const [{ records, told }] = scenes;
  const journal = records.journal();
  const prompt = journal.findLast(({ event }) => event === "prompt");
  // To go on after a question is to go on with whatever was under way before it.
  const since = prompt && !("continues" in prompt) ? journal.lastIndexOf(prompt) : 0;
  const has_worked = journal.slice(since).some(isEdit);
  for (const scene of scenes.toReversed()) {
    const is_guest =
      told.subagent !== null && (records.whereabouts(null)?.worktree ?? scene.checkout.root) === scene.checkout.root;
    const { refs } = await scene.ledger.call("claimed_work", {}, { measured: { has_worked, is_guest } });
    for (const task of refs) {
      const { measured } = await measureTask(scene, task, { orContract: true });
      const { status } = await scene.ledger.call("remind_once", { task }, { measured });
      if (status) return { type: "reminder", status };
    }
    if (refs.length > 0) break;
  }
  return null;
}

const isEdit = (entry: JournalEntry) => "kind" in entry && entry.kind === "edit" && entry.outcome !== "denied";

import { setTimeout as sleep } from "node:timers/promises";
import { handOff } from "../checkout/facts/hand-off.ts";
import type { Workspace } from "../checkout/workspace/workspace.ts";
import { toVouchError } from "../core/errors/errors.ts";
import { SECOND } from "../core/input/duration.ts";
import { LIMITS } from "../core/input/limits.ts";
import { clip } from "../util/text/text.ts";

export type StopReason =
  "interrupted" | "usage-limit" | "over-budget" | "harness-failed" | "unconfined" | "left-changes" | "cannot-land";

/** The task's next status, and why the worker must stop, if it must. A task that it no longer holds gets no status. */
export interface Conclusion {
  status?: "done" | "failed" | "blocked" | "todo";
  text: string;
  stop?: StopReason;
}

export const INTERRUPTED: Conclusion = { status: "todo", text: "The worker was stopped.", stop: "interrupted" };

/** Sets the task's status, after doing whatever the ledger's policies require of an agent first. */
export async function applyConclusion(holder: Workspace, task: string, conclusion: Conclusion): Promise<void> {
  for (let hasShared = false; ; ) {
    try {
      return await move(holder, task, conclusion);
    } catch (thrown) {
      const { code, message } = toVouchError(thrown);
      if (code === "proof_required" || code === "not_in_force")
        return applyConclusion(holder, task, { status: "blocked", text: message });
      if (code === "too_soon" && holder.signal?.aborted) return applyConclusion(holder, task, INTERRUPTED);
      if (code === "too_soon") await sleep(SECOND);
      else if (code === "SHARE_OWED" && !hasShared) {
        await holder.ledger.call("add_task_note", {
          task,
          kind: "outcome",
          body: clip(conclusion.text, LIMITS.textLength),
        });
        hasShared = true;
      } else throw thrown;
    }
  }
}

async function move(holder: Workspace, task: string, { status, text }: Conclusion): Promise<void> {
  if (status === "done")
    await handOff(holder, { task, status, handoff_notes: clip(text, LIMITS.textLength) }, { by_worker: true });
  else if (status) await holder.ledger.call("set_status", { task, status, reason: clip(text, LIMITS.lineLength) });
}

import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { optional, positive, taskId } from "../../core/input/input-fields.ts";
import { LIMITS, MIB } from "../../core/input/limits.ts";
import type { HandoffDiff, StoredFile } from "../../core/measurement/file-diff.ts";
import { actorKey } from "../../core/operation/caller.ts";
import { insert } from "../../store/store.ts";
import { isPerson } from "../access/permissions.ts";
import { requireWritable } from "../access/write-access.ts";
import { type Context, defineOperation, requireMeasured } from "../context/context.ts";
import { viewTask } from "../task-views/task-view.ts";
import { notHolder, ownClaim } from "../tasks/claims.ts";
import type { Handoff } from "../tasks/handoff-record.ts";
import { loadTask, requireStatus, type Task } from "../tasks/tasks.ts";

/** A client cuts a diff to the limit, and the filter for secrets may then lengthen it. */
const MOST_BYTES = 2 * LIMITS.diffBytes;

/** It comes in a call of its own, before its handoff, so that a request that is too big for a proxy costs only the diff. */
export const storeDiff = defineOperation({
  summary: "Store the diff of a handoff that is about to be made",
  effect: "write",
  input: () => z.strictObject({ task: taskId() }),
  async handler(context, input, measured: HandoffDiff | undefined) {
    const { db, caller } = context;
    const { commit, files } = requireMeasured(measured);
    const task = await loadTask(context, input.task);
    requireWritable(context, task.space);
    requireStatus(task, ["todo", "doing", "blocked"], "handed off");
    if (!isPerson(context) && !(await ownClaim(context, task))) throw await notHolder(context, task);
    const json = JSON.stringify(files);
    if (files.length > LIMITS.diffFiles || Buffer.byteLength(json) > MOST_BYTES) {
      const message = `A diff may have ${LIMITS.diffFiles} files and ${LIMITS.diffBytes / MIB} MiB.`;
      throw new VouchError("too_large", message, "Use the same version of Vouch as the server.");
    }
    const actor = actorKey(caller);
    const waiting = db.deleteFrom("diffs").where("task_id", "=", task.id).where("handoff_id", "is", null);
    await waiting.where("actor", "=", actor).execute();
    await insert(db, "diffs", { task_id: task.id, actor, content: commit, files: json });
    return {};
  },
});

export async function storedFiles({ db }: Context, task: Task, handoff: number): Promise<StoredFile[] | null> {
  const ofHandoff = db.selectFrom("diffs").where("task_id", "=", task.id).where("handoff_id", "=", handoff);
  const row = await ofHandoff.select("files").executeTakeFirst();
  return row ? JSON.parse(row.files) : null;
}

/** The view decides whether the caller may see the handoff, and labels the session. */
export async function requireHandoff(context: Context, task: Task): Promise<Handoff> {
  const { handoff } = await viewTask(context, task);
  if (handoff) return handoff;
  const hint = `See where it stands with: vouch show ${task.ref}`;
  throw new VouchError("wrong_status", `${task.ref} has no handoff to show.`, hint);
}

export const handoffDiff = defineOperation({
  summary: "Give the diff that a task's handoff brought. `files` is null if it brought none",
  effect: "read",
  input: () =>
    z.strictObject({
      task: taskId(),
      handoff: optional(positive(), "The id of one of its handoffs (default: the latest)"),
    }),
  async handler(context, input) {
    const task = await loadTask(context, input.task);
    const latest = await requireHandoff(context, task);
    const handoff = input.handoff ?? latest.id;
    return { task: task.ref, handoff, files: await storedFiles(context, task, handoff) };
  },
});

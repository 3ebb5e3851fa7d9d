// The board runs no command, so it asks for a landing. Whoever has a checkout then carries that out.

import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { line, name, taskId } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { taskRef } from "../../core/input/refs.ts";
import { visibleTasks } from "../access/visibility.ts";
import { isWritable } from "../access/write-access.ts";
import { defineOperation } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { closing } from "../notifications/items.ts";
import { ask, notify } from "../notifications/notifications.ts";
import { judge } from "../proof/judge.ts";
import { isLanded, LATEST_HANDOFF } from "../queue/conditions.ts";
import { ifKey, requireKey } from "../review/review-key.ts";
import { viewTask } from "../task-views/task-view.ts";
import { markHandoff } from "../tasks/handoff-marks.ts";
import { latestHandoff } from "../tasks/handoff-record.ts";
import { loadTask } from "../tasks/tasks.ts";
import { requireLandable } from "./landing-plan.ts";

export const requestLanding = defineOperation({
  summary: "Ask for a verified task to be landed, by its holder or by a `vouch land` that watches",
  effect: "write",
  input: () => z.strictObject({ task: taskId(), if_key: ifKey() }),
  async handler(context, input) {
    const task = await requireLandable(context, input.task, false);
    await requireKey(context, task, await judge(context, task, undefined), input.if_key);
    const handoff = await latestHandoff(context, task);
    if (!handoff?.code?.changes_total || task.landings) {
      const why = task.landings ? "has landed already" : "changed no file, so it has nothing to land";
      throw new VouchError("wrong_status", `${task.ref} ${why}.`, `See it with: vouch show ${task.ref}`);
    }
    if (handoff.landing_asked_by === null) {
      const { name } = context.caller;
      await markHandoff(context, task, { landing_asker: name });
      const event = await recordEvent(context, task.id, { type: "landing_asked" });
      const message = `${name} asks for ${task.ref} to be landed.`;
      const asked = { to: [handoff.by], code: "LANDING_ASKED", message, closer: `vouch land ${task.ref}` } as const;
      await notify(context, { event, about: task }, asked);
    }
    return viewTask(context, task);
  },
});

export const landingRequests = defineOperation({
  summary: "List the verified tasks whose landing has been asked for",
  effect: "read",
  isWaiting: true,
  input: () => z.strictObject({}),
  async handler(context): Promise<{ tasks: string[] }> {
    const asked = context.db.selectFrom("handoffs").where("landing_asker", "is not", null);
    const rows = await visibleTasks(context)
      .select(["id", "space"])
      .where("id", "in", asked.select("task_id"))
      .where(LATEST_HANDOFF, "in", asked.select("handoffs.id"))
      .where("status", "=", "done")
      .where("verdict", "=", "verified")
      .where("archived_at", "is", null)
      .where((task) => task.not(isLanded))
      .orderBy("id")
      .execute();
    const tasks = rows.filter(({ space }) => isWritable(context, space)).map(({ id }) => taskRef(id));
    return { tasks: tasks.slice(0, LIMITS.listLength) };
  },
});

export const closeLandingRequest = defineOperation({
  summary: "End a request that has been tried. If the task is still to land, its asker is told why",
  effect: "write",
  isForRunners: true,
  input: () => z.strictObject({ task: name(), reason: line() }),
  async handler(context, { reason, ...input }) {
    const task = await loadTask(context, input.task);
    const asker = (await latestHandoff(context, task))?.landing_asked_by;
    await markHandoff(context, task, { landing_asker: null });
    if (!asker || task.landings || task.status !== "done") return {};
    const event = await recordEvent(context, task.id, { type: "not_landed", reason });
    await closing(context.db, context.now).where("task_id", "=", task.id).where("code", "=", "LANDING_ASKED").execute();
    const message = `${task.ref} has not landed: ${reason}`;
    await ask(context, { event, about: task }, asker, { code: "NOT_LANDED", message });
    return {};
  },
});

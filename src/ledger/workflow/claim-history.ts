import * as z from "zod/mini";
import type { ClaimPeriod } from "../../core/activity/activity.ts";
import { name } from "../../core/input/input-fields.ts";
import { unique } from "../../util/text/text.ts";
import { defineOperation } from "../context/context.ts";
import { loadTask } from "../tasks/tasks.ts";

export const claimHistory = defineOperation({
  summary: "Say who held a task, where and when",
  effect: "read",
  input: () => z.strictObject({ task: name() }),
  async handler(context, input): Promise<{ task: string; stints: ClaimPeriod[] }> {
    const { id, ref } = await loadTask(context, input.task);
    const claims = await context.db.selectFrom("claims").selectAll().where("task_id", "=", id).execute();
    const adoptions = await context.db
      .selectFrom("events")
      .select("data")
      .where("task_id", "=", id)
      .where("type", "=", "adopted")
      .execute();
    const earlier = adoptions.map(({ data }): string | null => JSON.parse(data).from_session);
    return {
      task: ref,
      stints: claims.map(({ name, harness, session, origin, worktree, started_at, ended_at }) => ({
        name,
        harness,
        sessions: [session, ...earlier],
        worktrees: unique([origin ?? [], worktree ?? []].flat()),
        from: started_at,
        to: ended_at,
      })),
    };
  },
});

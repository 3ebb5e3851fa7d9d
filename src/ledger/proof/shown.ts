// Remembers what a reviewer was last shown of a task, so that a decision which names no key is still bound to that.

import { parseTaskId } from "../../core/input/refs.ts";
import { actorKey } from "../../core/operation/caller.ts";
import type { Context } from "../context/context.ts";
import { isReviewer } from "../tasks/task-permissions.ts";
import type { Task } from "../tasks/tasks.ts";
import type { Judgement } from "./judge.ts";

export function rememberShown({ afterwards, caller }: Context, items: readonly { id: string; review_key: string }[]) {
  if (items.length === 0) return;
  const rows = items.map(({ id, review_key }) => ({
    actor: actorKey(caller),
    task_id: parseTaskId(id),
    key: review_key,
  }));
  afterwards((db) =>
    db
      .insertInto("shown_keys")
      .values(rows)
      .onConflict((conflict) =>
        conflict.columns(["actor", "task_id"]).doUpdateSet((old) => ({ key: old.ref("excluded.key") })),
      )
      .execute(),
  );
}

/** For a read of one task. The board also reads while nobody looks, so it tells what it has shown through `queue_place`. */
export async function rememberRead(
  context: Context,
  task: Task,
  judgement: Pick<Judgement, "judged">,
  review_key: string | null,
) {
  if (!context.token?.is_browser) await rememberSeen(context, task, judgement, review_key);
}

/** It writes only when a reviewer sees a handoff as they have not seen it before. */
export async function rememberSeen(
  context: Context,
  task: Task,
  { judged }: Pick<Judgement, "judged">,
  review_key: string | null,
) {
  if (review_key === null || judged.from !== "handoff" || !isReviewer(context)) return;
  if (review_key !== (await shownKeyOf(context, task.id))) rememberShown(context, [{ id: task.ref, review_key }]);
}

/** Undefined where the caller has not been shown this task since they last approved it. */
export async function shownKeyOf({ db, caller }: Context, task: number): Promise<string | undefined> {
  const own = db.selectFrom("shown_keys").select("key").where("actor", "=", actorKey(caller));
  return (await own.where("task_id", "=", task).executeTakeFirst())?.key;
}

export async function forgetShown({ db, caller }: Context, task: number): Promise<void> {
  await db.deleteFrom("shown_keys").where("actor", "=", actorKey(caller)).where("task_id", "=", task).execute();
}

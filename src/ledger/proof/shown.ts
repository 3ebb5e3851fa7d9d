// Remembers what `catch-up` showed a reviewer, so that a command which names only tasks is still bound to that.

import { parseTaskId } from "../../core/input/refs.ts";
import { actorKey } from "../../core/operation/caller.ts";
import type { Context } from "../context/context.ts";
import type { QueueItem } from "./queue-item.ts";

export function rememberShown({ afterwards, caller }: Context, items: readonly QueueItem[]): void {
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

/** Undefined where `catch-up` has never shown the caller this task. */
export async function shownKeyOf({ db, caller }: Context, task: number): Promise<string | undefined> {
  const own = db.selectFrom("shown_keys").select("key").where("actor", "=", actorKey(caller));
  return (await own.where("task_id", "=", task).executeTakeFirst())?.key;
}

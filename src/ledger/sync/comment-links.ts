import { digestOf } from "../../core/sync/issue-text.ts";
import type { Pair } from "../../core/sync/merge.ts";
import type { Row } from "../../store/store.ts";
import type { Context } from "../context/context.ts";
import { type Entry, toEntry } from "../entries/entries.ts";
import type { Task } from "../tasks/tasks.ts";

export interface TaskNote {
  entry: Entry;
  text: string;
  /** What marks its comment. It is the same in a copy of the ledger, so that two copies post it once. */
  key: string;
  link: Row<"comment_links"> | undefined;
}

/** All the notes on a task. It checks no access, since a hidden note's comment must not come in again. */
export async function notesOf({ db }: Context, task: Task): Promise<TaskNote[]> {
  const notes = db.selectFrom("entries").where("task_id", "=", task.id).where("type", "=", "note");
  const rows = await notes
    .innerJoin("versions", (join) =>
      join.onRef("versions.entry_id", "=", "entries.id").onRef("versions.version", "=", "entries.version"),
    )
    .selectAll("entries")
    .select("body")
    .orderBy("entries.id")
    .execute();
  const links = await db.selectFrom("comment_links").selectAll().where("entry_id", "in", notes.select("id")).execute();
  return rows.map(({ body, ...row }) => ({
    entry: toEntry(row),
    text: body,
    key: digestOf(`${row.number} ${row.at} ${row.author}`),
    link: links.find(({ entry_id }) => entry_id === row.id),
  }));
}

export async function linkComment({ db }: Context, entry_id: number, comment: number, { here, there }: Pair) {
  await db
    .insertInto("comment_links")
    .values({ entry_id, comment, here, there })
    .onConflict((conflict) => conflict.column("entry_id").doUpdateSet({ comment, here, there }))
    .execute();
}

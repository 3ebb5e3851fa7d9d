// Makes the rows that have just been brought part of this ledger: their links, the index, and this ledger's gates.

import { sql } from "kysely";
import { taskRef } from "../../core/input/refs.ts";
import { isHandedOff, OPEN_STATUSES } from "../../core/task/task.ts";
import { pagesOf } from "../../store/bulk.ts";
import type { Row } from "../../store/store.ts";
import { someOf } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import { mayDefine, saveBlocks } from "../definitions/in-notes.ts";
import { gateObjection } from "../definitions/triage.ts";
import { toEntry } from "../entries/entries.ts";
import { indexWordsOf } from "../entries/indexing.ts";
import { textsOf } from "../entries/texts.ts";
import { recordEvent } from "../events/events.ts";
import { judge } from "../proof/judge.ts";
import { recountFrom } from "../tasks/dependencies.ts";
import { latestHandoff } from "../tasks/handoff-record.ts";
import { type Task, toTask } from "../tasks/tasks.ts";
import type { NewIds } from "./new-ids.ts";

/** Parents are set last, since one may have been filed after its subtask. A link that closes a cycle is left out. */
export async function setParents({ db }: Context, parents: ReadonlyMap<number, number>): Promise<void> {
  const set = new Map<number, number>();
  for (const [id, parent_id] of parents) {
    let above: number | undefined = parent_id;
    while (above !== undefined && above !== id) above = set.get(above);
    if (above === id) continue;
    set.set(id, parent_id);
    await db.updateTable("tasks").set({ parent_id }).where("id", "=", id).execute();
  }
}

/** The changes by which this ledger's gates hold a task back, if they do. */
async function heldBack(context: Context, task: Task): Promise<Partial<Row<"tasks">> | undefined> {
  const isUnderWay = OPEN_STATUSES.includes(task.status) && !isHandedOff(task.status) && task.status !== "triage";
  if (isUnderWay && gateObjection(context, task)) return { status: "triage", admitted: 0, reason: null };
  if (task.status !== "done" || !context.settings["gates.require_proof"]) return undefined;
  const handoff = await latestHandoff(context, task);
  const verdict = handoff ? (await judge(context, task, undefined)).verdict : "unverified";
  if (verdict === "verified" || handoff?.waiver?.by === context.caller.name) return undefined;
  if (verdict === "needs-review") return { status: "review", verdict, finished_at: null };
  return {
    status: "blocked",
    verdict,
    finished_at: null,
    reason: "It was done without proof, which this ledger requires.",
  };
}

export async function settleTasks(context: Context, ids: NewIds): Promise<void> {
  const { db, now } = context;
  const oldRefs = new Map(ids.added.map(({ ref, old_ref }) => [ref, old_ref]));
  const held: string[] = [];
  for await (const page of pagesOf(db, "tasks", { where: sql`id > ${ids.before.tasks}` }))
    for (const row of page) {
      const changes = await heldBack(context, toTask(context, row, []));
      if (changes) {
        held.push(`${taskRef(row.id)} (${changes.status})`);
        await db
          .updateTable("tasks")
          .set({ ...changes, archived_at: null })
          .where("id", "=", row.id)
          .execute();
        const claims = db.updateTable("claims").set({ ended_at: now }).where("task_id", "=", row.id);
        await claims.where("ended_at", "is", null).execute();
      }
      await recordEvent(context, row.id, { type: "brought", old_id: oldRefs.get(taskRef(row.id)) ?? "" });
    }
  await recountFrom(context, ids.before.tasks + 1);
  if (held.length > 0) context.tell("HELD_BY_GATE", `This ledger's gates hold back ${someOf(held)}.`);
}

export async function settleEntries(context: Context, ids: NewIds): Promise<void> {
  const { db } = context;
  for await (const page of pagesOf(db, "entries", { where: sql`id > ${ids.before.entries}` })) {
    const entries = page.map(toEntry);
    // The text of one asset can be as long as a whole page of notes.
    for (const asset of entries.filter(({ type }) => type === "asset")) await indexWordsOf(context, [asset]);
    await indexWordsOf(
      context,
      entries.filter(({ type }) => type !== "asset"),
    );
    const notes = entries.filter(({ type, status }) => type === "note" && ["current", "disputed"].includes(status));
    const textOf = await textsOf(context, notes);
    for (const note of notes) {
      const text = textOf(note).join("\n");
      if (!mayDefine(text)) continue;
      const event = await recordEvent(context, note, { type: "wrote", ref: note.ref });
      await saveBlocks(context, note, text, event);
    }
  }
}

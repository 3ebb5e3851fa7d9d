import { type SqlBool, sql } from "kysely";
import * as z from "zod/mini";
import { isoTime } from "../../core/input/duration.ts";
import { taskRef } from "../../core/input/refs.ts";
import { actorName } from "../../core/operation/caller.ts";
import type { ChunkSink } from "../../core/operation/operation.ts";
import { pagesOf } from "../../store/bulk.ts";
import { grouped } from "../../util/text/text.ts";
import { raiseLabel } from "../access/label.ts";
import { type AccessView, viewAccess } from "../access/restriction.ts";
import { isOnVisibleTask, visibleEntries, visibleTasks } from "../access/visibility.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { countOf } from "../context/paging.ts";
import { toEntry } from "../entries/entries.ts";
import { textsOf } from "../entries/texts.ts";
import { summarize, type TaskSummary } from "../task-views/task-view.ts";
import { handoffBody } from "../tasks/handoff-record.ts";
import { isBriefWithheld } from "../tasks/policies.ts";
import { type Task, withClaims } from "../tasks/tasks.ts";
import { requireChunkSink, streamChunks } from "./stream-chunks.ts";

interface Said {
  by: string;
  at: string;
  text: string;
}

/** A task as a document or a spreadsheet has it. */
export interface TaskRecord extends TaskSummary, AccessView {
  space: string;
  parent: string | null;
  description: string;
  reason: string | null;
  criteria: string[];
  checks: string[];
  definition: string | null;
  creator: string;
  created: string;
  updated: string;
  finished: string | null;
  archived: boolean;
  handoff: Said | null;
  /** Empty unless the export is to be published. */
  notes: (Said & { id: string })[];
}

export const exportTasks = defineOperation({
  summary: "Give out the tasks that the caller may read. To publish them: with their notes, and nothing restricted",
  effect: "read",
  isTraceless: true,
  input: () => z.strictObject({ to_publish: z.boolean() }),
  async handler(given, { to_publish }, sink: ChunkSink<TaskRecord[]> | undefined) {
    const give = requireChunkSink(sink);
    const context = to_publish ? { ...given, reader: { ...given.reader, audiences: [""], clearance: 0 } } : given;
    let tasks = 0;
    async function* pages() {
      for await (const rows of pagesOf(context.db, "tasks", { where: isOnVisibleTask(context, "tasks.id") })) {
        raiseLabel(context, Math.max(...rows.map(({ level }) => level)));
        yield await recordsOf(context, await withClaims(context, rows), to_publish);
        tasks += rows.length;
      }
    }
    if (!(await streamChunks(pages(), give))) return { tasks, complete: false };
    const restricted = (await countOf(visibleTasks(given))) - tasks;
    if (restricted > 0) context.tell("RESTRICTED_LEFT_OUT", `Restricted tasks are left out: ${restricted}.`);
    return { tasks, complete: true };
  },
});

async function recordsOf(context: Context, tasks: Task[], withNotes: boolean): Promise<TaskRecord[]> {
  const ids = tasks.map(({ id }) => id);
  const parentIds = [0, ...tasks.flatMap(({ parent_id }) => parent_id ?? [])];
  const onThem = visibleEntries(context).selectAll().where("entries.task_id", "in", ids).where("type", "=", "note");
  const isLatest = sql<SqlBool>`id = (select max(id) from handoffs other where other.task_id = handoffs.task_id)`;
  const [summaries, parents, handoffs, noteRows] = await Promise.all([
    summarize(context, tasks),
    visibleTasks(context).select("id").where("id", "in", parentIds).execute(),
    context.db.selectFrom("handoffs").selectAll().where("task_id", "in", ids).where(isLatest).execute(),
    withNotes ? onThem.where("status", "in", ["current", "disputed"]).orderBy("id").execute() : [],
  ]);
  const [notesOn, handoffsOf] = [
    grouped(noteRows.map(toEntry), ({ task_id }) => task_id),
    grouped(handoffs, ({ task_id }) => task_id),
  ];

  const records: TaskRecord[] = [];
  for (const [index, task] of tasks.entries()) {
    const [notes, [handoff]] = [notesOn(task.id), handoffsOf(task.id)];
    const textOf = await textsOf(context, notes);
    const parent = parents.find(({ id }) => id === task.parent_id);
    records.push({
      ...(summaries[index] as TaskSummary),
      ...viewAccess(task),
      space: task.space,
      parent: parent ? taskRef(parent.id) : null,
      description: task.description,
      reason: task.reason,
      criteria: task.criteria,
      checks: task.checks ?? [],
      definition: task.definition,
      creator: actorName(task.creator),
      created: isoTime(task.created_at),
      updated: isoTime(task.updated_at),
      finished: task.finished_at === null ? null : isoTime(task.finished_at),
      archived: task.archived_at !== null,
      handoff: handoff
        ? { by: actorName(handoff.actor), at: isoTime(handoff.at), text: handoffBody(handoff).what }
        : null,
      notes: notes.map((note) => ({
        id: note.ref,
        by: actorName(note.author),
        at: isoTime(note.at),
        text: textOf(note)[0] ?? "",
      })),
      ...((await isBriefWithheld(context, task)) && { description: "", criteria: [], handoff: null, notes: [] }),
    });
  }
  return records;
}

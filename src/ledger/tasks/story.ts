import { isoTime } from "../../core/input/duration.ts";
import { parseTaskId, taskRef } from "../../core/input/refs.ts";
import { actorName } from "../../core/operation/caller.ts";
import { linksIn } from "../../core/task/trail.ts";
import { disclose } from "../access/label.ts";
import { visibleEntries, visibleTasks } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { countOf } from "../context/paging.ts";
import { toEntry } from "../entries/entries.ts";
import { type Report, reportsNamed } from "../entries/report-record.ts";
import { textsOf } from "../entries/texts.ts";
import type { FieldChange, LedgerEvent } from "../events/events.ts";
import { handoffBody } from "./handoff-record.ts";
import type { Task } from "./tasks.ts";

/** An event, with the text of the note or handoff that it records, or the report. */
export type StoryEntry = LedgerEvent & { by: string; at: string; text?: string; status?: string } & Partial<
    Pick<Report, "trail" | "revised_by">
  >;

/** The task's last `limit` events, oldest first, and how many there are in all. */
export async function storyOf(
  context: Context,
  task: Task,
  limit: number,
): Promise<{ entries: StoryEntry[]; total: number }> {
  const { db } = context;
  const readable = visibleEntries(context).where("entries.task_id", "=", task.id);
  // The story leaves out a run's beginning and each status check, which would only add lines. Work has a history of its
  // own.
  const events = db
    .selectFrom("events")
    .where("task_id", "=", task.id)
    .where("type", "not in", ["run_began", "judged", "worked"])
    .where((event) =>
      event.or([event("entry_id", "is", null), event("entry_id", "in", readable.select("entries.id"))]),
    );
  const rows = (await events.selectAll().orderBy("id", "desc").limit(limit).execute()).reverse();
  const total = rows.length < limit ? rows.length : await countOf(events);
  const entries = rows.map(
    ({ type, data, actor, at }): StoryEntry => ({ type, by: actorName(actor), at: isoTime(at), ...JSON.parse(data) }),
  );

  const noteIds = rows.flatMap(({ type, entry_id }) => (type === "noted" ? (entry_id ?? []) : []));
  const notes =
    noteIds.length === 0 ? [] : (await readable.selectAll().where("id", "in", noteIds).execute()).map(toEntry);
  const [textOf, byRef] = [await textsOf(context, notes), new Map(notes.map((note) => [note.ref, note]))];
  const reports = await reportsNamed(
    context,
    entries.flatMap((entry) => (entry.type === "reported" ? entry.report : [])),
  );
  for (const entry of entries) {
    const note = entry.type === "noted" && byRef.get(entry.note);
    if (note) Object.assign(entry, { text: textOf(note)[0], status: note.status });
    const report = entry.type === "reported" && reports.get(entry.report);
    if (report) Object.assign(entry, { trail: report.trail, revised_by: report.revised_by });
    // The imported fields are shown once, with the task's origin.
    if (entry.type === "imported") delete entry.fields;
    if (entry.type === "edited") for (const change of entry.changes) await hideUnreadableLinks(context, change);
    if (entry.type === "handed_off") {
      const handoff = await db
        .selectFrom("handoffs")
        .select("body")
        .where("id", "=", entry.handoff)
        .executeTakeFirstOrThrow();
      entry.text = handoffBody(handoff).what;
    }
    disclose(context, ...refsIn(entry), ...linksIn(entry.trail ?? {}));
  }
  return { entries, total };
}

/** The entries that an event names. */
function refsIn(event: LedgerEvent): (string | null)[] {
  if (event.type === "noted") return [event.note, event.reply_to];
  if (event.type === "erased") return [event.subject];
  // The reason for the mark `handled` is the note that answers.
  if (event.type === "marked" && event.mark === "handled") return [event.ref, event.reason];
  return "ref" in event ? [event.ref] : [];
}

/** A task that this one was once linked to may since have been restricted. */
async function hideUnreadableLinks(context: Context, change: FieldChange): Promise<void> {
  if (change.field !== "after" && change.field !== "parent") return;
  const ids = ([change.from ?? [], change.to ?? []].flat() as string[]).map(parseTaskId);
  const readable = (await visibleTasks(context).select("id").where("id", "in", ids).execute()).map(({ id }) =>
    taskRef(id),
  );
  const shown = (value: unknown) =>
    Array.isArray(value)
      ? value.filter((ref) => readable.includes(ref))
      : (readable.find((ref) => ref === value) ?? null);
  Object.assign(change, { from: shown(change.from), to: shown(change.to) });
}

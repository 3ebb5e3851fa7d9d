import { sql } from "kysely";
import type { Context } from "../context/context.ts";
import type { Entry } from "../entries/entries.ts";
import { indexEntry } from "../entries/indexing.ts";
import type { FieldChange } from "../events/events.ts";
import { closing } from "../notifications/items.ts";
import { type HandoffBody, handoffBody } from "../tasks/handoff-record.ts";
import { loadTask } from "../tasks/tasks.ts";
import { ERASED, eraseFromInboxes, eraseFromOpinions, eraseFromRecords, eraserOf } from "./quotations.ts";
import { isAmong, type Rewriter, withStrings } from "./rewriter.ts";

/** The members of a task's events that hold somebody's own words. `value` is an imported field's. */
const SAID = ["reason", "message", "waived", "value"];

/**
 * Erases what people and agents wrote into a task, its work and its handoffs. Its status, links and proof stay, and each criterion
 * leaves a stub that still needs a review.
 */
export async function eraseTask(context: Context, rewriter: Rewriter, entry: Entry): Promise<void> {
  const { id, title, criteria, terms } = await loadTask(context, entry.ref);
  const ofTask = isAmong("task_id", [id]);
  const [edits, handoffs] = await Promise.all([
    context.db.selectFrom("events").select("data").where(ofTask).where("type", "=", "edited").execute(),
    context.db.selectFrom("handoffs").select("body").where(ofTask).execute(),
  ]);
  const changes: FieldChange[] = edits.flatMap(({ data }) => JSON.parse(data).changes);
  const earlier = (field: string) =>
    changes
      .flatMap((change) => (change.field === field ? [change.from ?? [], change.to ?? []].flat() : []))
      .map(String);
  const titles = [title, ...earlier("title")];
  const erase = eraserOf([
    ...titles,
    ...earlier("description"),
    // A definition's criteria are its note's words.
    ...[...criteria, ...earlier("criteria")].filter((text) => !terms?.criteria.includes(text)),
    ...handoffs.map(handoffBody).flatMap(({ not_checked, remaining }) => [...not_checked, ...remaining]),
  ]);

  await eraseFromInboxes(rewriter, entry.ref, titles);
  await eraseFromRecords(rewriter, id, erase);
  await eraseFromOpinions(rewriter, id);
  await rewriter.change("tasks", isAmong("id", [id]), (task) => ({
    title: ERASED,
    description: "",
    has_work: 0 as const,
    landing_refusal: null,
    reason: task.reason && ERASED,
    criteria: withStrings(task.criteria, erase),
  }));
  // The digests stay, so that the next import of its plan knows the task and does not bring it in again.
  await rewriter.change("origins", ofTask, ({ passage }) => ({
    passage: passage && JSON.stringify({ ...JSON.parse(passage), title: "" }),
  }));
  await rewriter.change("handoffs", ofTask, (row) => ({
    body: JSON.stringify(withoutWords(handoffBody(row))),
    outdated: null,
  }));
  await rewriter.change("events", sql`${ofTask} and entry_id is null and type <> 'rechecked'`, ({ data }) => ({
    data: withStrings(data, (text, [member = ""]) => (SAID.includes(member) ? ERASED : text)),
  }));
  for (const table of ["reviews", "approvals"] as const)
    await rewriter.change(table, ofTask, ({ note }) => ({ note: note && ERASED }));
  await rewriter.change("reviews", ofTask, () => ({ remarks: null }));
  await rewriter.change("claims", ofTask, ({ lost_because }) => ({ lost_because: lost_because && ERASED }));
  for (const table of ["work_files", "revisions", "works", "diffs"] as const) await rewriter.remove(table, ofTask);
  // The link stays, so that the issue does not come in again, and the erasure is never sent as an edit.
  await rewriter.change("issue_links", ofTask, ({ state }) => ({
    paused: "erased" as const,
    state: JSON.stringify({ ...JSON.parse(state), conflicts: {}, refused: [] }),
  }));
  await closing(context.db, context.now).where("task_id", "=", id).where("code", "=", "SYNC_CONFLICT").execute();
  await rewriter.remove("links", sql`entry_id = ${entry.id} and role = 'work'`);
  await indexEntry(context, entry);
}

const withoutWords = (body: HandoffBody): HandoffBody => ({
  ...body,
  what: ERASED,
  refs: [],
  checked: [],
  // These two are cautions, which erasure must not lift.
  not_checked: body.not_checked.map(() => ERASED),
  remaining: body.remaining.map(() => ERASED),
  next: [],
  work: null,
  waiver: body.waiver && { ...body.waiver, reason: ERASED },
});

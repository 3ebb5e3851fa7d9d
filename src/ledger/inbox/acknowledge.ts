import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import type { NoticeCode } from "../../core/errors/notices.ts";
import { isoTime, parseDuration } from "../../core/input/duration.ts";
import { listOf, name, optional, reference, spaceField } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { disclose } from "../access/label.ts";
import { isWritable } from "../access/write-access.ts";
import type { Context } from "../context/context.ts";
import { type Entry, loadEntry } from "../entries/entries.ts";
import { spacesOf } from "../membership/membership.ts";
import { handleNote } from "../notifications/handled.ts";
import { closeOwnItems, firstItems, type OwnItems, ownItems, stillOpen } from "../notifications/items.ts";
import { readToEnd } from "../posts/read-positions.ts";
import { dismissBefore, dismissTask } from "../queue/dismiss.ts";
import { queueReasonsOf } from "../queue/queue.ts";
import { defineWrite } from "../reports/define-write.ts";
import { isReviewer } from "../tasks/task-permissions.ts";
import { loadTask } from "../tasks/tasks.ts";

/** These items wait for a decision, so an acknowledgement does not close them. */
const NEED_A_DECISION: NoticeCode[] = ["ASSIGNED", "REVIEW", "PROPOSAL", "VERIFY"];

export const acknowledge = defineWrite({
  summary:
    "Close what waits for you about these things, without an answer. A reviewer also dismisses them from the queue",
  isPersonal: true,
  fields: () => ({
    ids: optional(listOf(reference()), "Tasks, notes, messages or sources"),
    if_key: optional(name(), "With one task: refuse unless its entry in the review queue still has this `review_key`"),
    left_at: optional(name(), "Close only the item whose `at` is this time, and leave the review queue as it is"),
    older_than: optional(
      name().check(z.refine((text) => parseDuration(text) !== undefined, "must be a duration such as 30d, up to 10y")),
      "Dismiss from the review queue all that was handed off longer ago than this",
    ),
    all: optional(z.boolean(), "Close all news, and mark every feed as read. What asks for an answer stays"),
    space: spaceField("With `all` or `older_than`: only this space"),
  }),
  async handler(context, { ids = [], if_key, left_at, older_than, all, space }) {
    if (ids.length === 0 && !all && older_than === undefined)
      throw new VouchError(
        "invalid_input",
        "Say what to acknowledge.",
        "Name it, as in: vouch ack msg:9. For all news: vouch ack --all",
      );
    const items = [];
    for (const id of ids) {
      const entry = await loadEntry(context, id);
      disclose(context, entry.ref);
      items.push({ id: entry.ref, closed: await acknowledgeEntry(context, entry, { key: if_key, left_at }) });
    }
    let closed = items.reduce((sum, item) => sum + item.closed, 0);
    if (older_than !== undefined)
      closed += await dismissBefore(context, context.now - (parseDuration(older_than) ?? 0), space);
    if (all) {
      const spaces = await spacesOf(context, space);
      closed += await closeOwnItems(context, (open) =>
        open.where("closer", "is", null).where("inbox.space", "in", spaces),
      );
      for (const name of spaces) await readToEnd(context, name);
    }
    return { closed, items };
  },
});

async function acknowledgeEntry(
  context: Context,
  entry: Entry,
  { key, left_at }: Record<"key" | "left_at", string | undefined>,
): Promise<number> {
  const about = (items: OwnItems) => items.where("entry_id", "=", entry.id);
  const all = await firstItems(about(await ownItems(context, stillOpen(context))), LIMITS.listLength);
  const open = all.filter(({ at }) => left_at === undefined || isoTime(at) === left_at);
  const meant = (items: OwnItems) =>
    left_at === undefined ? about(items) : items.where("inbox.id", "in", [0, ...open.map(({ id }) => id)]);
  const undecided = open.find(({ code }) => NEED_A_DECISION.includes(code));
  if (undecided)
    context.tell("NEEDS_DECISION", `${entry.ref} still waits for your decision.`, undecided.closer ?? undefined);
  const closed = await closeOwnItems(context, (items) => meant(items).where("code", "not in", NEED_A_DECISION));
  // Someone who may only read closes their own item, and leaves no mark on the note.
  const isAsked = open.some(({ code, closer }) => closer !== null && ["MENTION", "NOTE", "UNBLOCKED"].includes(code));
  if (entry.type === "note" && isAsked && isWritable(context, entry.space)) await handleNote(context, entry, null);
  if (entry.type !== "task" || left_at !== undefined || !isReviewer(context)) return closed;
  const isDismissed = await dismissTask(context, await loadTask(context, entry.number), key);
  if (!undecided && (await queueReasonsOf(context, entry.number)).includes("REVIEW"))
    context.tell("NEEDS_DECISION", `${entry.ref} still waits for your decision.`, `vouch approve ${entry.ref}`);
  return Math.max(closed, Number(isDismissed));
}

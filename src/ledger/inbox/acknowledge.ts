import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import type { NoticeCode } from "../../core/errors/notices.ts";
import { listOf, optional, reference, spaceField } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { disclose } from "../access/label.ts";
import type { Context } from "../context/context.ts";
import { type Entry, loadEntry } from "../entries/entries.ts";
import { spacesOf } from "../membership/membership.ts";
import { handleNote } from "../notifications/handled.ts";
import { closeOwnItems, firstItems, type OwnItems, ownItems, stillOpen } from "../notifications/items.ts";
import { readToEnd } from "../posts/read-positions.ts";
import { defineWrite } from "../reports/define-write.ts";

/** These items wait for a decision, so an acknowledgement does not close them. */
const NEED_A_DECISION: NoticeCode[] = ["ASSIGNED", "REVIEW", "PROPOSAL"];

export const acknowledge = defineWrite({
  summary: "Close what waits for you about these things, without an answer",
  isPersonal: true,
  fields: () => ({
    ids: optional(listOf(reference()), "Tasks, notes, messages or sources"),
    all: optional(z.boolean(), "Close all news, and mark every feed as read. What asks for an answer stays"),
    space: spaceField("With `all`: only this space"),
  }),
  async handler(context, { ids = [], all, space }) {
    if (ids.length === 0 && !all)
      throw new VouchError(
        "invalid_input",
        "Say what to acknowledge.",
        "Name it, as in: vouch ack msg:9. For all news: vouch ack --all",
      );
    const items = [];
    for (const id of ids) {
      const entry = await loadEntry(context, id);
      disclose(context, entry.ref);
      items.push({ id: entry.ref, closed: await acknowledgeEntry(context, entry) });
    }
    let closed = items.reduce((sum, item) => sum + item.closed, 0);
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

async function acknowledgeEntry(context: Context, entry: Entry): Promise<number> {
  const about = (items: OwnItems) => items.where("entry_id", "=", entry.id);
  const open = await firstItems(about(await ownItems(context, stillOpen(context))), LIMITS.listLength);
  const undecided = open.find(({ code }) => NEED_A_DECISION.includes(code));
  if (undecided)
    context.tell("NEEDS_DECISION", `${entry.ref} still waits for your decision.`, undecided.closer ?? undefined);
  const closed = await closeOwnItems(context, (items) => about(items).where("code", "not in", NEED_A_DECISION));
  if (entry.type === "note" && open.some(({ code, closer }) => closer !== null && code !== "SOURCE_CHANGED"))
    await handleNote(context, entry, null);
  return closed;
}

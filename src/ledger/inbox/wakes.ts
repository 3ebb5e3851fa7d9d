import * as z from "zod/mini";
import { MINUTE } from "../../core/input/duration.ts";
import { spaceField } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { countFitting } from "../../util/text/text.ts";
import { withoutDisclosing } from "../access/label.ts";
import { defineOperation } from "../context/context.ts";
import { spacesOf } from "../membership/membership.ts";
import { deliverReminders } from "../notifications/deliver.ts";
import { firstItems, type Item, inboxOf, markTold, ownItems, stillOpen, viewItem } from "../notifications/items.ts";
import { saveSession } from "../sessions/sessions.ts";

/** A listener that was killed counts as listening for this long at most. */
const LISTENING_LEASE = MINUTE;

const WAKES_AT_ONCE = 15;

export interface Wakes {
  items: Item[];
  /** Writes are serial on both databases, so no item can later appear below a position that has been seen. */
  position: number;
}

export const pollWakes = defineOperation({
  summary: "Say what was left for the caller after a position; without one, what they have not been told",
  effect: "read",
  isWaiting: true,
  input: () =>
    z.strictObject({ space: spaceField(), after: z.optional(z.int().check(z.minimum(0), z.maximum(2 ** 31 - 1))) }),
  async handler(context, { space, after }): Promise<Wakes> {
    const { now, session } = context;
    if (session.id !== 0 && session.listening_until - now < LISTENING_LEASE / 2)
      context.afterwards((db) => saveSession({ ...context, db }, { listening_until: now + LISTENING_LEASE }));

    const fresh =
      after === undefined
        ? stillOpen(context).where("told_at", "is", null)
        : inboxOf(context).where("inbox.id", ">", after);
    const inScope = fresh.where("inbox.space", "in", await spacesOf(context, space));
    const found = await firstItems(await ownItems(context, inScope), WAKES_AT_ONCE);
    const rows = found.slice(
      0,
      countFitting(
        found.map((row) => JSON.stringify(viewItem(withoutDisclosing(context), row))),
        LIMITS.replyBytes,
      ),
    );
    markTold(context, rows);
    const position = rows.at(-1)?.id ?? after;
    if (position !== undefined) return { items: rows.map((row) => viewItem(context, row)), position };
    const [latest] = await firstItems(await ownItems(context, inboxOf(context)), 1, "desc");
    return { items: [], position: latest?.id ?? 0 };
  },
});

export const stopListening = defineOperation({
  summary: "Note that the caller no longer listens, and give their reminders",
  effect: "read",
  input: () => z.strictObject({}),
  async handler(context) {
    context.afterwards((db) => saveSession({ ...context, db }, { listening_until: 0 }));
    await deliverReminders(context);
    return {};
  },
});

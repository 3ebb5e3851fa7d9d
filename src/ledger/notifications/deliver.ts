import { refOf, refsNamedIn } from "../../core/input/refs.ts";
import { disclose } from "../access/label.ts";
import type { Context } from "../context/context.ts";
import { closing, firstItems, markTold, ownItems, stillOpen } from "./items.ts";
import { dueReminders } from "./reminders.ts";

const DELIVERED_AT_ONCE = 3;

/** How many of the newest items and reminders are looked at, which bounds what a neglected inbox adds to every call. */
const CONSIDERED = 50;

/** Adds the caller's inbox items to a reply, each of them once, and their due reminders every time. */
export async function deliver(context: Context): Promise<void> {
  await deliverReminders(context, await deliverItems(context));
}

export async function deliverReminders(context: Context, moreIsUntold = false): Promise<void> {
  const reminders = await dueReminders(context, CONSIDERED);
  for (const { code, message, next } of reminders.slice(0, DELIVERED_AT_ONCE))
    context.tell(code, message, next ?? undefined);
  if (moreIsUntold || reminders.length > DELIVERED_AT_ONCE)
    context.tell("MORE_NEWS", "More waits for you.", "vouch catch-up");
}

/** Delivers a few items, with news of the caller's own claims first. Returns whether more remain. */
async function deliverItems(context: Context): Promise<boolean> {
  const { session, now } = context;
  if (session.spaces.length === 0) return false;
  const untold = stillOpen(context).where("told_at", "is", null).where("inbox.space", "in", session.spaces);
  const newest = await untold
    .select("id")
    .orderBy("id", "desc")
    .limit(4 * CONSIDERED)
    .execute();
  const oldest = newest.at(-1);
  if (!oldest) return false;

  const rows = await firstItems(await ownItems(context, untold.where("inbox.id", ">=", oldest.id)), CONSIDERED, "desc");
  const ranked = rows.toSorted((a, b) => Number(a.claim_id === null) - Number(b.claim_id === null));
  const told = ranked.slice(0, DELIVERED_AT_ONCE).sort((a, b) => a.id - b.id);
  for (const item of told) {
    context.tell(item.code, item.message, item.closer ?? undefined);
    // A stored message is prose, which may quote a writer who named other entries.
    disclose(context, refOf(item), ...refsNamedIn(item.message));
  }
  markTold(context, told);
  const news = told.filter(({ closer }) => closer === null).map(({ id }) => id);
  if (news.length > 0) context.afterwards((db) => closing(db, now).where("id", "in", news).execute());
  return rows.length > told.length;
}

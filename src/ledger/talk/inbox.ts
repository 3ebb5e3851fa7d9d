import { clip, unique } from "../../core/text.ts";
import { insert } from "../../store/store.ts";
import type { Context } from "../context.ts";
import { standingOf } from "../tasks/standing.ts";
import type { Claim } from "../tasks/task.ts";

const DELIVERED_AT_ONCE = 3;
const MESSAGE_LENGTH = 300;

/** Leaves word for others, who get it with the reply to their next call. */
export async function notify(context: Context, event: number, names: (string | null)[], code: string, message: string) {
  for (const recipient of unique(names)) {
    if (recipient === null || recipient === context.caller.name) continue;
    await insert(context.db, "inbox", { event_id: event, recipient, code, message: clip(message, MESSAGE_LENGTH) });
  }
}

/** The same for the holders of these claims, who may share their name with other sessions. */
export async function notifyHolders(
  context: Context,
  event: number,
  claims: readonly Claim[],
  code: string,
  message: string,
) {
  for (const claim of claims) {
    if (standingOf(claim, context.caller, context.now) === "holds") continue;
    const entry = {
      event_id: event,
      recipient: claim.name,
      claim_id: claim.id,
      code,
      message: clip(message, MESSAGE_LENGTH),
    };
    await insert(context.db, "inbox", entry);
  }
}

/** Tells the caller, once, what was left for them. News of their own claims comes first. */
export async function deliverInbox(context: Context): Promise<void> {
  const { db, caller, now } = context;
  const unseen = await db
    .selectFrom("inbox")
    .selectAll()
    .where("recipient", "=", caller.name)
    .where("seen_at", "is", null)
    .orderBy("id", "desc")
    .limit(200)
    .execute();
  if (unseen.length === 0) return;

  const claimIds = unseen.flatMap(({ claim_id }) => claim_id ?? []);
  const claims =
    claimIds.length === 0 ? [] : await db.selectFrom("claims").selectAll().where("id", "in", claimIds).execute();
  const own = claims.filter((claim) => standingOf(claim, caller, now) === "holds").map(({ id }) => id);
  const mine = [
    ...unseen.filter(({ claim_id }) => claim_id !== null && own.includes(claim_id)),
    ...unseen.filter(({ claim_id }) => claim_id === null),
  ];
  // One event may have reached the caller twice, say as a holder and as the creator.
  const events = unique(mine.map(({ event_id }) => event_id));
  const told = events.slice(0, DELIVERED_AT_ONCE).sort((a, b) => a - b);
  for (const event of told) {
    const entry = mine.find(({ event_id }) => event_id === event);
    if (entry) context.tell(entry.code, entry.message);
  }
  if (events.length > told.length)
    context.tell("MORE_NEWS", "More news waits for you, and comes with your next commands.");

  const seen = mine.filter(({ event_id }) => told.includes(event_id)).map(({ id }) => id);
  if (seen.length > 0)
    context.afterwards((db) => db.updateTable("inbox").set({ seen_at: now }).where("id", "in", seen).execute());
}

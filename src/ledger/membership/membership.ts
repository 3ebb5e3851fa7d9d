// Which spaces exist, and which sessions are in them.
// A space limits what lists, searches and notifications cover. It denies access only to a token that does not cover it.

import { VouchError } from "../../core/errors/errors.ts";
import { type Db, insert, nextId } from "../../store/store.ts";
import { didYouMean, quoted } from "../../util/text/text.ts";
import { visibleSpaces } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";

/** The space of a session's entry, since a session can be in many. */
export const NO_SPACE = "";

/** The space that a call names, or else the one that the caller works in. */
export async function spaceOf(context: Context, named: string | undefined): Promise<string> {
  const { session } = context;
  return named === undefined || session.spaces.includes(named) ? (named ?? session.home) : knownSpace(context, named);
}

export async function knownSpace(context: Pick<Context, "db" | "reader">, named: string): Promise<string> {
  const known = (await visibleSpaces(context).select("name").orderBy("id").execute()).map(({ name }) => name);
  if (known.includes(named)) return named;
  const hint = didYouMean(named, known, "See them with: vouch space list");
  throw new VouchError("not_found", `There is no space ${quoted(named)}.`, hint);
}

/** The space that a call names, or else all that the caller is in. */
export async function spacesOf(context: Context, named: string | undefined): Promise<string[]> {
  if (named !== undefined) return [await spaceOf(context, named)];
  if (context.session.spaces.length > 0) return context.session.spaces;
  throw new VouchError("not_found", "You have left every space.", `Join one: vouch space join ${context.session.home}`);
}

/** Returns whether the space is new. */
export async function ensureSpace(db: Db, name: string, about = ""): Promise<boolean> {
  if (await db.selectFrom("spaces").select("id").where("name", "=", name).executeTakeFirst()) return false;
  await insert(db, "spaces", { name, about });
  return true;
}

export async function saveMembership(context: Context, space: string, left_at: number | null): Promise<void> {
  const { db, session } = context;
  if (left_at === null && !session.spaces.includes(space)) await requeueItems(context, space);
  await db
    .insertInto("memberships")
    .values({ session_id: session.id, space, left_at })
    .onConflict((conflict) => conflict.columns(["session_id", "space"]).doUpdateSet({ left_at }))
    .execute();
  const others = session.spaces.filter((joined) => joined !== space);
  session.spaces = left_at === null ? [...others, space].sort() : others;
}

/** Whoever writes or works in a space joins it, so that answers reach them. */
export async function enterSpace(context: Context, space: string): Promise<void> {
  if (space !== NO_SPACE && !context.session.spaces.includes(space)) await saveMembership(context, space, null);
}

/**
 * When the caller joins a space, this moves their unseen items from it to the end of their inbox, since their
 * listener's cursor may have passed them.
 */
export async function requeueItems(context: Context, space: string): Promise<void> {
  const waiting = context.db
    .selectFrom("inbox")
    .where("recipient", "=", context.caller.name)
    .where("closed_at", "is", null)
    .where("told_at", "is", null)
    .where("space", "=", space);
  for (const { id } of await waiting.select("id").orderBy("id").execute())
    await context.db
      .updateTable("inbox")
      .set({ id: nextId("inbox") })
      .where("id", "=", id)
      .execute();
}

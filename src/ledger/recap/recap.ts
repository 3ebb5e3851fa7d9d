import { sql } from "kysely";
import { isoTime } from "../../core/input/duration.ts";
import { actorName } from "../../core/operation/caller.ts";
import type { EntryKind } from "../../core/task/entry-kinds.ts";
import type { Row } from "../../store/store.ts";
import type { Context } from "../context/context.ts";
import { toEntry } from "../entries/entries.ts";
import { allowanceOf } from "../judging/budget.ts";
import { postsIn } from "../posts/feed.ts";
import { linesOf } from "../posts/posts.ts";
import { asAnyoneIn, headOfEvent, newsOf } from "./news.ts";

export interface RecapCard {
  /** The task, thread or document that it sums up. */
  id: string;
  kind: EntryKind;
  title: string;
  text: string;
  changes_since: number;
}

export interface Recap {
  space: string;
  /** Null for a plain recap, which is made from the present facts and by no model. */
  written: { model: string; asked_by: string; at: string } | null;
  text: string;
  cards: RecapCard[];
  /** How many events have happened in the space since the recap was made. */
  changes_since: number;
}

/** A card as it is stored, by the id of its entry. */
export interface KeptCard {
  entry: number;
  text: string;
}

export const keptRecap = ({ db }: Context, space: string) =>
  db.selectFrom("recaps").selectAll().where("space", "=", space).executeTakeFirst();

/**
 * Gives undefined once anything that the recap was made from is restricted or retired, since any sentence may reveal
 * that.
 */
export async function viewRecap(context: Context, row: Row<"recaps">): Promise<Recap | undefined> {
  const anyone = asAnyoneIn(context, row.space);
  const madeFrom: number[] = JSON.parse(row.made_from);
  const entries = (
    await postsIn(anyone)
      .selectAll()
      .where("id", "in", [0, ...madeFrom])
      .execute()
  ).map(toEntry);
  if (entries.length < madeFrom.length) return undefined;

  const later = newsOf(anyone).select(headOfEvent.as("head")).where("events.id", ">", row.event_id);
  const changes = await context.db
    .selectFrom(later.as("later"))
    .select(["head", sql<number>`count(*)`.as("count")])
    .groupBy("head")
    .execute();
  const cards: KeptCard[] = JSON.parse(row.cards);
  const heads = cards.flatMap((card) => entries.find(({ id }) => id === card.entry) ?? []);
  return {
    space: row.space,
    written: { model: row.model, asked_by: actorName(row.actor), at: isoTime(row.at) },
    text: row.text,
    cards: (await linesOf(anyone, heads)).map(({ id, kind, text: title }, index) => {
      const { entry, text } = cards[index] as KeptCard;
      return { id, kind, title, text, changes_since: changes.find(({ head }) => head === entry)?.count ?? 0 };
    }),
    changes_since: changes.reduce((total, { count }) => total + count, 0),
  };
}

/** The recap that a model wrote, unless it is out of date and no budget is left to renew it. */
export async function writtenRecap(context: Context, space: string): Promise<Recap | undefined> {
  const row = await keptRecap(context, space);
  const recap = row && (await viewRecap(context, row));
  if (!recap || recap.changes_since === 0) return recap;
  return ((await allowanceOf(context, space))?.share ?? 0) < 1 ? recap : undefined;
}

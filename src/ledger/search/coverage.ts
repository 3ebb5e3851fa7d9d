import { type SelectQueryBuilder, sql } from "kysely";
import type { Tables } from "../../store/store.ts";
import { hiddenOrRetiredEntries, isVisibleEntry } from "../access/visibility.ts";
import type { Context } from "../context/context.ts";
import { countOf } from "../context/paging.ts";
import { NO_SPACE } from "../membership/membership.ts";

type Entries = SelectQueryBuilder<Tables, "entries", object>;

/** What a search covers, whatever its terms. */
interface Coverage {
  context: Context;
  spaces: readonly string[];
  withSessions: boolean;
  withRetired: boolean;
}

export interface Matches {
  entries: Entries;
  /** The column to order and page by. It equals `entries.id`, but where there are words it is the index's own. */
  id: "entries.id";
  /** How many entries match, or how many with an id below `below`. */
  count(below?: number): Promise<number>;
}

/** While no more entries than this are outside a search, subtracting them from the hits is quicker than checking each hit. */
const FEW = 300;

/** Narrows `entries` to what the search covers. `bare` gives the same ids, and reads only an index where it can. */
export function within(
  coverage: Coverage,
  entries: Entries,
  bare: Entries,
  column: "entries.id" | "found.id",
): Matches {
  const { context, withSessions, withRetired } = coverage;
  const id = column as Matches["id"];
  const spaces = sql.join(coverage.spaces);
  const isMember = withSessions
    ? sql`number in (select session_id from memberships where space in (${spaces}))`
    : sql`false`;
  const covered = entries
    .where(sql<boolean>`(entries.space in (${spaces}) or (entries.space = ${NO_SPACE} and ${isMember}))`)
    .where(isVisibleEntry(context))
    .$if(!withRetired, (query) => query.where("entries.status", "!=", "retired"));
  const uncovered = sql<{ id: number }>`${hiddenOrRetiredEntries(context)}
    union all select id from entries where space in (select name from spaces where name not in (${spaces}))
    union all select id from entries where space = ${NO_SPACE} and not ${isMember} limit ${FEW + 1}`;

  async function count(below?: number): Promise<number> {
    const counted = (query: Entries) => countOf(below === undefined ? query : query.where(id, "<", below));
    const ids = withRetired ? undefined : (await uncovered.execute(context.db)).rows.map((row) => row.id);
    if (!ids || ids.length > FEW) return counted(covered);
    return (
      (await counted(bare)) -
      (ids.length === 0
        ? 0
        : await counted(bare.where(sql<boolean>`${sql.ref(id)} in (${sql.join(ids.map(sql.lit))})`)))
    );
  }
  return { entries: covered, id, count };
}

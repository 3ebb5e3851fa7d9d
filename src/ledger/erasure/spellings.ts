import { sql } from "kysely";
import { type ActorKey, actorName } from "../../core/operation/caller.ts";
import { columnsOf, TABLES } from "../../store/catalogue.ts";
import type { Db } from "../../store/store.ts";
import { withoutTracker } from "../import/former-name.ts";

const bare = (name: string) => withoutTracker(name).replace(/\/agent$/, "");

const folded = (name: string) => bare(name).replace(/^@/, "").normalize("NFKC").toLowerCase();

/**
 * The names in the ledger that differ from this one only in case or accents. They may be other people's, so none is
 * erased unasked.
 */
export async function otherSpellings(db: Db, name: string): Promise<string[]> {
  const [wanted, found] = [folded(name), new Set<string>()];
  for (const table of TABLES)
    for (const column of columnsOf(table).filter(({ kind }) => kind === "name" || kind === "actor")) {
      const query = sql<{
        who: string | null;
      }>`select distinct ${sql.ref(column.name)} as who from ${sql.table(table)}`;
      for (const { who } of (await query.execute(db)).rows) {
        const other = who && column.kind === "actor" ? actorName(who as ActorKey) : who;
        // What was brought from a clone names two: "claude (via ann)".
        const names = other ? (/^(.*) \(via (.*)\)$/s.exec(other) ?? [other]) : [];
        if (other && names.some((one) => folded(one) === wanted)) found.add(bare(other));
      }
    }
  return [...found].sort();
}

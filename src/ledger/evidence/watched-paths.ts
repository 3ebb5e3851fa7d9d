import type { Row } from "../../store/store.ts";
import type { Context } from "../context/context.ts";
import { belongsTo, type ProofTarget } from "./evidence.ts";

export type WatchedPath = Row<"watched_paths">;

/**
 * A later row for the same path replaces an earlier one. Rows for other paths are added, so that a failing path cannot
 * be hidden.
 */
export async function watchedPaths({ db }: Context, proof: ProofTarget): Promise<WatchedPath[]> {
  if (proof.started_at === null) return [];
  const rows = await db.selectFrom("watched_paths").selectAll().where(belongsTo(proof)).orderBy("id").execute();
  return [...new Map(rows.map((row) => [`${row.check_name} ${row.path}`, row])).values()];
}

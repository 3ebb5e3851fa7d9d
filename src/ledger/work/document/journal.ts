import { isoTime } from "../../../core/input/duration.ts";
import { actorName } from "../../../core/operation/caller.ts";
import type { Context } from "../../context/context.ts";
import { type Draft, revisionsOf } from "./history.ts";

// The journal is stored with the revisions and not in the document, so a new entry neither copies the journal nor
// invalidates a receipt.

export interface JournalEntry {
  id: string;
  revision: number;
  by: string;
  at: string;
  text: string;
}

const journalRows = (context: Context, { task, revision }: Draft) =>
  revisionsOf(context, task)
    .where("journal_number", "is not", null)
    .where("revision", "<=", revision)
    .orderBy("journal_number", "desc");

export async function journalLength(context: Context, draft: Draft): Promise<number> {
  return (await journalRows(context, draft).select("journal_number").limit(1).executeTakeFirst())?.journal_number ?? 0;
}

/** The last entries of the journal, oldest first. */
export async function journalOf(context: Context, draft: Draft, limit = 2 ** 31 - 1): Promise<JournalEntry[]> {
  const rows = await journalRows(context, draft)
    .select(["journal_number", "revision", "author", "at", "journal"])
    .limit(limit)
    .execute();
  return rows.reverse().map(({ journal_number, revision, author, at, journal }) => ({
    id: `j${journal_number}`,
    revision,
    by: actorName(author),
    at: isoTime(at),
    text: journal ?? "",
  }));
}

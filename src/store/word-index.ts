import { type RawBuilder, sql } from "kysely";
import { needleOf, type Phrase } from "../util/text/words.ts";
import type { Db, Dialect } from "./engine.ts";

// The full-text index of entries. It is given words and never raw text. They hold only letters, digits and pictographs,
// so none can be read as query syntax, and neither database's tokeniser affects the result.

/** All of these must hold, each by any of its phrases. */
export type Clauses = readonly (readonly Phrase[])[];

interface WordIndex {
  put(id: number, words: string): RawBuilder<unknown>;
  matching(clauses: Clauses, unwanted: readonly Phrase[]): RawBuilder<{ id: number }>;
}

const combine = (clauses: Clauses, and: string, or: string, write: (phrase: Phrase) => string) =>
  clauses.map((phrases) => `(${phrases.map(write).join(or)})`).join(and);

const INDEXES: Record<Dialect, WordIndex> = {
  sqlite: {
    put: (id, words) => sql`insert or replace into words (rowid, text) values (cast(${id} as integer), ${words})`,
    matching(clauses, unwanted) {
      const write = ({ words, prefix }: Phrase) => `"${words.join(" ")}"${prefix ? "*" : ""}`;
      const wanted = combine(clauses, " AND ", " OR ", write);
      const query = unwanted.length === 0 ? wanted : `(${wanted}) NOT ${combine([unwanted], "", " OR ", write)}`;
      return sql`(select rowid as id from words where words match ${query})`;
    },
  },
  // A tsvector forgets positions past 16,383, so it only narrows the search and phrases are then sought in the words.
  postgres: {
    put: (id, words) =>
      sql`insert into words (id, text) values (${id}, ${words}) on conflict (id) do update set text = excluded.text`,
    matching(clauses, unwanted) {
      const query = combine(
        clauses,
        " & ",
        " | ",
        ({ words, prefix }) => `'${words.join("' & '")}'${prefix ? ":*" : ""}`,
      );
      const holds = (phrase: Phrase) => sql`strpos(' ' || text || ' ', ${needleOf(phrase)}) > 0`;
      const inOrder = clauses
        .filter((phrases) => phrases.some(({ words }) => words.length > 1))
        .map((phrases) => sql`(${sql.join(phrases.map(holds), sql` or `)})`);
      const absent = unwanted.map((phrase) => sql`not ${holds(phrase)}`);
      const conditions = sql.join([sql`lexemes @@ ${query}::tsquery`, ...inOrder, ...absent], sql` and `);
      // The offset hides the page's limit from the planner, which would otherwise look for a rare word row by row,
      // newest first.
      return sql`(select id from words where ${conditions} order by id desc offset 0)`;
    },
  },
};

/** Replaces an entry's words, which are given joined by single spaces. */
export async function putWords(db: Db, id: number, words: string): Promise<void> {
  await INDEXES[db.dialect].put(id, words).execute(db);
}

/** A subquery for the ids of the entries that meet the clauses and hold none of the unwanted phrases. */
export function matchingWords(db: Db, clauses: Clauses, unwanted: readonly Phrase[] = []): RawBuilder<{ id: number }> {
  return INDEXES[db.dialect].matching(clauses, unwanted);
}

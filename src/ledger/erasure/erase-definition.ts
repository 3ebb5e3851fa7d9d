import { type SqlBool, sql } from "kysely";
import type { Context } from "../context/context.ts";
import { noteIn } from "../definitions/definitions.ts";
import { type Entry, entryOf } from "../entries/entries.ts";
import { indexEntry } from "../entries/indexing.ts";
import { contentOf } from "../entries/versions.ts";
import type { TaskTerms } from "../tasks/tasks.ts";
import { ERASED, type Eraser, eraseFromOpinions, eraseFromRecords, eraserOf } from "./quotations.ts";
import { either, holds, isAmong, type Rewriter, withStrings } from "./rewriter.ts";

/**
 * Takes a note's definitions out of every task that is or was under one. An erased criterion leaves a stub that still
 * needs a review, and checks stay, so that erasure makes no task easier.
 */
export async function eraseFromTasks(context: Context, rewriter: Rewriter, note: Entry): Promise<void> {
  const { db } = context;
  const wasUnder = sql<SqlBool>`id in (select task_id from events where type = 'defined' and ${holds("data", `@${note.ref}"`)})`;
  const isUnder = sql<SqlBool>`definition like ${`%@${note.ref}`}`;
  const tasks = await db.selectFrom("tasks").select("id").where(either(isUnder, wasUnder)).orderBy("id").execute();
  if (tasks.length === 0) return;

  const phrases = await phrasesIn(context, note);
  const erase = eraserOf(phrases);
  for (const { id } of tasks) {
    await rewriter.change("tasks", isAmong("id", [id]), ({ definition, terms, criteria }) => {
      // A task that has moved to another version holds that version's words, which stay.
      const taken: TaskTerms | null = JSON.parse(terms ?? "null");
      const isOwn = definition !== null && noteIn(definition) === note.ref;
      const stays = (text: string) => !phrases.includes(text) || (!isOwn && taken?.criteria.includes(text));
      return {
        criteria: withStrings(criteria, (text) => (stays(text) ? text : erase(text))),
        terms: isOwn && taken ? JSON.stringify(withoutWords(taken, erase)) : terms,
      };
    });
    await eraseFromRecords(rewriter, id, erase);
    await eraseFromOpinions(rewriter, id);
    await indexEntry(context, await entryOf(context, "task", id));
  }
}

const withoutWords = (terms: TaskTerms, erase: Eraser): TaskTerms => ({
  ...terms,
  purpose: ERASED,
  criteria: terms.criteria.map(erase),
  tools: [],
  scope: terms.scope && [],
  outputs: [],
});

/** The prose of the definitions in any version of the note. */
async function phrasesIn(context: Context, note: Entry): Promise<string[]> {
  const { blocksIn } = await import("../definitions/blocks.ts");
  const phrases: string[] = [];
  for (let version = 1; version <= note.version; version++)
    for (const block of blocksIn((await contentOf(context, note, version)).body))
      if ("terms" in block) phrases.push(block.terms.purpose, ...block.terms.criteria);
  return phrases;
}

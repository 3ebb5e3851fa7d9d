import { type SqlBool, sql } from "kysely";
import { unique } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import { noteIn } from "../definitions/definitions.ts";
import { type Entry, entryOf } from "../entries/entries.ts";
import { indexEntry } from "../entries/indexing.ts";
import { contentOf } from "../entries/versions.ts";
import type { TaskTerms } from "../tasks/tasks.ts";
import { either, holds, isAmong, type Rewriter, withStrings } from "./rewriter.ts";

/** The text that replaces erased words. */
export const ERASED = "[erased]";

/** The members of a task's records in which Vouch repeats a definition's words. */
const QUOTING_MEMBERS = ["id", "reason", "next", "message", "from", "to", "not_covered"];

/** A phrase shorter than this is erased only where it stands alone, since inside other text it may match by chance. */
const DISTINCTIVE_LENGTH = 12;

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
  // The stubs are numbered, so that the approval of one criterion does not pass for that of another.
  const inText = (text: string) =>
    phrases.reduce((rest, phrase, index) => {
      const stub = `[erased ${index + 1}]`;
      if (rest === `criterion:${phrase}`) return `criterion:${stub}`;
      return rest === phrase || phrase.length >= DISTINCTIVE_LENGTH ? rest.replaceAll(phrase, stub) : rest;
    }, text);
  const inRecord = <Text extends string | null>(json: Text) =>
    withStrings(json, (text, [member = ""]) => (QUOTING_MEMBERS.includes(member) ? inText(text) : text));

  for (const { id } of tasks) {
    const ofTask = isAmong("task_id", [id]);
    await rewriter.change("tasks", isAmong("id", [id]), ({ definition, terms, criteria, report, rechecks }) => {
      // A task that has moved to another version holds that version's words, which stay.
      const taken: TaskTerms | null = JSON.parse(terms ?? "null");
      const isOwn = definition !== null && noteIn(definition) === note.ref;
      const stays = (text: string) => !phrases.includes(text) || (!isOwn && taken?.criteria.includes(text));
      return {
        criteria: withStrings(criteria, (text) => (stays(text) ? text : inText(text))),
        terms: isOwn && taken ? JSON.stringify(withoutWords(taken, inText)) : terms,
        report: inRecord(report),
        rechecks: inRecord(rechecks),
      };
    });
    await rewriter.change("handoffs", ofTask, ({ body }) => ({ body: inRecord(body) }));
    await rewriter.change("reviews", ofTask, ({ inputs }) => {
      const approved = Object.entries(JSON.parse(inputs)).map(([concern, version]) => [inText(concern), version]);
      return { inputs: JSON.stringify(Object.fromEntries(approved)) };
    });
    await rewriter.change("events", sql`${ofTask} and type in ('edited', 'rechecked')`, ({ data }) => ({
      data: inRecord(data),
    }));
    await rewriter.change("inbox", ofTask, ({ message }) => ({ message: inText(message) }));
    // A model may quote any part of a criterion, or put it in other words. Its findings stay, and still need review.
    await rewriter.change("opinions", ofTask, ({ report }) => ({
      report: withStrings(report, (text, [member]) => (member === "quote" || member === "reason" ? ERASED : text)),
    }));
    await rewriter.remove("work_receipts", ofTask);
    await rewriter.remove("recaps", sql`space = (select space from tasks where id = ${id})`);
    await indexEntry(context, await entryOf(context, "task", id));
  }
}

const withoutWords = (terms: TaskTerms, inText: (text: string) => string): TaskTerms => ({
  ...terms,
  purpose: ERASED,
  criteria: terms.criteria.map(inText),
  tools: [],
  scope: terms.scope && [],
  outputs: [],
});

/** The prose of the definitions in any version of the note, longest first, since one may hold another. */
async function phrasesIn(context: Context, note: Entry): Promise<string[]> {
  const { blocksIn } = await import("../definitions/blocks.ts");
  const phrases: string[] = [];
  for (let version = 1; version <= note.version; version++)
    for (const block of blocksIn((await contentOf(context, note, version)).body))
      if ("terms" in block) phrases.push(block.terms.purpose, ...block.terms.criteria);
  return unique(phrases).sort((a, b) => b.length - a.length);
}

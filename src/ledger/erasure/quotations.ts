// Vouch repeats a task's words in its judgements, handoffs and notices. This takes given phrases out of those.

import { sql } from "kysely";
import { unique } from "../../util/text/text.ts";
import { holds, isAmong, type Rewriter, withStrings } from "./rewriter.ts";

/** The text that replaces erased words. */
export const ERASED = "[erased]";

/** The members of a task's records in which Vouch repeats words. */
const QUOTING_MEMBERS = [
  "id",
  "reason",
  "next",
  "message",
  "from",
  "to",
  "not_covered",
  "failures",
  "retried",
  "text",
  "lines",
];

/** A phrase shorter than this is erased only where it stands alone, since inside other text it may match by chance. */
const DISTINCTIVE_LENGTH = 12;

export type Eraser = (text: string) => string;

/** The stubs are numbered, so that the approval of one criterion does not pass for that of another. */
export function eraserOf(given: readonly string[]): Eraser {
  // The longest come first, since one may hold another.
  const phrases = unique(given.filter(Boolean)).sort((a, b) => b.length - a.length);
  return (text) =>
    phrases.reduce((rest, phrase, index) => {
      const stub = `[erased ${index + 1}]`;
      if (rest === `criterion:${phrase}`) return `criterion:${stub}`;
      return rest === phrase || phrase.length >= DISTINCTIVE_LENGTH ? rest.replaceAll(phrase, stub) : rest;
    }, text);
}

export const inRecord = <Text extends string | null>(json: Text, erase: Eraser): Text =>
  withStrings(json, (text, [member = ""]) => (QUOTING_MEMBERS.includes(member) ? erase(text) : text));

export async function eraseFromRecords(rewriter: Rewriter, task: number, erase: Eraser): Promise<void> {
  const ofTask = isAmong("task_id", [task]);
  await rewriter.change("tasks", isAmong("id", [task]), ({ report, rechecks, landing_refusal }) => ({
    landing_refusal: inRecord(landing_refusal, erase),
    report: inRecord(report, erase),
    rechecks: inRecord(rechecks, erase),
  }));
  await rewriter.change("handoffs", ofTask, ({ body, waits_on }) => ({
    body: inRecord(body, erase),
    waits_on: inRecord(waits_on, erase),
  }));
  await rewriter.change("witnesses", sql`(${ofTask} or task_id is null)`, ({ body }) => ({
    body: inRecord(body, erase),
  }));
  await rewriter.change("reviews", ofTask, ({ inputs }) => {
    const approved = Object.entries(JSON.parse(inputs)).map(([concern, version]) => [erase(concern), version]);
    return { inputs: JSON.stringify(Object.fromEntries(approved)) };
  });
  await rewriter.change("events", sql`${ofTask} and type in ('edited', 'rechecked')`, ({ data }) => ({
    data: inRecord(data, erase),
  }));
  await rewriter.change("inbox", ofTask, ({ message }) => ({ message: erase(message) }));
  await rewriter.remove("recaps", sql`space = (select space from tasks where id = ${task})`);
}

/** A model may quote any part of a task, or put it in other words. Its findings stay, and still need review. */
export async function eraseFromOpinions(rewriter: Rewriter, task: number): Promise<void> {
  const ofTask = isAmong("task_id", [task]);
  await rewriter.change("opinions", ofTask, ({ report }) => ({
    report: withStrings(report, (text, [member]) => (member === "quote" || member === "reason" ? ERASED : text)),
  }));
  await rewriter.remove("work_receipts", ofTask);
}

/** An item about something else may quote the beginning of a text, as the news of an answer quotes its question. */
export async function eraseFromInboxes(rewriter: Rewriter, ref: string, texts: readonly string[]): Promise<void> {
  for (const start of unique(texts.map((text) => [...text].slice(0, 2 * DISTINCTIVE_LENGTH).join(""))))
    if (start.length >= DISTINCTIVE_LENGTH)
      await rewriter.change("inbox", holds("message", start), () => ({ message: `${ref} was erased.` }));
}

import { LIMITS } from "../../core/input/limits.ts";
import { refsNamedIn } from "../../core/input/refs.ts";
import type { EntryKind } from "../../core/task/entry-kinds.ts";
import { type Trail, trailTexts } from "../../core/task/trail.ts";
import { putWords } from "../../store/word-index.ts";
import { countFitting } from "../../util/text/text.ts";
import { wordsOf } from "../../util/text/words.ts";
import type { Context } from "../context/context.ts";
import type { Entry } from "./entries.ts";
import { addLinks, refKey, refKeys } from "./links.ts";
import { reportsOn } from "./report-record.ts";
import { textsOf } from "./texts.ts";

/** This word separates two texts in the index, so that no phrase spans them. No text yields it as a word. */
const BARRIER = "¦";

/** An entry's kind is indexed as one more word, so that the index alone can narrow a search by it. */
export const kindWord = (kind: EntryKind): string => `${BARRIER}${kind.replace("_", "")}`;

/**
 * Makes an entry findable by its words and by what it refers to. Call it whenever the entry's texts or reports change.
 */
export async function indexEntry(context: Context, entry: Entry): Promise<void> {
  const [texts, reports] = await Promise.all([textsOf(context, [entry]), reportsOn(context, [entry])]);
  await context.db.deleteFrom("links").where("entry_id", "=", entry.id).where("role", "in", ["ref", "names"]).execute();
  await indexTexts(
    context,
    entry,
    texts(entry),
    reports(entry).map(({ trail }) => trail),
  );
}

/** Indexes a new entry, whose texts are at hand. */
export async function indexTexts(
  context: Context,
  entry: Entry,
  own: readonly string[],
  trails: readonly Trail[] = [],
): Promise<void> {
  const texts = [...own, ...trails.flatMap(trailTexts)];
  await indexWords(context, entry, texts);

  const refs = trails.flatMap(({ refs = [] }) => refs.flatMap(({ link_or_id }) => refKeys(link_or_id)));
  const named = refsNamedIn(texts.join("\n")).filter((ref) => ref !== entry.ref && ref !== entry.path);
  if (named.length > LIMITS.namedRefs)
    context.tell("PARTLY_LINKED", `Only the first ${LIMITS.namedRefs} references in ${entry.ref} are followed.`);
  await addLinks(context, entry, [
    ...refs.map((target) => ({ role: "ref" as const, target })),
    ...named.slice(0, LIMITS.namedRefs).map((ref) => ({ role: "names" as const, target: refKey(ref) })),
  ]);
}

async function indexWords(context: Context, entry: Entry, texts: readonly string[]): Promise<void> {
  const words = [kindWord(entry.kind), ...texts.flatMap((text) => [...wordsOf(text), BARRIER])];
  const fitting = countFitting(words, LIMITS.indexedBytes);
  if (fitting < words.length)
    context.tell("PARTLY_INDEXED", `Search covers only the first megabyte of the words in ${entry.ref}.`);
  await putWords(context.db, entry.id, words.slice(0, fitting).join(" "));
}

/** Indexes only the words, for entries whose links are already stored. */
export async function indexWordsOf(context: Context, entries: readonly Entry[]): Promise<void> {
  const [texts, reports] = await Promise.all([textsOf(context, entries), reportsOn(context, entries)]);
  for (const entry of entries)
    await indexWords(context, entry, [...texts(entry), ...reports(entry).flatMap(({ trail }) => trailTexts(trail))]);
}

import { clip } from "../../util/text/text.ts";
import { containsPhrase, type Phrase } from "../../util/text/words.ts";

const EXCERPT_LENGTH = 200;
const LEAD_IN = 60;

/** The line of a text that holds a phrase. */
export interface Passage {
  source: string;
  line: string;
  /** The line's number, counted from 1. */
  number: number;
  phrases: readonly Phrase[];
}

const holdsAny = (text: string, phrases: readonly Phrase[]) => phrases.some((phrase) => containsPhrase(text, phrase));

export function findPassage(texts: readonly string[], phrases: readonly Phrase[]): Passage | null {
  if (phrases.length === 0) return null;
  for (const source of texts) {
    const lines = source.split("\n");
    const index = lines.findIndex((line) => holdsAny(line, phrases));
    if (index >= 0) return { source, line: lines[index] ?? "", number: index + 1, phrases };
  }
  return null;
}

/** The text on one line: from its start, or from shortly before the passage where that would not show it. */
export function excerptOf(text: string, passage: Passage | null): string {
  const flat = (part: string) =>
    part
      .slice(0, 10 * EXCERPT_LENGTH)
      .replace(/\s+/g, " ")
      .trim();
  const start = clip(flat(text), EXCERPT_LENGTH);
  if (!passage || holdsAny(start, passage.phrases)) return start;
  for (let at = 0; at < passage.line.length; at += LEAD_IN) {
    const window = passage.line.slice(at, at + EXCERPT_LENGTH - LEAD_IN);
    if (holdsAny(window, passage.phrases))
      return `…${clip(flat(passage.line.slice(at)).replace(/^[\udc00-\udfff]/, ""), EXCERPT_LENGTH)}`;
  }
  return start;
}
